"""The user's codebook, and the posts that its themes match."""
