"""Whether a file's dates have the day, the month or the year first."""

from itertools import combinations
from typing import Any

import polars as pl

from boun_ti.posts.context import ReadContext, shown
from boun_ti.posts.options import DATE_ORDERS, MONTH

DAY_FIRST, _MONTH_FIRST, _YEAR_FIRST = DATE_ORDERS
_PAIRS = {pair: pl.col(pair[0]) != pl.col(pair[1]) for pair in combinations(DATE_ORDERS, 2)}
# What `DateOrders` learns from some times and their readings.
CLUES = [
    *(pl.col("time").filter(pl.col(order).is_null()).first().alias(f"not {order}") for order in DATE_ORDERS),
    pl.col(DATE_ORDERS).min().name.prefix("least "),
    pl.col(DATE_ORDERS).max().name.prefix("greatest "),
    *(pl.col("time").filter(differ).first().alias(" or ".join(pair)) for pair, differ in _PAIRS.items()),
    pl.col("dotted").filter(pl.any_horizontal(_PAIRS.values())).all(),
]


class DateOrders:
    def __init__(self) -> None:
        self._refuted: dict[str, str] = {}  # each order that is out, with a date that it cannot read
        self._differing: dict[tuple[str, str], str] = {}  # two orders, with a date that they read differently
        self._extremes: dict[str, list[int]] = {order: [] for order in DATE_ORDERS}
        self._all_dotted = True

    def learn(self, clues: dict[str, Any]) -> None:
        for order in DATE_ORDERS:
            if proof := clues[f"not {order}"]:
                self._refuted.setdefault(order, proof)
            self._extremes[order] += [
                end for end in (clues[f"least {order}"], clues[f"greatest {order}"]) if end is not None
            ]
        for pair in _PAIRS:
            if differing := clues[" or ".join(pair)]:
                self._differing.setdefault(pair, differing)
        self._all_dotted &= clues["dotted"]

    @property
    def doubtful(self) -> str | None:
        """A date that two of the possible orders read differently."""
        return next(filter(None, map(self._differing.get, combinations(self._possible, 2))), None)

    @property
    def is_beyond_dispute(self) -> bool:
        """Whether any part of these dates would be read as the whole is."""
        return not self._differing and bool(self._possible)

    def choose(self, context: ReadContext) -> str | None:
        possible, doubtful = self._possible, self.doubtful
        if possible and not doubtful:
            return possible[0]
        orders = possible or DATE_ORDERS[:2]
        suits_years = _YEAR_FIRST in orders and self._span(DAY_FIRST) > 10 * max(self._span(_YEAR_FIRST), MONTH)
        advice = f"Say which with {' or '.join(f'--time-format={order}' for order in orders)}."
        if not possible:
            day, month = shown(self._refuted[_MONTH_FIRST]), shown(self._refuted[DAY_FIRST])
            context.doubt_times(f"has dates with the day first ({day}) and the month first ({month}). {advice}")
        elif self._all_dotted and not suits_years:
            context.note(f"has dates with dots, such as {shown(doubtful)}, read with the day first.")
            return DAY_FIRST
        else:
            parts = " or ".join(f"the {order.removesuffix('-first')}" for order in orders)
            context.doubt_times(f"has ambiguous dates: {shown(doubtful)} may have {parts} first. {advice}")
        return None

    @property
    def _possible(self) -> list[str]:
        """Days that would be years apart, were the year first, are days."""
        orders = [order for order in DATE_ORDERS if order not in self._refuted]
        scattered = self._span(_YEAR_FIRST) > max(48 * MONTH, 10 * min(map(self._span, orders), default=0))
        return [order for order in orders if not (scattered and order == _YEAR_FIRST)]

    def _span(self, order: str) -> int:
        return max(self._extremes[order], default=0) - min(self._extremes[order], default=0)
