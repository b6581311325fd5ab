"""Making indexes and backgrounds."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import Unpack

from boun_ti.api.arguments import Posts
from boun_ti.api.calls import public, takes
from boun_ti.api.index import Index, open_index
from boun_ti.api.keywords import (
    BuildKeywords,
    ReadKeywords,
)
from boun_ti.corpus.background import write_background
from boun_ti.files import PathLike
from boun_ti.forking import not_after_fork
from boun_ti.index.options import BuildOptions
from boun_ti.posts.account import Account
from boun_ti.posts.options import ReadOptions


@not_after_fork
@public
@takes(BuildOptions)
def build_index(
    sources: PathLike | Iterable[PathLike] = (), out: PathLike | None = None, **options: Unpack[BuildKeywords]
) -> Index:
    """Index dumps or your own articles, or download a dump with `wiki="simplewiki"`, and open the result.

    `sources` are files or folders: MediaWiki XML, CirrusSearch JSON, or JSON Lines or Parquet with title and text.
    `out` is the index's folder. Without it, the index becomes the default one.

    >>> len(boun_ti.build_index(["articles.jsonl"], "new-wiki"))
    18
    """
    from boun_ti.index.build.pipeline import build

    listed = [sources] if isinstance(sources, str | os.PathLike) else list(sources)
    return open_index(build(listed, out, BuildOptions(**options)))


@not_after_fork
@public
@takes(ReadOptions)
def build_background(
    posts: Posts, out: PathLike, index: Index | None = None, **options: Unpack[ReadKeywords]
) -> Account:
    """Count the terms of posts on no subject, to weigh other posts by, and return the account of the posts.

    `out` is the file to write, and then to give as `background=`.

    >>> boun_ti.build_background("posts.csv", "usual.background", index).used
    32
    """
    return write_background(posts, out, ReadOptions(**options), None if index is None else index.stored.language)
