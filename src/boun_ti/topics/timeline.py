"""The ranked titles of every window of some posts."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import groupby, islice
from operator import itemgetter
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from boun_ti.columns.ragged import places_in_runs
from boun_ti.columns.tables import Columns
from boun_ti.corpus.corpus import Corpus
from boun_ti.corpus.postsets import in_batches
from boun_ti.corpus.windowed import WindowedPosts
from boun_ti.errors import InputError
from boun_ti.index.reader import StoredIndex
from boun_ti.linking.links import Links
from boun_ti.posts.account import Account
from boun_ti.threads import threads_for
from boun_ti.topics.articles import as_titles, describe_articles, find_articles
from boun_ti.topics.cells import Cells
from boun_ti.topics.cosine.weights import weigh_terms
from boun_ti.topics.evidence.assignments import assign_posts
from boun_ti.topics.evidence.gathering import Evidence, gather_evidence
from boun_ti.topics.evidence.support import count_support
from boun_ti.topics.flags.standing import Baseline
from boun_ti.topics.links import unknown_names
from boun_ti.topics.options import LinkOptions, TopicOptions
from boun_ti.topics.rank import rank_sets, ranked_frame
from boun_ti.topics.record import describe_run
from boun_ti.topics.themes.codebook import Theme
from boun_ti.topics.themes.matching import Matches
from boun_ti.topics.themes.titles import corrected_links, corrections_of
from boun_ti.topics.windows import read_windows

UNKNOWN_NAMES, LEADING_NAMES, LEADING_SHARE = 10, 4, 0.02


class LazyLinks:
    """Links the posts when first called, unless their `links` are given. A pickled copy links them again."""

    def __init__(self, index: StoredIndex, corpus: Corpus, options: LinkOptions, links: Links | None = None) -> None:
        self._given = index, corpus, options
        self._links = links

    def __call__(self) -> Links:
        self._links = self._links or corrected_links(*self._given)
        return self._links

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._given


@dataclass(frozen=True, eq=False)
class RankedTimeline:
    """`ranking` gives the rows of `rank_sets`, where a set is a window. `links` links the posts when first called."""

    index: StoredIndex
    posts: WindowedPosts
    options: TopicOptions
    ranking: Callable[[], Columns]
    links: Callable[[], Links]
    _matches: dict[Theme, Matches] = field(default_factory=dict, init=False)

    @classmethod
    def of(
        cls,
        index: StoredIndex,
        posts: WindowedPosts,
        options: TopicOptions,
        past: Baseline | None = None,
        links: Callable[[], Links] | None = None,
        lazily: bool = False,
    ) -> RankedTimeline:
        """Rank the windows now, or `lazily` once their titles are asked for: shares need none."""
        links = links or LazyLinks(index, posts.corpus, options)
        ranking = partial(_rank_windows, index, posts, options, links, past)
        return cls(index, posts, options, ranking if lazily else ranking().copy, links)

    @cached_property
    def columns(self) -> Columns:
        return self.ranking()

    @cached_property
    def ranked(self) -> pl.DataFrame:
        return ranked_frame(self.columns)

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
        ranked, sets = self.ranked, self.ranked["set"].to_numpy()
        title, *addresses = describe_articles(self.index, ranked["article"])
        windows = pl.DataFrame([column[sets] for column in self.posts.table])
        rank = pl.Series("rank", places_in_runs(sets) + 1)
        share = (ranked["supporting"] / windows["posts"]).alias("share")
        flags = map(ranked.get_column, ("standing", "clear", "confidence"))
        return windows.hstack([rank, title, ranked["score"], *addresses, *flags, share])

    def posts_of(self, window: int) -> NDArray[np.int64]:
        return self.posts[window]

    def reranked(self, options: TopicOptions) -> RankedTimeline:
        """Return the same windows under other ranking options. What those leave as it was is not worked out again."""
        same_names = corrections_of(self.index, options.book) == corrections_of(self.index, self.options.book)
        if not same_names or options.background != self.options.background:
            return self.of(self.index, self.posts, options)
        if replace(options, codebook=self.options.codebook) != self.options:
            return self.of(self.index, self.posts, options, links=self.links)
        edited, themes = replace(self, options=options, ranking=self.columns.copy), options.book.themes.values()
        edited._matches.update({theme: self._matches[theme] for theme in themes if theme in self._matches})
        return edited

    def explained(self) -> pl.DataFrame:
        """Return the rows with their evidence: supporting, share, terms, examples and section."""
        return self._explained

    def evidence(self, titles: str | Iterable[str]) -> pl.DataFrame:
        """Return the evidence for each title in each window, whether the window lists it or not."""
        articles = find_articles(self.index, titles)
        cells = Cells.grid(articles, len(self.posts))
        evidence = gather_evidence(self.links(), self.posts, cells, self.options.threads, False)
        return _with_evidence(self._by_title(self.index.titles.take(articles).tolist()), evidence)

    def shares(self, titles: str | Iterable[str]) -> pl.DataFrame:
        """Return how many of each window's posts support each title or theme, zeros included."""
        names, articles, themes = self._sort_out(titles)
        counts = count_support(self.links(), self.posts, Cells.grid(articles, len(self.posts)), self.options.threads)
        matched = [np.array([theme.is_matched[posts].sum() for posts in self.posts], np.int64) for theme in themes]
        return _with_shares(self._tabulate(names, "supporting", counts, matched))

    def matches(self, name: str) -> Matches:
        """Return what a theme matches. A title alone matches the posts that link it."""
        theme = self.options.book.theme(name)
        if theme is None:
            title = self.name_of(name)
            theme = Theme(title, (title,), related=False)
        if theme not in self._matches:
            self._matches[theme] = Matches(self.links(), self.options.book, theme, self.options.threads)
        return self._matches[theme]

    def name_of(self, typed: str) -> str:
        """Return a theme's name as the codebook spells it, or else a title as Wikipedia does."""
        theme = self.options.book.theme(typed)
        return theme.name if theme else self.index.titles[self._articles([typed])[0]]

    @cached_property
    def without_themes(self) -> RankedTimeline:
        """The same result, in which a listed title is not taken for a theme of that name."""
        return replace(self, options=replace(self.options, codebook=replace(self.options.book, themes={})))

    def unknown_names(self) -> pl.DataFrame:
        """Return each window's commonest names that have no article, with their shares."""
        names = self._unknown_names()
        return _with_shares(self.posts.table[names["set"]].hstack(names.drop("set")))

    def leading_unknown_names(self) -> Iterator[tuple[int, str, float]]:
        """Yield the window, name and share of the few that are shown beside a window's titles."""
        sizes = self.posts.table["posts"].to_list()
        for window, names in groupby(self._unknown_names().iter_rows(), itemgetter(0)):
            for _, name, supporting in islice(names, LEADING_NAMES):
                if (share := supporting / sizes[window]) >= LEADING_SHARE:
                    yield window, name, share

    def assignments(self, titles: str | Iterable[str] | None = None) -> pl.DataFrame:
        """Return a row for each post and each title that it supports, among its window's or among `titles`.

        A post that supports none has one row, with no title. A post's titles are in order of rank.
        """
        if titles is None:
            return assign_posts(self.links(), self.posts, Cells.listed(self.columns, len(self.posts)))
        _, articles, themes = self._sort_out(titles)
        return assign_posts(self.links(), self.posts, Cells.grid(articles, len(self.posts)), themes)

    def scores(self, titles: str | Iterable[str]) -> pl.DataFrame:
        """Return each title's cosine in each window, zeros included. A theme has the greatest of its titles'."""
        names, articles, themes = self._sort_out(titles)
        for matches in themes:
            if not matches.articles:
                raise InputError(f"the theme {matches.theme.name!r} has no article, and so no cosine. Use its share.")
        greatest = [self._cosines(np.array(theme.articles)).max(axis=1) for theme in themes]
        return self._tabulate(names, "score", self._cosines(articles), greatest)

    def record(self) -> dict[str, Any]:
        """Return what someone needs to cite this result or make it again."""
        return describe_run(self.index, self.options, self.corpus.inputs, self.account, len(self.posts))

    @cached_property
    def listed_evidence(self) -> Evidence:
        """The evidence for each of the ranked rows."""
        cells = Cells.listed(self.columns, len(self.posts))
        threads = threads_for(len(self.corpus), self.options.threads)
        return gather_evidence(self.links(), self.posts, cells, threads, True)

    @cached_property
    def _explained(self) -> pl.DataFrame:
        return _with_evidence(self.rows, self.listed_evidence)

    def _unknown_names(self) -> pl.DataFrame:
        return unknown_names(self.links(), self.posts, max(self.options.top, UNKNOWN_NAMES), self.options.threads)

    def _by_title(self, titles: list[str]) -> pl.DataFrame:
        named = pl.DataFrame({"title": titles}, {"title": pl.String})
        return self.posts.table.join(named, how="cross", maintain_order="left_right")

    def _cosines(self, articles: NDArray[np.int64]) -> NDArray[np.float32]:
        weights = weigh_terms(self.index, self.corpus.vocabulary, self.options)
        synonyms = self.options.method_name == "paper" and self.index.has_synonyms
        scores = [
            self.index.vectors.scores(weights.queries(batch.counts), articles, synonyms, self.options.threads)
            for batch in in_batches(self.corpus, self.posts)
        ]
        return np.concatenate([np.empty((0, len(articles)), np.float32), *scores])

    def _articles(self, titles: list[str]) -> NDArray[np.int64]:
        try:
            return find_articles(self.index, titles)
        except InputError as error:
            themes = ", ".join(theme.name for theme in self.options.book.themes.values())
            raise InputError(f"{error}" + f" The codebook's themes: {themes:.300}." * bool(themes)) from None

    def _sort_out(self, given: str | Iterable[str]) -> tuple[dict[str, int], NDArray[np.int64], list[Matches]]:
        """Return each name, in the order given, with its place among the distinct articles and then the themes."""
        typed, book = as_titles(given), self.options.book
        articles = self._articles([name for name in typed if not book.theme(name)])
        themes = list(dict.fromkeys(self.matches(name) for name in typed if book.theme(name)))
        own = [*self.index.titles.take(articles).tolist(), *(matches.theme.name for matches in themes)]
        places = {name: place for place, name in enumerate(own)}
        if len(places) < len(own):
            raise InputError("a theme and a title that were asked for have the same name. Ask for one, or rename it.")
        return {name: places[name] for name in (map(self.name_of, typed) if themes else own)}, articles, themes

    def _tabulate(
        self, names: dict[str, int], column: str, of_articles: NDArray[Any], of_themes: list[NDArray[Any]]
    ) -> pl.DataFrame:
        values = np.column_stack([of_articles.reshape(len(self.posts), len(names) - len(of_themes)), *of_themes])
        return self._by_title(list(names)).with_columns(pl.Series(column, values[:, list(names.values())].ravel()))


def _rank_windows(
    index: StoredIndex, posts: WindowedPosts, options: TopicOptions, links: Callable[[], Links], past: Baseline | None
) -> Columns:
    """What stands is judged from all the windows, and from a stream's `past`, which they join."""
    baseline = (past or Baseline()) if options.standing and options.window is not None else None
    if baseline is not None:
        baseline.open(posts.plan.starts, posts.table["posts"].to_numpy())
    return rank_sets(index, posts.corpus, posts, options, links, len(posts), baseline)


def _with_evidence(rows: pl.DataFrame, evidence: Evidence) -> pl.DataFrame:
    supporting = pl.Series("supporting", evidence.supporting)
    return rows.drop("share", strict=False).with_columns(
        supporting,
        (supporting / rows["posts"]).alias("share"),
        pl.Series("terms", evidence.terms, pl.List(pl.String)),
        pl.Series("examples", evidence.examples, pl.List(pl.String)),
        pl.Series("section", evidence.sections, pl.String),
    )


def _with_shares(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.with_columns(total=pl.col("posts"), share=pl.col("supporting") / pl.col("posts"))


def rank_timeline(index: StoredIndex, source: Any, options: TopicOptions, lazily: bool = False) -> RankedTimeline:
    return RankedTimeline.of(index, read_windows(index, source, options), options, lazily=lazily)
