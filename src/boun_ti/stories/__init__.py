"""Posts grouped by the happening that they report."""
