"""The articles' vectors, and their exact cosine with sets of posts."""
