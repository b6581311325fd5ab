"""Finds the header among a table's first rows, under any title, notes or empty rows."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from boun_ti.posts.context import ReadContext, shown
from boun_ti.posts.platforms.content import holds_no_words
from boun_ti.posts.platforms.layout import likely_texts
from boun_ti.posts.platforms.makers import makers_of
from boun_ti.posts.platforms.names import USUAL_NAMES, named, plain, share, suggests_text, suggests_time
from boun_ti.posts.times.parsing import holds_times
from boun_ti.posts.times.zones import zone_in_title

_MOST_ROWS_ABOVE = 100
_TITLE_ROWS = 5
Rows = Sequence[Sequence[str]]


@dataclass(frozen=True)
class Header:
    """Posts start at `first_row`. Of two readings of the same lines, that with the higher `evidence` is right."""

    names: list[str]
    first_row: int
    rows_above: int = 0
    evidence: tuple[int, ...] = ()
    is_named: bool = True

    @property
    def title_rows(self) -> int:
        return max(self.first_row - self.is_named, 0)


def named_header(rows: Rows, context: ReadContext, surely_table: bool) -> Header | None:
    """Return the row that best names a text column. A line of plain text may look like one, but not fit those below."""
    headers, filled, options = [], _filled(rows), context.options
    for above, place in enumerate(filled[:_MOST_ROWS_ABOVE]):
        names = [cell.strip().strip("\ufeff") for cell in rows[place]]
        short = [name for name in names if 0 < len(name) <= 64]
        if not (texts := likely_texts(short, context)):
            continue
        body = [rows[below] for below in filled[above + 1 :]]
        shift, is_given = _has_row_names(names, body), options.text_column or context.headings
        # A name like "tweet" or "posts" may stand over ids or counts. "text" is taken at its word.
        doubted = [names.index(text) + shift for text in texts if not is_given and "text" not in plain(text)]
        if sum(holds_no_words([row[column] for row in body if column < len(row)]) for column in doubted) == len(texts):
            continue
        makers = [maker.name for maker in makers_of(short)]
        usual = makers + named(short, [*USUAL_NAMES, options.time_column or "date", *texts * bool(is_given or makers)])
        widths = [len(row) for row in body] or [len(names)] * (above == 0)
        cut, fitting = share(lambda width: width > 1, widths), share(len(names).__eq__, widths)
        if len(names) == 1:
            # Under several lines with no gap, the word "tweet" is one more post.
            set_apart = above <= 1 or filled[above - 1] < place - 1 or names[0] != names[0].lower()
            plausible = texts[0] in usual and above <= _TITLE_ROWS * surely_table and set_apart
        elif texts[0] in usual:
            plausible = cut >= 0.5 if surely_table or len(usual) > 1 else fitting >= 0.8 and len(widths) > above
            if len(usual) == 1 and any(map(_is_number, short)):
                plausible = plausible and above == 0 and not any(texts[0] in row for row in body)
            if len(usual) == 1 and place > 1 and all(sum(map(bool, row)) == len(short) for row in rows[:place]):
                plausible = False  # Titles are not as wide as the table, so this row is inside one, such as a codebook.
        else:
            many = len(widths) > 5 and not _is_prose([rows[below] for below in filled])
            vouched = surely_table or (fitting >= 0.9 and (many or any(map(suggests_time, short))))
            labels = len(short) > 1 and not any(map(_is_number, short))
            plausible = bool(vouched) and labels and cut >= 0.5 and above <= _TITLE_ROWS
        if plausible and (len(usual) > 1 or not holds_times(short, least=0)):
            names = [""] * shift + names
            headers.append(Header(distinct_names(names), place + 1, above, (len(usual), len(short))))
            if len(usual) > 1 and fitting >= 0.5:
                break
    return max(headers, key=lambda header: header.evidence, default=None)


def unnamed_columns(rows: Rows, context: ReadContext, surely_table: bool) -> Header | None:
    """Take a first row of labels for the header, or else number the columns. Return None if there are not several."""
    filled = _filled(rows)
    width, count = Counter(len(rows[place]) for place in filled).most_common(1)[0] if filled else (0, 0)
    wide = [place for place in filled if len(rows[place]) >= width and sum(map(bool, rows[place])) > 1]
    if width < 2 or len(wide) < max(1, 0.9 * len(filled) - surely_table * min(3, len(filled) // 3)):
        return None
    first = [cell.strip() for cell in rows[wide[0]]]
    columns = [[rows[place][column].strip() for place in wide[1:] or wide] for column in range(width)]
    numeric = [column for column, cells in enumerate(columns) if share(_is_number, cells) > 0.8]
    # Old ids are the size of epoch times, so a number is a time only if it is named as one.
    timed = [column for column, cells in enumerate(columns) if column not in numeric and holds_times(cells)]
    labels = all(len(cell.split()) <= 1 for cell in first) and count == len(filled) > 2
    labels = labels and not _is_prose([rows[place] for place in filled])
    if not (timed or labels or (numeric and count > 2) or (surely_table and count >= len(wide) > 1)):
        return None
    is_data = holds_times([first[column] for column in timed], 0) or any(_is_number(first[place]) for place in numeric)
    is_data = is_data or (not (timed or numeric) and any(len(cell.split()) > 3 for cell in first))
    if not is_data and not (context.options.text_column or "").isdigit():
        return Header(distinct_names(first), wide[0] + 1, filled.index(wide[0]))
    names = [str(column + 1) for column in range(width)]
    ids = [column for column in numeric if len(columns[column][0]) > 16]
    if len(ids) == 1 and names[ids[0]] not in (context.options.time_column, context.options.by):
        names[ids[0]] = "id"
    return Header(names, wide[0] + (bool(timed or numeric) and not is_data), filled.index(wide[0]), is_named=False)


def single_column(rows: Rows, context: ReadContext, surely_table: bool) -> Header | None:
    """A first cell of one word, or one like "Post Text", is a header. Any other is a post."""
    if not surely_table or not (filled := _filled(rows)):
        return None
    first, given = " ".join(rows[filled[0]]).strip(), context.options.text_column
    is_label = suggests_text(first) and (" " not in first or (first.istitle() and first.endswith(" Text")))
    if given != "1" and (given or is_label or first.replace("_", "").isalnum()):
        return Header([first], filled[0] + 1)
    return Header([given or "text"], 0)


FINDERS = (named_header, unnamed_columns, single_column)


def read_title(title: str, header: Header, context: ReadContext) -> str | None:
    """Return the zone that the lines above a table state. Nothing else of them is used."""
    if header.rows_above:
        context.note(
            f"has {header.rows_above} row{'s' * (header.rows_above > 1)} above its table, left out as a title."
        )
    if zone := zone_in_title(title):
        context.note(f"has the zone {shown(zone)} above its table. It holds for times that state none.")
    return zone


def _has_row_names(names: list[str], body: Rows) -> bool:
    """R's write.table numbers the rows in a first column that the header leaves out."""
    shifted = all(len(row) == len(names) + 1 and row[0].isdigit() and row[-1][:1].strip() for row in body)
    return shifted and len(body) > 1 and not plain(names[0]).endswith("id")


def _is_prose(rows: Rows) -> bool:
    """A writer puts a space after a comma, and a program does not."""
    return all(cell.startswith(" ") for row in rows for cell in row[1:])


def _filled(rows: Rows) -> list[int]:
    return [place for place, row in enumerate(rows) if any(cell.strip() for cell in row)]


def _is_number(cell: str) -> bool:
    return cell.removeprefix("-").replace(".", "", 1).isdigit()


def distinct_names(names: list[str]) -> list[str]:
    """A repeated name keeps its meaning, so that two columns called "text" are seen as an ambiguity."""
    seen: Counter[str] = Counter()
    distinct = []
    for name in names:
        distinct.append(name + " " * seen[name])
        seen[name] += 1
    return distinct
