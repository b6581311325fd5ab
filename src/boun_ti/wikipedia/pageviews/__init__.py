"""How often articles were read."""
