"""Tables in text, with any usual separator, and plain text with a post on each line."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice

import polars as pl

from boun_ti.posts import account
from boun_ti.posts.context import ReadContext
from boun_ti.posts.formats.blocks import as_text
from boun_ti.posts.formats.header import FINDERS, Header, named_header, read_title
from boun_ti.posts.formats.quoting import LITERAL_QUOTE, strict_records
from boun_ti.posts.platforms.names import TEXT_NAMES, USUAL_NAMES, is_usual_header, named
from boun_ti.posts.table import FAULT, MAX_COLUMNS, SAMPLE_ROWS, SEPARATORS, Table

_SAMPLE_BYTES = 1 << 16
_SPARE_COLUMNS = 256
_TABLE_NAME = re.compile(r"\.(csv|tsv|tab|psv)(\.\w+)?$", re.IGNORECASE)
_DECLARED = re.compile(rb'"?sep=([\t !#-~])"?[,;\t]*\n', re.IGNORECASE)
_WRAPPED_ROW = re.compile(rb'^"[^",\n]++,[^"\n]*+""(?:[^"\n]|"")*+";*$', re.MULTILINE)


@dataclass(frozen=True)
class _Dialect:
    separator: str
    header: Header
    title_lines: int
    first_line: int
    sample: list[list[str]]


def read_delimited(blocks: Iterator[bytes], context: ReadContext) -> Iterator[Table]:
    first = next(blocks, b"")
    declared = _DECLARED.match(first)
    first = first[declared.end() :] if declared else first
    if not declared and _is_resaved(first[:_SAMPLE_BYTES]):
        blocks = _unwrapped(chain([first], blocks), context)
        first = next(blocks, b"")
    surely_table = bool(declared or context.headings or _TABLE_NAME.search(context.name))
    dialect = _find_dialect(first, declared[1].decode() if declared else SEPARATORS, surely_table, context)
    if dialect is None:
        yield from read_plain(chain([first], blocks), context)
        return
    title = b"\n".join(first.split(b"\n", dialect.title_lines)[:-1]).decode(errors="replace")
    names = dialect.header.names
    body = chain([first.split(b"\n", dialect.first_line)[-1]], blocks)
    records = strict_records(body, dialect.separator, len(names), context)
    rows = [row for row in dialect.sample if any(row) and [cell.strip("\ufeff ") for cell in row] != names]
    places = {name: place for place, name in enumerate(names)}
    yield Table(
        names,
        lambda name: ["".join(row[places[name] :][:1]).replace(LITERAL_QUOTE, '"').strip() for row in rows],
        lambda wanted: (_parse(block, dialect, wanted, context) for block in records),
        zone=read_title(title, dialect.header, context),
    )


def has_no_columns(first: bytes, context: ReadContext) -> bool:
    """Tell whether `read_delimited` would take an input that starts so for plain text."""
    if _DECLARED.match(first) or _TABLE_NAME.search(context.name) or _is_resaved(first[:_SAMPLE_BYTES]):
        return False
    return _find_dialect(first, SEPARATORS, False, context) is None


def original_lines(cells: pl.DataFrame) -> str:
    """Return the lines of a table that a spreadsheet split at semicolons, when it had commas."""
    rows = cells.select(pl.concat_str(pl.all().fill_null(""), separator=";").str.strip_chars_end(";"))
    return rows.to_series().str.join("\n").item() + "\n"


def _is_resaved(sample: bytes) -> bool:
    """A spreadsheet that expected semicolons pads the rows with them, and wraps those that hold quotes."""
    line = sample.partition(b"\n")[0]
    header = line.rstrip(b";")
    if b";" in header or b"," not in header or not is_usual_header(header):
        return False
    return header != line or bool(re.fullmatch(rb'"[^"]+"', header) or _WRAPPED_ROW.search(sample))


def _unwrapped(blocks: Iterable[bytes], context: ReadContext) -> Iterator[bytes]:
    for block in strict_records(blocks, ";", 1, context):
        as_text(block, context)
        most = max(line.count(b";") for line in block.split(b"\n"))
        cells = _read_columns(block, ";", list(range(min(most + 1, _SPARE_COLUMNS))))
        yield original_lines(cells).replace(LITERAL_QUOTE, '"').encode()


def _find_dialect(first: bytes, separators: str, surely_table: bool, context: ReadContext) -> _Dialect | None:
    sample = first[: first.find(b"\n", _SAMPLE_BYTES) + 1 or None][: 16 * _SAMPLE_BYTES]
    present = [separator for separator in separators if separator.encode() in sample] or [separators[0]]
    # A text is more likely to hold a comma than a bar or a tab, so without names a comma counts for least.
    readings = {separator: _sample_rows(sample, separator, context) for separator in reversed(present)}
    for find in FINDERS:
        dialects = (
            _Dialect(separator, header, lines[header.title_rows], lines[header.first_row], rows[header.first_row :])
            for separator, (rows, lines) in readings.items()
            if (header := find(rows, context, surely_table))
        )
        best = max(dialects, key=lambda one: one.header.evidence, default=None) if find is named_header else None
        if dialect := best or next(dialects, None):
            return dialect
    return None


def _sample_rows(sample: bytes, separator: str, context: ReadContext) -> tuple[list[list[str]], list[int]]:
    """Return the first rows, and how many lines stand above each."""
    text = b"".join(strict_records([sample.rstrip(b"\n") + b"\n"], separator, 0, context)).decode("utf-8", "replace")
    reader = csv.reader(io.StringIO(text, newline="\n"), delimiter=separator)
    rows, lines = [], [0]
    with suppress(csv.Error):  # A field too long for this parser ends the sample.
        for row in islice(reader, SAMPLE_ROWS):
            if len(row) > MAX_COLUMNS:
                raise context.error(f"has a row of more than {MAX_COLUMNS:,} columns, which is the limit.")
            rows.append([] if len(row) > 0 and re.match("#+( |$)", row[0]) and row[0] != "#" else row)
            lines.append(reader.line_num)
    return rows, lines


def _parse(block: bytes, dialect: _Dialect, chosen: list[str], context: ReadContext) -> pl.DataFrame:
    has_literal_quotes = as_text(block, context).str.contains(LITERAL_QUOTE, literal=True).item()
    names = dialect.header.names
    # The first columns tell a row with no text from an empty one.
    wanted = [place for place, name in enumerate(names) if place < 2 or name in chosen]
    *columns, surplus = _read_columns(block, dialect.separator, [*wanted, len(names)])
    frame = pl.DataFrame({names[place]: column for column, place in zip(columns, wanted, strict=True)})
    if surplus.null_count() < len(surplus):
        frame = _with_surplus(frame, block, dialect, chosen[0], context)
    if (frame.to_series().str.strip_chars().fill_null("") == "").any():
        frame = frame.filter(pl.any_horizontal(pl.all().str.strip_chars() != ""))
    if has_literal_quotes:
        frame = frame.with_columns(pl.all().str.replace_all(LITERAL_QUOTE, '"', literal=True))
    if dialect.header.is_named and len(wanted) > 1 and any(column.str.ends_with(chosen[0]).any() for column in frame):
        frame = _without_headers(frame, [names[place] for place in wanted], context)
    return frame


def _without_headers(frame: pl.DataFrame, names: list[str], context: ReadContext) -> pl.DataFrame:
    """Files that were joined end to end repeat their header."""
    cells = {name.strip(): frame[name].str.strip_chars("\ufeff ").fill_null("") for name in names}
    same = frame.select(pl.all_horizontal(column == name for name, column in cells.items())).to_series()
    moved = [column.is_in(named(cells.keys() - {name}, USUAL_NAMES)) for name, column in cells.items()]
    if frame.select(pl.sum_horizontal(moved) > 1).to_series().any():
        raise context.error("has a second header with its columns in another order. Give each table as its own file.")
    return frame.filter(~same)


def _with_surplus(
    frame: pl.DataFrame, block: bytes, dialect: _Dialect, text: str, context: ReadContext
) -> pl.DataFrame:
    """Cells beyond the header are more of the text if that comes last. Otherwise the row's columns are in doubt."""
    names, separator = dialect.header.names, dialect.separator
    surplus = _read_columns(block, separator, list(range(len(names), len(names) + _SPARE_COLUMNS)))
    if names[-1] == text or names[-1] in named(frame.columns, TEXT_NAMES):
        more = surplus.select(pl.concat_str(pl.all().fill_null(""), separator=separator)).to_series()
        return frame.with_columns(frame[names[-1]] + (separator + more).str.strip_chars_end(separator))
    shifted = surplus.select(pl.any_horizontal(pl.all().str.strip_chars() != "")).to_series()
    if shifted.any():
        context.note(f"has rows with more than its {len(names)} columns. A text that holds {separator!r} needs quotes.")
    return frame.with_columns(pl.when(shifted).then(pl.lit(account.MALFORMED)).alias(FAULT))


def _read_columns(block: bytes, separator: str, places: list[int]) -> pl.DataFrame:
    # The first line sets how many columns polars expects.
    header = separator.join(map(str, range(places[-1] + 1))).encode() + b"\n"
    return pl.read_csv(
        header + block, columns=places, separator=separator, infer_schema=False, truncate_ragged_lines=True
    )


def read_plain(blocks: Iterable[bytes], context: ReadContext) -> Iterator[Table]:
    options = context.options
    for block in blocks:
        lines = as_text(block, context).str.split("\n")[0].str.strip_chars()
        lines = lines.filter(lines != "")
        if lines.is_empty():
            continue
        if options.needs_times or options.text_column or options.time_column or options.group_column:
            lack = "times to make windows or a period from" if options.needs_times else "columns"
            raise context.error(f"is plain text, a post on each line, so it has no {lack}.")
        yield Table.of(lines.to_frame("text"))
