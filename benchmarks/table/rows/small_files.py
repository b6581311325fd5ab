"""A folder of many small files, in three forms."""

import csv
from collections.abc import Iterator
from pathlib import Path

from benchmarks.table.bench import Bench
from benchmarks.table.posts import moment, texts_of
from benchmarks.table.ratio import Ratio, cost

FILES, POSTS_A_FILE, SECONDS_A_POST = 2000, 10, 360
DATES = {"iso": "%Y-%m-%d %H:%M:%S", "day-first": "%d/%m/%Y %H:%M:%S"}


def measure(bench: Bench) -> Iterator[Ratio]:
    texts = [" ".join(text.split()) for text in texts_of(bench.data, "uk-election-2015", FILES * POSTS_A_FILE)]
    asked = "--index", bench.index("whole"), "--format", "csv"
    iso, dated, plain = (
        bench.current.command("topics", _write(bench.scratch(f"files-{form}"), texts, form), *asked)
        for form in (*DATES, "text")
    )
    for name, timed in (("with day-first dates", dated), ("as text", plain)):
        assert timed.answer.splitlines()[1].split(b",")[2] == str(len(texts)).encode()
        yield cost(f"{FILES:,} small files {name}", timed.seconds, "ISO CSV files", iso.seconds)


def _write(folder: Path, texts: list[str], form: str) -> Path:
    for number in range(FILES):
        rows = range(number * POSTS_A_FILE, (number + 1) * POSTS_A_FILE)
        if form == "text":
            (folder / f"{number:04}.txt").write_text("".join(f"{texts[row]}\n" for row in rows), "utf-8")
            continue
        with (folder / f"{number:04}.csv").open("w", encoding="utf-8", newline="") as file:
            dated = ((moment(row * SECONDS_A_POST).strftime(DATES[form]), texts[row]) for row in rows)
            csv.writer(file).writerows([("date", "text"), *dated])
    return folder
