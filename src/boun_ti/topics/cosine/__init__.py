"""The cosine of posts and articles, as the paper has it."""
