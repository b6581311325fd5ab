"""A published index, mapped. Opening reads the manifest alone, and each structure is mapped on first use."""

from __future__ import annotations

import json
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from boun_ti.columns.ragged import Offsets
from boun_ti.errors import StoreError
from boun_ti.files import PathLike
from boun_ti.index.fulltext.documents import FULLTEXT_CHECKSUMS
from boun_ti.index.fulltext.partitions import Fulltext
from boun_ti.index.fulltext.passages import Passages
from boun_ti.index.lexicon.phrases import Lexicon
from boun_ti.index.lexicon.terms import StoredTerms
from boun_ti.index.lexicon.titles import Titles
from boun_ti.index.links.graph import Links
from boun_ti.index.names.table import NAMES, Names, tokens_of
from boun_ti.index.storage.arrays import load_array
from boun_ti.index.storage.checksums import (
    CheckedFiles,
    Checksums,
    check_content,
    check_contents,
    check_sizes,
    file_state,
)
from boun_ti.index.storage.columns import Rows
from boun_ti.index.storage.folder import LEASE, UNFINISHED, Lease, holds_index, index_folder
from boun_ti.index.storage.manifest import MANIFEST, Manifest, read_manifest
from boun_ti.index.vectors.reader import Vectors
from boun_ti.text.strings import Strings
from boun_ti.text.vocabulary import Vocabulary
from boun_ti.wikipedia.pages import NO_ADDRESS


def open_stored(path: PathLike | None = None) -> StoredIndex:
    """Open the index in a folder, or the default index."""
    folder = index_folder(path)
    if not holds_index(folder):
        raise StoreError(_why_no_index(folder, is_default=path is None))
    manifest = read_manifest(folder / MANIFEST)
    while True:
        try:
            index = StoredIndex(folder, manifest)
            index.check_quickly()
            return index
        except StoreError:
            # A build may have replaced this one between reading its manifest and leasing it.
            manifest, former = read_manifest(folder / MANIFEST), manifest
            if manifest.build == former.build:
                raise


def _why_no_index(folder: Path, is_default: bool) -> str:
    if (folder / UNFINISHED).is_dir():
        return f"{folder} holds an unfinished build. Run the same `boun-ti index` command again to go on."
    if is_default:
        return "there is no default index. Name one with --index, or make a small one: boun-ti index --wiki simplewiki"
    cause = f"is not an index: it has no {MANIFEST} of one" if folder.exists() else "does not exist"
    return f"{folder} {cause}. Make a small index with: boun-ti index --wiki simplewiki --out DIR"


class StoredIndex:
    """Articles have the ids 0 to len - 1, in the order of the sources. Any number of threads may share an index.

    It keeps answering from the build that it opened, even when a newer one replaces it.
    """

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.folder, self.manifest = folder.resolve(), manifest
        self.site, self.language = manifest.site, manifest.site.language
        self.fingerprint, self.has_synonyms = manifest.fingerprint, manifest.has_synonyms
        self._build = self.folder / manifest.build
        try:
            self._lease = Lease(self._build)
        except (FileNotFoundError, NotADirectoryError) as error:
            raise StoreError(f"{self._build / LEASE} is missing. Build the index again with --overwrite.") from error
        self._checked = CheckedFiles(self._build, manifest.stamps)
        self._passed_states: list[tuple[int, ...]] = []
        self.vectors = Vectors(self._build, len(self))

    def __len__(self) -> int:
        return self.manifest.counts["articles"]

    def __reduce__(self) -> tuple[Any, ...]:
        return StoredIndex, (self.folder, self.manifest)

    @property
    def vocabulary(self) -> Vocabulary:
        """Every term of the articles and of their names. Stop words come first, with a frequency of 0."""
        return self._terms.vocabulary

    @cached_property
    def document_frequencies(self) -> NDArray[np.uint32]:
        return load_array(self._build, "document_frequencies", np.uint32, self.manifest.counts["terms"])

    @cached_property
    def idf(self) -> NDArray[np.float32]:
        """log(N / df) for each term, counting an unseen term as seen once."""
        return load_array(self._build, "idf", np.float32, self.manifest.counts["terms"])

    @property
    def titles(self) -> Strings:
        return self._titles.articles

    @cached_property
    def page_ids(self) -> NDArray[np.int64]:
        return load_array(self._build, "page_ids", np.int64, len(self))

    @cached_property
    def revision_ids(self) -> NDArray[np.int64]:
        return load_array(self._build, "revision_ids", np.int64, len(self))

    @cached_property
    def lengths(self) -> NDArray[np.uint32]:
        """Each article's number of counted tokens."""
        return load_array(self._build, "lengths", np.uint32, len(self))

    @cached_property
    def token_count(self) -> float:
        return float(tokens_of(self.lengths.sum(dtype=np.uint64), self.language))

    @cached_property
    def passages(self) -> Passages:
        return Passages(self._build, self._terms, len(self))

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon(self._build, self._terms, len(self))

    @cached_property
    def names(self) -> Names:
        """What the linker looks up. For an index that lacks it, the first use works it out."""
        if any(name.startswith(NAMES) for name in self.manifest.files):
            return Names(self._build, len(self))
        from boun_ti.index.names.cache import cached_names

        return cached_names(self._build, self.manifest)

    @cached_property
    def links(self) -> Links:
        return Links(self._build, len(self))

    @cached_property
    def fulltext(self) -> Fulltext:
        return Fulltext(self.vectors, self.files, self.document_frequencies)

    @cached_property
    def files(self) -> Checksums:
        """Every file's size and checksum. Tantivy's files grow in number with the index, so they are listed apart."""
        check_content(self._build, self.manifest.files, FULLTEXT_CHECKSUMS)
        return {**self.manifest.files, **json.loads((self._build / FULLTEXT_CHECKSUMS).read_bytes())}

    @cached_property
    def _paths(self) -> list[bytes]:
        return [bytes(self._build / name) for name in self.files]

    @cached_property
    def _terms(self) -> StoredTerms:
        return StoredTerms(self._build, self.manifest.counts["stop_words"], self.language)

    @cached_property
    def _titles(self) -> Titles:
        return Titles(self._build, self.site)

    def url(self, article: int) -> str:
        return "" if self.page_ids[article] == NO_ADDRESS else self.site.url(self.titles[article])

    def term_ids(self, vocabulary: Vocabulary) -> NDArray[np.int64]:
        """Return the index's id for each term of another vocabulary, or -1."""
        return self.vocabulary.find(vocabulary.strings)

    @property
    def wiki(self) -> str:
        """What tells it from indexes in other languages."""
        return self.site.name or self.language.code

    def find_titles(self, titles: Sequence[str]) -> NDArray[np.int64]:
        """Return each title's article, or -1. Redirects are followed, and case and underscores do not matter."""
        return self._titles.find(titles)

    def redirects(self, articles: Rows) -> tuple[Offsets, Strings]:
        """Return the exact titles that redirect to each article."""
        return self._titles.redirects(articles)

    def info(self) -> dict[str, Any]:
        """Describe the index, having checked that all its files are there."""
        check_sizes(self._build, self.files)
        counts = self.manifest.counts
        return {
            "folder": str(self.folder),
            "wiki": self.site.name or None,
            "language": self.language.code,
            "dump_date": self.site.dump_date,
            **{name: counts[name] for name in ("articles", "redirects", "terms", "postings", "links", "phrases")},
            "wordnet": self.has_synonyms,
            "bytes": sum(size for size, _ in self.files.values()),
            "built": self.manifest.built,
            "format_version": self.manifest.version,
            "fingerprint": self.fingerprint,
        }

    def check_quickly(self) -> None:
        """Check each array's size, and the content of any that was copied or written to since it last passed."""
        self._checked.check(self.manifest.files)

    def check_unchanged(self) -> None:
        """For a program that runs long: raise while files are being written over. Deleted ones stay mapped."""
        if (states := list(map(file_state, self._paths))) == self._passed_states:
            return
        present = {name: checksum for name, checksum in self.files.items() if (self._build / name).exists()}
        check_sizes(self._build, present)
        self._checked.check({name: present[name] for name in self.manifest.files if name in present})
        self._passed_states = states

    def verify(self) -> None:
        """Check every file's checksum. Raises StoreError at the first that is wrong."""
        check_contents(self._build, self.files)
