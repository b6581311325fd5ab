"""A timeline's shares, corrected by coders' labels: by window, overall, and as differences."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from itertools import combinations, pairwise
from numbers import Real
from typing import Any

import numpy as np
import polars as pl

from boun_ti.errors import InputError
from boun_ti.linking.model.forests import Integers
from boun_ti.measurement.estimates import FEWEST_LABELS, Estimator, Interval, Share, difference
from boun_ti.measurement.samples.agreement import krippendorff_alpha
from boun_ti.measurement.samples.gaps import check_gaps
from boun_ti.measurement.samples.labels import read_labels
from boun_ti.measurement.samples.population import Population
from boun_ti.posts.batch import NO_TIME
from boun_ti.posts.options import parse_moment
from boun_ti.topics.articles import as_titles
from boun_ti.topics.themes.codebook import spelling
from boun_ti.topics.timeline import RankedTimeline

MAX_GROUPS = 100
TOO_FEW, NO_LABELS = f"fewer than {FEWEST_LABELS} labels", "no labels of this theme"

_LIMITS = "estimate", "low", "high"
_VALIDATION = pl.Schema(
    {
        "title": pl.String,
        "posts": pl.Int64,
        "supporting": pl.Int64,
        "share": pl.Float64,
        **dict.fromkeys(_LIMITS, pl.Float64),
        "labelled": pl.Int64,
        "more_labels": pl.Int64,
        "note": pl.String,
        **{f"{name}{end}": pl.Float64 for name in ("precision", "recall") for end in ("", "_low", "_high")},
        "drawn": pl.Int64,
        "coders": pl.Int64,
        "labelled_twice": pl.Int64,
        "alpha": pl.Float64,
    }
)
_CORRECTED = pl.Schema({name: _VALIDATION[name] for name in (*_LIMITS, "labelled", "more_labels", "note")})
_DIFFERENCES = pl.Schema(
    {
        **dict.fromkeys(("title", "first", "second"), pl.String),
        **dict.fromkeys(("first_estimate", "second_estimate", "raw_difference"), pl.Float64),
        **dict.fromkeys(_LIMITS, pl.Float64),
        "note": pl.String,
    }
)

Titles = str | Iterable[str] | None


@dataclass(frozen=True, eq=False)
class Corrected:
    """`labels` has the rows of `read_labels`. Where no titles are given, those that have labels are meant."""

    timeline: RankedTimeline
    population: Population
    labels: pl.DataFrame

    def shares(self, titles: Titles, width: float | None = None) -> pl.DataFrame:
        """Return the timeline's shares, with estimate, low, high, labelled, [more_labels] and note."""
        names = self.names(titles)
        rows = [self._corrected(name, posts, width) for posts in self.timeline.posts for name in names]
        corrected = pl.DataFrame(rows, _CORRECTED, orient="row").drop(["more_labels"] * (width is None))
        return self.timeline.shares(names).hstack(corrected)

    def validation(self, titles: Titles = None, width: float | None = None) -> pl.DataFrame:
        """Return a row for each theme, of all the posts: its share, precision, recall and coders' agreement."""
        rows, posts = [], self.population.posts
        for name in self.names(titles):
            own, estimator = self._labels_of(name), self.estimator(name)
            given, matched = own.drop_nulls("label"), int(self.timeline.matches(name).is_matched[posts].sum())
            alpha, twice = krippendorff_alpha(given)
            rows.append(
                (
                    *(name, len(posts), matched, matched / len(posts), *self._corrected(name, posts, width)),
                    *_limits(estimator.precision() if estimator else None),
                    *_limits(estimator.recall() if estimator else None),
                    *(own.unique("sample")["size"].sum(), self._coders(given), twice, alpha),
                )
            )
        return pl.DataFrame(rows, _VALIDATION, orient="row").drop(["more_labels"] * (width is None))

    def differences(self, titles: Titles, between: str | date) -> pl.DataFrame:
        """Return the second's share less the first's: of two groups, two windows in a row, or before and after."""
        rows, sets = [], list(self._compared(between))
        for name in self.names(titles):
            is_matched, estimator = self.timeline.matches(name).is_matched, self.estimator(name)
            for parts, pairing in sets:
                raw = {part: is_matched[posts].mean() for part, posts in parts.items()}
                shares = {part: estimator.share(posts) for part, posts in parts.items()} if estimator else {}
                for first, second in pairing:
                    found = difference(shares[second], shares[first]) if shares else None
                    ends = [_limits(shares[part].interval if shares else None)[0] for part in (first, second)]
                    note = None if found else TOO_FEW if shares else NO_LABELS
                    rows.append((name, first, second, *ends, raw[second] - raw[first], *_limits(found), note))
        return pl.DataFrame(rows, _DIFFERENCES, orient="row")

    def record(self, titles: Titles = None) -> dict[str, Any]:
        """Return the timeline's record, with the `validation` of each theme."""
        return self.timeline.record() | {"validation": self.validation(titles).to_dicts()}

    def notes(self, titles: Titles = None) -> list[str]:
        """Say of each theme what its labels show, and what they lack."""
        notes = []
        for row in self.validation(titles).iter_rows(named=True):
            found = row["note"] or f"corrected share {Interval(row['estimate'], row['low'], row['high'])}"
            quality = [
                f", {name} {row[name]:.2f}" for name in ("precision", "recall", "alpha") if row[name] is not None
            ]
            notes.append(f"{row['title']}, in all posts: {found}{''.join(quality)}.")
            if 0 < row["labelled"] < row["drawn"]:
                notes[-1] += f" Labelled: {row['labelled']:,} texts of {row['drawn']:,} drawn."
        return notes

    def names(self, titles: Titles) -> list[str]:
        labelled = self.labels.drop_nulls("label")["theme"].unique(maintain_order=True).to_list()
        if not labelled:
            raise InputError("no post of the sample has a label yet. Write yes or no in its label column.")
        typed = labelled if titles is None else as_titles(titles)
        names = list(dict.fromkeys(map(self.timeline.name_of, typed)))
        if not set(map(spelling, names)) & set(labelled):
            raise InputError(f"the labels are of {', '.join(map(repr, labelled))}, not of what was asked for.")
        return names

    def estimator(self, name: str) -> Estimator | None:
        """Return None for a theme with no label."""
        if name not in self._estimators:
            given = self._labels_of(name).drop_nulls("label")
            self._estimators[name] = self._estimator_of(name, given) if len(given) else None
        return self._estimators[name]

    @cached_property
    def _estimators(self) -> dict[str, Estimator | None]:
        return {}

    @cached_property
    def _wholes(self) -> dict[str, Share]:
        return {}

    @staticmethod
    def _coders(given: pl.DataFrame) -> int:
        """The most of any one sample: two sheets that name no coder may well be one person's."""
        return max(given.group_by("sample").agg(pl.n_unique("coder"))["coder"], default=0)

    def _labels_of(self, name: str) -> pl.DataFrame:
        return self.labels.filter(pl.col("theme") == spelling(name))

    def _estimator_of(self, name: str, given: pl.DataFrame) -> Estimator:
        """Most coders decide a post. Each sample counts by its labels, which are taken for a random part of it."""
        voices = self.population.voices
        guesses, strata = self.population.guess(self.timeline.matches(name))
        check_gaps(name, self._labels_of(name), strata)
        answers = given.group_by("sample", "post").agg(pl.first("size", "chance"), pl.mean("label"))
        answers = answers.sort("sample", "post").with_columns(
            label=((pl.col("label") - 0.5).sign() + 1) / 2, weight=pl.col("size") / pl.col("chance") / pl.len()
        )
        units = answers.group_by(voice=pl.Series(voices[answers["post"].to_numpy()]))
        drawn = units.agg(pl.first("post"), pl.mean("label"), pl.sum("weight").round(9)).sort("voice")
        copies = np.bincount(voices[self.population.posts], minlength=len(voices))[drawn["voice"].to_numpy()]
        posts, labels, weights = (drawn[column].to_numpy() for column in ("post", "label", "weight"))
        return Estimator(voices, guesses, strata, posts, labels, weights, copies.clip(1))

    def _corrected(self, name: str, posts: Integers, width: float | None) -> tuple[Any, ...]:
        check_width(width)
        if not (estimator := self.estimator(name)):
            return None, None, None, 0, None, NO_LABELS
        share = estimator.share(posts)
        more = None if width is None else self._more_labels(name, estimator, share, len(posts), width)
        return *_limits(share.interval), share.labels, more, None if share.interval else TOO_FEW

    def _more_labels(self, name: str, estimator: Estimator, share: Share, posts: int, width: float) -> int:
        """An interval narrows with the root of the labels. A cell that has none is taken to be like the whole."""
        have, growth = len(estimator.labelled), 1.0
        if not share.interval:
            part = posts / len(self.population.posts)
            if name not in self._wholes:
                self._wholes[name] = estimator.share(self.population.posts)
            growth, whole = FEWEST_LABELS / (share.labels or have * part), self._wholes[name]
            share, width = replace(share, interval=whole.interval), width * math.sqrt(part)
        if share.interval:
            growth = max(growth, ((share.interval.high - share.interval.low) / width) ** 2)
        return min(math.ceil(have * (growth - 1)), self.population.distinct)

    def _compared(self, between: str | date) -> Iterator[tuple[dict[str, Integers], list[tuple[str, str]]]]:
        """Yield named sets of posts, and the pairs of them to compare."""
        corpus, posts, options = self.timeline.corpus, self.population.posts, self.timeline.options
        if between == "groups":
            if corpus.groups is None or not 2 <= len(corpus.group_names) <= MAX_GROUPS:
                raise InputError(f"--between=groups needs --by, with from 2 to {MAX_GROUPS} groups.")
            parts = {name: posts[corpus.groups[posts] == group] for group, name in enumerate(corpus.group_names)}
            parts = {name: own for name, own in parts.items() if len(own)}
            yield parts, list(combinations(parts, 2))
        elif between == "windows":
            if options.window is None:
                raise InputError("--between=windows needs --window.")
            table = self.timeline.posts.table
            for windows in table.partition_by("group") if "group" in table.columns else [table]:
                parts = {
                    f"{row['window_start'].isoformat()} {row.get('group', '')}".strip(): self.timeline.posts[
                        row["window"]
                    ]
                    for row in windows.iter_rows(named=True)
                }
                yield parts, list(pairwise(parts))
        else:
            times, moment = (
                corpus.times[posts],
                parse_moment(between, options.zone, "--between, besides groups and windows,"),
            )
            parts = {
                f"before {between}": posts[(times != NO_TIME) & (times < moment)],
                f"from {between}": posts[times >= moment],
            }
            if not all(map(len, parts.values())):
                raise InputError(f"--between '{between}' needs dated posts on both sides of it.")
            yield parts, list(pairwise(parts))


class Labelling:
    """A timeline's posts as a population, which samples are drawn from and labels are read against."""

    def __init__(self, timeline: RankedTimeline) -> None:
        self.timeline = timeline

    @cached_property
    def population(self) -> Population:
        return Population(self.timeline.posts)

    def corrected(self, labels: Any) -> Corrected:
        return Corrected(self.timeline, self.population, read_labels(labels, self.population))


def check_width(width: object) -> None:
    if width is not None and not (isinstance(width, Real) and 1e-4 <= float(width) < 1):
        raise InputError(f"--width is a share from 0.0001 up to 1, such as 0.02 for two points, not {width!r}.")


def _limits(interval: Interval | None) -> tuple[float | None, ...]:
    return (interval.estimate, interval.low, interval.high) if interval else (None, None, None)
