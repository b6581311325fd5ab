"""Which posts belong together."""
