"""The default ranking: count links, add what the cosine finds, and let two fitted forests judge and order."""
