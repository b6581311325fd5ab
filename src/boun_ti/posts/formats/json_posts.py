"""JSON Lines, and JSON documents that were cut into small ones."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import dropwhile
from typing import Any, TypedDict

import msgspec

from boun_ti.json_text import PIECE_BYTES, UnclosedListError, lenient_values, strict_values
from boun_ti.posts import account
from boun_ti.posts.formats.blocks import as_text
from boun_ti.posts.formats.nesting import PostFinder
from boun_ti.posts.origin import Origin, shown
from boun_ti.posts.platforms.makers import MAKERS, PAGE, Record, paths_in
from boun_ti.posts.platforms.names import USUAL_NAMES
from boun_ti.posts.table import FAULT, Table

_BULKY_POST_BYTES = 600
_BROKEN = {FAULT: account.MALFORMED}
_MARKS = [mark for maker in MAKERS for mark in maker.marks if " " not in mark and not mark[0].isupper()]
_ALWAYS_READ = (*USUAL_NAMES, "includes.tweets", "includes.posts", *paths_in(mark.partition("+")[0] for mark in _MARKS))


def read_json(blocks: Iterable[bytes], origin: Origin, is_lines: bool) -> Iterator[Table]:
    """A broken line is skipped. A broken part of a document may hide many posts, so it is an error."""
    finder, is_bulky = PostFinder(origin), False
    try:
        for piece in _pieces(blocks) if is_lines else blocks:
            posts = None
            # Nine tenths of a full tweet is its author and its links, which need not be decoded.
            if is_bulky and (values := strict_values(piece, _slim_decoder(finder))):
                posts = finder.posts(as_records(values, origin))
            if posts is None or not posts.keys <= finder.keys:
                posts = finder.posts(as_records(strict_values(piece) or _mended(piece, origin, is_lines), origin))
            if posts.records:
                yield finder.table(posts)
                is_bulky = len(piece) > _BULKY_POST_BYTES * len(posts.records) and not origin.live
    except UnclosedListError as error:
        origin.account.note(str(error))


def as_records(values: list[Any], origin: Origin) -> list[Record]:
    if {*map(type, values)} <= {dict}:
        return values
    records = []
    for value in values:
        # A collector may pass JSON that it was sent to json.dumps.
        inner = lenient_values(value, origin.name) if isinstance(value, str) and value.startswith('{"') else None
        if isinstance(value, list) or inner:
            records += as_records(inner or value, origin)
        elif isinstance(value, str | None):
            records.append({origin.options.text_column or "text": value})
        else:
            records.append(value if isinstance(value, dict) else _BROKEN)
    return records


def _pieces(blocks: Iterable[bytes]) -> Iterator[bytes]:
    for block in blocks:
        start = 0
        while start < len(block):
            yield block[start : (start := block.find(b"\n", start + PIECE_BYTES) + 1 or len(block))]


def _mended(piece: bytes, origin: Origin, is_lines: bool) -> list[Any]:
    values = []
    for line in piece.split(b"\n") if is_lines else [piece]:
        if (found := strict_values(line)) is None and not line.lstrip().startswith((b"//", b"```")):
            # A line that is cut off may end in half a character, which is no sign of another encoding.
            is_whole = line.rstrip(b" \t,").endswith((b"}", b"]", b'"'))
            text = as_text(line, origin).item() if is_whole else line.decode(errors="ignore")
            if (found := lenient_values(text, origin.name)) is None:
                start, found = shown(" ".join(text[:999].split())), [_BROKEN]
                if not is_lines:
                    raise origin.error(f"is not valid JSON, in the part that starts {start}.")
                if not any(note.startswith(f"{origin.name} has lines") for note in origin.account.notes):
                    origin.note(f"has lines that are not JSON. The first starts {start}.")
        values += found or []
    return values


def _slim_decoder(finder: PostFinder) -> msgspec.json.Decoder[Any]:
    dotted = frozenset(path for path in finder.wanted if "." in path and path in finder.keys)
    return _decoder_of(tuple(finder.wanted), dotted, tuple(finder.holders))


@lru_cache(maxsize=16)
def _decoder_of(wanted: tuple[str, ...], whole: frozenset[str], holders: tuple[str, ...]) -> msgspec.json.Decoder[Any]:
    # What a holder holds has the type of the whole record, so paths start after their holders.
    keys = [path.removesuffix("?").split(".") for path in (*wanted, *_ALWAYS_READ)]
    paths = [list(dropwhile((*holders, PAGE).__contains__, path)) for path in keys]
    record = _object_type([*filter(None, paths), *([path] for path in whole)])
    record.__annotations__ |= dict.fromkeys(holders, _or_else(record))
    record.__optional_keys__ = frozenset(record.__annotations__)
    return msgspec.json.Decoder(_or_else(record))


def _object_type(paths: list[list[str]]) -> Any:
    inner = {path[0]: [other[1:] for other in paths if other[0] == path[0]] for path in paths}
    fields = {key: _or_else(_object_type(rest)) if all(rest) else Any for key, rest in inner.items()}
    return TypedDict("Object", fields, total=False)  # type: ignore[operator]


def _or_else(record: Any) -> Any:
    return record | list[record | str | None] | str | int | float | bool | None
