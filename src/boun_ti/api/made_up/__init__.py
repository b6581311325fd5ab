"""The demo's articles and posts, which are all made up."""
