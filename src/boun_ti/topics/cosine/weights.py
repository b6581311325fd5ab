"""The posts' side of the cosine: a weight for each term of a corpus."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from boun_ti.columns.counts import Counts
from boun_ti.columns.ragged import offsets_of, row_of_each
from boun_ti.corpus.background import background_for
from boun_ti.index.lexicon.terms import inverse_document_frequency
from boun_ti.index.reader import StoredIndex
from boun_ti.index.vectors.reader import Queries
from boun_ti.text.strings import Strings
from boun_ti.text.vocabulary import Vocabulary
from boun_ti.topics.options import TopicOptions


@dataclass(frozen=True, eq=False)
class TermWeights:
    """For each term of `vocabulary`: its id in the index or -1, and its idf on the posts' side."""

    vocabulary: Vocabulary
    index_ids: NDArray[np.int64]
    idf: NDArray[np.float64]

    def queries(self, counts: Counts) -> Queries:
        """Return one query a row. A term that the index lacks still counts in the norm."""
        weights, terms, rows = (
            counts.counts * self.idf[counts.terms],
            self.index_ids[counts.terms],
            row_of_each(counts.offsets),
        )
        norms = np.sqrt(np.bincount(rows, weights * weights, len(counts)))
        kept = (terms >= 0) & (weights > 0)
        offsets = offsets_of(np.bincount(rows[kept], minlength=len(counts)))
        return Queries(offsets, terms[kept].astype(np.uint32), weights[kept].astype(np.float32), norms)

    def heaviest(self, counts: Counts, row: int, most: int) -> NDArray[np.uint32]:
        """Return a row's heaviest terms. Ties go by spelling, so the order of the posts cannot show."""
        part = slice(counts.offsets[row], counts.offsets[row + 1])
        weights = counts.counts[part] * self.idf[counts.terms[part]]
        terms, weights = counts.terms[part][weights > 0], weights[weights > 0]
        if len(terms) <= most:
            return terms
        lightest = np.partition(weights, -most)[-most]
        sure, tied = terms[weights > lightest], terms[weights == lightest]
        spellings = self.vocabulary.strings.take(tied).tolist()
        return np.append(sure, tied[sorted(range(len(tied)), key=spellings.__getitem__)[: most - len(sure)]])


def weigh_terms(index: StoredIndex, vocabulary: Vocabulary, options: TopicOptions) -> TermWeights:
    index_ids = index.vocabulary.find(vocabulary.strings)
    if options.background is None:
        documents, frequencies = len(index), np.zeros(len(vocabulary), np.int64)
        frequencies[index_ids >= 0] = index.document_frequencies[index_ids[index_ids >= 0]]
    else:
        background = background_for(index.language, options.background)
        documents, frequencies = background.posts, background.frequencies_of(vocabulary.strings)
    idf = inverse_document_frequency(frequencies, documents)
    if options.method_name == "paper":
        profane = vocabulary.find(Strings.of(index.language.profanity))
        idf[profane[profane >= 0]] = 0
    return TermWeights(vocabulary, index_ids, idf)
