"""Posts that are already in memory, and Parquet files."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from itertools import chain, islice
from typing import Any

import polars as pl
import polars.selectors as cs

from boun_ti.posts.context import ReadContext, shown
from boun_ti.posts.formats.header import distinct_names
from boun_ti.posts.formats.json_posts import as_records, read_json
from boun_ti.posts.formats.nesting import PostFinder
from boun_ti.posts.formats.objects import is_missing, text_column
from boun_ti.posts.platforms.mending import REFERENCES
from boun_ti.posts.platforms.names import TEXT_NAMES, named
from boun_ti.posts.prefetching import Prefetcher
from boun_ti.posts.table import SAMPLE_ROWS, Frames, Table, sample_of

BATCH_ROWS = 50_000
_LIVE_ITEMS = 1_000


def read_polars(table: pl.DataFrame | pl.LazyFrame, context: ReadContext, rows: int | None = None) -> Iterator[Table]:
    """If the rows are counted, slices are read one by one, because a streaming query runs ahead of its reader."""
    schema = table.collect_schema()
    # By place, because polars takes some names for patterns.
    tops = {name: pl.nth(place) for place, name in enumerate(schema)}
    leaves = {path: leaf for name, dtype in schema.items() for path, leaf in _leaves(name, tops[name], dtype)}

    def frames(names: list[str]) -> Iterator[pl.DataFrame]:
        chosen = table.select((tops | leaves)[name].alias(name) for name in names)
        if isinstance(chosen, pl.DataFrame):
            batches: Iterable[pl.DataFrame] = chosen.iter_slices(BATCH_ROWS)
        elif rows is None:
            batches = chosen.collect_batches(chunk_size=BATCH_ROWS)
        else:
            slices = (chosen.slice(start, 4 * BATCH_ROWS).collect() for start in range(0, rows, 4 * BATCH_ROWS))
            batches = chain.from_iterable(some.iter_slices(BATCH_ROWS) for some in slices)
        try:
            yield from batches
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
            raise context.error(f"is cut off or damaged: {shown(error)}.") from None

    if _is_like_json([name for name in schema if name not in leaves], list(leaves), context):
        names = [name for name, dtype in schema.items() if not any(kind in str(dtype) for kind in ("Binary", "Object"))]
        yield from read_json((frame.write_ndjson().encode() for frame in frames(names)), context, is_lines=True)
    else:
        head = table.head(SAMPLE_ROWS).lazy().select(**leaves).collect()
        yield _table(list(leaves), head.get_column, frames, context)


def _leaves(path: str, column: pl.Expr, dtype: Any) -> Iterator[tuple[str, pl.Expr]]:
    if isinstance(dtype, pl.Struct):
        for field in dtype.fields:
            yield from _leaves(f"{path}.{field.name}", column.struct.field(field.name), field.dtype)
    elif "Struct" not in str(dtype):
        yield path, column


def _is_like_json(nested: list[str], flat: list[str], context: ReadContext) -> bool:
    """Tell whether the posts, or their originals, may have to be found within the columns of objects."""
    has_text = context.options.text_column in flat or (named(flat, TEXT_NAMES) and not context.options.text_column)
    return bool(nested) and (not has_text or bool(named(nested, REFERENCES)))


def read_parquet(file: Any, context: ReadContext) -> Iterator[Table]:
    try:
        table = pl.scan_parquet(file)
        yield from read_polars(table, context, table.select(pl.len()).collect().item())
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError):
        raise context.error("is a Parquet file that is cut off or damaged.") from None


def read_pandas(table: Any, context: ReadContext) -> Iterator[Table]:
    names = [" ".join(map(str, name)).strip() if isinstance(name, tuple) else str(name) for name in table.columns]
    sources = [table.iloc[:, place] for place in range(len(names))]
    for level, name in enumerate(table.index.names):
        values = table.index.get_level_values(level)
        is_time = values.dtype.kind == "M" or str(values.dtype).startswith("period")
        title = "timestamp" * is_time if name is None else str(name)
        if title and title not in names:
            names.append(title)
            sources.append(values.to_series())
    columns = dict(zip(distinct_names(names), sources, strict=True))

    def frames(names: list[str]) -> Iterator[pl.DataFrame]:
        for start in range(0, len(table), BATCH_ROWS):
            yield pl.DataFrame({name: _from_pandas(columns[name].iloc[start : start + BATCH_ROWS]) for name in names})

    firsts = {name: [*column.dropna().head(20)] for name, column in columns.items() if column.dtype == object}
    lists = [name for name, values in firsts.items() if list in map(type, values)]
    if named(lists, [*REFERENCES, *TEXT_NAMES]) or any(dict in map(type, values) for values in firsts.values()):
        yield from read_items((dict(zip(columns, row, strict=True)) for row in zip(*sources, strict=True)), context)
    elif len(table):
        yield _table(list(columns), lambda name: _from_pandas(columns[name].head(SAMPLE_ROWS)), frames, context)


def read_items(items: Iterable[Any], context: ReadContext) -> Iterator[Table]:
    """Read texts or mappings, just as a file of JSON would be read."""
    finder = PostFinder(context)
    for batch in _batches(iter(items), context.live):
        kinds = {*map(type, batch)}
        if kinds == {str}:
            yield Table.of(text_column(batch).to_frame(context.options.text_column or "text"))
            continue
        if kinds != {dict}:
            batch = [dict(item) if isinstance(item, Mapping) else None if is_missing(item) else item for item in batch]
            if odd := [item for item in batch if not isinstance(item, str | dict | None)]:
                kind = type(odd[0]).__name__
                raise context.error(f"holds {shown(odd[0])}, of type {kind}. A post is a string or a dict.")
        yield finder.table(finder.posts(as_records(batch, context)))


def _batches(items: Iterator[Any], live: bool) -> Iterator[list[Any]]:
    if live:
        with Prefetcher(items, _LIVE_ITEMS) as arrived:
            yield from arrived.bunches()
    else:
        yield from iter(lambda: list(islice(items, BATCH_ROWS)), [])


def _table(names: list[str], head: Callable[[str], pl.Series], frames: Frames, context: ReadContext) -> Table:
    def plain(frame: pl.DataFrame) -> pl.DataFrame:
        try:
            decoded = frame.with_columns(cs.binary().cast(pl.String))
        except pl.exceptions.ComputeError:
            raise context.error("has a column of bytes that are not UTF-8. Decode it first.") from None
        return pl.DataFrame({column.name: _plain(column) for column in decoded})

    return Table(names, cache(lambda name: sample_of(_plain(head(name)))), lambda some: map(plain, frames(some)))


def _plain(column: pl.Series) -> pl.Series:
    """Return what can be cast to text."""
    if column.dtype.is_nested() or column.dtype in (pl.Object, pl.Duration, pl.Binary):
        return text_column(column.to_list())
    return column.fill_nan(None) if column.dtype.is_float() else column


def _from_pandas(column: Any) -> pl.Series:
    """polars would need pyarrow for this."""
    if column.dtype.kind == "M":
        zoned = column.dt.tz is not None
        times = pl.Series((column.dt.tz_convert(None) if zoned else column).to_numpy("datetime64[us]"))
        return times.dt.replace_time_zone("UTC") if zoned else times
    values = column.astype(object).where(column.notna(), None).tolist()
    return pl.Series(values, dtype=pl.Binary) if {*map(type, values)} - {type(None)} == {bytes} else text_column(values)
