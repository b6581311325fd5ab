"""The links of every post of a corpus."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from boun_ti import _core
from boun_ti.columns.ragged import Offsets, offsets_of, renumbered
from boun_ti.columns.sparse import SparseRows
from boun_ti.corpus.background import Background, background_for
from boun_ti.corpus.corpus import Corpus, PostNumbers
from boun_ti.corpus.periods import cut_into_periods, year_of
from boun_ti.corpus.spill import RaggedColumn, Shelf
from boun_ti.files import PathLike
from boun_ti.index.reader import StoredIndex
from boun_ti.linking.linker import Linker
from boun_ti.linking.mentions.finding import Mentions, Records, weighted_terms
from boun_ti.linking.mentions.reading import read_words
from boun_ti.linking.mentions.shapes import forms_of
from boun_ti.linking.model.everyday import everyday_of
from boun_ti.linking.model.forests import Floats, Integers, Model, fitted_model, model_name
from boun_ti.linking.pool import Pool
from boun_ti.progress import progress
from boun_ti.text.vocabulary import Vocabulary
from boun_ti.threads import thread_count

# Tokens are counted from after any `RT @name`. `is_best` marks a post's surest link to each target.
LINK = np.dtype([("usage", np.uint32), ("first_token", np.uint16), ("last_token", np.uint16), ("is_best", np.bool_)])


@dataclass(frozen=True, eq=False)
class Period:
    """Some posts, and the pool of their distinct wordings. Post `posts[i]` is the pool's `wordings[i]`."""

    posts: NDArray[np.int64]
    wordings: Integers
    pool: Pool

    @classmethod
    def of(
        cls,
        index: StoredIndex,
        corpus: Corpus,
        posts: NDArray[np.int64],
        background: Background | None = None,
        threads: int | None = None,
    ) -> Period:
        # In order of voice, so that neither the order of the posts nor their repeats can change a sum.
        keys = corpus.voices[posts] >> np.uint64(28) << np.uint64(28) | corpus.wordings[posts] >> np.uint64(36)
        order = np.argsort(keys)
        is_first, wordings = (
            np.append(True, keys[order[1:]] != keys[order[:-1]])[: len(posts)],
            np.empty(len(posts), np.int64),
        )
        wordings[order] = np.cumsum(is_first) - 1
        distinct = posts[order[is_first]]
        voices = offsets_of(corpus.voices[distinct[1:]] != corpus.voices[distinct[:-1]])[: len(distinct)]
        mentions = Mentions.of(index, read_words(index, corpus.tokens(distinct), voices, threads), threads)
        pool = Pool(
            index, mentions, year_of(corpus, posts), everyday_of(index.language), background, thread_count(threads)
        )
        return cls(posts, wordings, pool)


class Links:
    """Posts that are worded alike in one period share a wording, which has their links and their terms.

    A link points to a usage. Its target is an article, or `len(index)` plus a place among the `unknown` names.
    """

    def __init__(
        self, index: StoredIndex, corpus: Corpus, model: Model, linked: Iterable[tuple[Period, Linker]]
    ) -> None:
        self.index, self.corpus, self.model = index, corpus, model
        self.wordings, self.unknown = np.full(len(corpus), -1), Vocabulary()
        shelf = Shelf()
        self._links, self._terms = RaggedColumn(shelf, LINK), RaggedColumn(shelf, np.uint32)
        voices, years = [np.empty(0, np.int64)], [np.empty(0, np.float32)]
        usages: list[dict[str, NDArray[Any]]] = []
        for period, linker in linked:
            mentions = period.pool.mentions
            self.wordings[period.posts] = period.wordings + self._links.firsts[-1]
            voices.append(mentions.voices + self._links.firsts[-1])
            years.append(np.full(len(mentions.voices), period.pool.year, np.float32))
            self._terms.append(mentions.terms, mentions.term_offsets)
            usages.append(self._add(linker, sum(len(earlier["target"]) for earlier in usages)))
        self.voices, self.years = np.concatenate(voices), np.concatenate(years)  # of each wording
        joined = {name: np.concatenate([part[name] for part in usages], axis=-1) for name in usages[0]}
        self.targets: Integers = joined["target"]
        self.confidences: Floats = joined["confidence"]
        self.forms: NDArray[np.uint8] = joined["form"]
        self.name_keys: NDArray[np.uint64] = joined["name_key"]
        self.signals: Floats = joined["signals"]  # a row for each of KEPT_SIGNALS

    def signal(self, name: str) -> Floats:
        """Return what the linker knew of each usage."""
        values: Floats = self.signals[_core.KEPT_SIGNALS.index(name)]
        return values

    def replace(self, parts: Iterable[tuple[Records, Offsets]]) -> None:
        """Put other links in place of those of all the wordings."""
        links = RaggedColumn(Shelf(), LINK)
        for part in parts:
            links.append(*part)
        self._links = links

    def of_wordings(self, wordings: Integers) -> tuple[Records, Offsets]:
        return self._links.take(wordings)

    def of_posts(self, posts: PostNumbers) -> tuple[Records, Offsets]:
        return self._links.take(self.wordings[posts])

    def terms(self, wordings: Integers) -> SparseRows:
        """Return the index's terms in each wording, with its tags spelt out."""
        return weighted_terms(*self._terms.take(wordings))

    def _add(self, linker: Linker, first_usage: int) -> dict[str, NDArray[Any]]:
        """Store a pool's links, and return the columns of the usages that they point to."""
        mentions, meanings = linker.pool.mentions, linker.meanings
        targets = meanings.targets
        chosen, is_best, offsets = _core.choose_mentions(
            mentions.mentions, mentions.offsets, targets, meanings.confidences, linker.pool.threads
        )
        found, links = mentions.mentions.take(chosen), np.empty(len(chosen), LINK)
        is_used = np.zeros(len(targets), np.bool_)
        is_used[found["usage"]] = True
        links["usage"], links["is_best"] = (offsets_of(is_used) + first_usage)[found["usage"]], is_best
        links["first_token"], links["last_token"] = found["first_token"], found["last_token"]
        self._links.append(links, offsets)

        targets, rows = targets[is_used], meanings.rows[is_used]
        if (is_unknown := rows < 0).any():
            names, places = renumbered(-1 - targets[is_unknown], len(mentions.names))
            targets[is_unknown] = len(self.index) + self.unknown.add(mentions.spell(names))[places]
        return {
            "target": targets,
            "confidence": meanings.confidences[is_used],
            "form": forms_of(mentions.usages["shape"][is_used]).astype(np.uint8),
            "name_key": mentions.names["key"][mentions.usage_names[is_used]],
            "signals": linker.link.signals.gather(_core.KEPT_SIGNALS, rows),
        }


def link_corpus(index: StoredIndex, corpus: Corpus, background: PathLike | None, threads: int | None) -> Links:
    model = fitted_model(model_name(index))
    counted = None if background is None else background_for(index.language, background)

    def link_periods() -> Iterator[tuple[Period, Linker]]:
        with progress("Linking", len(corpus), " posts") as bar:
            for posts in cut_into_periods(corpus):
                period = Period.of(index, corpus, posts, counted, threads)
                yield period, Linker(period.pool, model)
                bar.update(len(posts))

    return Links(index, corpus, model, link_periods())
