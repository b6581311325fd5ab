"""Any source of articles, cut into shards that yield `Pages`."""
