"""Matches the times in judges' sheets, which pandas, R, spreadsheets and --timezone each write in their own way."""

import polars as pl

from boun_ti.posts.options import DATE_ORDERS, SECOND
from boun_ti.posts.times.parsing import read_times

_OFFSET = r"(:\d\d(?:\.\d+)?) ?(?:Z|UTC|[+-]\d\d:?(?:\d\d)?)$"


def same_moments(columns: list[pl.Series]) -> list[pl.Series]:
    """Give one spelling to each time, and leave other cells as they are.

    A spreadsheet may drop the zone and the seconds, and put the day or the month first. Of the ways to read such a
    sheet, the one that most agrees with the other sheets is taken.
    """
    by_clock: dict[int, int] = {}
    by_instant: dict[int, int] = {}
    spelled = list(columns)
    # Those that say the most go first.
    marks = [(not column.str.contains(_OFFSET).any(), not column.str.contains(r"^\d{4}-").any()) for column in columns]
    for place in sorted(range(len(columns)), key=marks.__getitem__):
        cells = columns[place].unique().sort()
        readings, clocks = read_times(cells, None), read_times(cells.str.replace(_OFFSET, "$1"), None)
        known = [by_clock, by_instant] if readings["local"].any() else [by_instant]
        ways = [(order, moments) for order in DATE_ORDERS for moments in known]
        order, moments = max(
            ways, key=lambda way: (readings[way[0]].count(), sum(map(way[1].__contains__, readings[way[0]])))
        )
        instants = pl.Series([moments.get(time, time) for time in readings[order]], dtype=pl.Int64)
        for instant, clock in pl.DataFrame({"instant": instants, "clock": clocks[order]}).drop_nulls().iter_rows():
            by_instant[instant] = by_clock[clock] = instant
            by_clock.setdefault(clock - clock % (60 * SECOND), instant)
        names = instants.cast(pl.Datetime("us")).dt.to_string("%Y-%m-%dT%H:%M:%S").fill_null(cells)
        spelled[place] = columns[place].replace(cells, names)
    return spelled
