"""The paper's use of WordNet: each word of a title lends its weight to the synset that best fits the article."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from boun_ti.columns.ragged import Offsets, offsets_of, row_of_each, take_rows
from boun_ti.index.build.parts import Ids, PlacedPart
from boun_ti.index.lexicon.term_writer import Terms
from boun_ti.index.storage.sorting import pairs_of, rows_of, starts_of_runs
from boun_ti.index.vectors.writer import SynonymRows
from boun_ti.text.counting import count_terms
from boun_ti.text.languages import Language
from boun_ti.text.strings import Strings
from boun_ti.text.tokenizer import tokenize


class Synonyms:
    """The synsets of all title words. Their own words are added to `terms`."""

    def __init__(self, wordnet: Any, parts: Sequence[PlacedPart], terms: Terms, language: Language) -> None:
        in_title = np.zeros(len(terms.vocabulary), np.bool_)
        for placed in parts:
            in_title[_title_terms(placed)[0]] = True
        title_terms = np.flatnonzero(in_title & (terms.document_frequencies > 0))

        numbers: dict[Any, int] = {}
        senses = [
            [numbers.setdefault(synset, len(numbers)) for synset in dict.fromkeys(wordnet.synsets(word))]
            for word in terms.vocabulary.strings.take(title_terms).tolist()
        ]
        sense_counts = np.zeros(len(in_title), np.int64)
        sense_counts[title_terms] = list(map(len, senses))
        self._senses = np.array([number for row in senses for number in row], np.int64), offsets_of(sense_counts)

        lemmas = Strings.of(" ".join(synset.lemma_names()) for synset in numbers)
        members = count_terms(tokenize(lemmas, language, terms.vocabulary))
        self._members = members.terms, members.offsets
        terms.include_added()
        self._idf = terms.idf

    def of(self, placed: PlacedPart) -> SynonymRows:
        """Return the terms that each article gains, with their weights. A term that it holds keeps its own."""
        counts = placed.counts()
        values = counts.counts.astype(np.float32) * self._idf[counts.terms]
        vectors = csr_array((values, counts.terms, counts.offsets), shape=(len(counts), len(self._idf)))
        words, word_offsets = _title_terms(placed)
        articles = row_of_each(word_offsets)
        weights = _values_at(vectors, articles, words)
        articles, words, weights = articles[weights > 0], words[weights > 0], weights[weights > 0]

        chosen_by, synsets = self._best_synsets(vectors, articles, words)
        members, offsets = take_rows(*self._members, synsets)
        lenders = chosen_by[row_of_each(offsets)]
        # A term in every article weighs nothing, whether the article holds it or gains it.
        is_new = (_values_at(vectors, articles[lenders], members) == 0) & (self._idf[members] > 0)
        pairs, weights = pairs_of(articles[lenders[is_new]], members[is_new]), weights[lenders[is_new]]
        order = np.lexsort((-weights, pairs))
        heaviest = order[starts_of_runs(pairs[order])]
        terms, offsets = rows_of(pairs[heaviest], 0, len(counts))
        return offsets, terms, weights[heaviest]

    def _best_synsets(self, vectors: Any, articles: NDArray[np.int64], words: Ids) -> tuple[NDArray[np.int64], ...]:
        """Return the places of the words that have synsets, and each one's synset of highest cosine.

        A tie goes to the sense that WordNet lists first, which is the commonest.
        """
        synsets, offsets = take_rows(*self._senses, words)
        owners = row_of_each(offsets)
        members, member_offsets = take_rows(*self._members, synsets)
        candidates = row_of_each(member_offsets)
        overlaps = np.bincount(candidates, _values_at(vectors, articles[owners[candidates]], members), len(synsets))
        # The article's own norm is the same for all its candidates.
        cosines = overlaps / np.sqrt(np.maximum(np.diff(member_offsets), 1))
        best = np.lexsort((-cosines, owners))[starts_of_runs(owners)]
        return owners[best], synsets[best]


def _title_terms(placed: PlacedPart) -> tuple[Ids, Offsets]:
    part = placed.load()
    terms, offsets = take_rows(part.phrase_terms, part.phrase_offsets, part.title_phrases[placed.articles])
    return placed.term_ids().take(terms), offsets


def _values_at(vectors: Any, rows: NDArray[np.int64], columns: Ids) -> NDArray[np.float32]:
    # For no places at all, SciPy returns a sparse array.
    return vectors[rows, columns] if len(rows) else np.zeros(0, np.float32)
