"""Objects of JSON, or a caller's dicts, read a field at a time."""

import math
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from functools import cached_property
from itertools import chain, repeat
from operator import or_
from types import NoneType
from typing import Any

import msgspec
import polars as pl

from boun_ti.posts.platforms.makers import PAGE, Record

_DEEPEST, _FEW = 12, 8
_NOTHING: Record = {}


class Objects:
    """A path leads through objects with dots. Through a list of them, it takes the first that has the key."""

    def __init__(self, records: list[Record]) -> None:
        self._records, self.keys = records, set().union(*records)
        self._inner: dict[str, Objects] = {}

    def __len__(self) -> int:
        return len(self._records)

    @property
    def records(self) -> list[Record]:
        return self._records

    def values(self, path: str) -> list[Any] | None:
        """Return None if no record has the path."""
        if path in self.keys:
            return self._field(path)
        key, _, rest = path.partition(".")
        return self._under(key).values(rest) if key in self.keys else None

    def column(self, path: str) -> pl.Series | None:
        values = self.values(path.removesuffix("?"))
        if values is None or not path.endswith("?"):
            return text_column(values) if values else None
        return pl.Series([None if value in (None, False, "", [], {}) else "true" for value in values], dtype=pl.String)

    def paths(self, depth: int = _DEEPEST) -> Iterator[str]:
        """Yield the path of each plain value, in the order of the input. Of inner objects, a few are looked into."""
        for key in dict.fromkeys(chain.from_iterable(self.records)):
            if not isinstance(key, str) or key == PAGE:
                continue
            values = list(filter(None, map(dict.get, self.records, repeat(key))))
            kinds = {*map(type, values)}
            some = values[:: len(values) // _FEW + 1] if depth and not kinds.isdisjoint((dict, list)) else []
            inner = list(Objects(list(map(_merged, some))).paths(depth - 1)) if some else []
            if not inner or str in kinds or key == "text":
                yield key
            yield from (f"{key}.{path}" for path in inner)

    def spread(self, path: str) -> tuple[list[Any], int]:
        """Return the values in every item of the lists on a path, and how many of its keys lead to the last list."""
        values: list[Any] = self.records
        listed = 0
        for place, key in enumerate(path.split(".") if path not in self.keys else [path]):
            listed = place if any(isinstance(value, list) for value in values) else listed
            items = chain.from_iterable(value if isinstance(value, list) else [value] for value in values)
            values = [item.get(key) if isinstance(item, dict) else None for item in items][:300]
        return values, listed

    def _field(self, key: str) -> list[Any]:
        return list(map(dict.get, self._records, repeat(key)))

    def _under(self, key: str) -> "Objects":
        if key not in self._inner:
            inner = [one if type(one) is dict else _merged(one) if one else _NOTHING for one in self._field(key)]
            self._inner[key] = Objects(inner)
        return self._inner[key]


class Wrapped(Objects):
    """The objects under a key, with the other fields of their wrappers. Merging them all is slow, and seldom needed."""

    def __init__(self, wrappers: Objects, key: str, inner: list[Record]) -> None:
        super().__init__(inner)
        self._wrappers, self._own, self._lent = wrappers, self.keys, wrappers.keys - {key}
        self.keys = self._own | self._lent

    @cached_property
    def records(self) -> list[Record]:
        lent = ({key: one[key] for key in one if key in self._lent} for one in self._wrappers.records)
        return list(map(or_, lent, self._records))

    def _field(self, key: str) -> list[Any]:
        if key not in self._lent:
            return super()._field(key)
        lent = self._wrappers._field(key)
        return list(map(dict.get, self._records, repeat(key), lent)) if key in self._own else lent


def text_column(values: list[Any]) -> pl.Series:
    first = next((value for value in values if value is not None), "")
    # Most columns are all of their first value's kind, which need not be checked.
    with suppress(TypeError, UnicodeError):
        if type(first) is str:
            return pl.Series(values, dtype=pl.String)
        if type(first) is list and {*map(type, values)} <= {list, NoneType}:
            items = [None if value is None else _printed(value) for value in values]
            return pl.Series(items, dtype=pl.String)
    kinds = {*map(type, values)}
    if kinds - {NoneType} == {datetime}:
        values = msgspec.to_builtins(values)
    elif not kinds <= {str, NoneType}:
        values = list(map(str if kinds in ({int}, {bool}) else as_text, values))
    try:
        return pl.Series(values, dtype=pl.String)
    except UnicodeError:
        # A post cut in the middle of an emoji ends in a lone surrogate.
        return pl.Series([text and re.sub("[\ud800-\udfff]", "\ufffd", text) for text in values], dtype=pl.String)


def as_text(value: Any) -> str | None:
    if value is None or type(value) is str:
        return value
    if type(value) is list:
        try:
            return _printed(value)
        except TypeError:
            # Rich text is a list of strings, and of objects with a style and a text.
            parts = (part.get("text") if type(part) is dict else part for part in value)
            return "".join(part for part in parts if type(part) is str)
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return None if isinstance(value, Mapping) or is_missing(value) else str(value)


def _printed(texts: list[str]) -> str:
    return "['" + "', '".join(texts) + "']"


def is_missing(value: Any) -> bool:
    return type(value).__name__ in ("NAType", "NaTType") or (isinstance(value, float) and math.isnan(value))


def _merged(value: Any) -> Record:
    if type(value) is dict:
        return value
    items = reversed(value) if type(value) is list else [value]
    return dict(chain.from_iterable(item.items() for item in items if isinstance(item, Mapping)))
