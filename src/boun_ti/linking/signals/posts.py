"""What kind of post a usage stands in. Names come among other names."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from boun_ti.caching import cached
from boun_ti.columns.ragged import lengths_of, row_of_each, row_sums
from boun_ti.linking.mentions.finding import Mentions
from boun_ti.linking.mentions.shapes import Case, cases_of
from boun_ti.linking.model.forests import Integers, Signals, signal
from boun_ti.linking.signals.names import NameSignals


class PostSignals(Signals):
    """A row for each usage, with a mean over its mentions."""

    def __init__(self, mentions: Mentions, names: NameSignals) -> None:
        self._mentions, self._names = mentions, names

    @signal
    def place_in_post(self) -> ArrayLike:
        return self._mean(self._mentions.mentions["start"])

    @signal
    def post_length(self) -> ArrayLike:
        return self._mean(lengths_of(self._mentions.offsets)[self._posts])

    @signal
    def post_capitals(self) -> ArrayLike:
        return self._around(cases_of(self._mentions.usages["shape"]) >= Case.CAPITAL)

    @signal
    def post_wiki_rate(self) -> ArrayLike:
        return self._around(np.fmax(self._names.wiki_rate, 0)[self._mentions.usage_names])

    @signal
    def usage_share(self) -> ArrayLike:
        """Of the voices that use the name, the share that write it in this way."""
        return self._mentions.usages["voices"] / self._mentions.name_voices[self._mentions.usage_names]

    @cached
    def _posts(self) -> Integers:
        return row_of_each(self._mentions.offsets)

    @cached
    def _usages(self) -> Integers:
        return self._mentions.mentions["usage"].astype(np.int64)

    def _around(self, by_usage: NDArray[Any]) -> NDArray[np.float64]:
        offsets = self._mentions.offsets
        return self._mean((row_sums(by_usage[self._usages], offsets) / np.maximum(lengths_of(offsets), 1))[self._posts])

    def _mean(self, by_mention: NDArray[Any]) -> NDArray[np.float64]:
        return np.bincount(self._usages, by_mention) / np.bincount(self._usages)
