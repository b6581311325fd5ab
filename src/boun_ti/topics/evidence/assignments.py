"""Each post beside the titles that it supports."""

from collections.abc import Iterable

import numpy as np
import polars as pl

from boun_ti.corpus.windowed import WindowedPosts
from boun_ti.index.reader import StoredIndex
from boun_ti.text.ragged import row_of_each
from boun_ti.topics.articles import describe_articles
from boun_ti.topics.cells import Cells


def assign_posts(
    index: StoredIndex, posts: WindowedPosts, cells: Cells, support: Iterable[pl.DataFrame]
) -> pl.DataFrame:
    """Return (window, window_start, window_end, [group], row, id, title), by window and then as read."""
    members = pl.DataFrame(
        {
            "window": np.repeat(np.arange(len(posts)), posts.table["posts"].to_numpy()),
            "post": np.concatenate([np.empty(0, np.int64), *map(np.sort, posts)]),
        }
    )
    supported = pl.concat(support).sort("cell")
    supported = supported.with_columns(window=row_of_each(cells.offsets)[supported["cell"].to_numpy()])
    assigned = members.join(supported, ["window", "post"], "left", maintain_order="left_right")
    numbers = assigned["post"].to_numpy()
    titles = describe_articles(index, pl.Series(cells.articles))["title"]
    return posts.table.drop("posts", "distinct_posts")[assigned["window"]].with_columns(
        row=posts.corpus.rows[numbers],
        id=pl.Series(posts.corpus.ids(numbers).tolist(), dtype=pl.String).replace("", None),
        title=titles.gather(assigned["cell"]),
    )
