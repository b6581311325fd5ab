"""Posts drawn with known chances, and coders' labels of them."""
