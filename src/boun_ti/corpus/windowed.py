"""A corpus cut into windows."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from zoneinfo import ZoneInfo, available_timezones

import numpy as np
import polars as pl
from numpy.typing import NDArray

from boun_ti.corpus.corpus import Corpus
from boun_ti.corpus.postsets import count_distinct, distinct_posts
from boun_ti.posts.options import ReadOptions
from boun_ti.posts.windows import Windows

REPEAT = "repeat"


@dataclass(frozen=True, eq=False)
class WindowedPosts:
    corpus: Corpus
    plan: Windows
    options: ReadOptions

    def __len__(self) -> int:
        return len(self.plan)

    def __iter__(self) -> Iterator[NDArray[np.int64]]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, window: int) -> NDArray[np.int64]:
        """Return a window's posts, in order of time."""
        posts = self.plan.posts(window)
        return distinct_posts(self.corpus, posts) if self.options.reposts == "once" else posts

    @cached_property
    def table(self) -> pl.DataFrame:
        """A row for each window and group: window, window_start, window_end, [group], posts, distinct_posts."""
        plan, corpus = self.plan, self.corpus
        distinct = np.array([count_distinct(corpus, plan.posts(window)) for window in range(len(plan))], np.int64)
        columns = {
            "window": np.arange(len(plan)),
            "window_start": moments(plan.starts, self.options),
            "window_end": moments(plan.ends, self.options),
            "group": pl.Series(corpus.group_names or [""], dtype=pl.String)[plan.groups],
            "posts": distinct if self.options.reposts == "once" else plan.last - plan.first,
            "distinct_posts": distinct,
        }
        return pl.DataFrame({name: columns[name] for name in columns if name != "group" or self.options.by is not None})

    def skip_repeats(self) -> None:
        """Enter in the account, once, the posts that no window holds because their text was counted once."""
        if self.options.reposts != "once":
            return
        is_used = np.zeros(len(self.corpus), np.bool_)
        for posts in self:
            is_used[posts] = True
        if repeats := len(self.plan.order) - int(is_used.sum()):
            self.corpus.account.used -= repeats
            self.corpus.account.skipped[REPEAT] += repeats


def moments(times: NDArray[np.int64], options: ReadOptions) -> pl.Series:
    """Return UTC microseconds as times in the options' zone, with null for NO_TIME."""
    utc = pl.Series(times.astype("datetime64[us]")).cast(pl.Datetime("us", "UTC"))  # NO_TIME is NumPy's "not a time"
    if (offset := options.zone.utcoffset(None)) is None:
        return utc.dt.convert_time_zone(str(options.zone))
    if not offset:
        return utc
    # polars has no fixed offsets, so this takes a zone that has the offset at each of these times.
    for name in sorted(available_timezones(), key=lambda name: (not name.startswith("Etc/"), name)):
        if offset in (ZoneInfo(name).utcoffset(datetime(2020, month, 1)) for month in (1, 7)):
            local = utc.dt.convert_time_zone(name)
            if (local.dt.base_utc_offset() + local.dt.dst_offset() == offset).all():
                return local
    return utc
