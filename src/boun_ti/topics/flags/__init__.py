"""Whether a row stands in every window, and whether a window has a subject."""
