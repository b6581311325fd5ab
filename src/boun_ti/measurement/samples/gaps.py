"""Whether the labelled part of a sample can stand for all of it."""

import numpy as np
import polars as pl

from boun_ti.errors import InputError
from boun_ti.linking.model.forests import Integers

# Standard deviations. Chance goes this far less than once in a million times.
PLAIN_SIGN, FEWEST_ON_A_SIDE = 5, 15


def check_gaps(theme: str, labels: pl.DataFrame, strata: Integers) -> None:
    """Refuse rows of LABELS whose empty cells follow the posts' order or the matcher, by a test of ranks."""
    posts = labels.group_by("sample", "post").agg(is_done=pl.col("label").count() > 0)
    for sample in posts.partition_by("sample"):
        numbers, is_done = sample["post"], sample["is_done"].to_numpy()
        if min(is_done.sum(), (~is_done).sum()) < FEWEST_ON_A_SIDE:
            continue
        for trait in numbers, pl.Series(strata[numbers.to_numpy()]):
            ranks = trait.rank().to_numpy()
            if ranks.std() and abs(np.corrcoef(ranks, is_done)[0, 1]) * np.sqrt(len(ranks)) > PLAIN_SIGN:
                raise InputError(
                    f"the labelled posts of {theme!r} are not a random part of their sample, and would give a wrong "
                    "share. Was the sheet sorted or filtered? Label the rest."
                )
