"""The words behind what people type: stretched, signed, or run together in a hashtag or a handle."""

import re
from dataclasses import dataclass
from itertools import product
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from boun_ti import _core
from boun_ti.columns.ragged import Offsets, lengths_of, run_starts, take_spans
from boun_ti.index.reader import StoredIndex
from boun_ti.text.strings import Strings
from boun_ti.text.vocabulary import Vocabulary
from boun_ti.threads import thread_count

# A piece of a tag costs its idf and this, so that few and common words win. Any two letters spell some abbreviation.
WORD_COST, TWO_LETTER_COST, STOP_WORD_IDF, LETTER_COST = 4, 3, 1, 10
# A stretched word gives way to a plain one that is in this many times as many articles. "xviii" does not.
PLAIN_WORD_LEAD = 100
_STRETCH = re.compile(r"([^\W\d])\1{2,}")
_MOST_STRETCHES = 4


@dataclass(frozen=True, eq=False)
class Dictionary:
    words: Strings
    slots: NDArray[np.uint64]
    costs: NDArray[np.float32]

    @classmethod
    def of(cls, words: Strings, idf: NDArray[np.floating]) -> "Dictionary":
        """The words are distinct."""
        table = Vocabulary()
        table.add(words)
        costs = WORD_COST + idf + TWO_LETTER_COST * (lengths_of(words.offsets) < 3)
        return cls(words, table.arrays["slots"], costs.astype(np.float32))


_common: WeakKeyDictionary[StoredIndex, Dictionary] = WeakKeyDictionary()


def common_words(index: StoredIndex) -> Dictionary:
    """Return the index's commonest terms, under their own ids."""
    if (common := _common.get(index)) is None:
        terms = np.arange(len(index.names.heads))
        common = _common[index] = Dictionary.of(index.vocabulary.strings.take(terms), idf_in_tags(index, terms))
    return common


def idf_in_tags(index: StoredIndex, terms: NDArray[np.int64]) -> NDArray[np.float32]:
    idf = np.where(terms < index.manifest.counts["stop_words"], np.float32(STOP_WORD_IDF), index.idf[terms])
    return np.where(terms < 0, np.float32(np.inf), idf)


def split_tags(tags: Strings, dictionaries: list[Dictionary], threads: int | None) -> tuple[Strings, Offsets]:
    """Return the likeliest words that spell each tag, and each tag's offsets among them."""
    starts, lengths, offsets = _core.split_tags(tags, dictionaries, LETTER_COST, thread_count(threads))
    return Strings(*take_spans(tags.data, starts, lengths)), offsets


def unstretched(index: StoredIndex, words: Strings) -> dict[int, str]:
    """Return the plain spelling of each word, by its row, that repeats a letter for emphasis."""
    data, found = words.data, {}
    triples = np.flatnonzero((data[:-2] == data[1:-1]) & (data[:-2] == data[2:]) & (data[2:] > ord("9")))
    if not len(triples):
        return {}
    rows = words.offsets.searchsorted(triples, "right") - 1
    rows = rows[run_starts(rows)]
    guesses: list[tuple[int, str]] = []
    for row in rows[words.offsets[rows + 1] - words.offsets[rows] > 4].tolist():
        parts = _STRETCH.split(words[row], _MOST_STRETCHES)
        choices = [(part, 2 * part) if place % 2 else (part,) for place, part in enumerate(parts)]
        guesses += [(row, words[row]), *((row, "".join(choice)) for choice in product(*choices))]
    if not guesses:
        return {}
    terms = index.vocabulary.find(Strings.of(guess for _, guess in guesses))
    is_stop_word = (terms >= 0) & (terms < index.manifest.counts["stop_words"])
    articles = np.where(is_stop_word, len(index), index.document_frequencies[terms] * (terms >= 0))
    best: dict[int, int] = {}
    for (row, guess), count in zip(guesses, articles.tolist(), strict=True):
        if row not in best:
            best[row] = count * PLAIN_WORD_LEAD
        elif count > best[row]:
            best[row], found[row] = count, guess
    return found
