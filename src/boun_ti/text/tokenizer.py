"""The one tokenizer, for articles and posts alike."""

from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from boun_ti.columns.ragged import lengths_of
from boun_ti.text.characters import CODE_POINTS, MOST_GROWTH, PAGE_SHIFT, characters_of, entities
from boun_ti.text.jit import read_only
from boun_ti.text.languages import CHINESE, Language
from boun_ti.text.scanner import CLOSED_TOPICS, NO_TOPICS, PAIRED, WHOLE_TOPICS, mark_unknown, pair_up, scan
from boun_ti.text.strings import Strings
from boun_ti.text.tokens import STOP, Tokens
from boun_ti.text.vocabulary import Vocabulary

# A block's tokens stay in the processor's cache between being cut and being numbered.
BLOCK_BYTES = 1 << 18


def tokenize(texts: Strings, language: Language, vocabulary: Vocabulary | None = None) -> Tokens:
    """Return the tokens of each text, adding their terms to `vocabulary` or to a new one."""
    return _tokenize(texts, language, Vocabulary() if vocabulary is None else vocabulary, np.empty(0, np.int64))


def locate_tokens(texts: Strings, language: Language) -> tuple[Tokens, NDArray[np.int64]]:
    """Return the tokens, and a row for each with its start and end in `texts.data`. A leading # or @ lies outside."""
    spans = np.empty(2 * _most_tokens(texts), np.int64)
    tokens = _tokenize(texts, language, Vocabulary(), spans)
    return tokens, spans.reshape(-1, 2)[: len(tokens.ids)]


def units_of(texts: Strings, language: Language) -> Tokens:
    """Return the tokens of each text, with each unit of a script without spaces as a term by itself."""
    return _tokenize(texts, language, Vocabulary(), np.empty(0, np.int64), in_pairs=False)


def words_of(terms: Strings, language: Language) -> Strings:
    """Return what each term stands for in a name: a pair its first unit, and any other term itself."""
    if not language.is_paired:
        return terms
    units = units_of(terms, language)
    pairs = np.flatnonzero((lengths_of(units.offsets) == 2) & (terms.data.take(terms.offsets[:-1], mode="clip") > 127))
    lengths = lengths_of(terms.offsets)
    lengths[pairs] = lengths_of(units.vocabulary.strings.offsets)[units.ids[units.offsets[pairs]]]
    return terms.cut(0, lengths)


def are_pairs(terms: Strings, words: Strings) -> NDArray[np.bool_]:
    """Mark the terms that are pairs of units, given their `words_of`."""
    return lengths_of(words.offsets) < lengths_of(terms.offsets)


def _most_tokens(texts: Strings) -> int:
    return (len(texts.data) + len(texts)) // 2 + 1


def _tokenize(
    texts: Strings, language: Language, vocabulary: Vocabulary, spans: NDArray[np.int64], in_pairs: bool = True
) -> Tokens:
    characters = characters_of(language)
    data, offsets = read_only(texts.data), read_only(texts.offsets)
    firsts = offsets[:-1].searchsorted(np.arange(0, offsets[-1] + 1, BLOCK_BYTES))
    edges = sorted({*firsts.tolist(), len(texts)})
    largest = int(lengths_of(offsets[edges]).max(initial=0)) + 1

    terms = np.empty(MOST_GROWTH * largest + 16, np.uint8)
    term_offsets = np.empty(largest + 1, np.int64)
    unknown_pages = np.zeros(CODE_POINTS >> PAGE_SHIFT, np.uint8)
    most_tokens = _most_tokens(texts)
    ids, flags = np.empty(most_tokens, np.uint32), np.empty(most_tokens, np.uint8)
    text_offsets = np.zeros(len(texts) + 1, np.int64)
    topics = WHOLE_TOPICS if language.code in CHINESE else NO_TOPICS if language.code == "ja" else CLOSED_TOPICS
    tables = characters.entries, characters.folded, entities(), int(language.apostrophe), topics
    done = 0
    for first, last in pairwise(edges):
        text_ends = text_offsets[first + 1 : last + 1]
        outputs = terms, term_offsets, flags[done:], text_ends, unknown_pages, spans[2 * done :]
        block = data, offsets[first : last + 1], *tables, *outputs
        count = scan(*block)
        while unknown_pages.any():
            if last < len(texts):  # so that no later block need be scanned twice
                mark_unknown(data[offsets[last] : offsets[-1]], characters.entries, unknown_pages)
            characters.fill(np.flatnonzero(unknown_pages).tolist())
            unknown_pages[:] = 0
            count = scan(*block)
        cut = Strings(terms, term_offsets[: count + 1])
        ids[done : done + count] = vocabulary.add(
            _paired(cut, flags[done:]) if in_pairs and language.is_paired else cut
        )
        text_ends += done
        done += count

    ids, flags = ids[:done], flags[:done]
    if language.is_paired:
        flags &= ~np.uint8(PAIRED)
    flags |= _stop_flags(ids, vocabulary, language)
    return Tokens(vocabulary, ids, flags, text_offsets)


def _stop_flags(ids: NDArray[np.uint32], vocabulary: Vocabulary, language: Language) -> NDArray[np.uint8]:
    stop_ids = vocabulary.find(_stop_words(language.stop_words))
    stop_ids = stop_ids[stop_ids >= 0]
    if stop_ids.max(initial=-1) < len(stop_ids):  # they come first, as in an index
        return (ids < len(stop_ids)) * np.uint8(STOP)
    flags = np.zeros(len(vocabulary), np.uint8)
    flags[stop_ids] = STOP
    return flags.take(ids)


def _paired(units: Strings, flags: NDArray[np.uint8]) -> Strings:
    pairs = Strings(np.empty(2 * units.offsets[-1], np.uint8), np.empty_like(units.offsets))
    pair_up(units.data, units.offsets, flags, pairs.data, pairs.offsets)
    return pairs


@cache
def _stop_words(words: frozenset[str]) -> Strings:
    return Strings.of(sorted(words))
