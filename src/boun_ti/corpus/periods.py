"""A corpus cut into periods, in each of which a name is taken to mean one thing."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from boun_ti.corpus.corpus import Corpus
from boun_ti.corpus.postsets import count_distinct
from boun_ti.posts.batch import NO_TIME
from boun_ti.posts.options import DAY

# A period runs for at least this long, and until it has this many posts.
FEWEST_DAYS, FEWEST_POSTS = 7, 5000
# This bounds the memory that linking needs.
MOST_VOICES = 200_000


def cut_into_periods(corpus: Corpus, posts: NDArray[np.int64] | None = None) -> Iterator[NDArray[np.int64]]:
    """Yield each period of all the posts, or of some. The order in which they were read changes no period."""
    posts = np.arange(len(corpus)) if posts is None else posts
    if len(posts) < 2 * FEWEST_POSTS and len(posts) <= MOST_VOICES:
        yield posts
        return
    days = corpus.times[posts] // DAY
    distinct, counts = np.unique(days, return_counts=True)
    starts, held, left = distinct[:1].tolist(), 0, len(posts)
    for day, count in zip(distinct.tolist(), counts.tolist(), strict=True):
        if day - starts[-1] >= FEWEST_DAYS and min(held, left) >= FEWEST_POSTS:
            starts.append(day)
            held = 0
        held, left = held + count, left - count
    order = np.argsort(days, kind="stable")
    for period in np.split(posts[order], np.searchsorted(days[order], starts[1:])):
        parts = -(-count_distinct(corpus, period) // MOST_VOICES) if len(period) > MOST_VOICES else 1
        if parts > 1:
            period = period[np.lexsort((corpus.wordings[period], corpus.times[period]))]
        yield from np.array_split(period, parts)


def year_of(corpus: Corpus, posts: NDArray[np.int64]) -> float:
    """Return the year of the middle post, or NaN where none has a time."""
    times = corpus.times[posts]
    if not len(times := times[times != NO_TIME]):
        return np.nan
    times.sort()
    middle = (int(times[len(times) // 2]) + int(times[(len(times) - 1) // 2])) // 2
    return float(np.datetime64(middle, "us").astype("datetime64[Y]").astype(np.int64) + 1970)
