"""Tables, ragged rows and sparse vectors as flat NumPy arrays."""
