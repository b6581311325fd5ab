"""A part: some tens of megabytes of pages, tokenized and numbered on their own, waiting on disk for the merge."""

from __future__ import annotations

import json
import mmap
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, cast

import numpy as np
import pyzstd
from numpy.typing import NDArray

from boun_ti.columns.counts import Counts
from boun_ti.columns.ragged import Offsets, offsets_of, take_rows
from boun_ti.index.storage.arrays import Scalar
from boun_ti.text.strings import Strings

Ids = NDArray[np.uint32]

PART_LAYOUT = 3  # a build goes on only from parts of its own layout
ALIGNMENT = 8


@dataclass(frozen=True, eq=False)
class Part:
    """Only articles have counts and sections, and only articles and disambiguation pages have links."""

    # A row for each page.
    titles: Strings
    title_keys: NDArray[np.uint64]
    kinds: NDArray[np.uint8]
    page_ids: NDArray[np.int64]
    revision_ids: NDArray[np.int64]
    text_hashes: NDArray[np.uint64]
    redirect_targets: Strings
    title_phrases: Ids
    short_title_phrases: Ids
    lengths: Ids
    count_offsets: Offsets
    section_offsets: Offsets
    link_offsets: Offsets

    count_terms: Ids
    count_counts: NDArray[np.unsignedinteger[Any]]
    headings: Strings
    packed_sections: Strings  # as `cpp/index/packed_tokens.hpp` lays them out
    link_targets: Ids
    link_phrases: Ids

    # The part's own numberings.
    terms: Strings
    document_frequencies: Ids
    targets: Strings
    phrase_offsets: Offsets
    phrase_terms: Ids

    def save(self, path: Path) -> None:
        """Write one file: a line of JSON that lists the arrays, and then the arrays."""
        contents: dict[str, list[tuple[str, bool, int, int]]] = {field.name: [] for field in fields(self)}
        blocks, place = [], 0
        for name, listed in contents.items():
            column = getattr(self, name)
            arrays: list[NDArray[Any]] = [column.data, column.offsets] if isinstance(column, Strings) else [column]
            for array in arrays:
                # These two would shrink by little, and are read more than once.
                is_squeezed = array is not self.packed_sections.data and array is not self.count_terms
                block = _squeezed(array) if is_squeezed else array.view(np.uint8).data
                listed.append((array.dtype.str, is_squeezed, place, place + len(block)))
                blocks += [block, bytes(-len(block) % ALIGNMENT)]
                place += len(block) + len(blocks[-1])
        line = json.dumps(contents).encode()
        with path.open("wb") as file:
            file.writelines([line, b" " * (~len(line) % ALIGNMENT), b"\n", *blocks])

    @staticmethod
    def load(path: Path) -> Part:
        return cast(Part, _StoredPart(path))


class _StoredPart:
    """Reads each of a part's columns when it is first used."""

    def __init__(self, path: Path) -> None:
        with path.open("rb") as file:
            mapping = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        self._contents = json.loads(mapping.readline())
        self._blocks = memoryview(mapping)[mapping.tell() :]

    def __getattr__(self, name: str) -> Any:
        arrays = [
            (_restored if is_squeezed else np.frombuffer)(self._blocks[start:end], np.dtype(dtype))
            for dtype, is_squeezed, start, end in self._contents[name]
        ]
        setattr(self, name, Strings(*arrays) if len(arrays) == 2 else arrays[0])
        return getattr(self, name)


def _squeezed(array: NDArray[Any]) -> bytes:
    """Numbers shrink more, and sooner, with all their first bytes together, then all their second bytes, and so on."""
    planes = np.ascontiguousarray(array).view(np.uint8).reshape(-1, array.itemsize).T
    return pyzstd.compress(planes.ravel().data, 1)


def _restored(block: memoryview, dtype: np.dtype[Any]) -> NDArray[Any]:
    planes = np.frombuffer(pyzstd.decompress(block), np.uint8).reshape(dtype.itemsize, -1)
    return np.stack(list(planes), axis=1).view(dtype).ravel()


@dataclass(frozen=True, eq=False)
class PlacedPart:
    """A part's place in the whole index. It is small, so that jobs can carry it."""

    path: Path
    term_ids_path: Path
    first_page: int
    first_article: int
    articles: NDArray[np.int64]  # the pages that become articles
    postings: int

    def load(self) -> Part:
        return Part.load(self.path)

    def term_ids(self) -> Ids:
        """Return the index's id for each of the part's terms."""
        return np.fromfile(self.term_ids_path, np.uint32)

    def save_term_ids(self, ids: Ids) -> None:
        self.term_ids_path.write_bytes(ids.data)

    def counts(self) -> Counts:
        part = self.load()
        terms, offsets = self.of_articles(part.count_terms, part.count_offsets)
        counts, _ = self.of_articles(part.count_counts, part.count_offsets)
        return Counts(offsets, self.term_ids().take(terms), counts.astype(np.uint32))

    def of_articles(self, values: NDArray[Scalar], page_offsets: Offsets) -> tuple[NDArray[Scalar], Offsets]:
        """Return the articles' rows of a column. Unless a duplicate was dropped, they are all of it."""
        offsets = offsets_of(np.diff(page_offsets)[self.articles])
        return (values, offsets) if offsets[-1] == len(values) else take_rows(values, page_offsets, self.articles)
