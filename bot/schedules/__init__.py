"""Digests and catch-ups that come by themselves, once for each due time."""
