"""Which hashtags burst, and when."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from boun_ti.columns.ragged import offsets_of
from boun_ti.corpus.corpus import Corpus
from boun_ti.corpus.windowed import moments
from boun_ti.errors import InputError
from boun_ti.hashtags.bursts.bins import Bins, plan_bins
from boun_ti.hashtags.bursts.classes import classify, shares_around
from boun_ti.hashtags.bursts.peaks import Period, Series, adaptive_bursts, rides_a_surge, slides_bursts
from boun_ti.hashtags.bursts.rhythm import rhythm_levels
from boun_ti.hashtags.options import HashtagOptions
from boun_ti.posts.batch import NO_TIME
from boun_ti.posts.options import ReadOptions
from boun_ti.text.languages import Language, spell
from boun_ti.text.strings import Strings
from boun_ti.text.tokenizer import units_of
from boun_ti.text.tokens import HASHTAG

Integers = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Burst:
    """The posts of one hashtag in one period. A hashtag that was asked for and never bursts has no period."""

    hashtag: str
    term: int  # in the corpus's vocabulary
    posts: Integers
    series: Series | None
    period: Period | None


@dataclass(frozen=True, eq=False)
class Trends:
    """Bursts, the largest first. `classes` and `shares` have a row for each, null where it has no period."""

    bursts: list[Burst]
    classes: list[str | None]
    shares: NDArray[np.float64]
    bins: Bins | None
    options: HashtagOptions
    notes: list[str]

    @cached_property
    def rows(self) -> pl.DataFrame:
        """A row for each burst. `usual_posts` is the median of the bins around its peak."""
        facts = [self._facts(burst) for burst in self.bursts]
        times = dict.fromkeys(("burst_start", "burst_end", "peak"), pl.Int64)
        schema = {"hashtag": pl.String, **times, "posts": pl.Int64, "peak_posts": pl.Int64, "usual_posts": pl.Float64}
        return with_times(pl.DataFrame(facts, schema, orient="row"), times, self.options).with_columns(
            pl.Series("class", self.classes, pl.String),
            *(
                pl.Series(name, self.shares[:, at], nan_to_null=True)
                for at, name in enumerate(("before", "during", "after"))
            ),
        )

    def counts(self, hashtag: str | None = None) -> pl.DataFrame:
        """Return the posts in each bin, for one hashtag or all. Of a run of empty bins, only the ends are given.

        A gap in collection has no rows.
        """
        frames = [pl.DataFrame(schema={"hashtag": pl.String, **dict.fromkeys(("start", "end", "posts"), pl.Int64)})]
        for name, series in {burst.hashtag: burst.series for burst in self.bursts}.items():
            if series is not None and self.bins is not None and hashtag in (None, name):
                beside = np.clip(np.append(series.bins - 1, series.bins + 1), series.first, series.last)
                bins = np.union1d(series.bins, beside[~self.bins.in_gap(self.bins.edges(beside))])
                posts = np.zeros(len(bins), np.int64)
                posts[np.searchsorted(bins, series.bins)] = series.counts
                edges = {"start": self.bins.edges(bins), "end": self.bins.edges(bins + 1)}
                frames.append(pl.DataFrame({"hashtag": name, **edges, "posts": posts}))
        return with_times(pl.concat(frames), ("start", "end"), self.options)

    def _facts(self, burst: Burst) -> tuple[str | float | None, ...]:
        period, series = burst.period, burst.series
        if period is None or series is None or self.bins is None:
            return burst.hashtag, None, None, None, len(burst.posts), None, None
        edges = self.bins.edges(np.array([period.first, period.last + 1, period.peak])).tolist()
        return burst.hashtag, *edges, len(burst.posts), series.total(period.peak, period.peak), period.usual


def with_times(rows: pl.DataFrame, names: Iterable[str], options: ReadOptions) -> pl.DataFrame:
    """Turn columns of UTC microseconds into times in the options' zone."""
    return rows.with_columns(moments(rows[name].fill_null(NO_TIME).to_numpy(), options).alias(name) for name in names)


def hashtag_term(typed: str, language: Language) -> str:
    """Return the term of a hashtag typed in any letter case, with or without its #."""
    return "".join(units_of(Strings.of([f"#{typed}"]), language).terms(0))


def find_trends(corpus: Corpus, options: HashtagOptions) -> Trends:
    offsets, posts = _posts_by_hashtag(corpus)
    uses = np.diff(offsets)
    asked = _asked_terms(corpus, options, uses)
    bins = plan_bins(corpus.times, options, daily=options.rule == "slides")
    if bins is None and not asked:
        raise InputError("these posts have no times, so nothing can trend. Give --time-column, or name a --tag.")

    # Classes are learnt from every burst, so that asking for one hashtag does not change its class.
    archive = None if bins is None else _as_collected(Series(bins.numbers, bins.totals, bins.first, bins.last), bins)
    bursts = []
    for term in sorted({*np.flatnonzero(uses >= options.min_posts).tolist(), *asked}):
        name, tagged = spell(corpus.vocabulary.strings[term]), posts[offsets[term] : offsets[term + 1]]
        if options.reposts == "once":
            tagged = _once_a_bin(tagged, corpus, bins)
        bursts += _bursts_of(Burst(name, term, tagged, None, None), bins, archive, options)
    bursts.sort(key=lambda burst: (-len(burst.posts), burst.hashtag))
    shares, classes = np.full((len(bursts), 3), np.nan), np.full(len(bursts), None)
    for at, burst in enumerate(bursts):
        if bins and burst.series and burst.period:
            peak = bins.without_gaps(np.array([burst.period.peak])).item()
            shares[at] = shares_around(_as_collected(burst.series, bins), peak)
    has_peak = ~np.isnan(shares[:, 0])
    classes[has_peak] = classify(shares[has_peak])

    kept = [at for at, burst in enumerate(bursts) if (burst.term in asked if asked else burst.period)][: options.limit]
    notes = [] if kept else [_nothing_trends(corpus, uses)]
    return Trends([bursts[at] for at in kept], classes[kept].tolist(), shares[kept], bins, options, notes)


def _as_collected(series: Series, bins: Bins) -> Series:
    """Return counts on a clock that stops during gaps in collection."""
    first, last = bins.without_gaps(np.array([series.first, series.last])).tolist()
    return Series(bins.without_gaps(series.bins), series.counts, first, last)


def _bursts_of(whole: Burst, bins: Bins | None, archive: Series | None, options: HashtagOptions) -> list[Burst]:
    """Cut all the posts of a hashtag into its bursts, or leave them whole if it has none."""
    if bins is None or archive is None or (numbers := bins.of_post[whole.posts]).max() < 0:
        return [whole]
    series = Series(*np.unique(numbers[numbers >= 0], return_counts=True), bins.first, bins.last)
    periods = slides_bursts(series) if options.rule == "slides" else _adaptive_periods(series, bins, archive, options)
    return [
        replace(
            whole, posts=whole.posts[(max(one.first, 0) <= numbers) & (numbers <= one.last)], series=series, period=one
        )
        for one in periods
    ] or [replace(whole, series=series)]


def _adaptive_periods(series: Series, bins: Bins, archive: Series, options: HashtagOptions) -> list[Period]:
    """Find bursts on the archive's clock, and return them on the real one."""
    collected = _as_collected(series, bins)
    found = adaptive_bursts(collected, options.min_posts, rhythm_levels(series, bins))
    periods = []
    for period in found:
        if not rides_a_surge(period, collected, archive, found):
            places = np.searchsorted(collected.bins, (period.first, period.peak, period.last))
            first, peak, last = series.bins[places].tolist()
            periods.append(Period(first, peak, last, period.usual))
    return periods


def _once_a_bin(posts: Integers, corpus: Corpus, bins: Bins | None) -> Integers:
    keys = pl.DataFrame({"text": corpus.fingerprints[posts], "bin": 0 if bins is None else bins.of_post[posts]})
    return posts[keys.select(pl.struct(pl.all()).is_first_distinct()).to_series().to_numpy()]


def _posts_by_hashtag(corpus: Corpus) -> tuple[Integers, Integers]:
    """Return, as a row for each term, the posts that use it as a hashtag."""
    parts = [np.empty(0, np.int64)]
    for first, tokens in corpus.chunks():
        places = np.flatnonzero(tokens.flags & HASHTAG)
        posts = first + np.searchsorted(tokens.offsets, places, "right") - 1
        parts.append(tokens.ids[places].astype(np.int64) * len(corpus) + posts)
    pairs = np.sort(np.concatenate(parts))
    terms, posts = np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], max(len(corpus), 1))
    return offsets_of(np.bincount(terms, minlength=len(corpus.vocabulary))), posts


def _asked_terms(corpus: Corpus, options: HashtagOptions, uses: Integers) -> set[int]:
    asked = set()
    for tag in options.tags:
        term = int(corpus.vocabulary.find(Strings.of([hashtag_term(tag, corpus.language)]))[0])
        if term < 0 or not uses[term]:
            known = _commonest(corpus, uses, 10_000)
            hint = get_close_matches(f"#{tag.lower()}", known, 3) or known[:3]
            raise InputError(f"no post has the hashtag {'#' + tag!r}." + f" They have {', '.join(hint)}." * bool(hint))
        asked.add(term)
    return asked


def _nothing_trends(corpus: Corpus, uses: Integers) -> str:
    if commonest := _commonest(corpus, uses, 5):
        return f"No hashtag bursts in these posts. --tag takes any hashtag; the commonest are {', '.join(commonest)}."
    return "These posts have no hashtags."


def _commonest(corpus: Corpus, uses: Integers, count: int) -> list[str]:
    terms = np.flatnonzero(uses)
    terms = terms[np.argsort(-uses[terms], kind="stable")[:count]]
    return [f"#{spell(term)}" for term in corpus.vocabulary.strings.take(terms).tolist()]
