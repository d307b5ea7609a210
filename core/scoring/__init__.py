"""The learned value and acts of each post, and their training."""
