"""Turns picks into a digest: their context, their topics and what is still unanswered."""
