"""Big gzip, xz and zstd files and JSON arrays can only be read from their start. One pass cuts them into pieces."""

import json
import shutil
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

import pyzstd

from boun_ti.wikipedia.dumps.records import Batch
from boun_ti.wikipedia.dumps.sources import Form, Source

_LIST = "pieces.json"
_QUICK_AND_CHECKED: dict[int, int] = {pyzstd.CParameter.compressionLevel: 1, pyzstd.CParameter.checksumFlag: 1}


def repack(
    source: Source, batches: Iterable[Batch], folder: Path, piece_bytes: int, advance: Callable[[int], object]
) -> list[Source]:
    """Return the source's records as small zstd files in `folder`, or the files that an earlier run finished there."""
    if not _is_finished(folder):
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        sizes: list[int] = []
        held, position = piece_bytes, 0
        for batch in batches:
            if held >= piece_bytes:
                sizes.append(0)
                held = 0
            with _piece(folder, len(sizes) - 1).open("ab") as piece:
                sizes[-1] += piece.write(pyzstd.compress(batch.records, _QUICK_AND_CHECKED))
            held += len(batch.records)
            advance(batch.position - position)
            position = batch.position
        (folder / _LIST).write_text(json.dumps(sizes), "utf-8")
    form = Form.JSON_LINES if source.form is Form.JSON_OBJECTS else source.form
    whole = replace(source, compression="zstd", form=form, origin=source.path)
    paths = [_piece(folder, number) for number in range(len(_sizes(folder)))]
    return [replace(whole, path=path, size=path.stat().st_size, modified=path.stat().st_mtime_ns) for path in paths]


def _piece(folder: Path, number: int) -> Path:
    return folder / f"{number}.zst"


def _sizes(folder: Path) -> list[int]:
    return json.loads((folder / _LIST).read_bytes())


def _is_finished(folder: Path) -> bool:
    try:
        return all(_piece(folder, number).stat().st_size == size for number, size in enumerate(_sizes(folder)))
    except (FileNotFoundError, ValueError):
        return False
