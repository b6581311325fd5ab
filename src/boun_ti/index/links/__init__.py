"""The links between articles."""
