"""Big gzip, xz and zstd files and JSON arrays can only be read from their start. One pass cuts them into pieces."""

import json
import shutil
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import pyzstd

from boun_ti.wikipedia.dumps.records import Batch
from boun_ti.wikipedia.dumps.sources import Form, Source

_LIST = "pieces.json"
_QUICK_AND_CHECKED: dict[int, int] = {pyzstd.CParameter.compressionLevel: 1, pyzstd.CParameter.checksumFlag: 1}


def repack(
    source: Source, batches: Iterable[Batch], folder: Path, piece_bytes: int, advance: Callable[[int], object]
) -> Iterator[Source]:
    """Yield the source's records as small zstd files in `folder`, each once whole, or those of an earlier run."""
    form = Form.JSON_LINES if source.form is Form.JSON_OBJECTS else source.form
    whole = replace(source, compression="zstd", form=form, origin=source.path)
    is_finished = _is_finished(folder)
    for number in range(len(_sizes(folder))) if is_finished else _write(batches, folder, piece_bytes, advance):
        status = _piece(folder, number).stat()
        yield replace(whole, path=_piece(folder, number), size=status.st_size, modified=status.st_mtime_ns)


def _write(batches: Iterable[Batch], folder: Path, piece_bytes: int, advance: Callable[[int], object]) -> Iterator[int]:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    sizes: list[int] = []
    size = held = position = 0
    for batch in batches:
        with _piece(folder, len(sizes)).open("ab") as piece:
            size += piece.write(pyzstd.compress(batch.records, _QUICK_AND_CHECKED))
        held += len(batch.records)
        advance(batch.position - position)
        position = batch.position
        if held >= piece_bytes:
            yield len(sizes)
            sizes.append(size)
            size = held = 0
    if size:
        yield len(sizes)
        sizes.append(size)
    (folder / _LIST).write_text(json.dumps(sizes), "utf-8")


def _piece(folder: Path, number: int) -> Path:
    return folder / f"{number}.zst"


def _sizes(folder: Path) -> list[int]:
    return json.loads((folder / _LIST).read_bytes())


def _is_finished(folder: Path) -> bool:
    try:
        return all(_piece(folder, number).stat().st_size == size for number, size in enumerate(_sizes(folder)))
    except (FileNotFoundError, ValueError):
        return False
