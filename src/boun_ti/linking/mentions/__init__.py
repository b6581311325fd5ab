"""From tokens to the stretches of posts that may name something."""
