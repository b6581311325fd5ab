"""Measures of judged topics."""

from __future__ import annotations

from typing import TYPE_CHECKING

from boun_ti.api.calls import public
from boun_ti.api.frames import to_pandas
from boun_ti.files import PathLike
from boun_ti.forking import not_after_fork
from boun_ti.measurement.judges import measures, sources

if TYPE_CHECKING:
    import pandas as pd


@not_after_fork
@public
def evaluate(*files: PathLike) -> pd.DataFrame:
    """Return precision, MAP and agreement for each method, from judges' answers.

    `files` are those of `boun-ti serve`, or sheets of rows with yes or no in a column named relevant.

    >>> timeline.to_pandas().assign(relevant="yes").to_csv("judged.csv", index=False)
    >>> measures = boun_ti.evaluate("judged.csv")
    """
    return to_pandas(measures.evaluate(sources.read_labels(files)))
