"""How well texts fit each language: py3langid's model, run over a whole column in one kernel."""

from contextlib import suppress
from functools import cache
from typing import NamedTuple

import numpy as np
import py3langid
import xxhash
from numpy.typing import NDArray
from py3langid.langid import MODEL_FILE, LanguageIdentifier

from boun_ti.columns.ragged import Offsets
from boun_ti.errors import InputError
from boun_ti.text.jit import inlined, read_only
from boun_ti.text.standalone import standalone_kernel
from boun_ti.text.strings import Strings
from boun_ti.writing import cache_folder, replacing

# A half float's bits, moved to the places of a single's, are this many times too small.
_HALF_SCALE = np.float32(2.0**112)
_LANES = 16
# A row of weights is padded to a multiple of this, so that vector instructions add all of it.
_ROW_STEP = 32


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
        data, starts, ends = texts.data.copy(), read_only(texts.offsets[:-1]), texts.offsets[1:].copy()
        _unstretch(data, starts, ends)
        found = np.empty(len(data), np.int32)
        _find_features(data, starts, ends, self.moves, self.rows, self.features, np.empty(_LANES, np.int64), found)
        damped = np.log1p(np.arange((ends - starts).max(initial=0) + 1, dtype=np.float32))
        scores, counts = np.zeros((len(texts), len(self.priors)), np.float32), np.zeros(len(self.weights), np.int32)
        _add_weights(found, starts, ends, damped, self.priors, self.weights, counts, scores)
        return scores[:, : len(self.codes)]


@cache
def detector() -> Detector:
    """Unpacking the model takes as long as detecting 100,000 posts, so it is kept in the user's cache folder."""
    folder, name = cache_folder("languages"), f"py3langid-{py3langid.__version__}"
    for path in folder.glob(f"{name}.*.npy"):
        with suppress(OSError, ValueError, EOFError, LookupError):
            kept = np.load(path, "r")
            # The kernel checks no state or feature, so the file's name holds its checksum.
            if path.name == f"{name}.{_checksum(kept)}.npy":
                return _detector_of(kept)
    record = _unpacked_model()
    with suppress(OSError, InputError):
        folder.mkdir(parents=True, exist_ok=True)
        with replacing(folder / f"{name}.{_checksum(record)}.npy") as draft:
            np.save(draft, record)
    return _detector_of(record)


def _unpacked_model() -> NDArray[np.void]:
    """Return one record, with a field for each of a detector's arrays."""
    model = LanguageIdentifier.from_model_file(MODEL_FILE)
    padding = 0, -len(model.nb_classes) % _ROW_STEP
    weights = np.pad(np.asarray(model.nb_ptc, np.float16).view(np.uint16), [(0, 0), padding])
    automaton = np.asarray(model.tk_nextmove), np.asarray(model.tk_row), np.array(model.tk_output, np.int32)
    arrays = Detector(np.array(model.nb_classes), np.pad(model.nb_pc, padding), weights, *automaton)._asdict()
    record = np.zeros(1, np.dtype([(name, array.dtype, array.shape) for name, array in arrays.items()], align=True))
    record[0] = tuple(arrays.values())
    return record


def _checksum(record: NDArray[np.void]) -> str:
    layout = [(name, record[name].dtype.str, record[name].shape) for name in Detector._fields]
    return xxhash.xxh3_64_hexdigest(record.view(np.uint8).data, xxhash.xxh3_64_intdigest(repr(layout).encode()))


def _detector_of(record: NDArray[np.void]) -> Detector:
    return Detector(*(read_only(record[name][0]) for name in Detector._fields))


@inlined
def _single(half: np.int64) -> np.float32:
    """Numba has no half floats."""
    return np.uint32((half & 0x8000) << 16 | (half & 0x7FFF) << 13).view(np.float32) * _HALF_SCALE


@standalone_kernel
def _unstretch(data: NDArray[np.uint8], starts: Offsets, ends: Offsets) -> None:
    """Shorten each text in place."""
    for text in range(len(starts)):
        at = kept = starts[text]
        previous, repeats = np.int64(-1), 0
        while at < ends[text]:
            first, letter = kept, np.int64(0)
            while at < ends[text] and (kept == first or data[at] & 0xC0 == 0x80):
                data[kept], letter = data[at], letter << 8 | data[at]
                at, kept = at + 1, kept + 1
            repeats, previous = (repeats + 1) * (letter == previous), letter
            kept = kept if repeats < 2 else first
        ends[text] = kept


@standalone_kernel
def _find_features(
    data: NDArray[np.uint8],
    starts: Offsets,
    ends: Offsets,
    moves: NDArray[np.uint32],
    rows: NDArray[np.uint16],
    features: NDArray[np.int32],
    states: NDArray[np.int64],
    found: NDArray[np.int32],
) -> None:
    """Each move waits for memory, so several texts are walked in step."""
    for first in range(0, len(starts), _LANES):
        lanes, longest = min(_LANES, len(starts) - first), 0
        for lane in range(lanes):
            states[lane], longest = 0, max(longest, ends[first + lane] - starts[first + lane])
        for step in range(longest):
            for lane in range(lanes):
                at = starts[first + lane] + step
                if at < ends[first + lane]:
                    states[lane] = moves[np.int64(rows[states[lane]]) << 8 | data[at]]
                    found[at] = features[states[lane]]


@standalone_kernel
def _add_weights(
    found: NDArray[np.int32],
    starts: Offsets,
    ends: Offsets,
    damped: NDArray[np.float32],
    priors: NDArray[np.float32],
    weights: NDArray[np.uint16],
    counts: NDArray[np.int32],
    scores: NDArray[np.float32],
) -> None:
    for text in range(len(scores)):
        distinct, own = starts[text], scores[text]
        for feature in found[starts[text] : ends[text]]:
            if feature >= 0:
                found[distinct] = feature
                distinct += counts[feature] == 0
                counts[feature] += 1
        for feature in found[starts[text] : distinct]:
            times, row = damped[counts[feature]], weights[feature]
            counts[feature] = 0
            for language in range(len(own)):
                own[language] += times * _single(np.int64(row[language]))
        for language in range(len(own) if distinct > starts[text] else 0):
            own[language] += priors[language]
