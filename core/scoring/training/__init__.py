"""Fits the weights of the default method."""
