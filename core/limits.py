"""Limits of the engine, well above real use."""

MAX_POSTS = 250_000  # in one digest
