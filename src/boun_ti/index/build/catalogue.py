"""The first step of the merge: which page holds each title, and which article each title leads to."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from boun_ti.columns.ragged import offsets_of
from boun_ti.errors import InputError
from boun_ti.index.build.parts import Part
from boun_ti.index.storage.arrays import save_array
from boun_ti.index.storage.columns import save_strings
from boun_ti.progress import log
from boun_ti.text.strings import Strings
from boun_ti.text.vocabulary import Vocabulary
from boun_ti.wikipedia.pages import PageKind

# Wikis mend double redirects within days, so a longer chain is a loop.
LONGEST_REDIRECT_CHAIN = 8
NO_ARTICLE = -1


class Catalogue:
    """Pages are numbered through all parts in order. `sources[i]` names the file of `paths[i]`, for messages."""

    def __init__(self, paths: Sequence[Path], sources: Sequence[str]) -> None:
        self._paths, self._sources = paths, sources
        self._titles = Vocabulary()
        titles = [self._titles.add(Part.load(path).titles) for path in paths]
        self.first_pages = offsets_of([len(piece) for piece in titles])
        self._title_of = np.concatenate(titles)
        del titles
        kinds = self._column("kinds")
        self.is_kept = self._without_duplicates(kinds)
        self.is_article = self.is_kept & (kinds == PageKind.ARTICLE)
        self._is_redirect = self.is_kept & (kinds == PageKind.REDIRECT)
        self.articles = int(self.is_article.sum())
        lists, others = (int(np.sum(kinds == kind)) for kind in (PageKind.LIST, PageKind.DISAMBIGUATION))
        if self.articles and lists + others:
            log.info("Not topics: lists (%s) and disambiguation pages (%s).", f"{lists:,}", f"{others:,}")
        self._article_of = self._follow_redirects()

    def articles_of(self, titles: Strings) -> NDArray[np.int32]:
        """Return the article that each exact title leads to, or NO_ARTICLE."""
        return self._article_of[self._titles.find(titles)]

    def articles_of_pages(self, pages: slice) -> NDArray[np.int32]:
        return np.where(self.is_kept[pages], self._article_of[self._title_of[pages]], NO_ARTICLE)

    def save(self, folder: Path) -> int:
        """Write what `Titles` reads and the articles' ids. Return the number of redirects that lead to an article."""
        articles = np.flatnonzero(self.is_article)
        save_strings(folder, "titles", self._titles.strings.take(self._title_of[articles]))
        for name in "page_ids", "revision_ids":
            save_array(folder, name, self._column(name)[articles])

        leads_to = self.articles_of_pages(slice(None))
        redirects = np.flatnonzero(self._is_redirect & (leads_to != NO_ARTICLE))
        redirects = redirects[np.argsort(leads_to[redirects], kind="stable")]
        save_strings(folder, "redirects", self._titles.strings.take(self._title_of[redirects]))
        redirect_offsets = offsets_of(np.bincount(leads_to[redirects], minlength=self.articles))
        save_array(folder, "article_redirects.offsets", redirect_offsets)

        keys = self._column("title_keys")[np.concatenate([articles, redirects])]
        entries = np.argsort(keys, kind="stable")
        save_array(folder, "title_keys", keys[entries])
        save_array(folder, "title_entries", entries.astype(np.uint32))
        return len(redirects)

    def _column(self, name: str) -> NDArray[Any]:
        # Copied, since each mapping holds a file open.
        return np.concatenate([getattr(Part.load(path), name).copy() for path in self._paths])

    def _without_duplicates(self, kinds: NDArray[np.uint8]) -> NDArray[np.bool_]:
        """Of the pages with one title, keep the latest revision; failing that an article; failing that the first."""
        is_kept = np.ones(len(kinds), np.bool_)
        if len(self._titles) == len(kinds):
            return is_kept
        pages = np.flatnonzero((np.bincount(self._title_of) > 1)[self._title_of])
        revisions = self._column("revision_ids")
        pages = pages[np.lexsort((kinds[pages], -revisions[pages], self._title_of[pages]))]
        repeats = np.flatnonzero(self._title_of[pages[1:]] == self._title_of[pages[:-1]])
        earlier, later = pages[repeats], pages[repeats + 1]
        is_kept[later] = False

        hashes = self._column("text_hashes")
        is_article = kinds[later] == PageKind.ARTICLE
        is_older = (revisions[later] > 0) & (revisions[later] < revisions[earlier])
        is_unsettled = is_article & ~is_older & (hashes[earlier] != hashes[later])
        if is_unsettled.any():
            raise self._clash(earlier[is_unsettled], later[is_unsettled])
        if is_article.any():
            log.info(
                "Articles left out as earlier or repeated copies of another page: %s, such as %r.",
                f"{is_article.sum():,}",
                self._titles.strings[self._title_of[later[is_article][0]]],
            )
        return is_kept

    def _clash(self, earlier: NDArray[np.int64], later: NDArray[np.int64]) -> InputError:
        parts = np.searchsorted(self.first_pages, [earlier[0], later[0]], "right") - 1
        sources = " and ".join(dict.fromkeys(self._sources[part] for part in parts))
        others = len(np.unique(self._title_of[later])) - 1
        return InputError(
            f"{sources}: two pages are titled {self._titles.strings[self._title_of[later[0]]]!r}, and no revision ids"
            f" tell which is newer{f' (so too for {others:,} more titles)' * bool(others)}. Join, rename or remove one."
        )

    def _follow_redirects(self) -> NDArray[np.int32]:
        """Return each title's article. An extra last row serves the id -1, of a title that no page has."""
        article_of = np.full(len(self._titles) + 1, NO_ARTICLE, np.int32)
        article_of[self._title_of[self.is_article]] = np.arange(self.articles)
        targets = [self._titles.find(Part.load(path).redirect_targets).astype(np.int32) for path in self._paths]
        redirects, leads_to = self._title_of[self._is_redirect], np.concatenate(targets)[self._is_redirect]
        for _ in range(LONGEST_REDIRECT_CHAIN):
            article_of[redirects] = found = article_of[leads_to]
            redirects, leads_to = redirects[found == NO_ARTICLE], leads_to[found == NO_ARTICLE]
        return article_of
