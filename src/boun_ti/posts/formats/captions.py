"""Captions in WebVTT or SRT. A cue is a post, timed from the start as if that were the start of 1970."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

import polars as pl

from boun_ti.posts.formats.blocks import as_text
from boun_ti.posts.origin import Origin
from boun_ti.posts.table import Table

CAPTIONS_START = re.compile(rb"WEBVTT(?:[ \t]|\r|\n)|\s*\d+\s*[\r\n]\d+:\d\d:\d\d[,.]\d+ *--> ")
_TIMING = re.compile(r"(?:(\d{1,4}):)?(\d\d):(\d\d)[.,](\d{3})\d* *-->")
_STYLE = re.compile(r"</?[\w.:]+(?: [^>]*)?>|\{\\[^}]*\}")


def read_captions(blocks: Iterable[bytes], origin: Origin) -> Iterator[Table]:
    lines = (line for block in blocks for line in as_text(block, origin).item().split("\n")[:-1])
    times, texts, last_line = [], [], None
    for _, group in groupby(lines, bool):
        cue = list(group)
        # A cue may have a name or a number above its timing. A comment or a style sheet has no timing.
        if timing := next(
            ((place, found) for place, line in enumerate(cue[:2]) if (found := _TIMING.match(line))), None
        ):
            hours, minutes, seconds, thousandths = (int(part or 0) for part in timing[1].groups())
            said = [text for line in cue[timing[0] + 1 :] if (text := _STYLE.sub("", line).strip())]
            times.append((hours * 3_600 + minutes * 60 + seconds) * 1_000 + thousandths)
            # Captions that roll start each cue with the last line of the one before.
            texts.append(" ".join(said[said[:1] == [last_line] :]))
            last_line = said[-1] if said else last_line
    starts = pl.Series(times, dtype=pl.Int64).cast(pl.Datetime("ms", "UTC"))
    yield Table.of(pl.DataFrame({"cue_start": starts, "cue": pl.Series(texts, dtype=pl.String)}))
