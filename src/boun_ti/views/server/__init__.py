"""The web server: its pages and its JSON API."""
