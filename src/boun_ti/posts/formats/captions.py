"""Captions in WebVTT or SRT. A cue is a post, timed from the start as if that were the start of 1970."""

import re
from collections.abc import Iterable, Iterator

import polars as pl

from boun_ti.posts.context import ReadContext
from boun_ti.posts.formats.blocks import as_text
from boun_ti.posts.table import Table

CAPTIONS_START = re.compile(rb"WEBVTT(?:[ \t]|\r|\n)|\s*\d+\s*[\r\n]\d+:\d\d:\d\d[,.]\d+ *--> ")
_TIMING = re.compile(r"(?m)^(?:\d+\n)?(?:(\d{1,4}):)?(\d\d):(\d\d)[.,](\d{3})\d* *-->.*")
_STYLE = re.compile(r"</?[\w.:]+(?: [^>]*)?>|\{\\[^}]*\}")


def read_captions(blocks: Iterable[bytes], context: ReadContext) -> Iterator[Table]:
    content = "".join(as_text(block, context).item() for block in blocks)
    (_, *parts), rolls = _TIMING.split(content), "><c>" in content
    times, texts, last_line = [], [], None
    for *timing, after in zip(*[iter(parts)] * 5, strict=True):
        hours, minutes, seconds, thousandths = (int(part or 0) for part in timing)
        times.append((hours * 3_600 + minutes * 60 + seconds) * 1_000 + thousandths)
        # After an empty line come comments, styles and the name of the next cue.
        said = [text for line in _STYLE.sub("", after.partition("\n\n")[0]).split("\n") if (text := line.strip())]
        # Automatic captions, which time each word, start each cue with the last line of the one before.
        texts.append(" ".join(said[rolls and said[:1] == [last_line] :]))
        last_line = said[-1] if said else last_line
    starts = pl.Series(times, dtype=pl.Int64).cast(pl.Datetime("ms", "UTC"))
    yield Table.of(pl.DataFrame({"cue_start": starts, "cue": pl.Series(texts, dtype=pl.String)}))
