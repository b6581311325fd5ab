"""Following pipes, growing files and folders, so that each post is counted once."""
