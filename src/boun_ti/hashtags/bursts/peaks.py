"""Peaks in one hashtag's counts over time, and the periods around them."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]

# The slides' rule, for daily counts.
SLIDES_VARIANCE = 900
SLIDES_RATIO = 15
SLIDES_REACH = 30  # a window of two months
SLIDES_HALF_PERIOD = 3  # a period of one week

# The adaptive rule.
RATIO = 4
REACH = 60
LOWEST_LEVEL = 0.5  # a median of 0 says only that a bin holds under 0.7 posts on average
PERIOD_SHARE = 0.1
LONGEST_LULL = 5
SURPRISE = 12  # nats: chance alone gives such a burst about once in a million tries
RUN_UP = 7  # bins
STEADY_BINS = 3  # with posts, which show that a hashtag was in use


@dataclass(frozen=True, eq=False)
class Series:
    """A hashtag's posts in each bin that has any, in an archive that spans the bins `first` to `last`."""

    bins: Integers
    counts: Integers
    first: int
    last: int

    def between(self, first: int, last: int) -> Integers:
        """Return the count of every bin from `first` to `last`, both included."""
        low, high = self.bins.searchsorted((first, last + 1))
        counts = np.zeros(last + 1 - first, np.int64)
        counts[self.bins[low:high] - first] = self.counts[low:high]
        return counts

    def total(self, first: int, last: int) -> int:
        """Return the posts from bin `first` to `last`, both included."""
        low, high = self.bins.searchsorted((first, last + 1))
        return int(self.counts[low:high].sum())

    def around(self, centre: int, reach: int) -> Integers:
        """Return the counts within reach of a bin. The time before and after the archive is not zeros."""
        first, last = centre - reach, centre + reach
        if self.first <= centre <= self.last:
            first, last = max(first, self.first), min(last, self.last)
        return self.between(first, last)


@dataclass(frozen=True)
class Period:
    """The bins of a burst, both ends included, and the median count that its peak stands out from."""

    first: int
    peak: int
    last: int
    usual: float


def slides_bursts(series: Series) -> list[Period]:
    """Return a week around each peak of over 15 times the median, where the variance is over 900."""
    periods: list[Period] = []
    # Counts from 0 to c have a variance of at most (c / 2) squared.
    for at in _highest_first(series, 2 * math.sqrt(SLIDES_VARIANCE)):
        peak = int(series.bins[at])
        if any(abs(peak - period.peak) <= 2 * SLIDES_HALF_PERIOD for period in periods):
            continue
        nearby = series.around(peak, SLIDES_REACH)
        usual = float(np.median(nearby))
        is_top = series.counts[at] == series.around(peak, SLIDES_HALF_PERIOD).max()
        if is_top and nearby.var() > SLIDES_VARIANCE and series.counts[at] > SLIDES_RATIO * usual:
            periods.append(Period(peak - SLIDES_HALF_PERIOD, peak, peak + SLIDES_HALF_PERIOD, usual))
    return periods


def adaptive_bursts(series: Series, min_posts: int, rhythm: NDArray[np.float64] | None = None) -> list[Period]:
    """Return the periods around peaks that are both high and too large for chance, the highest peak first.

    `rhythm` is the level of each bin at its time of day. A bin that does not double it counts for nothing.
    """
    periods = []
    rhythm = np.zeros(len(series.bins)) if rhythm is None else rhythm
    bins, counts = series.bins.tolist(), series.counts.tolist()
    unusual = np.where(series.counts > 2 * rhythm, series.counts, 0).tolist()
    seen, in_burst = np.zeros(len(bins), np.bool_), np.zeros(len(bins), np.bool_)
    for at in _highest_first(series, RATIO * LOWEST_LEVEL):
        if seen[at] or counts[at] < RATIO * rhythm[at]:
            continue
        nearby = np.sort(series.around(bins[at], REACH))  # np.median takes several times as long
        usual = float(nearby[len(nearby) // 2] + nearby[(len(nearby) - 1) // 2]) / 2
        level = max(usual, LOWEST_LEVEL)
        if counts[at] < RATIO * level:
            continue
        floor = max(2 * level, PERIOD_SHARE * counts[at])
        low, joins_earlier = _spread(bins, unusual, in_burst, at, -1, floor)
        high, joins_later = _spread(bins, unusual, in_burst, at, 1, floor)
        seen[low : high + 1] = True
        posts, expected = sum(counts[low : high + 1]), level * (bins[high] + 1 - bins[low])
        expected += np.maximum(rhythm[low : high + 1] - level, 0).sum()
        if joins_earlier or joins_later:  # the run-up or the tail of a larger burst, not an event of its own
            in_burst[low : high + 1] = True
        elif posts >= max(min_posts, expected) and posts * math.log(posts / expected) - posts + expected >= SURPRISE:
            in_burst[low : high + 1] = True
            periods.append(Period(bins[low], bins[at], bins[high], usual))
    return periods


def rides_a_surge(period: Period, series: Series, archive: Series, bursts: list[Period]) -> bool:
    """Tell whether a hashtag only kept its earlier share of an archive that surged.

    One that most of the posts hold is the surge itself. The earlier share leaves out run-ups and other bursts.
    """
    posts, everyone = series.total(period.first, period.last), archive.total(period.first, period.last)
    first, last = max(period.first - REACH, archive.first), period.first - RUN_UP - 1
    if 2 * posts > everyone or last < first:
        return False
    is_calm = np.ones(last + 1 - first, np.bool_)
    for other in bursts:
        is_calm[max(other.first - RUN_UP - first, 0) : max(other.last + RUN_UP + 1 - first, 0)] = False
    earlier, all_earlier = (one.between(first, last)[is_calm] for one in (series, archive))
    if np.count_nonzero(earlier) < STEADY_BINS or everyone < 2 * all_earlier.mean() * (period.last + 1 - period.first):
        return False
    # A share taken from few posts may be low by chance, so it is given two standard deviations.
    share = (earlier.sum() + 2 * math.sqrt(earlier.sum())) / all_earlier.sum()
    return bool(posts < 2 * share * everyone)


def _highest_first(series: Series, at_least: float) -> list[int]:
    order = np.argsort(-series.counts, kind="stable")
    return order[series.counts[order] >= at_least].tolist()


def _spread(
    bins: list[int], counts: list[int], in_burst: NDArray[np.bool_], peak: int, step: int, floor: float
) -> tuple[int, bool]:
    """Go one way from a peak over counts above the floor. Return the last, and whether another burst stopped it."""
    end, at = peak, peak + step
    while 0 <= at < len(bins) and abs(bins[at] - bins[end]) <= LONGEST_LULL + 1:
        if in_burst[at]:
            return end, True
        if counts[at] > floor:
            end = at
        at += step
    return end, False
