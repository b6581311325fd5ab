"""The ranked titles of every window of some posts."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from boun_ti.corpus.corpus import Corpus
from boun_ti.corpus.postsets import in_batches
from boun_ti.corpus.windowed import WindowedPosts
from boun_ti.index.reader import StoredIndex
from boun_ti.linking.links import Links, link_corpus
from boun_ti.posts.account import Account
from boun_ti.topics.articles import describe_articles, find_articles
from boun_ti.topics.cells import Cells, place_in
from boun_ti.topics.cosine.weights import weigh_terms
from boun_ti.topics.evidence.assignments import assign_posts
from boun_ti.topics.evidence.gathering import gather_evidence
from boun_ti.topics.evidence.support import count_support
from boun_ti.topics.flags.standing import Baseline
from boun_ti.topics.links import unknown_names
from boun_ti.topics.options import TopicOptions
from boun_ti.topics.rank import rank_sets
from boun_ti.topics.record import describe_run
from boun_ti.topics.windows import read_windows

UNKNOWN_NAMES, LEADING_NAMES, LEADING_SHARE = 10, 4, 0.02


@dataclass(frozen=True, eq=False)
class RankedTimeline:
    """`ranked` has the rows of `rank_sets`, where a set is a window. `links` links the posts when first called."""

    index: StoredIndex
    posts: WindowedPosts
    options: TopicOptions
    ranked: pl.DataFrame
    links: Callable[[], Links]

    @classmethod
    def of(
        cls,
        index: StoredIndex,
        posts: WindowedPosts,
        options: TopicOptions,
        past: Baseline | None = None,
        links: Callable[[], Links] | None = None,
    ) -> RankedTimeline:
        """Rank the windows. What stands is judged from all of them, and from a stream's `past`, which they join."""
        baseline = (past or Baseline()) if options.standing and options.window is not None else None
        if baseline is not None:
            baseline.open(posts.plan.starts, posts.table["posts"].to_numpy())
        links = links or cache(partial(link_corpus, index, posts.corpus, options.background, options.threads))
        ranked = rank_sets(index, posts.corpus, posts, options, links, len(posts), baseline)
        return cls(index, posts, options, ranked, links)

    @property
    def corpus(self) -> Corpus:
        return self.posts.corpus

    @property
    def account(self) -> Account:
        return self.corpus.account

    @cached_property
    def windows(self) -> pl.DataFrame:
        clear = self.ranked.filter("clear")["set"]
        return self.posts.table.with_columns(clear=pl.col("window").is_in(clear.implode()))

    @cached_property
    def rows(self) -> pl.DataFrame:
        ranked = self.ranked.with_columns(rank=pl.int_range(1, pl.len() + 1).over("set"))
        articles = describe_articles(self.index, ranked["article"])
        windows = self.posts.table[ranked["set"]]
        return windows.with_columns(
            *(ranked["rank"], articles["title"], ranked["score"], *articles.drop("title")),
            *ranked["standing", "clear", "confidence"],
            share=ranked["supporting"] / windows["posts"],
        )

    def posts_of(self, window: int) -> NDArray[np.int64]:
        return self.posts[window]

    def reranked(self, options: TopicOptions) -> RankedTimeline:
        """Return the same windows under other ranking options."""
        links = self.links if options.background == self.options.background else None
        return self.of(self.index, self.posts, options, links=links)

    def explained(self) -> pl.DataFrame:
        """Return the rows with their evidence: supporting, share, terms, examples and section."""
        return self._explained

    def evidence(self, titles: str | Iterable[str]) -> pl.DataFrame:
        """Return the evidence for each title in each window, whether the window lists it or not."""
        articles = find_articles(self.index, titles)
        return self._with_evidence(self._by_title(articles), Cells.grid(articles, len(self.posts)), listed=False)

    def shares(self, titles: str | Iterable[str]) -> pl.DataFrame:
        """Return how many of each window's posts support each title, zeros included."""
        articles = find_articles(self.index, titles)
        cells = Cells.grid(articles, len(self.posts))
        supporting = count_support(self.links(), self.posts, cells, self.options.threads)
        return _with_shares(self._by_title(articles).with_columns(supporting=supporting))

    def unknown_names(self) -> pl.DataFrame:
        """Return each window's commonest names that have no article, with their shares."""
        names = unknown_names(self.links(), self.posts, max(self.options.top, UNKNOWN_NAMES), self.options.threads)
        return _with_shares(self.posts.table[names["set"]].hstack(names.drop("set")))

    def leading_unknown_names(self) -> pl.DataFrame:
        """Return the few that are shown beside a window's titles."""
        return self.unknown_names().filter(pl.col("share") >= LEADING_SHARE).filter(place_in("window") < LEADING_NAMES)

    def assignments(self, titles: str | Iterable[str] | None = None) -> pl.DataFrame:
        """Return a row for each post and each title that it supports, among its window's or among `titles`.

        A post that supports none has one row, with no title. A post's titles are in order of rank.
        """
        sets = len(self.posts)
        cells = (
            Cells.listed(self.ranked, sets) if titles is None else Cells.grid(find_articles(self.index, titles), sets)
        )
        return assign_posts(self.links(), self.posts, cells)

    def scores(self, titles: str | Iterable[str]) -> pl.DataFrame:
        """Return each title's cosine in each window, zeros included."""
        articles = find_articles(self.index, titles)
        weights = weigh_terms(self.index, self.corpus.vocabulary, self.options)
        synonyms = self.options.method_name == "paper" and self.index.has_synonyms
        scores = [
            self.index.vectors.scores(weights.queries(batch.counts), articles, synonyms, self.options.threads).ravel()
            for batch in in_batches(self.corpus, self.posts)
        ]
        return self._by_title(articles).with_columns(score=np.concatenate([np.empty(0, np.float32), *scores]))

    def record(self) -> dict[str, Any]:
        """Return what someone needs to cite this result or make it again."""
        return describe_run(self.index, self.options, self.corpus.inputs, self.account, len(self.posts))

    @cached_property
    def _explained(self) -> pl.DataFrame:
        return self._with_evidence(self.rows, Cells.listed(self.ranked, len(self.posts)), listed=True)

    def _with_evidence(self, rows: pl.DataFrame, cells: Cells, listed: bool) -> pl.DataFrame:
        supporting, *others = gather_evidence(self.links(), self.posts, cells, self.options.threads, listed)
        return rows.drop("share", strict=False).with_columns(
            supporting, (supporting / rows["posts"]).alias("share"), *others
        )

    def _by_title(self, articles: NDArray[np.int64]) -> pl.DataFrame:
        titles = pl.DataFrame({"title": self.index.titles.take(articles).tolist()}, {"title": pl.String})
        return self.posts.table.join(titles, how="cross", maintain_order="left_right")


def _with_shares(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.with_columns(total=pl.col("posts"), share=pl.col("supporting") / pl.col("posts"))


def rank_timeline(index: StoredIndex, source: Any, options: TopicOptions) -> RankedTimeline:
    return RankedTimeline.of(index, read_windows(index, source, options), options)
