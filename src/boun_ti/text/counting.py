"""Numba kernels that count terms and recognise repeated texts."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from boun_ti.columns.counts import Counts
from boun_ti.columns.ragged import Offsets
from boun_ti.text.jit import inlined, read_only
from boun_ti.text.standalone import standalone_kernel
from boun_ti.text.strings import Strings
from boun_ti.text.tokens import AFTER_BREAK, MENTION, SIGN, UNCOUNTED, Tokens
from boun_ti.text.vocabulary import hash_strings

Ids = NDArray[np.uint32]
Hashes = NDArray[np.uint64]

MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


class Fingerprints(NamedTuple):
    """Three hashes of each text, from the finest to the coarsest. None takes in a link or a leading `RT @name`."""

    wordings: Hashes  # its terms, with their capitals and punctuation
    texts: Hashes  # its terms
    voices: Hashes  # its terms, but for mentions and numbers


def count_terms(tokens: Tokens, boundaries: Offsets | None = None) -> Counts:
    """Count each text's terms, but not stop words or mentions.

    With `boundaries`, row i counts the texts from `boundaries[i]` up to `boundaries[i + 1]` as one.
    """
    starts = tokens.offsets if boundaries is None else tokens.offsets[boundaries]
    room = int(np.minimum(np.diff(starts), len(tokens.vocabulary)).sum()) + 1
    offsets, terms, counts = np.zeros(len(starts), np.int64), np.empty(room, np.uint32), np.empty(room, np.uint32)
    running = np.zeros(len(tokens.vocabulary), np.uint32)
    _count(read_only(tokens.ids), read_only(tokens.flags), read_only(starts), running, offsets, terms, counts)
    return Counts(offsets, terms[: offsets[-1]], counts[: offsets[-1]])


def tally(values: Ids, totals: Ids) -> None:
    """Add 1 to `totals[value]` for each value. Unlike `np.bincount`, it makes no array and needs no GIL."""
    if len(values) and values.max() >= len(totals):
        raise IndexError("a value has no total")
    _tally(read_only(values), totals)


def fingerprint_texts(texts: Strings, tokens: Tokens) -> Fingerprints:
    """A text with no terms, such as a lone link or emoji, is hashed as it stands."""
    hashes, terms = np.empty((3, len(tokens)), np.uint64), tokens.vocabulary.strings
    columns = read_only(tokens.ids), read_only(tokens.flags), read_only(tokens.offsets)
    _fingerprint(*columns, tokens.repost_marks(), hash_strings(terms), terms.are_numbers(), hashes)
    found = Fingerprints(*hashes)
    wordless = np.flatnonzero(found.texts == 0)
    found.texts[wordless] = hash_strings(texts.take(wordless))
    for others in found.wordings, found.voices:
        np.copyto(others, found.texts, where=others == 0)
    return found


@standalone_kernel
def _count(
    ids: Ids, flags: NDArray[np.uint8], starts: Offsets, running: Ids, offsets: Offsets, terms: Ids, counts: Ids
) -> None:
    written = 0
    for row in range(len(starts) - 1):
        for at in range(starts[row], starts[row + 1]):
            # Without branches: whether a token is new, or a stop word, cannot be predicted.
            term = ids[np.uint64(at)]
            is_counted = flags[np.uint64(at)] & UNCOUNTED == 0
            terms[np.uint64(written)] = term
            written += is_counted & (running[term] == 0)
            running[term] += is_counted
        for at in range(offsets[row], written):
            counts[at] = running[terms[at]]
            running[terms[at]] = 0
        offsets[row + 1] = written


@standalone_kernel
def _tally(values: Ids, totals: Ids) -> None:
    for value in values:
        totals[value] += 1


@standalone_kernel
def _fingerprint(
    ids: Ids,
    flags: NDArray[np.uint8],
    offsets: Offsets,
    skipped: Offsets,
    hashes: Hashes,
    is_number: NDArray[np.bool_],
    fingerprints: Hashes,
) -> None:
    for row in range(len(skipped)):
        start = offsets[row] + skipped[row]
        wording = text = voice = np.uint64(0)
        for at in range(start, offsets[row + 1]):
            term, flag = ids[np.uint64(at)], flags[np.uint64(at)]
            wording = _mixed(wording, hashes[term] + np.uint64(flag | AFTER_BREAK * (at == start)))
            text = _mixed(text, hashes[term])
            voice = voice if flag & MENTION or is_number[term] else _mixed(voice, hashes[term] + np.uint64(flag & SIGN))
        fingerprints[0, row], fingerprints[1, row], fingerprints[2, row] = wording, text, voice


@inlined
def _mixed(state: np.uint64, value: np.uint64) -> np.uint64:
    return (state ^ state >> np.uint64(32) ^ value) * MULTIPLIER
