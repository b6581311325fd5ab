"""Posts that are linked together, before and after."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from boun_ti import _core
from boun_ti.columns.ragged import Offsets, renumbered, row_of_each, run_offsets
from boun_ti.columns.tables import Columns
from boun_ti.corpus.background import Background
from boun_ti.corpus.corpus import Corpus
from boun_ti.corpus.periods import year_of
from boun_ti.index.reader import StoredIndex
from boun_ti.linking.articles import Articles
from boun_ti.linking.linker import Linker
from boun_ti.linking.mentions.finding import Mentions, Records
from boun_ti.linking.mentions.reading import read_words
from boun_ti.linking.mentions.shapes import forms_of
from boun_ti.linking.model.everyday import everyday_of
from boun_ti.linking.model.forests import Integers
from boun_ti.linking.pool import Pool
from boun_ti.text.strings import Strings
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


@dataclass(frozen=True, eq=False)
class LinkedPeriod:
    """All that is kept of a period once it is linked. `voices`, `terms` and `links` have a row for each wording."""

    posts: Integers
    wordings: Integers
    year: float
    voices: Integers
    terms: tuple[NDArray[np.uint32], Offsets]
    links: tuple[Records, Offsets]
    usages: Columns  # those that the links point to. A target below 0 is -1 less a place among the `unknown`.
    unknown: Strings

    @classmethod
    def of(cls, period: Period, linker: Linker) -> LinkedPeriod:
        pool, mentions, meanings = period.pool, period.pool.mentions, linker.meanings
        links, offsets, used = _core.choose_links(mentions.mentions, mentions.offsets, meanings, pool.threads)
        targets = meanings["target"][used]
        unknown = (targets < 0).nonzero()[0]
        names, places = renumbered(-1 - targets[unknown], len(mentions.names))
        targets[unknown] = -1 - places.astype(np.int64)
        usages = {
            "target": targets,
            "confidence": meanings["confidence"][used],
            "form": forms_of(mentions.usages["shape"][used]).astype(np.uint8),
            "name_key": mentions.names["key"][mentions.usage_names[used]],
            "signals": linker.link.signals.gather(_core.KEPT_SIGNALS, meanings["row"][used]),
        }
        terms = mentions.terms, mentions.term_offsets
        return cls(
            period.posts,
            period.wordings,
            pool.year,
            mentions.voices,
            terms,
            (links, offsets),
            usages,
            mentions.spell(names),
        )
