"""The titles of articles and of their redirects, found as people type them."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from boun_ti.columns.ragged import Offsets
from boun_ti.index.storage.arrays import array_path, load_array
from boun_ti.index.storage.columns import Rows, checked_ids, checked_positions, load_offsets, load_strings
from boun_ti.text.strings import Strings
from boun_ti.text.vocabulary import hash_strings
from boun_ti.wikipedia.site import Site


def without_qualifier(title: str) -> str:
    """Return "Mercury" for "Mercury (planet)"."""
    return (title.endswith(")") and title.rpartition(" (")[0]) or title


def title_keys(titles: Iterable[str]) -> NDArray[np.uint64]:
    """Return hashes that ignore letter case and spacing."""
    return hash_strings(Strings.of(map(_caseless, titles)))


def _caseless(title: str) -> str:
    title = " ".join(title.replace("_", " ").split())
    if title.isascii():
        return title.lower()
    # Turkish has four letters i, and which is whose capital depends on the keyboard.
    return normalize("NFD", title).casefold().replace("ı", "i").replace("i\u0307", "i")


class Titles:
    """An entry is an article's id, or the number of articles plus a redirect's place."""

    def __init__(self, folder: Path, site: Site) -> None:
        self.articles = load_strings(folder, "titles")
        self._site = site
        self._redirects = load_strings(folder, "redirects")
        self._redirect_offsets = load_offsets(folder, "article_redirects", len(self.articles))
        self._keys = load_array(folder, "title_keys", np.uint64, len(self.articles) + len(self._redirects))
        self._entries = load_array(folder, "title_entries", np.uint32, len(self._keys))
        self._folder = folder

    def redirects(self, articles: Rows) -> tuple[Offsets, Strings]:
        path = array_path(self._folder, "article_redirects.offsets")
        places, offsets = checked_positions(path, self._redirect_offsets, articles, len(self._redirects))
        return offsets, self._redirects.take(places)

    def find(self, titles: Sequence[str]) -> NDArray[np.int64]:
        articles = self._find(titles)
        for row in np.flatnonzero(articles < 0).tolist():
            if others := self._site.language.in_other_scripts(titles[row]):
                found = self._find(others)
                articles[row] = found[np.argmax(found >= 0)]
        return articles

    def _find(self, titles: Sequence[str]) -> NDArray[np.int64]:
        keys = title_keys(titles)
        starts, ends = np.searchsorted(self._keys, keys), np.searchsorted(self._keys, keys, "right")
        entries = np.full(len(titles), -1, np.int64)
        for row in np.flatnonzero(starts < ends).tolist():
            entries[row] = self._closest(titles[row], self._entries[starts[row] : ends[row]])
        is_redirect = entries >= len(self.articles)
        owners = np.searchsorted(self._redirect_offsets, entries[is_redirect] - len(self.articles), "right") - 1
        entries[is_redirect] = checked_ids(self._redirects.path, owners, len(self.articles))
        return entries

    def _closest(self, typed: str, entries: NDArray[np.uint32]) -> int:
        """Of titles that differ only in case, prefer the one typed, then its normal form, then an article's own."""
        entries = checked_ids(array_path(self._folder, "title_entries"), entries, len(self._keys))
        entry_of = {self._title(entry): entry for entry in entries.tolist()}
        return entry_of.get(typed, entry_of.get(self._site.normalise(typed), int(entries.min())))

    def _title(self, entry: int) -> str:
        return self.articles[entry] if entry < len(self.articles) else self._redirects[entry - len(self.articles)]
