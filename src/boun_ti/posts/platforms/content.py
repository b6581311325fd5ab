"""Which column holds the text, judged by what the columns hold as well as by their names."""

import re
from collections.abc import Callable, Sequence

from boun_ti.posts.context import ReadContext, listed
from boun_ti.posts.platforms.names import MISSING, TEXT_NAMES, could_be_the_posts, named, plain, share, suggests_text
from boun_ti.posts.times.parsing import holds_times

_NO_WORDS = re.compile(
    r"(?s)\s*(?:-?[\d.,]+(?:e\+\d+)?|https?://\S+|true|false|yes|no|[tfyn]|\['.*'\])\s*", re.IGNORECASE
)
# Three words, or a run of a script without spaces. Not a printed list or object, or a link's tag.
_PROSE = re.compile(r"(?s)(?!\[?[\[{]['\"]|<a ).*?(?:\S\s+\S+\s+\S|[\u0e00-\u109f\u3040-\u30ff\u3400-\u9fff]{4})")
_FEW_VALUES = 5

Cells = Callable[[str], list[str]]


def holds_no_words(cells: Sequence[str]) -> bool:
    values = [cell for cell in cells if cell.strip()]
    # One post may be a number or a link, but not a list.
    return (len(values) > 1 or "".join(values).startswith("['")) and share(_NO_WORDS.fullmatch, values) > 0.9


def is_prose(cells: list[str]) -> bool:
    """Most rows are filled, many with sentences, and not with a few labels over and over, or with dates."""
    values = [cell[:200] for cell in cells if cell and cell not in MISSING]
    if 2 * len(values) < len(cells) or share(_PROSE.match, values) < 0.3:
        return False
    return len({*values}) >= min(_FEW_VALUES, len(values) / 4) and not holds_times(values[:8])


def text_columns(names: Sequence[str], cells: Cells, context: ReadContext) -> list[str]:
    """Return the columns to take a text from, the best first. Two that give different texts are an error."""
    usual = [name for name in named(names, TEXT_NAMES) if not holds_no_words(cells(name))]
    if usual and _are_credible(usual, cells):
        chosen = usual
    else:
        prose = [name for name in names if could_be_the_posts(name) and is_prose(cells(name))]
        likely = [name for name in names if suggests_text(name) and not holds_no_words(cells(name))]
        filled = [name for name in likely if share(bool, cells(name)) >= 0.5]
        chosen = [name for name in likely if name in prose] or prose or usual or filled or likely
        # "text" is taken at its word, if there is nothing else.
        chosen = chosen or named(names, ["text"]) or _without_header(names, cells)
    # `text` is `full_text` cut short.
    rivals = [name for name in chosen if plain(name) != "fulltext"]
    if any(len({*row} - {""}) > 1 for row in zip(*map(cells, rivals), strict=False)):
        fault = f"has several columns that could be the text: {listed(rivals)}."
        raise context.error(f"{fault} Name one with --text-column.")
    return chosen


def _are_credible(usual: list[str], cells: Cells) -> bool:
    """A column called "content" may say "photo" or "video"."""
    rows = [next(filter(None, row), "") for row in zip(*map(cells, usual), strict=False)]
    has_words = any("text" in plain(name) for name in usual) or any(" " in row for row in rows)
    return len(rows) < 2 or (has_words and share(lambda cell: cell and cell not in MISSING, rows) >= 0.5)


def _without_header(names: Sequence[str], cells: Cells) -> list[str]:
    lettered = [name for name in names if name.isdigit() and re.search(r"[^\W\d]", "".join(cells(name)))]
    worded = [name for name in lettered if not (holds_no_words(cells(name)) or holds_times(cells(name)))]
    return [name for name in worded if share(lambda cell: " " in cell, cells(name)) > 0.5] or worded
