"""How far coders agree."""

import polars as pl


def krippendorff_alpha(labels: pl.DataFrame) -> tuple[float | None, int]:
    """Return alpha for rows of (post, coder, label), and the number of posts that several coders labelled.

    There is no alpha where those posts all have one and the same answer.
    """
    posts = labels.unique(["post", "coder"], keep="last").group_by("post").agg(yes=pl.sum("label"), answers=pl.len())
    yes, answers = posts.filter(pl.col("answers") > 1).sort("post").select("yes", "answers").cast(pl.Float64)
    expected = float(yes.sum()) * float((answers - yes).sum())
    if not expected:
        return None, len(yes)
    observed = float((yes * (answers - yes) / (answers - 1)).sum())
    return 1 - (float(answers.sum()) - 1) * observed / expected, len(yes)
