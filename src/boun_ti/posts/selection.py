"""Keeps the posts that the options ask for, and accounts for every record."""

import unicodedata

import numpy as np
import polars as pl

from boun_ti.posts import account as reasons
from boun_ti.posts.account import Account
from boun_ti.posts.batch import NO_TIME, PostBatch
from boun_ti.posts.languages import language_code, languages_of
from boun_ti.posts.options import ReadOptions
from boun_ti.text.display import ENTITIES
from boun_ti.text.strings import Strings


def select_posts(records: pl.DataFrame, first_row: int, options: ReadOptions, account: Account) -> pl.DataFrame:
    """Return the chosen records, each with its `row`. They are counted as read, but not yet as used."""
    account.read += len(records)
    records = records.with_columns(row=pl.int_range(first_row, first_row + pl.len()))
    if records["skip"].null_count() < len(records):
        account.skipped.update(dict(records["skip"].drop_nulls().value_counts().iter_rows()))
        records = records.filter(pl.col("skip").is_null())
    if records["language"].null_count() < len(records):
        codes = {name: language_code(name) for name in records["language"].drop_nulls().unique()}
        records = records.with_columns(pl.col("language").replace_strict(codes, return_dtype=pl.String))
    if options.reposts == "drop":
        records = keep(records, ~records["repost"], reasons.REPOST, account)
    if (since := options.since_time) is not None:
        records = keep(records, records["time"] >= since, reasons.OUTSIDE_PERIOD, account)
    if (until := options.until_time) is not None:
        records = keep(records, records["time"] < until, reasons.OUTSIDE_PERIOD, account)
    if options.match:
        records = keep(records, _matches(records["text"], options.match), reasons.NO_MATCH, account)
    if options.languages or options.by == "language":
        wanted = [language_code(code) or code for code in options.languages]
        threads = getattr(options, "threads", None)  # which only the options of some commands have
        languages, could_be_wanted = languages_of(records["text"], records["language"], wanted, threads)
        records = records.with_columns(group=languages) if options.by == "language" else records
        records = keep(records, could_be_wanted, reasons.OTHER_LANGUAGE, account) if wanted else records
    return records


def keep(records: pl.DataFrame, chosen: pl.Series, reason: str, account: Account) -> pl.DataFrame:
    kept = records.filter(chosen)
    if len(kept) < len(records):
        account.skipped[reason] += len(records) - len(kept)
    return kept


def count_as_used(records: pl.DataFrame, account: Account) -> None:
    account.used += len(records)
    if records["language"].null_count() < len(records):
        account.languages.update(dict(records["language"].drop_nulls().value_counts().iter_rows()))


def to_batch(records: pl.DataFrame, options: ReadOptions) -> PostBatch:
    times, rows = records["time"].fill_null(NO_TIME).to_numpy(), records["row"].to_numpy()
    groups = None if options.by is None else Strings.of_series(records["group"])
    texts, ids = Strings.of_series(records["text"]), Strings.of_series(records["id"])
    return PostBatch(texts, np.array(times), np.array(rows), ids, groups)


def _matches(texts: pl.Series, pattern: str) -> pl.Series:
    texts = texts.str.replace_many(ENTITIES | {"\xa0": " "}).str.normalize("NFC")
    return texts.str.contains("(?i)" + unicodedata.normalize("NFC", pattern))
