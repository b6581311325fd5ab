"""How many posts a hashtag would have from the daily rhythm of the archive alone."""

import numpy as np
from numpy.typing import NDArray

from boun_ti.hashtags.bursts.bins import BUSY, Bins
from boun_ti.hashtags.bursts.peaks import Series
from boun_ti.posts.options import DAY

DAYS_AROUND = 7


def rhythm_levels(series: Series, bins: Bins) -> NDArray[np.float64]:
    """Return the lesser of two guesses for each bin of a series.

    The median of the same time on the days around spares an event. The share at other times spares a nightly show.
    """
    bins_a_day = DAY / bins.length
    if not 1 < bins_a_day <= series.last - series.first:
        return np.zeros(len(series.bins))
    return np.minimum(_on_other_days(series, bins_a_day), _at_the_usual_share(series, bins, bins_a_day))


def _on_other_days(series: Series, bins_a_day: float) -> NDArray[np.float64]:
    days = np.r_[-DAYS_AROUND:0, 1 : DAYS_AROUND + 1]
    others = series.bins[:, None] + np.rint(days * bins_a_day).astype(np.int64)
    places = np.minimum(np.searchsorted(series.bins, others), len(series.bins) - 1)
    counts = np.where(series.bins[places] == others, series.counts[places], 0)
    return np.ma.median(np.ma.array(counts, mask=(others < series.first) | (others > series.last)), axis=1).filled(0)


def _at_the_usual_share(series: Series, bins: Bins, bins_a_day: float) -> NDArray[np.float64]:
    """Busy bins weigh alike, so that a large burst does not set the share."""
    weights, hours = np.minimum(BUSY / bins.totals, 1), (bins.numbers % bins_a_day).astype(np.int64)
    own = np.searchsorted(bins.numbers, series.bins)
    tagged, everyone = np.bincount(hours[own], weights[own] * series.counts), np.bincount(hours, weights * bins.totals)
    others = everyone.sum() - everyone[hours[own]]
    return (tagged.sum() - tagged[hours[own]]) / np.maximum(others, 1) * bins.totals[own]
