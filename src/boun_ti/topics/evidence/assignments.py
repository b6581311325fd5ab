"""Each post beside the titles that it links, and the words that do."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from boun_ti.corpus.windowed import WindowedPosts
from boun_ti.linking.links import Links
from boun_ti.linking.table import located
from boun_ti.topics.articles import describe_articles
from boun_ti.topics.cells import Cells
from boun_ti.topics.evidence.support import find_support
from boun_ti.topics.themes.matching import Matches


def assign_posts(links: Links, posts: WindowedPosts, cells: Cells, themes: Sequence[Matches] = ()) -> pl.DataFrame:
    """Return the window's columns with row, id, title, confidence, words and text, by window and then as read.

    A post's themes follow its titles.
    """
    members = pl.DataFrame(
        {
            "set": np.repeat(np.arange(len(posts)), posts.table["posts"].to_numpy()),
            "post": np.concatenate([np.empty(0, np.int64), *map(np.sort, posts)]),
        }
    )
    supported = pl.concat(
        located(links, pl.DataFrame(part))
        .group_by("set", "post", "cell", maintain_order=True)
        .agg(pl.max("confidence"), words=pl.col("mention").unique(maintain_order=True))
        for part in find_support(links, posts, cells)
    )
    titles = describe_articles(links.index, pl.Series(cells.articles))["title"]
    supported = supported.sort("cell")
    parts = [supported.select("set", "post", "confidence", "words", titles.gather(supported["cell"]))]
    for matches in themes:
        matched = members.filter(matches.is_matched[members["post"].to_numpy()])
        numbers = matched["post"].to_numpy()
        confidences = pl.Series("confidence", matches.confidences[numbers], pl.Float32)
        parts.append(matched.with_columns(confidences, matches.words(numbers), title=pl.lit(matches.theme.name)))
    assigned = members.join(pl.concat(parts), ["set", "post"], "left", maintain_order="left_right")
    numbers = assigned["post"].to_numpy()
    return posts.table.drop("posts", "distinct_posts")[assigned["set"]].with_columns(
        row=posts.corpus.rows[numbers],
        id=pl.Series(posts.corpus.ids(numbers).tolist(), dtype=pl.String).replace("", None),
        title=assigned["title"],
        confidence=assigned["confidence"],
        words=assigned["words"].fill_null(pl.lit([], pl.List(pl.String))),
        text=pl.Series(posts.corpus.texts(numbers).tolist(), dtype=pl.String),
    )
