"""Making indexes and backgrounds."""

import os
from collections.abc import Iterable
from typing import Any

from boun_ti.api.index import Index, open_index
from boun_ti.corpus.background import write_background
from boun_ti.files import PathLike
from boun_ti.forking import not_after_fork
from boun_ti.posts.account import Account
from boun_ti.posts.options import ReadOptions


@not_after_fork
def build_index(sources: PathLike | Iterable[PathLike] = (), out: PathLike | None = None, **options: Any) -> Index:
    """Index dumps, or download one with `wiki="simplewiki"`, and open the result.

    Options: overwrite, wordnet, language, wiki, date, mirror, scheduler, threads.
    """
    from boun_ti.index.build import BuildOptions, build

    listed = [sources] if isinstance(sources, str | os.PathLike) else list(sources)
    return open_index(build(listed, out, BuildOptions(**options)))


@not_after_fork
def build_background(posts: Any, out: PathLike, index: Index | None = None, **options: Any) -> Account:
    """Count the terms of posts on no subject, for `background=`. Words are cut as in the index's language."""
    return write_background(posts, out, ReadOptions(**options), None if index is None else index.stored.language)
