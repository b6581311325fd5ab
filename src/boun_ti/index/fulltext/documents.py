"""What Tantivy is told of an article: its id, and its distinct terms but for the most frequent, as short codes."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from boun_ti import _core
from boun_ti.columns.ragged import Offsets

FULLTEXT = "fulltext"
FULLTEXT_CHECKSUMS = "fulltext.json"

# A term is frequent if more than this share of the articles hold it, and more than this many.
FREQUENT_SHARE, FREQUENT_HOLDERS = 1 / 64, 32


def schema() -> Any:
    import tantivy

    fields = tantivy.SchemaBuilder().add_text_field("terms", tokenizer_name="whitespace", index_option="basic")
    return fields.add_unsigned_field("article", indexed=True, fast=True).build()


def are_frequent(document_frequencies: NDArray[np.uint32], articles: int) -> NDArray[np.bool_]:
    """Such terms own most postings, but have too many holders to be worth listing."""
    return document_frequencies > max(int(FREQUENT_SHARE * articles), FREQUENT_HOLDERS)


@dataclass(frozen=True)
class TermCodes:
    """Spells ids as words of one length. Those below `first` are left out."""

    terms: int
    first: int = 0

    def spell(self, terms: NDArray[np.uint32], offsets: Offsets) -> list[str]:
        """Return a text for each row of terms."""
        data, offsets = _core.spell_terms(terms, offsets, self.first, -(-self.terms.bit_length() // 6))
        text = str(data.data, "ascii")
        return [text[start:end] for start, end in pairwise(offsets.tolist())]
