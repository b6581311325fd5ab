"""Whether an article is a subject of a set of posts, and not a passing word or a repeat of a larger row."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from boun_ti.caching import cached
from boun_ti.columns.ragged import lengths_of, places_in_rows, renumbered, row_maxima, row_of_each, row_sums, spans_of
from boun_ti.columns.sparse import SparseRows
from boun_ti.linking.links import KEPT_SIGNALS, Links
from boun_ti.linking.model.forests import Floats, Integers, Signals, SignalTable, falling, rising, signal
from boun_ti.linking.pool import profiles_of
from boun_ti.linking.signals.context import title_vectors
from boun_ti.linking.signals.names import UNSEEN_VOICES
from boun_ti.linking.signals.senses import ArticleSignals
from boun_ti.linking.tally import Tally
from boun_ti.topics.ranking.candidates import Candidates

# A row is compared with this many of its set's heaviest.
LARGER_ROWS = 16


class RowSignals(Signals):
    """A row for each candidate of each set."""

    def __init__(self, tally: Tally, candidates: Candidates) -> None:
        self._tally, self._candidates, self._index = tally, candidates, tally.links.index
        self._articles, places = renumbered(candidates.articles, len(self._index))
        self._places = places.astype(np.int64)
        self._size = tally.voices.astype(np.float32)[candidates.sets]

    @rising
    def voices(self) -> ArrayLike:
        return np.log1p(self._candidates.weights)

    @rising
    def share(self) -> ArrayLike:
        return self._candidates.weights / (self._size + 1)

    @rising
    def weight_to_greatest(self) -> ArrayLike:
        return self._to_best(self._candidates.weights)

    @rising
    def voices_to_greatest(self) -> ArrayLike:
        return self._to_best(self._candidates.voices)

    @rising
    def plain_to_greatest(self) -> ArrayLike:
        return self._to_best(self._candidates.plain_weights)

    @rising
    def plain_part(self) -> ArrayLike:
        return self._candidates.plain_weights / (self._candidates.weights + 0.01)

    @rising
    def link_confidence(self) -> ArrayLike:
        return np.append(self._tally.links.confidences, np.float32(0))[self._candidates.usages]

    @rising
    def set_keyness(self) -> ArrayLike:
        """How much commoner its main name is in this set than in posts at large."""
        return self._frequency - self._of_usage("everyday_rate")

    @rising
    def set_wiki_keyness(self) -> ArrayLike:
        return self._frequency - self._of_usage("wiki_rate")

    @rising
    def cosine(self) -> ArrayLike:
        """With the whole article, for the nearest alone."""
        return np.fmax(self._candidates.cosines, 0)

    @rising
    def cosine_to_best(self) -> ArrayLike:
        return self._to_best(self.cosine)

    @rising
    def opening_cosine(self) -> ArrayLike:
        return self._with_query(self._queries, self._profiles)

    @rising
    def opening_to_best(self) -> ArrayLike:
        return self._to_best(self.opening_cosine)

    @rising
    def breadth(self) -> ArrayLike:
        """How much of the set's vector the opening covers. One heavy word cannot carry this."""
        queries, profiles = self._queries, self._profiles
        covered = self._with_query(queries, SparseRows.ones(profiles.terms, profiles.offsets))
        return covered / np.maximum(row_sums(queries.weights, queries.offsets), 1e-6)[self._candidates.sets]

    @rising
    def breadth_to_best(self) -> ArrayLike:
        return self._to_best(self.breadth)

    @rising
    def title_cosine(self) -> ArrayLike:
        return self._with_query(self._queries, self._titles)

    @rising
    def title_coverage(self) -> ArrayLike:
        """How much of the title is among the set's heaviest terms."""
        titles = self._titles
        squares = SparseRows(titles.offsets, titles.terms, titles.weights**2)
        return self._with_query(SparseRows.ones(self._queries.terms, self._queries.offsets), squares)

    @signal
    def likeness(self) -> ArrayLike:
        """The greatest cosine with a larger row."""
        return row_maxima(self._likeness, self._larger[2])

    @falling
    def title_likeness(self) -> ArrayLike:
        return row_maxima(self._title_likeness, self._larger[2])

    @falling
    def sameness(self) -> ArrayLike:
        """The greatest product of those two, as Police officer has with Police."""
        return row_maxima(self._sameness, self._larger[2])

    @falling
    def named_by_larger(self) -> ArrayLike:
        """How much of its title the opening of a larger row dwells on, as Ukraine does on Ukrainians."""
        own, larger = self._paired_places
        return row_maxima(self._profiles.dots(larger, self._titles, own, self._tally.threads), self._larger[2])

    @falling
    def names_larger(self) -> ArrayLike:
        own, larger = self._paired_places
        return row_maxima(self._profiles.dots(own, self._titles, larger, self._tally.threads), self._larger[2])

    def twins(self, least_sameness: float) -> tuple[Integers, Integers]:
        """Return the pairs of a row and a larger one on the same subject."""
        rows, larger, _ = self._larger
        alike = np.flatnonzero(self._sameness >= least_sameness)
        rows, larger = rows[alike], larger[alike]
        # One title must hold the other: North Korea is no twin of South Korea.
        titles, pair = (
            SparseRows.ones(self._titles.terms, self._titles.offsets),
            (self._places[rows], self._places[larger]),
        )
        is_held = titles.dots(pair[0], titles, pair[1], 1) == lengths_of(titles.offsets)[np.array(pair)].min(axis=0)
        return rows[is_held], larger[is_held]

    @cached
    def _likeness(self) -> Floats:
        return self._with_larger(self._profiles)

    @cached
    def _title_likeness(self) -> Floats:
        return self._with_larger(self._titles)

    @cached
    def _sameness(self) -> Floats:
        return self._likeness * self._title_likeness

    @cached
    def _frequency(self) -> Floats:
        return np.log(np.maximum(self._candidates.voices - 0.5, 0.01) / (self._size + UNSEEN_VOICES))

    @cached
    def _profiles(self) -> SparseRows:
        return profiles_of(self._index, self._articles, self._tally.threads)

    @cached
    def _titles(self) -> SparseRows:
        return title_vectors(self._index, self._articles, self._tally.threads)

    @cached
    def _queries(self) -> SparseRows:
        """With each word's forms as one term, as articles' profiles have them."""
        queries = self._candidates.queries
        heads = SparseRows(queries.offsets, self._index.names.heads_of(queries.terms), queries.weights)
        return heads.sums(np.arange(len(heads)), np.arange(len(heads) + 1), self._tally.threads)

    @cached
    def _larger(self) -> tuple[Integers, Integers, Integers]:
        """Pairs of a row and a larger one, and each row's offsets among the pairs."""
        offsets = self._candidates.offsets
        larger, bounds = spans_of(offsets[self._candidates.sets], np.minimum(places_in_rows(offsets), LARGER_ROWS))
        return row_of_each(bounds), larger, bounds

    @cached
    def _paired_places(self) -> tuple[Integers, Integers]:
        rows, larger, _ = self._larger
        return self._places.take(rows), self._places.take(larger)

    def _with_larger(self, vectors: SparseRows) -> Floats:
        return vectors.dots_with_leaders(self._places, self._candidates.offsets, LARGER_ROWS, self._tally.threads)

    def _with_query(self, queries: SparseRows, articles: SparseRows) -> Floats:
        return queries.dots(self._candidates.sets, articles, self._places, self._tally.threads)

    def _of_usage(self, name: str) -> Floats:
        return _of_usages(self._tally.links, [name], self._candidates.usages)[0]

    def _to_best(self, values: Floats) -> Floats:
        return values / np.maximum(row_maxima(values, self._candidates.offsets), 1e-6)[self._candidates.sets]


class _MainUsageSignals(Signals):
    """What the linker knew of the usage that adds most to each row."""

    def __init__(self, links: Links, usages: Integers) -> None:
        vars(self).update(zip(KEPT_SIGNALS, _of_usages(links, KEPT_SIGNALS, usages), strict=True))

    @classmethod
    def trends(cls) -> dict[str, int]:
        return dict.fromkeys(KEPT_SIGNALS, 0)


def _of_usages(links: Links, names: Sequence[str], usages: Integers) -> list[Floats]:
    values, linked = np.full((len(names), len(usages)), np.nan, np.float32), usages[usages >= 0]
    values[:, usages >= 0] = [links.signals[name][linked] for name in names]
    return list(values)


def row_signals(tally: Tally, candidates: Candidates) -> tuple[RowSignals, SignalTable]:
    names, own = tally.links.index.names, RowSignals(tally, candidates)
    articles = ArticleSignals(names.article_facts(candidates.articles), tally.years[candidates.sets], names.latest_year)
    sources = own, _MainUsageSignals(tally.links, candidates.usages), articles
    return own, SignalTable(len(candidates.sets), *((signals, None) for signals in sources))
