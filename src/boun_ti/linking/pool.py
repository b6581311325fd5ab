"""The posts that are linked together, so that each lends its words to the others."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from boun_ti.caching import cached
from boun_ti.columns.ragged import offsets_of, run_offsets, take_rows
from boun_ti.columns.sparse import Places, SparseRows
from boun_ti.corpus.background import Background
from boun_ti.index.fulltext.passages import Weighing
from boun_ti.index.reader import StoredIndex
from boun_ti.linking.mentions.finding import Mentions, weighted_terms
from boun_ti.linking.mentions.shapes import NO_WORD
from boun_ti.linking.model.everyday import Everyday

# An article is known by its opening, of which the first sentence or two count most.
PROFILE_TOKENS, LEAD_TOKENS, LEAD_WEIGHT = 400, 40, 3
# The pool as a whole is known by this many voices.
VOICES_READ = 5000


@dataclass(frozen=True, eq=False)
class Pool:
    index: StoredIndex
    mentions: Mentions
    year: float  # NaN for posts with no times
    everyday: Everyday | None
    background: Background | None
    threads: int | None

    @cached
    def words(self) -> SparseRows:
        """A unit vector of all that the posts say."""
        voices = self.mentions.voices
        posts = run_offsets(voices)[:-1][:VOICES_READ]
        return self._posts.sums(posts, offsets_of([len(posts)]), self.threads, idf=self.index.idf)

    def contexts(self, names: Places, own_terms: SparseRows) -> SparseRows:
        """Return a unit vector for each name, of the other words in the posts that use it."""
        posts, offsets = take_rows(self.mentions.witnesses, self.mentions.witness_offsets, names)
        return self._posts.sums(posts, offsets, self.threads, idf=self.index.idf, without=own_terms)

    def terms_of(self, names: Places) -> SparseRows:
        if self.index.language.is_paired:
            return self._pairs_of(names)
        words, offsets = take_rows(self.mentions.name_words, self.mentions.name_offsets, names)
        return self.word_terms(words, offsets)

    def word_terms(self, words: NDArray[np.uint32], offsets: NDArray[np.int64] | None = None) -> SparseRows:
        terms = self.mentions.words.terms[words]
        return SparseRows.ones(self.index.names.heads_of(terms), offsets).where(terms != NO_WORD)

    def _pairs_of(self, names: Places) -> SparseRows:
        from boun_ti.text.tokenizer import tokenize

        tokens = tokenize(self.mentions.spell(names), self.index.language)
        terms = self.index.term_ids(tokens.vocabulary)[tokens.ids]
        return SparseRows.ones(terms.astype(np.uint32), tokens.offsets).where(terms >= 0)

    @cached
    def _posts(self) -> SparseRows:
        posts = weighted_terms(self.mentions.terms, self.mentions.term_offsets)
        return replace(posts, terms=self.index.names.heads_of(posts.terms))


def profiles_of(index: StoredIndex, articles: Places, threads: int | None) -> SparseRows:
    """Return a unit vector of each article's opening."""
    weighing = Weighing(index.manifest.counts["stop_words"], index.names.heads, index.idf, LEAD_TOKENS, LEAD_WEIGHT)
    return index.passages.profiles(articles, PROFILE_TOKENS, weighing, threads)
