"""Each set's list: the candidates that are likely right, in order."""

import numpy as np
from numpy.typing import NDArray

from boun_ti.columns.ragged import row_maxima
from boun_ti.columns.tables import Columns
from boun_ti.linking.model.forests import Floats, Model, SignalTable
from boun_ti.linking.tally import Tally, counts_of
from boun_ti.topics.exclusion import Exclusion
from boun_ti.topics.flags.clarity import SURE
from boun_ti.topics.ranking.candidates import Candidates, find_candidates
from boun_ti.topics.ranking.signals import row_signals

LEAST_CONFIDENCE, IMPROBABLE = 0.5, 0.2
# The named part of a score is a product of powers: of the confidence, the row's weight, and the odds of its order.
WEIGHT_POWER, WEIGHT_FLOOR, ORDER_POWER = 0.5, 0.01, 0.5
# So is the described part. Each signal has a floor, and a power from a conditional logit on the judged sets.
DESCRIBED = {"cosine_to_best": (0.3, 0.55), "opening_to_best": (0.05, 0.3), "breadth_to_best": (0.05, 1.1)}
LEAST_TRUST = 0.15
# A name whose title the posts' words match, and which no post was found to link, is a namesake.
NAMESAKE_COST = 2
# Of two rows whose openings and titles are this alike, only the better is listed.
SAME_SUBJECT = 0.3


def list_subjects(tally: Tally, exclusion: Exclusion, model: Model) -> Columns:
    """Return rows of (set, article, score, confidence, supporting, voices), by set and then by falling score.

    A set in which no candidate is likely right still gets its best.
    """
    candidates = find_candidates(tally, exclusion)
    (own, signals), sets, offsets = row_signals(tally, candidates), candidates.sets, candidates.offsets
    confidences = model["confidence"].chances(signals, tally.threads)
    scores = _scores(tally, candidates, signals, confidences, model["order"].scores(signals, tally.threads))
    scores[_guesses(tally, candidates, confidences)] = 0
    is_listed = (confidences >= LEAST_CONFIDENCE) | (scores == row_maxima(scores, offsets)[sets])
    rows, larger = own.twins(SAME_SUBJECT)
    is_listed[np.where(scores[rows] > scores[larger], larger, rows)[is_listed[rows] & is_listed[larger]]] = False
    listed = np.flatnonzero(is_listed)
    listed = listed[np.lexsort((-scores[listed], sets[listed]))]
    sets, articles = sets[listed], candidates.articles[listed]
    return {
        "set": sets,
        "article": articles.astype(np.uint32),
        "score": scores[listed],
        "confidence": confidences[listed],
        "supporting": counts_of(tally.posts_by_target, sets, articles, tally.threads),
        "voices": candidates.voices[listed],
    }


def _scores(tally: Tally, candidates: Candidates, signals: SignalTable, confidences: Floats, order: Floats) -> Floats:
    def of(name: str) -> NDArray[np.float64]:
        return signals.values(name).astype(np.float64)

    lag = row_maxima(order, candidates.offsets)[candidates.sets] - order
    weights = (of("weight_to_greatest") + WEIGHT_FLOOR) / (1 + WEIGHT_FLOOR)
    named = np.log(confidences, dtype=np.float64) + WEIGHT_POWER * np.log(weights) - ORDER_POWER * lag
    described = sum(power * np.log((of(name) + floor) / (1 + floor)) for name, (floor, power) in DESCRIBED.items())
    described -= NAMESAKE_COST * (candidates.voices == 0) * of("proper") * of("title_cosine")
    trust = _trust(tally, candidates, confidences)[candidates.sets]
    return np.exp((LEAST_TRUST + (1 - LEAST_TRUST) * trust) * named + (1 - trust) * described).astype(np.float32)


def _trust(tally: Tally, candidates: Candidates, confidences: Floats) -> NDArray[np.float64]:
    """Return how far links decide each set's order, from 0 to 1. The cosine decides the rest.

    Links tell little where no row is sure, or where a name with no article outweighs them all.
    """
    sureness = np.minimum(row_maxima(confidences, candidates.offsets).astype(np.float64) / SURE, 1)
    heaviest = row_maxima(candidates.weights, candidates.offsets)
    return sureness**2 * np.minimum((heaviest + 1) / (tally.most_unknown + 1), 1) ** 2


def _guesses(tally: Tally, candidates: Candidates, confidences: Floats) -> NDArray[np.bool_]:
    """Mark the improbable rows that no post names, where every voice names another."""
    has_subject = row_maxima(candidates.voices, candidates.offsets) == tally.voices
    return (candidates.voices == 0) & (confidences < IMPROBABLE) & has_subject[candidates.sets]
