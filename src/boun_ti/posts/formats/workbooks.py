"""Spreadsheets: xlsx, xls and ods. Every sheet that holds posts is read."""

import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from io import BytesIO
from typing import Any

import polars as pl

from boun_ti.errors import InputError
from boun_ti.posts.context import ReadContext, shown
from boun_ti.posts.formats.delimited import original_lines, read_delimited
from boun_ti.posts.formats.frames import read_polars
from boun_ti.posts.formats.header import FINDERS, Header, Rows, read_title, unnamed_columns
from boun_ti.posts.platforms.content import is_prose
from boun_ti.posts.platforms.layout import likely_texts
from boun_ti.posts.platforms.makers import makers_of
from boun_ti.posts.platforms.names import is_usual_header, suggests_time
from boun_ti.posts.table import SAMPLE_ROWS, Table

# A sheet cannot be streamed. Excel's million rows of posts come to about half of this.
MAX_WORKBOOK_BYTES = 1 << 30
_FEW_CELLS = 4_000_000
_EXTENT = re.compile(rb'<(?:\w+:)?dimension ref="\w+:([A-Z]+)(\d+)"')
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]{1,3})(\d{1,9})"[^>]*(?<!/)>')


def is_workbook(file: Any) -> bool:
    """Tell a spreadsheet from any other zip file. One that is damaged may have been either."""
    try:
        with zipfile.ZipFile(file) as archive:
            return any(name.startswith("xl/") or name == "content.xml" for name in archive.namelist())
    except zipfile.BadZipFile:
        file.seek(0)
        return file.read(2) == b"PK"
    finally:
        file.seek(0)


def read_workbook(file: Any, context: ReadContext) -> Iterator[Table]:
    if len(data := file.read(MAX_WORKBOOK_BYTES // 2)) == MAX_WORKBOOK_BYTES // 2:
        raise _too_big(context)
    sheets = dict(_sheets(data, context))
    for name, sheet in list(sheets.items()):
        first, *others = sheet.row(0)
        if not any(others) and is_usual_header((first or "").encode()):
            yield from read_delimited(iter([original_lines(sheets.pop(name)).encode()]), context)
    samples = {name: sheet.head(SAMPLE_ROWS).fill_null("").rows() for name, sheet in sheets.items()}
    header = zone = None
    for name, own in _headers(samples, context).items():
        header = own or _continued(header, samples[name], context)
        if header is None:
            context.note(f"has a sheet, {shown(name)}, with no text column. It is left out.")
            continue
        zone = read_title("\n".join(map("\t".join, samples[name][: header.title_rows])), header, context) or zone
        rows = sheets[name].slice(header.first_row).filter(pl.any_horizontal(pl.all().str.strip_chars() != ""))
        rows = rows.select(pl.nth(place).alias(title) for place, title in enumerate(header.names))
        _note_half_converted_dates(rows, context)
        yield from (replace(table, zone=zone) for table in read_polars(rows, context))


def _headers(samples: dict[str, Any], context: ReadContext) -> dict[str, Header | None]:
    """Return the header of each sheet of posts. Those of a known maker, or else with prose, outrank the others."""
    found = ({name: find(rows, context, True) for name, rows in samples.items()} for find in FINDERS)
    headers = next((some for some in found if any(some.values())), dict.fromkeys(samples))
    named = {name: header for name, header in headers.items() if header}
    chosen = [name for name in named if makers_of(named[name].names)]
    chosen = chosen or [name for name in named if named[name].evidence or _has_prose(samples[name])] or list(named)
    return {name: named[name] if name in chosen else None for name in samples}


def _has_prose(rows: Rows) -> bool:
    return any(is_prose(list(cells)) for cells in zip(*rows, strict=True))


def _continued(previous: Header | None, rows: Rows, context: ReadContext) -> Header | None:
    """Posts that overflow into the next sheet may have no header there, but their text is in the same column."""
    guess = previous and len(rows[0]) == len(previous.names) and unnamed_columns(rows, context, True)
    if previous is None or not guess or guess.is_named:
        return None
    texts = map(previous.names.index, likely_texts(previous.names, context))
    has_text = any(" " in row[place] for place in texts for row in rows)
    return Header(previous.names, guess.first_row) if has_text else None


def _note_half_converted_dates(rows: pl.DataFrame, context: ReadContext) -> None:
    """A spreadsheet turns into dates only the texts that fit its own order of day and month, and so may swap them."""
    for name in filter(suggests_time, rows.columns):
        if rows[name].str.contains(r"^\d{4}-\d\d-\d\d ").any() and rows[name].str.contains(r"\d/\d+/\d").any():
            context.note(
                f"has both date cells and typed dates in {shown(name)}. Check that none was converted wrongly."
            )


def _sheets(data: bytes, context: ReadContext) -> Iterator[tuple[str, pl.DataFrame]]:
    import fastexcel

    try:
        if data.startswith(b"PK"):
            _check_archive(data, context)
        workbook = fastexcel.read_excel(data)
        for name in workbook.sheet_names:
            sheet = workbook.load_sheet(name, header_row=None, dtypes="string").to_polars()
            if not sheet.is_empty():
                yield name, sheet
    except (fastexcel.FastExcelError, zipfile.BadZipFile):
        raise context.error("is a spreadsheet or zip file that is damaged, cut off or locked.") from None


def _check_archive(data: bytes, context: ReadContext) -> None:
    if not is_workbook(BytesIO(data)):
        raise context.error("is a zip file within another input. Give it by itself, or unpack it.")
    with zipfile.ZipFile(BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_WORKBOOK_BYTES:
            raise _too_big(context)
        for sheet in (member for member in archive.infolist() if member.filename.startswith("xl/worksheets/")):
            with archive.open(sheet) as xml:
                _check_extent(xml, max(_FEW_CELLS, sheet.file_size), context)


def _check_extent(xml: Any, most_cells: int, context: ReadContext) -> None:
    """A sheet is held as a full rectangle, so one far cell would take gigabytes."""
    if not 0 < _area(_EXTENT.findall(start := xml.read(1 << 12))) <= most_cells:
        cells = _FILLED_CELL.findall(start + xml.read())
        if _area(cells) > most_cells:
            far = b"".join(max(cells, key=lambda cell: _area([cell]))).decode()
            raise context.error(f"has a stray cell far from its table, at {far}. Clear it, or save the table as CSV.")


def _area(cells: list[tuple[bytes, bytes]]) -> int:
    letters = max((column for column, _ in cells), key=lambda column: (len(column), column), default=b"")
    width = sum((letter - ord("@")) * 26**place for place, letter in enumerate(reversed(letters)))
    return width * max((int(row) for _, row in cells), default=0)


def _too_big(context: ReadContext) -> InputError:
    return context.error(f"is a spreadsheet of more than {MAX_WORKBOOK_BYTES >> 30} GB, the limit. Save it as CSV.")
