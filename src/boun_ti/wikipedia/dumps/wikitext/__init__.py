"""From a page's markup to its text, links and kind."""
