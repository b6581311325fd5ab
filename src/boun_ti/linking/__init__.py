"""The one answer to "what does this post name?"."""
