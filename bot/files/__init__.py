"""Digests of files: exports are read into channels, cut to a period, and written in one of four formats."""
