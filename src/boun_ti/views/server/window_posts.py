"""A timeline's windows as the server shows them: their keys, their words and their posts."""

from __future__ import annotations

import hashlib
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from boun_ti.corpus.postsets import PostSets
from boun_ti.text.display import as_typed
from boun_ti.text.languages import spell
from boun_ti.topics.exclusion import Exclusion

if TYPE_CHECKING:
    from boun_ti.topics.timeline import RankedTimeline

CLOUD_WORDS = 60


class WindowPosts:
    """A key stands for a window's time, group and posts. It outlives a restart, and never comes to mean other posts."""

    def __init__(self, timeline: RankedTimeline) -> None:
        self._timeline = timeline
        self.keys = [self._key(row) for row in timeline.windows.iter_rows(named=True)]
        self.numbers = {key: window for window, key in enumerate(self.keys)}
        self._distinct = lru_cache(8)(self._read_distinct)

    def search(self, window: int, query: str, offset: int, limit: int) -> dict[str, Any]:
        """Find the posts that have a word that begins with each of `query`'s. The most repeated come first."""
        found, language = self._distinct(window), self._timeline.corpus.language
        for word in language.fold(query).split():
            start = r"\b" if word[0].isalnum() and not language.is_paired else ""
            found = found.filter(pl.col("folded").str.contains(start + pl.escape_regex(word)))
        page = found.slice(offset, limit).select("text", "copies")
        return {"matching": found["copies"].sum(), "distinct": len(found), "posts": page.to_dicts()}

    def words(self, window: int) -> list[dict[str, Any]]:
        """Return the commonest words, but no excluded keyword. They are plain counts, so as to favour no method."""
        corpus = self._timeline.corpus
        counts = PostSets.of(corpus, [self._timeline.posts_of(window)]).counts
        terms = corpus.vocabulary.strings.take(counts.terms)
        keywords = " ".join(self._timeline.options.keywords).split()
        excluded = Exclusion([word for word in keywords if any(map(str.isalnum, word))], corpus.language).excludes(
            terms
        )
        word = pl.col("word")
        words = (
            pl.DataFrame({"word": pl.Series(terms.tolist(), dtype=pl.String), "count": counts.counts})
            .filter(~pl.Series(excluded), word.str.len_chars() > 1, ~word.is_in(list(corpus.language.profanity)))
            .sort("count", "word", descending=[True, False])
        )
        return [{"word": spell(term), "count": count} for term, count in words.head(CLOUD_WORDS).iter_rows()]

    def _key(self, window: dict[str, Any]) -> str:
        start = window["window_start"]
        digest = hashlib.sha256(f"{start and start.timestamp()} {window.get('group')}".encode())
        digest.update(np.sort(self._timeline.corpus.fingerprints[self._timeline.posts_of(window["window"])]).tobytes())
        return digest.hexdigest()[:16]

    def _read_distinct(self, window: int) -> pl.DataFrame:
        corpus, posts = self._timeline.corpus, self._timeline.posts_of(window)
        _, firsts, copies = np.unique(corpus.fingerprints[posts], return_index=True, return_counts=True)
        order = np.lexsort((firsts, -copies))
        texts = list(map(as_typed, corpus.texts(posts[firsts[order]]).tolist()))
        folded = [
            text.lower() if text.isascii() and corpus.language.code == "en" else corpus.language.fold(text)
            for text in texts
        ]
        return pl.DataFrame({"text": texts, "folded": folded, "copies": copies[order]})
