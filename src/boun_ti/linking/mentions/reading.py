"""From the tokens of some posts to their words."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from boun_ti.columns.ragged import Offsets, lengths_of, offsets_of, renumbered, row_of_each, spans_of
from boun_ti.index.names.table import Keys, stem_hashes
from boun_ti.index.reader import StoredIndex
from boun_ti.linking.foreign import rarity_traits
from boun_ti.linking.mentions.pairs import Pairs
from boun_ti.linking.mentions.shapes import NO_WORD, Trait
from boun_ti.linking.mentions.spelling import Dictionary, common_words, idf_in_tags, split_tags, unstretched
from boun_ti.text.languages import Language, listed_languages
from boun_ti.text.strings import Strings
from boun_ti.text.tokens import HASHTAG, MENTION, PLUSES, SHARP, SIGN, Tokens
from boun_ti.text.vocabulary import Vocabulary, hash_strings

# A term is spelt in one of four ways, by its flags.
PLAIN, TAG, WITH_SHARP, WITH_PLUSES = range(4)
_FLAGS = np.arange(256)
_WAYS = np.select(
    [_FLAGS & (HASHTAG | MENTION) > 0, _FLAGS & SIGN == SHARP, _FLAGS & SIGN == PLUSES], [TAG, WITH_SHARP, WITH_PLUSES]
).astype(np.uint8)
YEAR_DIGITS = 4
# A tag this short is a word of its own, as #CFC is, and may be a piece of others.
LONGEST_INITIALS = 4
# A shorter piece of a tag names nothing unless the posts also use it alone: there is no ton in #Caxton.
SHORTEST_PIECE = 4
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
    def of(cls, index: StoredIndex, vocabulary: Vocabulary, wholes: int) -> Words:
        """The words after the first `wholes` occur only as pieces of tags."""
        strings = vocabulary.strings
        ids, hashes, lengths = index.vocabulary.find(strings), hash_strings(strings), lengths_of(strings.offsets)
        if index.language.is_inflected:
            head_hashes = stem_hashes(strings, index.language, index.vocabulary)
        else:
            head_hashes, singulars = hashes.copy(), index.names.singulars
            common = np.flatnonzero((ids >= 0) & (ids < len(singulars)))
            head_hashes[common] = hash_strings(index.vocabulary.strings.take(singulars[ids[common]]))
        is_number = strings.are_numbers()
        is_no_name, is_year = is_number | (strings.letters() < 2), is_number & (lengths == YEAR_DIGITS)
        is_no_name[wholes:] |= lengths[wholes:] < SHORTEST_PIECE
        traits = np.append(is_no_name * np.uint8(Trait.NO_NAME) | is_year * np.uint8(Trait.YEAR), np.uint8(0))
        traits[:-1] |= rarity_traits(index.names.term_facts(ids)["rate"])
        function_words, their_traits = _function_words(index.language, index.language.function_words)
        traits[vocabulary.find(function_words)] |= their_traits
        terms = np.where((ids < 0) | (is_no_name & ~is_year), NO_WORD, ids).astype(np.uint32)
        return cls(strings, ids, terms, hashes, head_hashes, traits[:-1], index.language.is_inflected)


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
    from boun_ti.text.tokenizer import tokenize

    skipped = posts.repost_marks()
    is_read = np.ones(len(posts.ids), np.bool_)
    is_read[spans_of(posts.offsets[:-1], skipped)[0]] = False
    flags = posts.flags[is_read]
    variants, tokens = renumbered(posts.ids[is_read] << 2 | _WAYS.take(flags), 4 * len(posts.vocabulary))
    ways, typed = variants & 3, posts.vocabulary.strings.take(variants >> 2)

    vocabulary = Vocabulary()
    wholes = vocabulary.add(_respelt(index, typed, ways))
    tags, whole_count = np.flatnonzero(ways == TAG), len(vocabulary)
    piece_counts, pieces = np.zeros(len(variants), np.int64), np.empty(0, np.uint32)
    if len(tags) and index.language.is_paired:
        in_pairs = tokenize(vocabulary.strings.take(wholes[tags]), index.language, vocabulary)
        is_split = lengths_of(in_pairs.offsets) > 1
        piece_counts[tags], pieces = (
            lengths_of(in_pairs.offsets) * is_split,
            in_pairs.ids[is_split[row_of_each(in_pairs.offsets)]],
        )
    elif len(tags):
        is_word = (ways == PLAIN) | (lengths_of(typed.offsets) <= LONGEST_INITIALS)
        uses = np.bincount(wholes, np.bincount(tokens, minlength=len(ways)) * is_word)
        dictionaries = [_own_words(index, vocabulary.strings, uses, len(posts)), common_words(index)]
        spelt, bounds = split_tags(vocabulary.strings.take(wholes[tags]), dictionaries, threads)
        is_split = lengths_of(bounds) > 1
        piece_counts[tags] = lengths_of(bounds) * is_split
        pieces = vocabulary.add(spelt)[is_split[row_of_each(bounds)]]
    spellings = np.insert(pieces, offsets_of(piece_counts)[:-1], wholes)
    offsets, spelling_offsets = posts.offsets - offsets_of(skipped), offsets_of(piece_counts + 1)
    if not index.language.is_paired:
        words = Words.of(index, vocabulary, whole_count)
        return Reading(
            tokens, flags, offsets, voices, spellings, spelling_offsets, words, words.terms[spellings], _NO_BONDS
        )
    is_whole_tag = np.zeros(len(spellings), np.bool_)
    is_whole_tag[spelling_offsets[:-1][piece_counts > 0]] = True
    pairs = Pairs.of(index, vocabulary.strings.take(spellings), is_whole_tag)
    words = Words.of(index, pairs.units, len(pairs.units))
    terms = np.where(pairs.terms >= 0, pairs.terms, np.where(pairs.are_pairs, NO_WORD, words.terms[pairs.first_units]))
    return Reading(
        tokens, flags, offsets, voices, pairs.first_units, spelling_offsets, words, terms.astype(np.uint32), pairs.bonds
    )


def _respelt(index: StoredIndex, typed: Strings, ways: NDArray[np.int64]) -> Strings:
    changed = unstretched(index, typed)
    for row in np.flatnonzero(ways > TAG).tolist():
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
def _function_words(own: Language, _learnt: frozenset[str]) -> tuple[Strings, NDArray[np.uint8]]:
    others = {own.fold(word) for other in listed_languages() if other != own for word in other.stop_words}
    words = sorted(others | own.stop_words)
    traits = [
        Trait.FOREIGN if word not in own.stop_words else Trait.STOP_WORD | (0 if word in others else Trait.NATIVE)
        for word in words
    ]
    # A language with no list of its own cannot be told from the others.
    return Strings.of(words), np.array(traits, np.uint8) & np.uint8(255 if own.is_listed else Trait.STOP_WORD)
