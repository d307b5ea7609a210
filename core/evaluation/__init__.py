"""Scores of a method against labelled threads."""
