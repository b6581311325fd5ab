"""Terms, titles and the phrases that name articles."""
