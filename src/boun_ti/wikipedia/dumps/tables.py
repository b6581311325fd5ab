"""Pages from rows with a title and a text: JSON Lines, Parquet, and CirrusSearch's documents."""

import codecs
import io
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, compress
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from boun_ti.columns.ragged import offsets_of
from boun_ti.errors import InputError
from boun_ti.json_text import UnclosedListError, lenient_values, small_documents, strict_values
from boun_ti.text.strings import Strings
from boun_ti.wikipedia.dumps.records import LONGEST_RECORD, Chunk
from boun_ti.wikipedia.dumps.wikitext.markup import pages_of_texts
from boun_ti.wikipedia.pages import NO_ADDRESS, Pages
from boun_ti.wikipedia.site import Site

Fields = tuple[tuple[str, str], ...]  # each role, with the source's name for it

_CIRRUS_SCHEMA = pl.Schema(
    [
        ("index", pl.Struct({"_id": pl.String})),
        *((name, pl.String()) for name in ["title", "text", "source_text", "content_model", "page_id", "version"]),
        ("page_type", pl.String()),
        ("redirect_target", pl.Struct({"link": pl.String})),
        ("namespace", pl.Int64()),
        ("redirect", pl.List(pl.Struct({"namespace": pl.Int64, "title": pl.String}))),
        ("outgoing_link", pl.List(pl.String)),
    ]
)
_SPACES_IN_PROSE = 3
_XML_ENTITIES = {"&amp;": "&", "&quot;": '"', "&#039;": "'", "&lt;": "<", "&gt;": ">"}


def pages_of_lines(lines: bytearray, fields: Fields, site: Site, path: Path) -> Pages:
    # Files that were joined may spell a key in different ways.
    spellings = {name: dict.fromkeys([name, name.lower(), name.title(), name.upper()]) for _, name in fields}
    rows = _parse(lines, pl.Schema({key: pl.String for keys in spellings.values() for key in keys}), path)
    rows = rows.select(pl.coalesce(*keys) for keys in spellings.values())
    text = dict(fields)["text"]
    if rows[text].has_nulls():
        _check_textless(lines, rows[text].is_null(), {*chain(*spellings.values())}, text, path)
    return pages_of_rows(rows, fields, site, path)


def _check_textless(lines: bytearray, is_textless: pl.Series, known: set[str], text: str, path: Path) -> None:
    """Files that were joined may hold their text under different names, and such a row is not an empty one."""
    usual = next(compress(_lines_in(lines), ~is_textless), b"{}")
    known = known.union(_rows_in(usual, path)[0])
    for line in compress(_lines_in(lines), is_textless):
        row = _rows_in(line, path)[0]
        others = [value for name, value in row.items() if name not in known and isinstance(value, str)]
        if text not in row and any(value.count(" ") >= _SPACES_IN_PROSE for value in others):
            names = ", ".join(repr(name[:40]) for name in list(row)[:20])
            raise InputError(f"{path} has a row with no {text} field. It has: {names}.")


def pages_of_rows(rows: pl.DataFrame, fields: Fields, site: Site, path: Path) -> Pages:
    rows = rows.select(pl.col(name).cast(pl.String).alias(role) for role, name in fields)
    # WikiExtractor writes a redirect as a page with no text.
    given, rows = len(rows), rows.filter(pl.col("text").str.contains(r"\S"))
    untitled = rows.filter(~pl.col("title").str.contains(r"\S").fill_null(False))
    if len(untitled):
        raise InputError(f"{path} has a text with no {dict(fields)['title']}: {untitled['text'][0][:40]!r}.")
    # WikiExtractor leaves XML's entities in its titles.
    titles = rows["title"].str.replace_many(_XML_ENTITIES).str.replace_all(r"\s+", " ").str.normalize("NFC")
    pages = pages_of_texts(Strings.of_series(titles), site, plain_texts=Strings.of_series(rows["text"]))
    page_ids = np.where(_lies_elsewhere(rows, site), NO_ADDRESS, _ids(rows, "page_id"))
    return replace(pages, page_ids=page_ids, revision_ids=_ids(rows, "version"), textless_rows=given - len(rows))


def _lies_elsewhere(rows: pl.DataFrame, site: Site) -> NDArray[np.bool_]:
    """The first row's address names the site, but a user's rows may come from several."""
    if "url" not in rows.columns or not site.article_path:
        return np.zeros(len(rows), np.bool_)
    urls = rows["url"].fill_null("")
    # A wiki's addresses have many forms: mobile, by page id, or in another language than --language moved them to.
    if project := re.search(r"\.wik\w+\.org/", site.article_path):
        return ~urls.str.contains_any([project[0], "?curid="]).to_numpy()
    return ~urls.str.starts_with(site.article_path).to_numpy()


def pages_of_cirrus(lines: bytearray, site: Site, path: Path) -> Pages:
    """Wikitext is preferred to the rendered text, which has no sections or anchors, and includes the references."""
    rows = _parse(lines, _CIRRUS_SCHEMA, path)
    rows = rows.with_columns(pl.coalesce("page_id", pl.col("index").struct.field("_id").shift(1))).filter(
        pl.col("title").is_not_null(),
        pl.col("namespace").fill_null(0) == 0,
        pl.col("content_model").fill_null("wikitext") == "wikitext",
    )
    # A redirect's own text starts with the wiki's word for it, which the cleaner does not know.
    redirection = pl.format("#REDIRECT [[{}]]", pl.col("redirect_target").struct.field("link").fill_null(""))
    rows = rows.with_columns(source_text=pl.when(page_type="redirect").then(redirection).otherwise("source_text"))
    titles, wikitexts, texts = (Strings.of_series(rows[name]) for name in ["title", "source_text", "text"])
    pages = pages_of_texts(titles, site, wikitexts=wikitexts, plain_texts=texts)

    redirect = pl.element().struct
    aliases = rows["redirect"].list.eval(redirect.field("title").filter(redirect.field("namespace").fill_null(0) == 0))
    pages = replace(pages, page_ids=_ids(rows, "page_id"), revision_ids=_ids(rows, "version"))
    pages = replace(pages, alias_offsets=offsets_of(_lengths(aliases)), aliases=_flat(aliases))
    return _with_listed_links(pages, rows["outgoing_link"], np.diff(wikitexts.offsets) == 0)


def _with_listed_links(pages: Pages, listed: pl.Series, lacks_wikitext: NDArray[np.bool_]) -> Pages:
    if not lacks_wikitext.any():
        return pages
    listed = pl.select(pl.when(pl.Series(lacks_wikitext)).then(listed)).to_series()
    found_counts, listed_counts = np.diff(pages.link_offsets), _lengths(listed)
    targets = _flat(listed.list.eval(pl.element().str.replace_all("_", " ")))
    order = np.argsort(np.repeat(np.tile(np.arange(len(pages)), 2), np.r_[found_counts, listed_counts]), kind="stable")
    return replace(
        pages,
        link_offsets=offsets_of(found_counts + listed_counts),
        link_targets=Strings.concatenate([pages.link_targets, targets]).take(order),
        link_anchors=Strings.concatenate([pages.link_anchors, Strings.of([""] * len(targets))]).take(order),
    )


def _lengths(lists: pl.Series) -> NDArray[np.int64]:
    return lists.list.len().fill_null(0).cast(pl.Int64).to_numpy()


def _flat(lists: pl.Series) -> Strings:
    return Strings.of_series(lists.filter(lists.list.len() > 0).explode())


def _ids(rows: pl.DataFrame, role: str) -> NDArray[np.int64]:
    if role not in rows.columns:
        return np.zeros(len(rows), np.int64)
    return rows[role].cast(pl.Int64, strict=False).fill_null(0).clip(0).to_numpy()


def _parse(lines: bytearray, schema: pl.Schema, path: Path) -> pl.DataFrame:
    text = bytes(lines).removeprefix(codecs.BOM_UTF8)
    if not text or text.isspace():
        return schema.to_frame()
    with suppress(pl.exceptions.PolarsError):
        return pl.read_ndjson(text, schema=schema)
    try:
        return pl.read_ndjson(b"".join(_strict_lines(line, path) for line in _lines_in(text)), schema=schema)
    except pl.exceptions.PolarsError as error:
        raise InputError(f"{path} has a field of the wrong type: {str(error).splitlines()[0][:100]!r}.") from error


def _lines_in(text: bytes | bytearray) -> Iterator[bytes]:
    """Files that were joined may each start with a byte-order mark."""
    return filter(bytes.strip, (line.removeprefix(codecs.BOM_UTF8) for line in io.BytesIO(text)))


def _rows_in(data: bytes, path: Path) -> list[dict[str, Any]]:
    """Return the objects of a line or a whole document, or say what is wrong with it."""
    start = data[:60].decode(errors="replace").strip()
    try:
        values = strict_values(data) or lenient_values(data.decode(), path)
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8, in the line that starts {start!r}. Save it as UTF-8.") from error
    rows = [row for value in values or () for row in (value if isinstance(value, list) else [value])]
    if values is None or not all(isinstance(row, dict) for row in rows):
        fault = "is cut off, in its last line" if data[-1:] not in b"\n]" else "has a line that is not a JSON object"
        raise InputError(f"{path} {fault}: {start!r}.")
    return rows


def _strict_lines(data: bytes, path: Path) -> bytes:
    return "".join(json.dumps(row) + "\n" for row in _rows_in(data, path)).encode()


def lines_of_objects(chunks: Iterable[Chunk], path: Path) -> Iterator[Chunk]:
    """Turn a JSON array, or objects spread over several lines each, into JSON Lines as it is read."""
    position = 0

    def contents() -> Iterator[bytes]:
        nonlocal position
        for chunk in chunks:
            position = chunk.position
            yield bytes(chunk.content)

    try:
        for document in small_documents(contents(), path, LONGEST_RECORD // 4):
            yield Chunk(position, _strict_lines(document.removeprefix(codecs.BOM_UTF8), path))
    except UnclosedListError:
        raise InputError(f"{path} is cut off: it lacks the bracket that ends its list.") from None
    yield Chunk(position, b"")
