"""JSON Lines, and JSON documents that were cut into small ones."""

import gc
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import dropwhile
from typing import Any, TypedDict

import msgspec

from boun_ti.json_text import PIECE_BYTES, UnclosedListError, lenient_values, strict_values
from boun_ti.posts import account
from boun_ti.posts.context import ReadContext, shown
from boun_ti.posts.formats.blocks import as_text
from boun_ti.posts.formats.nesting import REPLIES, PostFinder
from boun_ti.posts.formats.objects import Objects
from boun_ti.posts.platforms.makers import MAKERS, PAGE, Record, paths_in
from boun_ti.posts.platforms.mending import REFERENCES
from boun_ti.posts.platforms.names import TEXT_NAMES, TIME_NAMES
from boun_ti.posts.table import FAULT, Table

_BULKY_POST_BYTES, _PIECE_POSTS = 600, 1_000
_BROKEN = {FAULT: account.MALFORMED}
_OTHER_POSTS = (*REFERENCES, *REPLIES, "includes.tweets", "includes.posts")
_MARKS = (path.partition(".")[0] for maker in MAKERS for path in paths_in(maker.marks) if path[0].islower())
_TELLING = tuple(dict.fromkeys([*TEXT_NAMES, *TIME_NAMES, *_MARKS]))


def read_json(blocks: Iterable[bytes], context: ReadContext, is_lines: bool) -> Iterator[Table]:
    """A broken line is skipped. A broken part of a document may hide many posts, so it is an error."""
    finder, post_bytes = PostFinder(context), 0
    try:
        for block in blocks:
            start = 0
            while start < len(block):
                end = is_lines and block.find(b"\n", start + max(PIECE_BYTES, post_bytes * _PIECE_POSTS)) + 1
                piece, start = memoryview(block)[start : end or None], end or len(block)
                posts = _posts(piece, finder, context, is_lines, is_bulky=post_bytes > _BULKY_POST_BYTES)
                if posts:
                    yield finder.table(posts)
                    post_bytes = 0 if context.live else len(piece) // len(posts)
    except UnclosedListError as error:
        context.account.note(str(error))


def as_records(values: list[Any], context: ReadContext) -> list[Record]:
    if {*map(type, values)} <= {dict}:
        return values
    records = []
    for value in values:
        # A collector may pass JSON that it was sent to json.dumps.
        inner = lenient_values(value, context.name) if isinstance(value, str) and value.startswith('{"') else None
        if isinstance(value, list) or inner:
            records += as_records(inner or value, context)
        elif isinstance(value, str | None):
            records.append({context.options.text_column or "text": value})
        else:
            records.append(value if isinstance(value, dict) else _BROKEN)
    return records


def _posts(piece: memoryview, finder: PostFinder, context: ReadContext, is_lines: bool, is_bulky: bool) -> Objects:
    """Nine tenths of a full tweet is its author and its links, which need not be decoded until a new key appears."""
    with _collector_paused():
        slim = is_bulky and _decoder_of(tuple(finder.keys), finder.wanted, tuple(finder.holders))
        if slim and (values := strict_values(piece, slim)):
            posts = finder.posts(as_records(values, context))
            if posts.keys <= finder.keys.keys():
                return posts
        return finder.posts(as_records(strict_values(piece) or _mended(bytes(piece), context, is_lines), context))


@contextmanager
def _collector_paused() -> Iterator[None]:
    """JSON has no cycles, and looking for them as it is decoded would take a third of the time."""
    if was_enabled := gc.isenabled():
        gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _mended(piece: bytes, context: ReadContext, is_lines: bool) -> list[Any]:
    values = []
    for line in piece.split(b"\n") if is_lines else [piece]:
        if (found := strict_values(line)) is None and not line.lstrip().startswith((b"//", b"```")):
            # A line that is cut off may end in half a character, which is no sign of another encoding.
            is_whole = line.rstrip(b" \t,").endswith((b"}", b"]", b'"'))
            text = as_text(line, context).item() if is_whole else line.decode(errors="ignore")
            if (found := lenient_values(text, context.name)) is None:
                start, found = shown(" ".join(text[:999].split())), [_BROKEN]
                if not is_lines:
                    raise context.error(f"is not valid JSON, in the part that starts {start}.")
                if not any(note.startswith(f"{context.name} has lines") for note in context.account.notes):
                    context.note(f"has lines that are not JSON. The first starts {start}.")
        values += found or []
    return values


@lru_cache(maxsize=16)
def _decoder_of(keys: tuple[str, ...], wanted: tuple[str, ...], holders: tuple[str, ...]) -> msgspec.json.Decoder[Any]:
    """Decode the wanted paths. Of the rest, note only the keys that would be new and could matter."""
    # What a holder holds has the type of the whole record, so paths start after their holders.
    split = ([path] if path in keys else path.removesuffix("?").split(".") for path in (*wanted, *_OTHER_POSTS))
    paths = [path for some in split if (path := list(dropwhile((*holders, PAGE).__contains__, some)))]
    # The decoder looks for a key from where it found the last, so they go in the records' order.
    paths.sort(key=lambda path: keys.index(path[0]) if path[0] in keys else len(keys))
    record = _object_type(paths + [[key] for key in _TELLING if key not in keys])
    record.__annotations__ |= dict.fromkeys(holders, _or_else(record))
    record.__optional_keys__ = frozenset(record.__annotations__)
    return msgspec.json.Decoder(_or_else(record))


def _object_type(paths: list[list[str]]) -> Any:
    inner = {path[0]: [other[1:] for other in paths if other[0] == path[0]] for path in paths}
    fields = {key: _or_else(_object_type(rest)) if all(rest) else Any for key, rest in inner.items()}
    return TypedDict("Object", fields, total=False)  # type: ignore[operator]


def _or_else(record: Any) -> Any:
    return record | list[record | str | None] | str | int | float | bool | None
