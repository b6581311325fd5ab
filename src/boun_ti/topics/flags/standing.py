"""Subjects that fill every window, and the order that keeps them from hiding one that has just come up."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from boun_ti.columns.ragged import offsets_of, row_of_each, run_offsets, sums_in_runs, take_spans
from boun_ti.columns.tables import Columns, chosen, may_be_among, places_among, stacked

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


class Baseline:
    """What is usual across windows, in all groups alike. That of a stream judges each period by its past alone."""

    def __init__(self, is_stream: bool = False) -> None:
        self._is_stream = is_stream
        self._stretches: list[_Stretch] = []
        # For each window that was opened last: its stretch, and its votes.
        self._owners = self._votes = np.empty(0, np.int64)

    def state(self) -> Any:
        """Return plain lists, from which `from_state` makes the same stream's baseline."""
        return [
            (one.periods, one.votes.tolist(), *([_plain(part) for part in parts] for parts in (one.listed, one.shares)))
            for one in self._stretches[-PERIODS_REMEMBERED:]
        ]

    @classmethod
    def from_state(cls, state: Any) -> Baseline:
        baseline = cls(is_stream=True)
        for periods, votes, listed, shares in state:
            tables = [[_table(part) for part in parts] for parts in (listed, shares)]
            baseline._stretches.append(_Stretch(periods, np.array(votes, np.int64), *tables))
        return baseline

    def open(self, starts: NDArray[np.int64], posts: NDArray[np.int64]) -> None:
        """Begin some more windows, numbered from 0. Groups with the same start share one period's votes, by posts."""
        del self._stretches[:-PERIODS_REMEMBERED]
        bounds = run_offsets(starts)
        places, periods = row_of_each(bounds), len(bounds) - 1
        parts = posts / np.bincount(places, posts)[places]
        chances = np.minimum(parts * WINDOWS_SAMPLED / (1 if self._is_stream else max(periods, 1)), 1)
        is_sampled = (chances == 1).all() or np.random.default_rng(0).random(len(posts)) < chances
        self._votes = np.rint(is_sampled * parts / chances * VOTES_A_PERIOD).astype(np.int64)
        self._owners = len(self._stretches) + places * self._is_stream
        if self._is_stream:
            self._stretches += [_Stretch(1, self._votes[first:end]) for first, end in pairwise(bounds)]
        else:
            self._stretches.append(_Stretch(periods, self._votes))

    def add(self, listed: Columns, shares: Columns) -> None:
        """Take in rows of (set, article) and of (set, term, share), in order of set."""
        for stretch, part in self._by_stretch(listed, "article"):
            stretch.listed.append(part)
        for stretch, part in self._by_stretch(shares, "term", "share"):
            stretch.shares.append(part)

    def arrange(self, ranked: Columns, leading: Columns, reorder: bool) -> Columns:
        """Mark the rows that stand. With `reorder`, what has come up goes first, however long the list is."""
        sets, articles = ranked["set"], ranked["article"]
        is_judged = self._remembered([one.periods for one in self._stretches])[self._owners[sets]] >= LEAST_PERIODS
        if not is_judged.any():
            return ranked
        votes = self._remembered([one.votes.sum() for one in self._stretches])
        rows = places_among(sets << 32 | articles, leading["set"] << 32 | leading["article"])
        new, is_backed = _novelty(leading, self._usual_shares(leading, votes), rows, len(sets))
        has_terms = np.bincount(rows, minlength=len(sets)) > 0
        listed, asked, places = self._recall([one.listed for one in self._stretches], "article", ranked)
        votes_for = np.bincount(listed["asked"], listed["votes"], len(asked))
        is_regular = (votes_for >= OFTEN_LISTED * votes[asked])[places]
        ranked = ranked | {"standing": is_judged & has_terms & (new < LEAST_NEW) & is_regular}
        if not reorder:
            return ranked
        is_news = is_judged & (new >= LEAST_NEW) & is_backed & (ranked["confidence"] >= LIKELY)
        return chosen(ranked, np.lexsort((~(is_news & (sums_in_runs(is_news, sets) <= MOST_NEWS)), sets)))

    def _by_stretch(self, rows: Columns, *names: str) -> Iterator[tuple[_Stretch, Columns]]:
        votes = self._votes[rows["set"]]
        voted = chosen({name: rows[name] for name in names} | {"votes": votes}, votes > 0)
        owners = self._owners[rows["set"][votes > 0]]
        for owner in range(self._owners[0], self._owners[-1] + 1):
            yield self._stretches[owner], chosen(voted, slice(*owners.searchsorted([owner, owner + 1])))

    def _remembered(self, counts: list[int]) -> NDArray[np.int64]:
        """Return, for each stretch, the sum of its own count and of those that it remembers."""
        sums = offsets_of(counts)
        return sums[1:] - sums[np.maximum(np.arange(len(counts)) + 1 - PERIODS_REMEMBERED, 0)]

    def _recall(
        self, tables: list[list[Columns]], name: str, wanted: Columns
    ) -> tuple[Columns, NDArray[np.int64], NDArray[np.int64]]:
        """A question is a distinct pair of a value in the `wanted` rows' column and their stretch.

        Return the rows of that value in the stretches remembered, with the question that `asked` for each. Also return
        each question's stretch, and each wanted row's question.
        """
        table = stacked([part for parts in tables for part in parts])
        owners = row_of_each(offsets_of([sum(len(part[name]) for part in parts) for parts in tables]))
        rows = may_be_among(wanted[name], table[name]).nonzero()[0]
        keys = table[name][rows].astype(np.int64) << 32 | owners[rows]
        order = keys.argsort()
        questions, places = np.unique(
            wanted[name].astype(np.int64) << 32 | self._owners[wanted["set"]], return_inverse=True
        )
        stretches = questions & 0xFFFFFFFF
        firsts = keys[order].searchsorted(questions - np.minimum(stretches, PERIODS_REMEMBERED - 1))
        found, offsets = take_spans(rows[order], firsts, keys[order].searchsorted(questions, "right") - firsts)
        return chosen(table, found) | {"asked": row_of_each(offsets)}, stretches, places

    def _usual_shares(self, leading: Columns, votes: NDArray[np.int64]) -> NDArray[np.float64]:
        shares, asked, places = self._recall([one.shares for one in self._stretches], "term", leading)
        needed = MOST_WINDOWS * votes[asked]
        # Most terms are in too few of the windows to have a usual share.
        shares = chosen(shares, (np.bincount(shares["asked"], shares["votes"], len(asked)) >= needed)[shares["asked"]])
        shares = chosen(shares, np.lexsort((-shares["share"], shares["asked"])))
        reached = chosen(shares, sums_in_runs(shares["votes"], shares["asked"]) >= needed[shares["asked"]])
        reached, usual = chosen(reached, run_offsets(reached["asked"])[:-1]), np.zeros(len(asked))
        usual[reached["asked"]] = reached["share"]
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
