"""Links as users read them: where each stands in its post, and what it names."""

from collections.abc import Iterator

import numpy as np
import polars as pl
from numpy.typing import NDArray

from boun_ti.columns.ragged import offsets_of, renumbered, row_of_each, take_spans
from boun_ti.columns.tables import Columns, columns_of
from boun_ti.linking.links import Links
from boun_ti.text.strings import Strings

POSTS_A_STEP = 100_000
_IS_SIGN = np.isin(np.arange(256), list(b"#@$"))


def linked_posts(links: Links, posts: NDArray[np.int64]) -> Iterator[pl.DataFrame]:
    return map(pl.DataFrame, link_columns(links, posts))


def link_columns(links: Links, posts: NDArray[np.int64]) -> Iterator[Columns]:
    """Yield a row for each link of each post, a bounded number at a time. `place` is the post's among `posts`."""
    for first in range(0, max(len(posts), 1), POSTS_A_STEP):
        found, offsets = links.of_posts(posts[first : first + POSTS_A_STEP])
        places, usages = first + row_of_each(offsets), found["usage"]
        columns = {"place": places, "post": posts[places], "target": links.targets[usages]}
        spans = {name: np.ascontiguousarray(found[name]) for name in ("first_token", "last_token", "is_best")}
        yield {**columns, "confidence": links.confidences[usages], **spans}


def located(links: Links, rows: pl.DataFrame) -> pl.DataFrame:
    """Add start, end and mention to rows of `linked_posts`."""
    starts, ends, mentions = locate(links, columns_of(rows["post", "first_token", "last_token"]))
    return rows.with_columns(start=starts, end=ends, mention=pl.Series(mentions.tolist(), dtype=pl.String))


def locate(links: Links, rows: Columns) -> tuple[NDArray[np.int64], NDArray[np.int64], Strings]:
    """Return where each link starts and ends, and its mention. A link within a hashtag has all of it as its mention."""
    from boun_ti.text.tokenizer import locate_tokens

    posts, places = renumbered(rows["post"], len(links.corpus))
    texts = links.corpus.texts(posts)
    tokens, spans = locate_tokens(texts, links.corpus.language)
    firsts, origins = (tokens.offsets[:-1] + tokens.repost_marks())[places], texts.offsets[places]
    starts, ends = spans[firsts + rows["first_token"], 0], spans[firsts + rows["last_token"], 1]
    starts -= (starts > origins) & _IS_SIGN[texts.data[starts - 1]]
    characters = offsets_of(texts.data & 0xC0 != 0x80)
    mentions = Strings(*take_spans(texts.data, starts, ends - starts))
    before = characters[origins]
    return characters[starts] - before, characters[ends] - before, mentions
