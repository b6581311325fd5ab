"""The titles that a reader can add to the heatmap."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from boun_ti.columns.ragged import row_of_each
from boun_ti.corpus.postsets import in_batches
from boun_ti.linking.tally import Tally
from boun_ti.text.display import as_typed
from boun_ti.topics.articles import describe_articles, find_articles
from boun_ti.topics.exclusion import Exclusion

if TYPE_CHECKING:
    from boun_ti.topics.timeline import RankedTimeline

# These bound what a report grows by.
MOST_TITLES, MOST_CELLS, FEWEST_POSTS = 5000, 100_000, 2


def linked_titles(timeline: RankedTimeline) -> list[tuple[str, str | None, list[int], list[int]]]:
    """Return the most linked titles, each with its address, the windows that link it, and their posts that do."""
    index, parts, done = timeline.index, [], 0
    for batch in in_batches(timeline.corpus, timeline.posts):
        counted = Tally(timeline.links(), batch, timeline.options.threads).posts_by_target
        counted = counted.where(counted.terms < len(index))
        windows, posts = done + row_of_each(counted.offsets), counted.weights.astype(np.int64)
        parts.append(pl.DataFrame({"article": counted.terms, "window": windows, "posts": posts}))
        done += len(batch)
    rows = (
        pl.concat(parts)
        .group_by("article")
        .agg("window", "posts", total=pl.col("posts").sum())
        .sort(-pl.col("total"), "article")
        .filter(pl.col("total") >= FEWEST_POSTS, pl.col("window").list.len().cum_sum() <= MOST_CELLS)
        .head(MOST_TITLES)
    )
    is_excluded = Exclusion(timeline.options.keywords, index.language).excludes(
        index.titles.take(rows["article"].to_numpy())
    )
    rows = rows.filter(~pl.Series(is_excluded))
    return describe_articles(index, rows["article"])["title", "url"].hstack(rows["window", "posts"]).rows()


def title_data(timeline: RankedTimeline, title: str) -> dict[str, Any]:
    """Return any article's evidence and cosine in each window."""
    article = describe_articles(timeline.index, pl.Series(find_articles(timeline.index, title)))
    evidence = timeline.evidence(title).select("share", "terms", "section", "examples").to_dicts()
    for found, cosine in zip(evidence, timeline.scores(title)["score"], strict=True):
        found |= {"cosine": cosine, "examples": list(map(as_typed, found["examples"]))}
    return {"title": article["title"][0], "url": article["url"][0], "windows": evidence}
