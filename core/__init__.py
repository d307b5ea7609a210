"""The engine: a Thread in, a Digest out. No network, database or chat SDK."""
