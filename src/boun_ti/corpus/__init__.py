"""A tokenized input: loading, spilling, windows, near copies and backgrounds."""
