"""Finding a wiki's dump on Wikimedia's site, and fetching it once."""
