"""What each usage of a pool means. Three rounds each read more of fewer candidates."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from boun_ti import _core
from boun_ti.caching import cached
from boun_ti.columns.ragged import offsets_of, row_of_each, take_rows
from boun_ti.linking.aliases import learnt_candidates
from boun_ti.linking.candidates import Candidates
from boun_ti.linking.mentions.finding import Records
from boun_ti.linking.model.forests import Floats, Integers, Model, SignalTable, Source
from boun_ti.linking.pool import Pool

# A candidate goes on to the next round if it has this chance. For a name of many voices the bar is lower.
WORTH_READING, WORTH_WEIGHING = 0.04, 0.06
LEAST_CONFIDENCE = 0.45


@dataclass(frozen=True, eq=False)
class Round:
    """The rows that one forest scores. In the last round, each is a candidate for one usage."""

    candidates: Candidates
    signals: SignalTable
    usages: Integers | None = None


class Linker:
    """Each round needs only the forests of the rounds before it, so they can be fitted in turn."""

    def __init__(self, pool: Pool, model: Model, names: _core.NameSignals | None = None) -> None:
        self.pool, self.model = pool, model
        self.names = names or _core.NameSignals(pool.view)
        self._usages = _core.UsageSignals(pool.view)

    @cached
    def prior(self) -> Round:
        """Every sense of every name, judged without its text."""
        candidates = Candidates.listed(self.pool)
        return Round(candidates, SignalTable(len(candidates), *self._sources(candidates)))

    @cached
    def context(self) -> Round:
        """The likelier senses and the posts' own aliases, judged by what they share with the posts."""
        pool = self.pool
        chances = self.model["prior"].chances(self.prior.signals, pool.threads)
        rows = self._worth_more(self.prior.candidates, chances, WORTH_READING)
        candidates = self.prior.candidates.take(rows)
        candidates = candidates.merged_with(learnt_candidates(pool, candidates, chances[rows]))
        vectors = pool.articles.vectors(candidates.articles, pool.threads)
        pairs = pool.pairs_of(np.unique(candidates.names)) if pool.mentions.is_paired else None
        context = _core.ContextSignals(pool.view, candidates, vectors, pairs, pool.threads)
        return Round(candidates, SignalTable(len(candidates), *self._sources(candidates), (context, None)))

    @cached
    def link(self) -> Round:
        """The likeliest, judged also by one another and by how each usage is written."""
        candidates, earlier = self.context.candidates, self.context.signals
        context, mentions, threads = earlier.sources[-1][0], self.pool.mentions, self.pool.threads
        assert isinstance(context, _core.ContextSignals)
        chances = self.model["context"].chances(earlier, threads)
        kept = self._worth_more(candidates, chances, WORTH_WEIGHING)
        by_name = offsets_of(np.bincount(candidates.names[kept], minlength=len(mentions.names)))
        rows, offsets = take_rows(kept, by_name, mentions.usage_names)
        usages = row_of_each(offsets)
        signals = SignalTable(
            len(rows),
            *((signals, rows if own is None else own[rows]) for signals, own in earlier.sources),
            (_core.CoherenceSignals(context, chances, threads), rows),
            (_core.NeighbourSignals(context, usages, rows, threads), None),
            (self._usages, usages),
            (_core.PostSignals(self.names), usages),
        )
        return Round(candidates.take(rows), signals, usages)

    def naming(self, usages: Integers) -> SignalTable:
        """Return the signals of whether some usages are names, of anything."""
        return SignalTable(len(usages), (self.names, self.pool.mentions.usage_names[usages]), (self._usages, usages))

    @cached
    def meanings(self) -> Records:
        """A record for each usage, whose fields `cpp/linking/meanings.hpp` gives."""
        last, threads = self.link, self.pool.threads
        assert last.usages is not None
        chances = self.model["link"].chances(last.signals, threads)
        meanings, left = _core.choose_articles(self.names, last.candidates, last.usages, chances, LEAST_CONFIDENCE)
        as_names = self.model["naming"].chances(self.naming(left), threads)
        _core.add_unknown_names(self.pool.view, left, as_names, meanings)
        return meanings

    def _sources(self, candidates: Candidates) -> list[Source]:
        articles = _core.ArticleSignals(self.pool.index, candidates.articles, np.array([self.pool.year], np.float32))
        senses = _core.SenseSignals(self.names, candidates, articles)
        return [(self.names, candidates.names), (senses, None), (articles, None)]

    def _worth_more(self, candidates: Candidates, chances: Floats, least: float) -> Integers:
        """Return the rows that go on to the next round."""
        return (chances * np.sqrt(self.pool.mentions.name_voices[candidates.names]) >= least).nonzero()[0]
