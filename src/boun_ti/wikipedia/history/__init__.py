"""How articles were edited."""
