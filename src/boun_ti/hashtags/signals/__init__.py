"""How like a hashtag each candidate is."""
