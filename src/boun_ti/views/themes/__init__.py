"""Themes in the report, and the server's pages for writing and labelling them."""
