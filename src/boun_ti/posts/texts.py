"""A short list of texts, read without the fixed costs of a table."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from boun_ti.posts.account import NO_TEXT, Account
from boun_ti.posts.batch import NO_TIME, PostBatch
from boun_ti.posts.options import ReadOptions
from boun_ti.posts.platforms.makers import has_makers_looks
from boun_ti.posts.sources import check_not_files
from boun_ti.posts.table import SAMPLE_ROWS
from boun_ti.text.strings import Strings

_CHOOSING = ("text_column", "time_column", "match", "language", "by")
# A lone surrogate needs mending. Python takes these controls for spaces, and polars does not.
_ODD = re.compile("[\x1c-\x1f\ud800-\udfff]")


def read_few_texts(source: Any, options: ReadOptions, account: Account) -> PostBatch | None:
    """Return what `read_posts` would, or None, with the account untouched, where that has more to decide."""
    if not isinstance(source, Sequence) or isinstance(source, str) or len(source) > SAMPLE_ROWS:
        return None
    chooses = any(getattr(options, name) is not None for name in _CHOOSING)
    if chooses or options.needs_times or options.reposts == "drop" or {*map(type, source)} != {str}:
        return None
    check_not_files(source)
    stripped = [text.strip() for text in source]
    if any(map(_ODD.search, source)) or has_makers_looks(stripped):
        return None
    rows = [row for row, text in enumerate(stripped) if text]
    account.read += len(source)
    account.used += len(rows)
    if len(rows) < len(source):
        account.skipped[NO_TEXT] += len(source) - len(rows)
    texts = Strings.of(source[row].rstrip() for row in rows)
    return PostBatch(texts, np.full(len(rows), NO_TIME), np.array(rows, np.int64), Strings.of([""] * len(rows)))
