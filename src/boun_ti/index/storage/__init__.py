"""Files of an index: arrays, rows, checksums and the manifest."""
