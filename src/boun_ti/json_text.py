"""JSON as users have it, for posts and articles alike: of any size, and not always by the book."""

import json
import re
from codecs import BOM_UTF8
from collections.abc import Collection, Iterable, Iterator
from itertools import pairwise
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from boun_ti.errors import InputError

MAX_NESTING = 1_000  # Python's parsers stop a little short of this.
# Decoding more at once is half as fast, because the objects leave the processor's cache.
PIECE_BYTES = 1 << 19
_MOST_DETAILS = 30

ANY_VALUE = msgspec.json.Decoder()
_LENIENT = json.JSONDecoder(strict=False, parse_constant=lambda _: None)
_GAP = re.compile("[\\s,\ufeff\x1e\0]*")
_STRING_OR_LAST_COMMA = re.compile(r'("(?:[^"\\]|\\.)*+(?:"|$))|,\s*+(?=[}\]])')
_IS_MARK = bytes(byte in b'"\\[]{},' for byte in range(256))
_STEPS = np.zeros(256, np.int8)
_STEPS[list(b"[{")], _STEPS[list(b"]}")] = 1, -1


class UnclosedListError(InputError):
    """Raised after the last item of a list whose items are whole."""


def strict_values(data: bytes | memoryview, decoder: msgspec.json.Decoder[Any] = ANY_VALUE) -> list[Any] | None:
    """Return the values that stand end to end, or None if any is not strict JSON."""
    try:
        return decoder.decode_lines(data)
    except (ValueError, msgspec.MsgspecError, RecursionError):
        return None


def lenient_values(text: str, name: object) -> list[Any] | None:
    """Accept also NaN, half an emoji, stray commas, and control characters in strings."""
    try:
        values = _values(text)
        return _values(_STRING_OR_LAST_COMMA.sub(r"\1", text)) if values is None else values
    except RecursionError:
        raise _too_deep(name) from None


def small_documents(
    chunks: Iterable[bytes], name: object, limit: int, unshared: Collection[str] = ()
) -> Iterator[bytes]:
    """Cut JSON that streams past into whole documents of the same shape, each with some of the items of a list.

    Only an object of over half the limit is cut. Its parts share its plain fields, but for those that are `unshared`.
    """
    rest = b""
    for chunk in chunks:
        rest += chunk
        while pieces := _Structure(rest, name).cut(len(rest) > limit // 2 - 1_000, unshared):
            *whole, rest = pieces
            yield from whole
        if len(rest) > limit:
            raise too_long(name, limit)
    if rest := rest.strip(b" \t\r\n;`,"):
        if not (rest.removeprefix(BOM_UTF8).startswith(b"[") and _Structure(rest + b"]", name).depths[-1] == 0):
            raise InputError(f"{name} is cut off or damaged: its JSON has a bracket or a quote that is never closed.")
        yield rest + b"]"
        raise UnclosedListError(f"{name} lacks the bracket that ends its list, so it may be cut off.")


def too_long(name: object, limit: int) -> InputError:
    return InputError(f"{name} has a line or record of more than {limit >> 20} MB, which is the limit.")


def _too_deep(name: object) -> InputError:
    return InputError(f"{name} has JSON that is nested beyond the limit of about {MAX_NESTING:,} levels.")


def _values(text: str) -> list[Any] | None:
    values, end = [], 0
    while (gap := _GAP.match(text, end)) and gap.end() < len(text):
        try:
            value, end = _LENIENT.raw_decode(text, gap.end())
        except ValueError:
            return None
        values.append(value)
    return values


class _Structure:
    """The brackets and commas outside strings: the place of each, its byte, and the depth after it."""

    def __init__(self, data: bytes, name: object) -> None:
        self.data, self.name = data, name
        places = np.flatnonzero(np.frombuffer(data.translate(_IS_MARK), np.bool_)).astype(np.int32)
        marks = np.frombuffer(data, np.uint8)[places]
        quotes = marks == ord('"')
        quotes[_escaped(places, marks)] = False
        outside = ~(np.logical_xor.accumulate(quotes) | quotes)
        self.places, self.marks = places[outside], marks[outside]
        self.steps = _STEPS[self.marks]
        self.depths = np.cumsum(self.steps, dtype=np.int32)
        if self.depths.max(initial=0) > MAX_NESTING:
            raise _too_deep(name)

    def cut(self, may_cut_objects: bool, unshared: Collection[str]) -> list[bytes]:
        """Return whole documents and then what is left, or nothing if more data is needed."""
        ends = np.flatnonzero((self.depths <= 0) & (self.steps < 0))
        is_long_list = len(ends) and self.marks[0] == ord("[") and self.places[ends[0]] > 2 * PIECE_BYTES
        if is_long_list and (pieces := self._cut_list([0], int(ends[0]), unshared)):
            return pieces
        if len(ends):
            return [self.data[start:end] for start, end in pairwise([0, *_spaced(self.places[ends] + 1), None])]
        openers: list[int] = []
        for depth in range(1, 1 + (int(self.depths[-1:].sum()) if may_cut_objects else min(1, len(self.depths)))):
            openers.append(int(np.flatnonzero((self.depths == depth) & (self.steps > 0))[-1:].sum()))
            if self.marks[openers[-1]] == ord("[") and (pieces := self._cut_list(openers, len(self.marks), unshared)):
                return pieces
        return []

    def _cut_list(self, openers: list[int], stop: int, unshared: Collection[str]) -> list[bytes]:
        within = np.arange(openers[-1], stop)
        commas = within[(self.depths[within] == len(openers)) & (self.marks[within] == ord(","))]
        commas = commas[self.marks[commas - 1] == ord("}")] if len(openers) > 1 else commas
        if not len(commas):
            return []
        starts = self.places[openers].tolist()
        opening = b"".join(self._reopened(start, end, unshared) for start, end in pairwise(starts)) + b"["
        closing = bytes(self.marks[openers][::-1] + 2)  # In ASCII, each closing bracket is two after its opening one.
        cuts = _spaced(self.places[commas])
        middles = [opening + self.data[start + 1 : end] + closing for start, end in pairwise(cuts)]
        return [self.data[: cuts[0]] + closing, *middles, opening + self.data[cuts[-1] + 1 :]]

    def _reopened(self, start: int, end: int, unshared: Collection[str]) -> bytes:
        """Return the start of a list or object, up to the member that is being cut, without the bulk before it."""
        if self.data[start] == ord("["):
            return b"["
        if not (found := lenient_values(self.data[start:end].decode(errors="replace") + "0}", self.name)):
            raise InputError(
                f"{self.name} is not valid JSON, in the object that starts {self.data[start : start + 40]!r}."
            )
        *earlier, (last, _) = found[0].items()
        kept = {key: value for key, value in earlier if _is_detail(key, value, unshared)}
        return json.dumps(kept | {last: 0}).encode().removesuffix(b"0}")


def _is_detail(key: str, value: Any, unshared: Collection[str]) -> bool:
    """An object of plain fields may say what kind of chat a list is of, or the zone of its times."""
    fields = value.items() if isinstance(value, dict) else ()
    is_bulk = isinstance(value, list) or len(fields) > _MOST_DETAILS or key in unshared
    return not is_bulk and all(_is_detail(*field, unshared) for field in fields)


def _spaced(places: NDArray[np.int32]) -> list[int]:
    """Return the last of the places in each stretch of a piece's length."""
    return places[np.diff(places // PIECE_BYTES, append=-1) != 0].tolist()


def _escaped(places: NDArray[np.int32], marks: NDArray[np.uint8]) -> NDArray[np.intp]:
    """Return which marks follow an odd run of backslashes."""
    slashes = np.flatnonzero(marks[:-1] == ord("\\"))
    order = np.arange(len(slashes))
    starts_run = np.diff(places[slashes], prepend=-2) != 1
    escaping = slashes[(order - np.maximum.accumulate(np.where(starts_run, order, 0))) % 2 == 0]
    return escaping[places[escaping + 1] == places[escaping] + 1] + 1
