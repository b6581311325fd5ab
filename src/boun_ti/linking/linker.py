"""What each usage of a pool means. Three rounds each read more of fewer candidates."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from boun_ti.caching import cached
from boun_ti.columns.ragged import offsets_of, positions_of, row_maxima, row_of_each, run_offsets
from boun_ti.index.names.table import Kind
from boun_ti.linking.aliases import RARE_RATE, learnt_candidates
from boun_ti.linking.candidates import Candidates, listed_candidates
from boun_ti.linking.foreign import are_sure, in_foreign_posts
from boun_ti.linking.mentions.shapes import NO_WORD, Form, Setting, forms_of
from boun_ti.linking.model.forests import Floats, Integers, Model, Signals, SignalTable
from boun_ti.linking.pool import Pool
from boun_ti.linking.signals.context import CoherenceSignals, ContextSignals, NeighbourSignals
from boun_ti.linking.signals.names import NameSignals, UsageSignals
from boun_ti.linking.signals.posts import PostSignals
from boun_ti.linking.signals.senses import SenseSignals
from boun_ti.linking.unknown import find_unknown_names

# A candidate goes on to the next round if it has this chance. For a name of many voices the bar is lower.
WORTH_READING, WORTH_WEIGHING = 0.04, 0.06
LEAST_CONFIDENCE, SIGNED_DOUBT = 0.45, 0.02

Sources = list[tuple[Signals, Integers | None]]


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

    def __init__(self, pool: Pool, model: Model, names: NameSignals | None = None) -> None:
        self.pool, self.model = pool, model
        self.names = names or NameSignals(pool)
        self._usages = UsageSignals(pool, self.names)

    @cached
    def prior(self) -> Round:
        """Every sense of every name, judged without its text."""
        candidates = listed_candidates(self.pool)
        return Round(candidates, SignalTable(len(candidates), *self._sources(candidates)))

    @cached
    def context(self) -> Round:
        """The likelier senses and the posts' own aliases, judged by what they share with the posts."""
        candidates = self._context_signals.candidates
        return Round(candidates, SignalTable(len(candidates), *self._context_sources))

    @cached
    def link(self) -> Round:
        """The likeliest, judged also by one another and by how each usage is written."""
        context, mentions = self._context_signals, self.pool.mentions
        chances = self.model["context"].chances(self.context.signals, self.pool.threads)
        kept = np.flatnonzero(self._is_worth(context.candidates, chances, WORTH_WEIGHING))
        by_name = offsets_of(np.bincount(context.candidates.names[kept], minlength=len(mentions.names)))
        places, offsets = positions_of(by_name, mentions.usage_names)
        rows, usages = kept[places], row_of_each(offsets)
        sources: Sources = [(signals, rows if own is None else own[rows]) for signals, own in self._context_sources]
        sources += [(CoherenceSignals(context, chances), rows), (NeighbourSignals(context, usages, rows), None)]
        sources += [(self._usages, usages), (PostSignals(mentions, self.names), usages)]
        return Round(context.candidates.take(rows), SignalTable(len(rows), *sources), usages)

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
        unknown = find_unknown_names(self.pool.mentions, rows >= 0, unlinked, as_names, self.names.wiki_endings)
        targets = np.where(rows >= 0, np.append(last.candidates.articles, -1)[rows], -1 - unknown.names)
        return Meanings(targets, np.where(rows >= 0, best, unknown.confidences), rows)

    @cached
    def _context_signals(self) -> ContextSignals:
        listed = self.prior.candidates
        chances = self.model["prior"].chances(self.prior.signals, self.pool.threads)
        is_kept = self._is_worth(listed, chances, WORTH_READING)
        kept = listed.take(is_kept)
        return ContextSignals(self.pool, Candidates.merged(kept, learnt_candidates(self.pool, kept, chances[is_kept])))

    @cached
    def _context_sources(self) -> Sources:
        return [*self._sources(self._context_signals.candidates), (self._context_signals, None)]

    def _sources(self, candidates: Candidates) -> Sources:
        senses = SenseSignals(self.pool, self.names, candidates)
        return [(self.names, candidates.names), (senses, None), (senses.articles, senses.article_places)]

    def _is_worth(self, candidates: Candidates, chances: Floats, least: float) -> NDArray[np.bool_]:
        return chances * np.sqrt(self.pool.mentions.name_voices[candidates.names]) >= least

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
