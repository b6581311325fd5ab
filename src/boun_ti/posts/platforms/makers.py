"""The makers that are known by name. Each is a profile in makers.toml."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from importlib.resources import files
from typing import Any

import msgspec

from boun_ti.posts.platforms.names import plain

Record = dict[str, Any]
Choices = tuple[str, ...]
PAGE = "^"  # The key under which a post has the page that listed it.


class Maker(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """makers.toml explains the fields."""

    name: str = ""
    marks: Choices = ()
    looks: str = ""
    is_table: bool = False
    holders: Choices = ()
    is_whole: bool = False
    replies: str = ""
    text: Choices = ()
    blanks: Choices = ()
    mend: str = ""
    time: Choices = ()
    is_utc: bool = False
    id: Choices = ()
    author: Choices = ()
    language: Choices = ()
    repost: Choices = ()
    private: Choices = ()
    skips: dict[str, Choices] = {}
    recurs: bool = False
    files: str = ""
    beside: str = ""
    long_texts: str = ""


def paths_in(choices: Iterable[str]) -> list[str]:
    fields = (re.split("!?=", choice)[0] for choice in choices)
    return [path for field in fields for path in re.findall("{(.*?)}", field) or field.split("+")]


def has_makers_looks(texts: Sequence[str]) -> bool:
    """Tell whether any of some texts shows a maker, whose texts may need mending."""
    return any(any(map(looks.search, texts)) for looks in _LOOKS)


def makers_of(names: Iterable[str]) -> list[Maker]:
    """An object is known by the paths under it."""
    known = set().union(*map(_plain_prefixes, names))
    return [maker for maker, marks in zip(MAKERS, _MARKS, strict=True) if any(map(known.issuperset, marks))]


@lru_cache(maxsize=1 << 14)
def _plain_prefixes(name: str) -> list[str]:
    return [_as_mark(name[: end.start()]) for end in re.finditer(r"[./]|$", name)]


def _as_mark(name: str) -> str:
    """Bluesky's `$type` is not any table's `type`."""
    return "$" * name.startswith("$") + plain(name)


_PROFILES = files(__package__).joinpath("makers.toml").read_bytes()
*MAKERS, ANY_TABLE = msgspec.toml.decode(_PROFILES, type=dict[str, list[Maker]])["maker"]
_LOOKS = [re.compile(maker.looks) for maker in MAKERS if maker.looks]
_MARKS = [[{*map(_as_mark, mark.split("+"))} for mark in maker.marks] for maker in MAKERS]
