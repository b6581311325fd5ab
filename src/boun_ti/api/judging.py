"""Measures of judged topics."""

from __future__ import annotations

from typing import TYPE_CHECKING

from boun_ti.api.frames import to_pandas
from boun_ti.files import PathLike
from boun_ti.forking import not_after_fork
from boun_ti.measurement.judges import measures, sources

if TYPE_CHECKING:
    import pandas as pd


@not_after_fork
def evaluate(*labels: PathLike) -> pd.DataFrame:
    """Return precision, MAP and agreement for each method, from files of `boun-ti serve` or CSV."""
    return to_pandas(measures.evaluate(sources.read_labels(labels)))
