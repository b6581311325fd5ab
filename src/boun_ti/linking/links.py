"""The links of every post of a corpus."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from boun_ti import _core
from boun_ti.columns.ragged import Offsets
from boun_ti.columns.sparse import SparseRows
from boun_ti.columns.tables import Columns
from boun_ti.corpus.background import background_for
from boun_ti.corpus.corpus import Corpus, PostNumbers
from boun_ti.corpus.periods import cut_into_periods
from boun_ti.corpus.spill import RaggedColumn, Shelf
from boun_ti.files import PathLike
from boun_ti.index.reader import StoredIndex
from boun_ti.jobs import Workers
from boun_ti.linking.articles import Articles
from boun_ti.linking.linker import Linker
from boun_ti.linking.mentions.finding import Records, weighted_terms
from boun_ti.linking.model.forests import Floats, Integers, Model, fitted_model, model_name
from boun_ti.linking.periods import LinkedPeriod, Period
from boun_ti.progress import progress
from boun_ti.text.vocabulary import Vocabulary
from boun_ti.threads import thread_count

# Periods of up to this many posts take a thread each. A larger one keeps all busy, and needs more memory.
SMALL_PERIOD = 20_000


class Links:
    """Posts that are worded alike in one period share a wording, which has their links and their terms.

    A link, whose fields `cpp/linking/choosing.hpp` gives, points to a usage.
    Its target is an article, or `len(index)` plus a place among the `unknown` names.
    """

    def __init__(self, articles: Articles, corpus: Corpus, model: Model, linked: Iterable[LinkedPeriod]) -> None:
        self.articles, self.index, self.corpus, self.model = articles, articles.index, corpus, model
        self.wordings, self.unknown = np.full(len(corpus), -1), Vocabulary()
        shelf = Shelf()
        self._links, self._terms = RaggedColumn(shelf, _core.LINK), RaggedColumn(shelf, np.uint32)
        voices, years, usage_count = [], [], 0
        usages: list[Columns] = []
        for period in linked:
            self.wordings[period.posts] = period.wordings + self._links.firsts[-1]
            voices.append(period.voices + self._links.firsts[-1])
            years.append(np.full(len(period.voices), period.year, np.float32))
            self._terms.append(*period.terms)
            (links, offsets), targets = period.links, period.usages["target"]
            links["usage"] += usage_count
            self._links.append(links, offsets)
            if len(unknown := (targets < 0).nonzero()[0]):
                targets[unknown] = len(self.index) + self.unknown.add(period.unknown)[-1 - targets[unknown]]
            usages.append(period.usages)
            usage_count += len(targets)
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


def link_corpus(
    index: StoredIndex,
    corpus: Corpus,
    background: PathLike | None,
    threads: int | None,
    parts: Sequence[Integers] = (),
    articles: Articles | None = None,
) -> Links:
    """Each of the `parts`, which share no post, is linked as if it were all the corpus."""
    model, articles = fitted_model(model_name(index)), articles or Articles(index)
    counted = None if background is None else background_for(index.language, background)
    periods = [posts for part in parts or [np.arange(len(corpus))] for posts in cut_into_periods(corpus, part)]
    is_shared_out = len(periods) >= thread_count(threads) > 1 and max(map(len, periods)) <= SMALL_PERIOD

    def link(posts: Integers) -> LinkedPeriod:
        period = Period.of(index, corpus, posts, counted, 1 if is_shared_out else threads, articles)
        linked = LinkedPeriod.of(period, Linker(period.pool, model))
        bar.update(len(posts))
        return linked

    with progress("Linking", len(corpus), " posts") as bar:
        if not is_shared_out:
            return Links(articles, corpus, model, map(link, periods))
        with Workers(threads) as workers:
            return Links(articles, corpus, model, workers.map(link, periods))
