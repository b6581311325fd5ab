"""Tells what a mass of microblog posts is about, in Wikipedia titles.

Start at `help(boun_ti.Index)`, which also says where the examples run.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from boun_ti.errors import BounTiError, ClusterError, DownloadError, InputError, MissingExtraError, StoreError
from boun_ti.forking import watch_forks

if TYPE_CHECKING:
    from boun_ti.api.building import build_background, build_index
    from boun_ti.api.hashtags import Hashtags, trending
    from boun_ti.api.index import Index, open_index
    from boun_ti.api.indexes import Indexes, Timelines
    from boun_ti.api.judging import evaluate
    from boun_ti.api.stories import Stories
    from boun_ti.api.timeline import Timeline
    from boun_ti.topics.topic import Topic

    __version__: str

__all__ = [
    "BounTiError",
    "ClusterError",
    "DownloadError",
    "Hashtags",
    "Index",
    "Indexes",
    "InputError",
    "MissingExtraError",
    "StoreError",
    "Stories",
    "Timeline",
    "Timelines",
    "Topic",
    "build_background",
    "build_index",
    "evaluate",
    "open_index",
    "trending",
]

# Each loads on first use, so that the command's help does not wait for NumPy and polars.
_MODULE_OF = {
    "Hashtags": "api.hashtags",
    "Index": "api.index",
    "Indexes": "api.indexes",
    "Stories": "api.stories",
    "Timeline": "api.timeline",
    "Timelines": "api.indexes",
    "Topic": "topics.topic",
    "build_background": "api.building",
    "build_index": "api.building",
    "evaluate": "api.judging",
    "open_index": "api.index",
    "trending": "api.hashtags",
}

watch_forks()


def _load(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version("boun-ti")
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'boun_ti' has no attribute {name!r}")
    return getattr(import_module(f"boun_ti.{_MODULE_OF[name]}"), name)


if not TYPE_CHECKING:  # A type checker would take any name for a member.
    __getattr__ = _load


def __dir__() -> list[str]:
    return __all__
