"""Times as files spell them, and the zones that they are in."""
