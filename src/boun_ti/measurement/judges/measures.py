"""Precision, mean average precision and agreement between judges. docs/reference/results.md defines them."""

import polars as pl

from boun_ti.measurement.judges.judgements import Judgements

DEPTHS = (1, 5, 10)
METHOD = ["method", "mu"]


def evaluate(judgements: Judgements) -> pl.DataFrame:
    """Return a row for each method, μ and depth (`top`). A measure is null where nothing defines it.

    Only sets of posts with a label count. Their unjudged titles are counted in `unjudged`, and in no measure.
    """
    labels = judgements.labels
    rankings = judgements.rankings.join(labels, on="post_set", how="semi")
    depths = [_at_depth(rankings, labels, depth) for depth in DEPTHS]
    return pl.concat(depths).sort(*METHOD, "top").with_columns(pl.col(pl.Float64).fill_nan(None).round(12))


def _at_depth(rankings: pl.DataFrame, labels: pl.DataFrame, depth: int) -> pl.DataFrame:
    listed = rankings.filter(pl.col("rank") <= depth)
    answers = listed.join(labels, on=["post_set", "title"])
    unjudged = listed.join(labels, on=["post_set", "title"], how="anti")
    rows = rankings.select(METHOD).unique().with_columns(top=pl.lit(depth, pl.Int64))
    for part in (
        _precision(answers, labels),
        answers.group_by(METHOD).agg(judged=pl.struct("post_set", "title").n_unique()),
        unjudged.group_by(METHOD).len("unjudged"),
        _agreement(answers),
    ):
        rows = rows.join(part, on=METHOD, how="left", nulls_equal=True)
    return rows.with_columns(pl.col("sets", "judged", "unjudged", "judged_twice").fill_null(0).cast(pl.Int64))


def _precision(answers: pl.DataFrame, labels: pl.DataFrame) -> pl.DataFrame:
    """Average over a set's judges first, so that a set weighs the same however many judged it."""
    relevant = pl.col("relevant").sort_by("rank").cast(pl.Float64)
    accepted = labels.group_by("post_set", "judge").agg(accepted=pl.col("relevant").sum())
    return (
        answers.group_by(*METHOD, "post_set", "judge")
        .agg(precision=relevant.mean(), gain=(relevant * relevant.cum_sum() / relevant.cum_count()).sum())
        .join(accepted, on=["post_set", "judge"])
        .group_by(*METHOD, "post_set")
        .agg(pl.col("precision").mean(), map=(pl.col("gain") / pl.col("accepted").clip(1)).mean())
        .group_by(METHOD)
        .agg(pl.len().alias("sets"), pl.col("precision", "map").mean())
    )


def _agreement(answers: pl.DataFrame) -> pl.DataFrame:
    """Average, over each pair of judges, the F1 and Cohen's kappa of the titles that both judged."""
    pairs = answers.join(answers, on=[*METHOD, "post_set", "title"], nulls_equal=True, suffix="_other").filter(
        pl.col("judge") < pl.col("judge_other")
    )
    one, other = pl.col("relevant"), pl.col("relevant_other")
    by_chance = one.mean() * other.mean() + (1 - one.mean()) * (1 - other.mean())
    return (
        pairs.group_by(*METHOD, "judge", "judge_other")
        .agg(
            f1=2 * (one & other).sum() / (one.sum() + other.sum()),
            kappa=((one == other).mean() - by_chance) / (1 - by_chance),
        )
        .group_by(METHOD)
        .agg(pl.col("f1", "kappa").fill_nan(None).mean())
        .join(
            pairs.group_by(METHOD).agg(judged_twice=pl.struct("post_set", "title").n_unique()),
            on=METHOD,
            nulls_equal=True,
        )
    )
