"""How well texts fit each language: py3langid's model, run over a whole column in one kernel."""

from contextlib import suppress
from functools import cache
from typing import NamedTuple
from zipfile import BadZipFile

import numpy as np
import py3langid
from numpy.typing import NDArray
from py3langid.langid import MODEL_FILE, LanguageIdentifier

from boun_ti.errors import InputError
from boun_ti.text.jit import inlined, read_only
from boun_ti.text.standalone import standalone_kernel
from boun_ti.text.strings import Strings
from boun_ti.writing import cache_folder, replacing

# A half float's bits, moved to the places of a single's, are this many times too small.
_HALF_SCALE = np.float32(2.0**112)


class Detector(NamedTuple):
    """Naive Bayes over runs of bytes, which an automaton finds."""

    codes: NDArray[np.str_]  # a language with two scripts is there twice
    priors: NDArray[np.float32]
    weights: NDArray[np.uint16]  # half floats, by feature and language
    moves: NDArray[np.uint32]  # rows of the next state for each byte
    rows: NDArray[np.uint16]  # of each state
    features: NDArray[np.int32]  # of each state, or -1

    def scores(self, texts: Strings) -> NDArray[np.float32]:
        """Return each text's log-likelihoods, all 0 if it has no feature. A run of one letter counts as two."""
        damped = np.log1p(np.arange(np.diff(texts.offsets).max(initial=0) + 1, dtype=np.float32))
        scores = np.zeros((len(texts), len(self.priors)), np.float32)
        counts, found = np.zeros(len(self.weights), np.int32), np.empty(len(self.weights) + 1, np.int32)
        model = self.priors, self.weights, self.moves, self.rows, self.features
        _score(read_only(texts.data), read_only(texts.offsets), damped, *model, counts, found, scores)
        return scores


@cache
def detector() -> Detector:
    """Unpacking the model takes as long as detecting 100,000 posts, so it is kept in the user's cache folder."""
    path = cache_folder("languages") / f"py3langid-{py3langid.__version__}.npz"
    with suppress(OSError, ValueError, EOFError, KeyError, BadZipFile), path.open("rb") as file, np.load(file) as kept:
        return Detector(*(kept[name] for name in Detector._fields))
    model = LanguageIdentifier.from_model_file(MODEL_FILE)
    weights = np.asarray(model.nb_ptc, np.float16).view(np.uint16)
    automaton = np.asarray(model.tk_nextmove), np.asarray(model.tk_row), np.array(model.tk_output, np.int32)
    unpacked = Detector(np.array(model.nb_classes), model.nb_pc, weights, *automaton)
    with suppress(OSError, InputError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft:
            np.savez(draft, **unpacked._asdict())
    return unpacked


@inlined
def _single(half: np.int64) -> np.float32:
    """Numba has no half floats."""
    return np.uint32((half & 0x8000) << 16 | (half & 0x7FFF) << 13).view(np.float32) * _HALF_SCALE


@standalone_kernel
def _score(
    data: NDArray[np.uint8],
    offsets: NDArray[np.int64],
    damped: NDArray[np.float32],
    priors: NDArray[np.float32],
    weights: NDArray[np.uint16],
    moves: NDArray[np.uint32],
    rows: NDArray[np.uint16],
    features: NDArray[np.int32],
    counts: NDArray[np.int32],
    found: NDArray[np.int32],
    scores: NDArray[np.float32],
) -> None:
    for text in range(len(scores)):
        state, distinct, repeats = np.int64(0), 0, 0
        start, previous = offsets[text], np.int64(-1)
        while start < offsets[text + 1]:
            end, letter = start + 1, np.int64(data[start])
            while end < offsets[text + 1] and data[end] & 0xC0 == 0x80:
                end, letter = end + 1, letter << 8 | data[end]
            repeats, previous = (repeats + 1) * (letter == previous), letter
            for at in range(start, end if repeats < 2 else start):
                state = np.int64(moves[np.int64(rows[state]) << 8 | data[at]])
                feature = features[state]
                if feature >= 0:
                    found[distinct] = feature
                    distinct += counts[feature] == 0
                    counts[feature] += 1
            start = end
        own = scores[text]
        for feature in found[:distinct]:
            times, row = damped[counts[feature]], weights[feature]
            counts[feature] = 0
            for language in range(len(own)):
                own[language] += times * _single(np.int64(row[language]))
        for language in range(len(own) if distinct else 0):
            own[language] += priors[language]
