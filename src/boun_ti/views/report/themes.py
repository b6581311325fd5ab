"""The report's table of themes."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import polars as pl

from boun_ti.measurement.methods import methods_text
from boun_ti.measurement.samples.population import Population
from boun_ti.topics.themes.together import together

if TYPE_CHECKING:
    from boun_ti.measurement.corrected import Corrected
    from boun_ti.topics.timeline import RankedTimeline

PAIRS_SHOWN, FEWEST_IN_A_PAIR = 10, 2


def themes_data(timeline: RankedTimeline, corrected: Corrected | None, names: bool = True) -> dict[str, Any] | None:
    """The methods paragraph quotes search words, so it goes with the `names`."""
    labelled = corrected.names(None) if corrected else []
    shown = dict.fromkeys([*(theme.name for theme in timeline.options.book.themes.values()), *labelled])
    if not shown:
        return None
    posts, themes = Population(timeline.posts).posts, list(map(timeline.matches, shown))
    record = corrected.record() if corrected else timeline.record()
    checked = {row["title"]: row for row in record.get("validation", [])}
    pairs = together(themes, posts).filter(pl.col("posts") >= FEWEST_IN_A_PAIR, pl.col("lift") > 1)
    return {
        "rows": [
            {
                "title": matches.theme.name,
                "supporting": int(matches.is_matched[posts].sum()),
                "share": float(matches.is_matched[posts].mean()),
                **checked.get(matches.theme.name, {}),
            }
            for matches in themes
        ],
        "pairs": pairs.head(PAIRS_SHOWN).to_dicts(),
        "methods": methods_text(record).split("\n") if names else [],
    }
