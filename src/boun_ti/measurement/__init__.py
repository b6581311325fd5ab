"""How far results can be trusted: samples, coders' and judges' labels, and estimates."""
