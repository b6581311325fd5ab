"""Between article numbers and what users read and type."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from boun_ti.errors import InputError
from boun_ti.index.reader import StoredIndex

LONGEST_TITLE = 255
_FIELDS = pl.Schema({"title": pl.String, "url": pl.String, "page_id": pl.Int64, "revision_id": pl.Int64})


def article_fields(index: StoredIndex, articles: NDArray[np.integer[Any]]) -> dict[str, list[Any]]:
    """Return title, url, page_id and revision_id for each article. What the source did not give is None."""
    return {
        "title": index.titles.take(articles).tolist(),
        "url": [index.url(article) or None for article in articles.tolist()],
        "page_id": [page if page > 0 else None for page in index.page_ids[articles].tolist()],
        "revision_id": [revision or None for revision in index.revision_ids[articles].tolist()],
    }


def describe_articles(index: StoredIndex, articles: pl.Series) -> pl.DataFrame:
    """Return `article_fields` as a table, for any number of repeats."""
    distinct, places = np.unique(articles.to_numpy(), return_inverse=True)
    return pl.DataFrame([column[places] for column in pl.DataFrame(article_fields(index, distinct), _FIELDS)])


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


def as_titles(given: str | Iterable[str]) -> list[str]:
    titles: list[Any] = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    if not all(isinstance(title, str) for title in titles):
        raise InputError(f"titles are strings, and these are not: {titles!r:.200}")
    return titles


def find_articles(index: StoredIndex, given: str | Iterable[str]) -> NDArray[np.int64]:
    """Return the distinct articles that titles name, in the order given."""
    articles = index.find_titles(titles := as_titles(given))
    if absent := [title for title, article in zip(titles, articles, strict=True) if article < 0]:
        raise InputError(no_article(index, absent[0]))
    return articles[np.sort(np.unique(articles, return_index=True)[1])]
