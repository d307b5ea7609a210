"""Invented messages, each one worth quoting and unlike the others."""

DECISION = "We decided to ship version 2.4 on Thursday."
CORRECTION = "We decided to postpone version 2.4 until March."
BILLING = "Agreed, billing moves to the new invoice provider next week."
QUESTION = "Does anyone know why checkout times out for some cards?"
ANSWER = "It was the retry limit, so set it back to 5 and the checkout errors stop."
ACTION = "I will update the status page by Friday."
SECRET = "We decided to close the Osaka office in June."
