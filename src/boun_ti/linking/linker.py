"""What each usage of a pool means. Three rounds each read more of fewer candidates."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from boun_ti import _core
from boun_ti.caching import cached
from boun_ti.columns.ragged import offsets_of, row_maxima, row_of_each, run_offsets, take_rows
from boun_ti.index.names.table import Kind
from boun_ti.linking.aliases import RARE_RATE, learnt_candidates
from boun_ti.linking.articles import ArticleVectors
from boun_ti.linking.candidates import Candidates
from boun_ti.linking.foreign import are_sure, in_foreign_posts
from boun_ti.linking.mentions.shapes import NO_WORD, Form, Setting, forms_of
from boun_ti.linking.model.forests import Floats, Integers, Model, SignalTable, Source
from boun_ti.linking.pool import Pool
from boun_ti.linking.unknown import find_unknown_names

# A candidate goes on to the next round if it has this chance. For a name of many voices the bar is lower.
WORTH_READING, WORTH_WEIGHING = 0.04, 0.06
LEAST_CONFIDENCE, SIGNED_DOUBT = 0.45, 0.02


@dataclass(frozen=True, eq=False)
class Round:
    """The rows that one forest scores. In the last round, each is a candidate for one usage."""

    candidates: Candidates
    signals: SignalTable
    usages: Integers | None = None


@dataclass(frozen=True, eq=False)
class Meanings:
    """For each usage: its article, or -1 less the name that it is if it has none; and how sure that is, or else 0."""

    targets: Integers
    confidences: Floats
    rows: Integers  # of the last round, or -1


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
        vectors = ArticleVectors.of(pool.index, candidates.articles, pool.threads)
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
    def meanings(self) -> Meanings:
        last, usages = self.link, self.pool.mentions.usages
        assert last.usages is not None
        chances = self._with_signs(last, last.usages, self.model["link"].chances(last.signals, self.pool.threads))
        best = row_maxima(chances, offsets_of(np.bincount(last.usages, minlength=len(usages))))
        winners = np.flatnonzero((chances == best[last.usages]) & (chances >= LEAST_CONFIDENCE))
        winners = winners[run_offsets(last.usages[winners])[:-1]]
        rows = np.full(len(usages), -1)
        rows[last.usages[winners]] = winners

        unlinked = np.flatnonzero((rows < 0) & (forms_of(usages["shape"]) == Form.PLAIN))
        as_names = self.model["naming"].chances(self.naming(unlinked), self.pool.threads)
        unknown = find_unknown_names(self.pool, rows >= 0, unlinked, as_names, self.names["wiki_endings"])
        targets = np.where(rows >= 0, np.append(last.candidates.articles, -1)[rows], -1 - unknown.names)
        return Meanings(targets, np.where(rows >= 0, best, unknown.confidences), rows)

    def _sources(self, candidates: Candidates) -> list[Source]:
        articles = _core.ArticleSignals(self.pool.index, candidates.articles, np.array([self.pool.year], np.float32))
        senses = _core.SenseSignals(self.names, candidates, articles)
        return [(self.names, candidates.names), (senses, None), (articles, None)]

    def _worth_more(self, candidates: Candidates, chances: Floats, least: float) -> Integers:
        """Return the rows that go on to the next round."""
        return (chances * np.sqrt(self.pool.mentions.name_voices[candidates.names]) >= least).nonzero()[0]

    def _with_signs(self, last: Round, usages: Integers, chances: Floats) -> Floats:
        """Apply what a sign, a year or a foreign language settles. The labels hold too few to learn it from."""
        mentions, candidates = self.pool.mentions, last.candidates
        # A cashtag is short for a company or a coin: $CAT is not the animal.
        rows = np.flatnonzero(forms_of(mentions.usages["shape"])[usages] == Form.CASHTAG)
        if len(rows):
            chances[rows] *= (last.signals.values("proper", rows) > 0.5) & ~candidates.are(Kind.TITLE)[rows]
        # "The 2012 final" is no other year's, whenever it is posted.
        rows = np.flatnonzero(mentions.usages["year"][usages] != NO_WORD)
        if len(rows):
            titled = self.pool.index.names.article_facts(candidates.articles[rows])["title_year"]
            chances[rows] *= ~(np.abs(titled - mentions.years_of(usages[rows])) > 0)
        # With no capitals to mark it, a song called "Together!" is the common word unless it is set apart.
        if mentions.is_paired:
            apart = Setting.AFTER_BREAK | Setting.BEFORE_BREAK
            rows = np.flatnonzero(mentions.usages["shape"][usages] & apart != apart)
            is_common = last.signals.values("wiki_rate", rows) > RARE_RATE
            chances[rows] *= ~(is_common & (last.signals.values("ornate", rows) > 0))
        # C# and C++ are surely names, so only the choice among their senses is open.
        rows = np.flatnonzero(mentions.are_signed[candidates.names])
        chances[rows] /= np.bincount(usages[rows], chances[rows])[usages[rows]] + SIGNED_DOUBT
        rows = in_foreign_posts(mentions.usages["shape"][usages])
        if len(rows):
            shapes, proper = mentions.usages["shape"][usages[rows]], last.signals.values("proper", rows)
            chances[rows] *= are_sure(shapes, candidates.kinds[rows], proper, chances[rows])
        return chances
