"""Users' text, made safe to show."""

import re

# Control codes steer a terminal, and the marks of direction reorder the rest of a line.
CONTROLS = "[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]"
ENTITIES = {"&lt;": "<", "&gt;": ">", "&amp;": "&"}


def plain_text(text: str) -> str:
    """Return one line that a terminal shows and does not obey."""
    return re.sub(CONTROLS, " ", text)


def as_typed(text: str) -> str:
    """Return a post as its author typed it: Twitter writes "AT&T" as "AT&amp;T"."""
    for entity, sign in ENTITIES.items():
        text = text.replace(entity, sign)
    return text
