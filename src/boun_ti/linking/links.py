"""The links of every post of a corpus."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from boun_ti import _core
from boun_ti.columns.ragged import Offsets, renumbered, row_of_each, run_offsets
from boun_ti.columns.sparse import SparseRows
from boun_ti.corpus.background import Background, background_for
from boun_ti.corpus.corpus import Corpus, PostNumbers
from boun_ti.corpus.periods import cut_into_periods, year_of
from boun_ti.corpus.spill import RaggedColumn, Shelf
from boun_ti.files import PathLike
from boun_ti.index.reader import StoredIndex
from boun_ti.jobs import Workers
from boun_ti.linking.articles import Articles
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
        articles: Articles | None = None,
    ) -> Period:
        # In order of voice, so that neither the order of the posts nor their repeats can change a sum.
        keys = corpus.voices[posts] >> np.uint64(28) << np.uint64(28) | corpus.wordings[posts] >> np.uint64(36)
        order, wordings = keys.argsort(), np.empty(len(posts), np.int64)
        runs = run_offsets(keys[order].view(np.int64))
        wordings[order], distinct = row_of_each(runs), posts[order[runs[:-1]]]
        voices = row_of_each(run_offsets(corpus.voices[distinct].view(np.int64)))
        mentions = Mentions.of(index, read_words(index, corpus.tokens(distinct), voices, threads), threads)
        year, everyday = year_of(corpus, posts), everyday_of(index.language)
        pool = Pool(index, mentions, year, everyday, background, articles or Articles(index), thread_count(threads))
        return cls(posts, wordings, pool)


class Links:
    """Posts that are worded alike in one period share a wording, which has their links and their terms.

    A link, whose fields `cpp/linking/choosing.hpp` gives, points to a usage.
    Its target is an article, or `len(index)` plus a place among the `unknown` names.
    """

    def __init__(
        self, index: StoredIndex, corpus: Corpus, model: Model, linked: Iterable[tuple[Period, Linker]]
    ) -> None:
        self.index, self.corpus, self.model = index, corpus, model
        self.wordings, self.unknown = np.full(len(corpus), -1), Vocabulary()
        shelf = Shelf()
        self._links, self._terms = RaggedColumn(shelf, _core.LINK), RaggedColumn(shelf, np.uint32)
        voices, years = [np.empty(0, np.int64)], [np.empty(0, np.float32)]
        usages: list[dict[str, NDArray[Any]]] = []
        usage_count = 0
        for period, linker in linked:
            mentions, self.articles = period.pool.mentions, period.pool.articles
            self.wordings[period.posts] = period.wordings + self._links.firsts[-1]
            voices.append(mentions.voices + self._links.firsts[-1])
            years.append(np.full(len(mentions.voices), period.pool.year, np.float32))
            self._terms.append(mentions.terms, mentions.term_offsets)
            usages.append(self._add(linker, usage_count))
            usage_count += len(usages[-1]["target"])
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
        links = RaggedColumn(Shelf(), _core.LINK)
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
        links, offsets, used = _core.choose_links(mentions.mentions, mentions.offsets, meanings, linker.pool.threads)
        links["usage"] += first_usage
        self._links.append(links, offsets)

        targets, rows = meanings["target"][used], meanings["row"][used]
        if len(unknown := (rows < 0).nonzero()[0]):
            names, places = renumbered(-1 - targets[unknown], len(mentions.names))
            targets[unknown] = len(self.index) + self.unknown.add(mentions.spell(names))[places]
        return {
            "target": targets,
            "confidence": meanings["confidence"][used],
            "form": forms_of(mentions.usages["shape"][used]).astype(np.uint8),
            "name_key": mentions.names["key"][mentions.usage_names[used]],
            "signals": linker.link.signals.gather(_core.KEPT_SIGNALS, rows),
        }


def link_corpus(
    index: StoredIndex,
    corpus: Corpus,
    background: PathLike | None,
    threads: int | None,
    parts: Sequence[Integers] = (),
    articles: Articles | None = None,
) -> Links:
    """Each of the `parts`, which share no post, is linked as if it were all the corpus. Several take a thread each."""
    model, is_shared_out = fitted_model(model_name(index)), len(parts) > 1
    counted = None if background is None else background_for(index.language, background)
    periods = (posts for part in parts or [np.arange(len(corpus))] for posts in cut_into_periods(corpus, part))

    def link(posts: Integers) -> tuple[Period, Linker]:
        period = Period.of(index, corpus, posts, counted, 1 if is_shared_out else threads, articles)
        linker = Linker(period.pool, model)
        linker.meanings  # noqa: B018 (so that this thread works them out)
        bar.update(len(posts))
        return period, linker

    with progress("Linking", len(corpus), " posts") as bar:
        if not is_shared_out:
            return Links(index, corpus, model, map(link, periods))
        with Workers(threads) as workers:
            return Links(index, corpus, model, workers.map(link, periods))
