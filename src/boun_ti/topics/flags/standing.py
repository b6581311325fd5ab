"""Subjects that fill every window, and the order that keeps them from hiding one that has just come up."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from boun_ti.columns.tables import Columns, chosen, places_among, run_starts, stacked, sums_in_runs

LEAST_PERIODS = 3
# A term's usual share is the one that it reaches in this many of the windows.
MOST_WINDOWS = 2 / 3
# A row stands if this many of the windows list its article.
OFTEN_LISTED = 0.5
# What a term has above this many times its usual share is new.
SURGE = 2.0
# A row has come up if this much of its leading terms' weight is new.
LEAST_NEW = 0.25
# It passes the standing rows if its new posts, less these standard deviations, give it this much salience.
LEAST_NEWS, DEVIATIONS = 0.004, 1.25
# The salience of a linked article is its share times this. The first likely rows to have come up go first.
LINK_WEIGHT, MOST_NEWS, LIKELY = 0.5, 5, 0.65
# These bound the memory: the periods of a stream that are remembered, and the windows that are taken from one input.
PERIODS_REMEMBERED, WINDOWS_SAMPLED = 60, 2000
# Whole votes add up exactly, and this many divide evenly among up to 16 equal groups.
VOTES_A_PERIOD = 720_720


@dataclass(eq=False)
class _Stretch:
    """What some windows, those with `votes`, listed and said."""

    periods: int
    votes: NDArray[np.int64]
    listed: list[Columns] = field(default_factory=list)
    shares: list[Columns] = field(default_factory=list)

    def with_votes(self, rows: Columns, *names: str) -> Columns:
        votes = self.votes[rows["set"]]
        return chosen({name: rows[name] for name in names} | {"votes": votes}, votes > 0)


class Baseline:
    """What is usual across windows, in all groups alike. A followed stream keeps one, and so knows only its past."""

    def __init__(self) -> None:
        self._stretches: deque[_Stretch] = deque(maxlen=PERIODS_REMEMBERED)

    def state(self) -> Any:
        """Return plain lists, from which `from_state` makes the same baseline."""
        return [
            (one.periods, one.votes.tolist(), *([_plain(part) for part in parts] for parts in (one.listed, one.shares)))
            for one in self._stretches
        ]

    @classmethod
    def from_state(cls, state: Any) -> Baseline:
        baseline = cls()
        for periods, votes, listed, shares in state:
            tables = [[_table(part) for part in parts] for parts in (listed, shares)]
            baseline._stretches.append(_Stretch(periods, np.array(votes, np.int64), *tables))
        return baseline

    def open(self, starts: NDArray[np.int64], posts: NDArray[np.int64]) -> None:
        """Begin some more windows, numbered from 0. Groups with the same start share one period's votes, by posts."""
        periods, places = np.unique(starts, return_inverse=True)
        parts = posts / np.bincount(places, posts)[places]
        chances = np.minimum(parts * WINDOWS_SAMPLED / max(len(periods), 1), 1)
        is_sampled = np.random.default_rng(0).random(len(posts)) < chances
        votes = np.rint(is_sampled * parts / chances * VOTES_A_PERIOD).astype(np.int64)
        self._stretches.append(_Stretch(len(periods), votes))

    def add(self, listed: Columns, shares: Columns) -> None:
        """Take in rows of (set, article) and of (set, term, share)."""
        stretch = self._stretches[-1]
        stretch.listed.append(stretch.with_votes(listed, "article"))
        stretch.shares.append(stretch.with_votes(shares, "term", "share"))

    def arrange(self, ranked: Columns, leading: Columns, reorder: bool) -> Columns:
        """Mark the rows that stand. With `reorder`, what has come up goes first, however long the list is."""
        if sum(stretch.periods for stretch in self._stretches) < LEAST_PERIODS:
            return ranked
        votes = int(np.concatenate([stretch.votes for stretch in self._stretches]).sum())
        sets, articles = ranked["set"], ranked["article"]
        rows = places_among(sets << 32 | articles, leading["set"] << 32 | leading["article"])
        new, is_backed = _novelty(leading, self._usual_shares(leading["term"], votes), rows, len(sets))
        has_terms = np.bincount(rows, minlength=len(sets)) > 0
        is_regular = self._votes_for(articles) >= OFTEN_LISTED * votes
        ranked = ranked | {"standing": has_terms & (new < LEAST_NEW) & is_regular}
        if not reorder:
            return ranked
        is_news = (new >= LEAST_NEW) & is_backed & (ranked["confidence"] >= LIKELY)
        return chosen(ranked, np.lexsort((~(is_news & (sums_in_runs(is_news, sets) <= MOST_NEWS)), sets)))

    def _votes_for(self, articles: NDArray[np.uint32]) -> NDArray[Any]:
        listed = stacked([part for stretch in self._stretches for part in stretch.listed])
        distinct, places = np.unique(articles, return_inverse=True)
        found = places_among(distinct, listed["article"])
        return np.bincount(found + 1, listed["votes"], len(distinct) + 1)[places + 1]

    def _usual_shares(self, terms: NDArray[np.uint32], votes: int) -> NDArray[np.float64]:
        shares = stacked([part for stretch in self._stretches for part in stretch.shares])
        distinct, places = np.unique(terms, return_inverse=True)
        shares = shares | {"term": places_among(distinct, shares["term"])}
        shares = chosen(shares, shares["term"] >= 0)
        shares = chosen(shares, np.lexsort((-shares["share"], shares["term"])))
        reached = chosen(shares, sums_in_runs(shares["votes"], shares["term"]) >= MOST_WINDOWS * votes)
        reached, usual = chosen(reached, run_starts(reached["term"])), np.zeros(len(distinct))
        usual[reached["term"]] = reached["share"]
        return usual[places]


def _novelty(
    leading: Columns, usual: NDArray[np.float64], rows: NDArray[np.int64], count: int
) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    """Return the part of each row's weight that is new, and whether enough posts are behind that."""
    posts, size, weight = leading["posts"], leading["size"], leading["weight"]
    new_posts = np.maximum(posts - SURGE * usual * size, 0)
    backed = np.maximum(new_posts - np.sqrt(posts * (1 - posts / size)) * DEVIATIONS, 0) / size
    new, whole, news = (np.bincount(rows, part * weight, count) for part in (new_posts, posts, backed))
    return new / np.where(whole > 0, whole, 1), news >= LEAST_NEWS


def _plain(table: Columns) -> Any:
    return [(name, column.tolist(), column.dtype.name) for name, column in table.items()]


def _table(plain: Any) -> Columns:
    return {name: np.array(values, dtype.lower()) for name, values, dtype in plain}
