"""Telling a request to Matome from a sentence about it."""

LONGEST_GREETING = 12  # characters before the mention, as in "hey there"


def around_mention(before: str, after: str) -> str | None:
    """The request in the words on either side of a mention; None if it stands in the middle of a sentence."""
    after = after.lstrip(" :,：、，")
    if len(before.strip()) <= LONGEST_GREETING or not after.strip():
        return f"{before} {after}".strip()
    return None
