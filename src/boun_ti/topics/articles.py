"""Between article numbers and what users read and type."""

from collections.abc import Iterable

import numpy as np
import polars as pl
from numpy.typing import NDArray

from boun_ti.errors import InputError
from boun_ti.index.reader import StoredIndex

LONGEST_TITLE = 255


def describe_articles(index: StoredIndex, articles: pl.Series) -> pl.DataFrame:
    """Return title, url, page_id and revision_id for each article. What the source did not give is null."""
    distinct, places = np.unique(articles.to_numpy(), return_inverse=True)
    described = pl.DataFrame(
        [
            pl.Series("title", index.titles.take(distinct).tolist(), pl.String),
            pl.Series("url", [index.url(article) or None for article in distinct.tolist()], pl.String),
            pl.Series("page_id", index.page_ids[distinct], pl.Int64).clip(0).replace(0, None),
            pl.Series("revision_id", index.revision_ids[distinct], pl.Int64).replace(0, None),
        ]
    )
    return described[places]


def no_article(index: StoredIndex, title: str) -> str:
    """Say that a title is absent, and give those that are spelt most like it, and then those on its subject."""
    from rapidfuzz import fuzz, process, utils

    from boun_ti.topics.search import search_articles

    typed, lengths = title[:LONGEST_TITLE], np.diff(index.titles.offsets)
    alike = index.titles.take(np.flatnonzero(abs(lengths - len(typed.encode("utf-8", "replace"))) <= 2)).tolist()
    spelt = process.extract(typed, alike, scorer=fuzz.ratio, processor=utils.default_process, score_cutoff=80, limit=2)
    found = [title for title, *_ in spelt] + (
        search_articles(index, typed, 3)["title"].to_list() if typed.strip() else []
    )
    nearest = ", ".join(map(repr, list(dict.fromkeys(found))[:3]))
    hint = f" The nearest: {nearest}." * bool(nearest)
    return f"the index has no article named {typed!r}.{hint} `boun-ti search` finds titles."


def find_articles(index: StoredIndex, titles: str | Iterable[str]) -> NDArray[np.int64]:
    """Return the distinct articles that titles name, in the order given."""
    titles = [titles] if isinstance(titles, str) else list(titles)
    if not all(isinstance(title, str) for title in titles):
        raise InputError(f"titles are strings, and these are not: {titles!r:.200}")
    articles = index.find_titles(titles)
    if absent := [title for title, article in zip(titles, articles, strict=True) if article < 0]:
        raise InputError(no_article(index, absent[0]))
    return articles[np.sort(np.unique(articles, return_index=True)[1])]
