"""The one reader of posts, for every command and for the library."""

import re
from collections.abc import Iterable, Iterator
from contextlib import nullcontext, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePath
from typing import Any

import polars as pl

from boun_ti.errors import InputError
from boun_ti.files import packed_position, seekable
from boun_ti.posts.account import Account
from boun_ti.posts.batch import PostBatch
from boun_ti.posts.context import ReadContext
from boun_ti.posts.formats.folders import Members, files_with_posts, is_archive, members_of
from boun_ti.posts.formats.small_files import Run, runs_of
from boun_ti.posts.formats.streams import read_stream
from boun_ti.posts.formats.workbooks import is_workbook
from boun_ti.posts.options import ReadOptions
from boun_ti.posts.platforms.makers import MAKERS
from boun_ti.posts.platforms.mending import with_long_texts
from boun_ti.posts.platforms.records import laid_out, read_records
from boun_ti.posts.prefetching import Prefetcher
from boun_ti.posts.selection import count_as_used, select_posts, to_batch
from boun_ti.posts.sources import STANDARD_INPUT, PostFiles, files_of, name_of, open_posts, paths_of, read_in_memory
from boun_ti.posts.table import Table
from boun_ti.posts.times.settling import with_times
from boun_ti.progress import progress

__all__ = ["PostFiles", "chosen_records", "files_of", "read_file", "read_posts", "timed_records"]


def read_posts(source: Any, options: ReadOptions, account: Account) -> Iterator[PostBatch]:
    """Yield the chosen posts, in the order of the input and in batches of bounded size, and fill in the account.

    `source` is a path, "-", PostFiles, a list of Paths, a pandas or polars table, or an iterable of texts or dicts.
    """
    return (to_batch(records, options) for records in chosen_records(source, options, account))


def chosen_records(source: Any, options: ReadOptions, account: Account) -> Iterator[pl.DataFrame]:
    if paths_of(source) is None:
        context = ReadContext("The table" if hasattr(type(source), "columns") else "The input", options, account)
        frames = timed_records(read_in_memory(source, context), context)
    else:
        frames = _read_files(files_of(source, account), options, account)
    rows = 0
    for records in frames:
        posts = select_posts(records, rows, options, account)
        rows += len(records)
        count_as_used(posts, account)
        if len(posts):
            yield posts


def timed_records(tables: Iterable[Table], context: ReadContext) -> Iterator[pl.DataFrame]:
    return with_times(read_records(laid_out(tables, context), context), context)


def _read_files(files: list[Path], options: ReadOptions, account: Account) -> Iterator[pl.DataFrame]:
    sizes = {file: file.stat().st_size if file != STANDARD_INPUT and file.is_file() else 0 for file in files}
    with progress("Reading posts", sum(sizes.values()) or None) as bar:
        for run in runs_of(sizes, options):
            if len(run.sizes) > 1 and (frames := _read_together(run, options, account)):
                bar.update(sum(run.sizes.values()))
                yield from frames
                continue
            for file, size in run.sizes.items():
                with open_posts(file) as stream:
                    done = 0
                    for frame in read_file(stream, file, ReadContext(name_of(file), options, account)):
                        bar.update((position := size and packed_position(stream)) - done)
                        done = position
                        yield frame


def _read_together(run: Run, options: ReadOptions, account: Account) -> list[pl.DataFrame]:
    """Return nothing if there is a fault, or a note that does not name its own file."""
    by_file = Account()

    def parts() -> list[tuple[ReadContext, int]]:
        return list(
            zip((ReadContext(name_of(file), options, by_file) for file in run.sizes), run.records(), strict=True)
        )

    context = ReadContext(name_of(next(iter(run.sizes))), options, Account(), parts=parts)
    with suppress(InputError):
        frames = list(timed_records(run.tables(context), context))
        if not context.account.notes:
            account.add(context.account)
            account.add(by_file)
            return frames
    return []


def read_file(stream: Any, file: Path, context: ReadContext) -> Iterator[pl.DataFrame]:
    with seekable(stream) if (is_packed := is_archive(stream.peek(512))) else nullcontext(stream) as whole:
        if not is_packed or is_workbook(whole):
            others = (file.with_name(maker.long_texts) for maker in MAKERS if maker.long_texts)
            beside: Members = {other: partial(open_posts, other) for other in others if other.is_file()}
            yield from _read_one(whole, file, beside, context)
            return
        with members_of(whole, context) as members:
            for member in files_with_posts(list(members), set(), lambda one: members[one](), context.account):
                with members[member]() as inner:
                    yield from _read_one(inner, member, members, replace(context, name=str(member)))


def _read_one(stream: Any, file: PurePath, beside: Members, context: ReadContext) -> Iterator[pl.DataFrame]:
    long: list[pl.DataFrame] = []
    for maker in (maker for maker in MAKERS if maker.long_texts and re.fullmatch(maker.files, file.name)):
        if (other := file.with_name(maker.long_texts)) in beside:
            apart = ReadContext(str(other), ReadOptions(), Account())
            with beside[other]() as texts:
                long += timed_records(read_stream(texts, apart), apart)
    with Prefetcher(laid_out(read_stream(stream, context), context), 2) as frames:
        for frame in with_times(read_records(frames, context), context):
            yield with_long_texts(frame, pl.concat(long)) if long else frame
