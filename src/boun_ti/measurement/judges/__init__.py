"""Labels, precision and agreement."""
