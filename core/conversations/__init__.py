"""Which post answers which."""
