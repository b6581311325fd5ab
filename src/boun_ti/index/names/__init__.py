"""What the linker looks up: the names of articles and how the wiki uses them, derived from the rest of the index."""
