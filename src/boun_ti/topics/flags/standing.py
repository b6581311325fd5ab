"""Subjects that fill every window, and the order that keeps them from hiding one that has just come up."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from boun_ti.topics.cells import place_in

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
    listed: list[pl.DataFrame] = field(default_factory=list)
    shares: list[pl.DataFrame] = field(default_factory=list)

    def with_votes(self, rows: pl.DataFrame) -> pl.DataFrame:
        return rows.with_columns(votes=self.votes[rows["set"].to_numpy()]).filter(pl.col("votes") > 0)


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

    def add(self, listed: pl.DataFrame, shares: pl.DataFrame) -> None:
        """Take in rows of (set, article) and of (set, term, share)."""
        stretch = self._stretches[-1]
        stretch.listed.append(stretch.with_votes(listed).select("article", "votes"))
        stretch.shares.append(stretch.with_votes(shares).select("term", "share", "votes"))

    def arrange(self, ranked: pl.DataFrame, leading: pl.DataFrame, top: int, reorder: bool) -> pl.DataFrame:
        """Mark the rows that stand, and cut each set to `top`. With `reorder`, what has come up goes first."""
        if sum(stretch.periods for stretch in self._stretches) < LEAST_PERIODS:
            return ranked.filter(place_in("set") < top).with_columns(standing=False)
        votes = sum(int(stretch.votes.sum()) for stretch in self._stretches)
        listed = pl.concat(part for stretch in self._stretches for part in stretch.listed).group_by("article").sum()
        regulars = listed.filter(pl.col("votes") >= OFTEN_LISTED * votes)["article"]
        rows = ranked.join(self._novelty(leading, votes), ["set", "article"], "left", maintain_order="left")
        is_usual = (pl.col("new") < LEAST_NEW).fill_null(False)
        rows = rows.with_columns(standing=is_usual & pl.col("article").is_in(regulars.implode()), place=place_in("set"))
        arranged = _news_first(rows) if reorder else rows
        return arranged.filter(place_in("set") < top).select(*ranked.columns, "standing")

    def _novelty(self, leading: pl.DataFrame, votes: int) -> pl.DataFrame:
        """Return, for each row, the part of its weight that is `new`, and whether enough posts are behind that."""
        shares = pl.concat(part for stretch in self._stretches for part in stretch.shares)
        usual = (
            shares.filter(pl.col("votes").sum().over("term") >= MOST_WINDOWS * votes)
            .sort("share", descending=True)
            .group_by("term")
            .agg(pl.col("share").filter(pl.col("votes").cum_sum() >= MOST_WINDOWS * votes).first())
        )
        posts, size, weight = pl.col("posts"), pl.col("size"), pl.col("weight")
        new_posts = (posts - SURGE * pl.col("share").fill_null(0) * size).clip(0)
        chance = (posts * (1 - posts / size)).sqrt() * DEVIATIONS
        return (
            leading.join(usual, "term", "left", maintain_order="left")
            .group_by("set", "article")
            .agg(
                new=((new_posts * weight).sum() / (posts * weight).sum()).fill_nan(0),
                is_backed=((new_posts - chance).clip(0) / size * weight).sum() >= LEAST_NEWS,
            )
        )


def _plain(table: pl.DataFrame) -> Any:
    return [(column.name, column.to_list(), str(column.dtype)) for column in table]


def _table(plain: Any) -> pl.DataFrame:
    return pl.DataFrame([pl.Series(name, values, getattr(pl, dtype)) for name, values, dtype in plain])


def _news_first(rows: pl.DataFrame) -> pl.DataFrame:
    """Order does not depend on the length of the list, so a shorter one is the start of a longer one."""
    news = ((pl.col("new") >= LEAST_NEW) & pl.col("is_backed") & (pl.col("confidence") >= LIKELY)).fill_null(False)
    return rows.sort("set", ~(news & (news.cum_sum().over("set") <= MOST_NEWS)), "place")
