"""Each set's list: the candidates that are likely right, in order."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from boun_ti.linking.model import Floats, Model
from boun_ti.linking.tally import Tally, counts_of
from boun_ti.text.ragged import row_maxima
from boun_ti.topics.exclusion import Exclusion
from boun_ti.topics.flags.clarity import SURE
from boun_ti.topics.ranking.candidates import Candidates, find_candidates
from boun_ti.topics.ranking.signals import row_signals

LEAST_CONFIDENCE = 0.5
# A score is the confidence, times these powers of the row's weight and of the odds that the order's forest gives it.
WEIGHT_POWER, WEIGHT_FLOOR, ORDER_POWER = 0.3, 0.01, 0.5
COSINE_FLOOR = 0.3  # for the rows that are not among the nearest
# Of two rows whose openings and titles are this alike, only the better is listed.
SAME_SUBJECT = 0.3


def list_subjects(tally: Tally, exclusion: Exclusion, model: Model) -> pl.DataFrame:
    """Return rows of (set, article, score, confidence, supporting, voices), by set and then by falling score.

    A set in which no candidate is likely right still gets its best.
    """
    candidates = find_candidates(tally, exclusion)
    (own, signals), sets, offsets = row_signals(tally, candidates), candidates.sets, candidates.offsets
    confidences, order = (
        model["confidence"].chances(signals, tally.threads),
        model["order"].scores(signals, tally.threads),
    )
    order -= row_maxima(order, offsets)[sets]
    as_named = _log(confidences) + WEIGHT_POWER * _log(own.weight_to_greatest + WEIGHT_FLOOR) + ORDER_POWER * order
    as_described = _log(
        (own.cosine_to_best + COSINE_FLOOR) / (1 + COSINE_FLOOR) * own.opening_to_best * own.breadth_to_best
    )
    trust = _trust(tally, candidates, confidences)[sets]
    scores = np.exp(trust * as_named + (1 - trust) * as_described).astype(np.float32)
    is_listed = (confidences >= LEAST_CONFIDENCE) | (scores == row_maxima(scores, offsets)[sets])
    rows, larger = own.twins(SAME_SUBJECT)
    is_listed[np.where(scores[rows] > scores[larger], larger, rows)[is_listed[rows] & is_listed[larger]]] = False
    listed = np.flatnonzero(is_listed)
    listed = listed[np.lexsort((-scores[listed], sets[listed]))]
    sets, articles = sets[listed], candidates.articles[listed]
    columns = {
        "set": sets,
        "article": articles.astype(np.uint32),
        "score": scores[listed],
        "confidence": confidences[listed],
        "supporting": counts_of(tally.posts_by_target, sets, articles, tally.threads),
        "voices": candidates.voices[listed],
    }
    return pl.DataFrame(columns)


def _trust(tally: Tally, candidates: Candidates, confidences: Floats) -> NDArray[np.float64]:
    """Return how far links decide each set's order, from 0 to 1. The cosine decides the rest.

    Links tell little where no row is sure, or where a name with no article outweighs them all.
    """
    sureness = np.minimum(row_maxima(confidences, candidates.offsets).astype(np.float64) / SURE, 1)
    heaviest = row_maxima(candidates.weights, candidates.offsets)
    return sureness**2 * np.minimum((heaviest + 1) / (tally.most_unknown + 1), 1) ** 2


def _log(values: NDArray[np.floating]) -> NDArray[np.float64]:
    return np.log(np.maximum(values, 1e-6), dtype=np.float64)
