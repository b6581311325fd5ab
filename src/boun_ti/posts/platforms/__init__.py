"""Where each maker keeps the parts of a post, and how to find them in any other table."""
