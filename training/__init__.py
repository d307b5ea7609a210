"""The data and the command that make the shipped weights."""
