"""Which hashtags burst, and when."""
