"""The posts that are linked together, so that each lends its words to the others."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from boun_ti import _core
from boun_ti.caching import cached
from boun_ti.columns.sparse import Places, SparseRows
from boun_ti.corpus.background import Background
from boun_ti.index.names.table import FEWEST_LINKS
from boun_ti.index.reader import StoredIndex
from boun_ti.linking.articles import Articles
from boun_ti.linking.mentions.finding import Mentions
from boun_ti.linking.model.everyday import Everyday
from boun_ti.linking.model.forests import Floats, Integers


@dataclass(frozen=True, eq=False)
class Pool:
    index: StoredIndex
    mentions: Mentions
    year: float  # NaN for posts with no times
    everyday: Everyday | None
    background: Background | None
    articles: Articles
    threads: int

    @cached
    def view(self) -> _core.Pool:
        """What the kernels read."""
        index = self.index
        tokens = index.token_count if index.manifest.counts["links"] >= FEWEST_LINKS else np.nan
        return _core.Pool(
            index, self.everyday, self.mentions, self._background_rates(), self.year, tokens, self.threads
        )

    @cached
    def word_names(self) -> Integers:
        """The name that each word is alone, or -1."""
        return self.view.word_names()

    def pairs_of(self, names: Places) -> SparseRows:
        """Return the index's terms in each name, where those are pairs of units."""
        from boun_ti.text.tokenizer import tokenize

        tokens = tokenize(self.mentions.spell(names), self.index.language)
        terms = self.index.term_ids(tokens.vocabulary)[tokens.ids]
        return SparseRows(tokens.offsets, terms.astype(np.uint32)).where(terms >= 0)

    def _background_rates(self) -> Floats:
        if self.background is None:
            return np.empty(0, np.float32)
        posts = self.background.frequencies_of(self.mentions.words.strings)
        # A small background cannot tell how rare a word is that it lacks.
        return np.log(np.where(posts > 1, posts, np.nan) / self.background.posts).astype(np.float32)
