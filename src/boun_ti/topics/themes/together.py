"""Which themes go together in posts."""

from collections.abc import Sequence
from itertools import combinations

import polars as pl

from boun_ti.linking.model.forests import Integers
from boun_ti.topics.themes.matching import Matches

PAIRS = pl.Schema({"first": pl.String, "second": pl.String, "posts": pl.Int64, "lift": pl.Float64})


def together(themes: Sequence[Matches], posts: Integers) -> pl.DataFrame:
    """Return the posts that match each two themes, and `lift`: how many times more that is than by chance."""
    matched, rows = {matches.theme.name: matches.is_matched[posts] for matches in themes}, []
    for first, second in combinations(matched, 2):
        both, by_chance = (matched[first] & matched[second]).sum(), matched[first].sum() * matched[second].sum()
        rows.append((first, second, int(both), float(both * len(posts) / by_chance) if by_chance else None))
    return pl.DataFrame(rows, PAIRS, orient="row").sort("posts", descending=True, maintain_order=True)
