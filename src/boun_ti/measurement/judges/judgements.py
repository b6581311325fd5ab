"""What methods ranked, and what judges said of it."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

RANKINGS = pl.Schema({"post_set": pl.String, "method": pl.String, "mu": pl.Int64, "rank": pl.Int64, "title": pl.String})
LABELS = pl.Schema({"post_set": pl.String, "title": pl.String, "judge": pl.String, "relevant": pl.Boolean})


@dataclass(frozen=True, eq=False)
class Judgements:
    """A label is about a set of posts and a title, so it serves every method that listed that title."""

    rankings: pl.DataFrame
    labels: pl.DataFrame

    @classmethod
    def of(cls, rankings: Iterable[Sequence[Any]], labels: Iterable[Sequence[Any]]) -> "Judgements":
        return cls(
            pl.DataFrame(list(rankings), RANKINGS, orient="row"), pl.DataFrame(list(labels), LABELS, orient="row")
        )


def method_name(method: str, mu: int | None) -> str:
    return method if mu is None else f"{method} μ={mu}"


def judge_name(typed: str) -> str:
    """Return the one spelling of a judge's name, so that Ada and ada are not taken for two judges who agree."""
    visible = "".join(letter for letter in typed if unicodedata.category(letter) != "Cf")  # such as Persian's joiners
    return " ".join(unicodedata.normalize("NFKC", visible).split()).casefold()
