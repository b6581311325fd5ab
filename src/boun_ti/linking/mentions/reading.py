"""From the tokens of some posts to their words."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from boun_ti import _core
from boun_ti.columns.ragged import Offsets, copy_rows, lengths_of, offsets_of
from boun_ti.index.names.table import Keys, stem_hashes
from boun_ti.index.reader import StoredIndex
from boun_ti.linking.mentions.pairs import Pairs
from boun_ti.linking.mentions.shapes import NO_WORD, Trait
from boun_ti.linking.mentions.spelling import Dictionary, common_words, idf_in_tags, split_tags, unstretched
from boun_ti.text.languages import Language, listed_languages
from boun_ti.text.strings import Strings
from boun_ti.text.tokens import Tokens
from boun_ti.text.vocabulary import Vocabulary, hash_strings

# A term is spelt in one of four ways, by its flags.
PLAIN, TAG, WITH_SHARP, WITH_PLUSES = _core.WAYS
# A tag this short is a word of its own, as #CFC is, and may be a piece of others.
LONGEST_INITIALS = 4
_NO_BONDS = np.empty(0, np.float32)


@dataclass(frozen=True, eq=False)
class Words:
    """The distinct words of some posts."""

    strings: Strings
    ids: NDArray[np.int64]  # in the index, or -1
    terms: NDArray[np.uint32]  # the same, with NO_WORD for those that say nothing of a subject
    hashes: Keys
    head_hashes: Keys  # of their singulars, or of their stems
    traits: NDArray[np.uint8]
    are_heads_stems: bool

    @classmethod
    def of(cls, index: StoredIndex, strings: Strings, wholes: int) -> Words:
        """The words after the first `wholes` occur only as pieces of tags."""
        ids, hashes = index.vocabulary.find(strings), hash_strings(strings)
        if index.language.is_inflected:
            head_hashes = stem_hashes(strings, index.language, index.vocabulary)
        else:
            head_hashes, singulars = hashes.copy(), index.names.singulars
            common = ((ids >= 0) & (ids < len(singulars))).nonzero()[0]
            head_hashes[common] = hash_strings(index.vocabulary.strings.take(singulars[ids[common]]))
        function_words, their_traits = _function_words(index.language, index.language.function_words)
        terms, traits = _core.describe_words(index, strings, ids, their_traits[function_words.find(strings)], wholes)
        return cls(strings, ids, terms, hashes, head_hashes, traits, index.language.is_inflected)


@dataclass(frozen=True, eq=False)
class Reading:
    """Post i is `tokens[offsets[i]:offsets[i + 1]]`, without any leading `RT @name`.

    Each token is a row of `spellings`: a word, and then its pieces if it is a tag that has any.
    """

    tokens: NDArray[np.uint32]
    flags: NDArray[np.uint8]
    offsets: Offsets
    voices: NDArray[np.int64]
    spellings: NDArray[np.uint32]
    spelling_offsets: Offsets
    words: Words
    terms: NDArray[np.uint32]  # beside `spellings`, as `Words.terms`
    bonds: NDArray[np.float32]  # beside them too, where terms are pairs


def read_words(index: StoredIndex, posts: Tokens, voices: NDArray[np.int64], threads: int | None) -> Reading:
    (tokens, offsets), flags, typed_terms, ways, uses = _core.number_variants(posts, posts.repost_marks())
    typed, vocabulary = posts.vocabulary.strings.take(typed_terms), Vocabulary()
    spellings = wholes = vocabulary.add(_respelt(index, typed, ways))
    whole_count, piece_counts = len(vocabulary), np.zeros(len(wholes), np.int64)
    if len(tags := (ways == TAG).nonzero()[0]):
        is_word = (ways == PLAIN) | (lengths_of(typed.offsets) <= LONGEST_INITIALS)
        pieces, bounds = _cut_tags(
            index, vocabulary, wholes[tags], np.bincount(wholes, uses * is_word), len(posts), threads
        )
        # A tag of one piece is that word already.
        piece_counts[tags] = lengths_of(bounds) * (lengths_of(bounds) > 1)
        spellings = wholes.repeat(piece_counts + 1)
        copy_rows(pieces, bounds[:-1], piece_counts[tags], spellings, offsets_of(piece_counts + 1)[tags] + 1)
    spelling_offsets = offsets_of(piece_counts + 1)
    if not index.language.is_paired:
        words = Words.of(index, vocabulary.strings, whole_count)
        return Reading(
            tokens, flags, offsets, voices, spellings, spelling_offsets, words, words.terms[spellings], _NO_BONDS
        )
    is_whole_tag = np.zeros(len(spellings), np.bool_)
    is_whole_tag[spelling_offsets[:-1][piece_counts > 0]] = True
    pairs = Pairs.of(index, vocabulary.strings.take(spellings), is_whole_tag)
    words = Words.of(index, pairs.units.strings, len(pairs.units))
    terms = np.where(pairs.terms >= 0, pairs.terms, np.where(pairs.are_pairs, NO_WORD, words.terms[pairs.first_units]))
    return Reading(
        tokens, flags, offsets, voices, pairs.first_units, spelling_offsets, words, terms.astype(np.uint32), pairs.bonds
    )


def _cut_tags(
    index: StoredIndex,
    words: Vocabulary,
    tags: NDArray[np.uint32],
    uses: NDArray[np.number],
    posts: int,
    threads: int | None,
) -> tuple[NDArray[np.uint32], Offsets]:
    """Return each tag's pieces, having added them to the words. `uses` counts each word that stood alone."""
    from boun_ti.text.tokenizer import tokenize

    strings = words.strings
    if index.language.is_paired:
        in_pairs = tokenize(strings.take(tags), index.language, words)
        return in_pairs.ids, in_pairs.offsets
    dictionaries = [_own_words(index, strings, uses, posts), common_words(index)]
    pieces, offsets = split_tags(strings.take(tags), dictionaries, threads)
    return words.add(pieces), offsets


def _respelt(index: StoredIndex, typed: Strings, ways: NDArray[np.uint8]) -> Strings:
    changed = unstretched(index, typed)
    for row in (ways > TAG).nonzero()[0].tolist():
        changed[row] = typed[row] + ("#" if ways[row] == WITH_SHARP else "++")
    if not changed:
        return typed
    rows = np.arange(len(typed))
    rows[list(changed)] = len(typed) + np.arange(len(changed))
    return Strings.concatenate([typed, Strings.of(changed.values())]).take(rows)


def _own_words(index: StoredIndex, words: Strings, uses: NDArray[np.number], posts: int) -> Dictionary:
    """Words that the posts repeat can be pieces of their tags, whether the index has them or not."""
    repeated = np.flatnonzero(uses > 1)
    strings = words.take(repeated)
    idf = np.minimum(idf_in_tags(index, index.vocabulary.find(strings)), np.log(max(posts, 1000) / uses[repeated]))
    return Dictionary.of(strings, np.maximum(idf, 1))


@cache
def _function_words(own: Language, _learnt: frozenset[str]) -> tuple[Vocabulary, NDArray[np.uint8]]:
    """Return those of all languages, and their traits. A last row of those stands for any other word."""
    foreign = (word for other in listed_languages() if other != own for word in other.stop_words)
    others = set(own.fold(" ".join(foreign)).split())
    traits = dict.fromkeys(others, Trait.FOREIGN) | dict.fromkeys(own.stop_words, Trait.STOP_WORD)
    traits |= dict.fromkeys(own.stop_words - others, Trait.STOP_WORD | Trait.NATIVE)
    (known := Vocabulary()).add(Strings.of(traits))
    # A language with no list of its own cannot be told from the others.
    return known, np.array([*map(int, traits.values()), 0], np.uint8) & np.uint8(
        255 if own.is_listed else Trait.STOP_WORD
    )
