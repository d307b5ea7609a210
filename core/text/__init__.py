"""Cleaning, words, sentences and excerpts."""
