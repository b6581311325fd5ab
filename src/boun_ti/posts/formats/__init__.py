"""One module for each way that posts are saved. Each yields tables of raw fields."""
