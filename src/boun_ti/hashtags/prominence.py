"""From the similarities of one burst's candidates to their scores, by each method."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from boun_ti.hashtags.candidates import Candidates
from boun_ti.hashtags.influence import influence_matrix, learn_weights, walk
from boun_ti.hashtags.signals.attention import attention_similarity
from boun_ti.hashtags.signals.context import context_similarity
from boun_ti.hashtags.signals.gathering import Signals
from boun_ti.hashtags.signals.mentions import Scored
from boun_ti.index.reader import StoredIndex

Floats = NDArray[np.float64]

SIMILARITIES = ("mentions", "context", "attention", "topic")
ALONE = {"m": "mentions", "c": "context", "t": "attention", "cosine": "topic"}
DEFAULT_WEIGHTS = {"context": 2, "attention": 2, "topic": 4}
FLOOR = 0.1  # of the best candidate's value, so that no one signal has a veto


@dataclass(frozen=True, eq=False)
class Ranking:
    """A burst's entities, best first. A similarity is NaN where it is unknown, and `weights` names those used."""

    entities: NDArray[np.int64]
    scores: Floats
    similarities: dict[str, Floats]
    weights: dict[str, float]


def rank_entities(
    index: StoredIndex, candidates: Candidates, topic: Scored | None, signals: Signals, method: str, top: int
) -> Ranking:
    context, shares_a_term = context_similarity(index, candidates.words, candidates.entities, signals.edits)
    kept = shares_a_term | (method == "default")
    entities = candidates.entities[kept]
    attention, unmoved = _attention(entities, signals)
    similarities = {
        "mentions": candidates.mentions[kept],
        "context": context[kept],
        "attention": attention,
        "topic": np.full(len(entities), np.nan) if topic is None else topic.of(entities),
    }
    usable = {name: values for name, values in similarities.items() if (values > 0).any()}
    if method == "default":  # The topic's score has already weighed the mentions, and the article as it stood.
        usable = {
            name: values
            for name, values in usable.items()
            if name in DEFAULT_WEIGHTS and (name != "context" or signals.edits)
        }
    if method in ALONE:
        scores, weights = similarities[ALONE[method]], {ALONE[method]: 1.0}
    elif not usable:
        scores, weights = np.zeros(0), {}
    else:
        # Nothing is known to have happened to a page whose views are missing, so it scores as steady views would.
        usable = {name: np.where(np.isnan(values), unmoved, values) for name, values in usable.items()}
        scores, weights = _by_influence(index, entities, usable) if method == "slides" else _by_product(usable)
    best = np.argsort(-scores, kind="stable")[:top]
    best = best[scores[best] > 0]
    return Ranking(entities[best], scores[best], {name: values[best] for name, values in similarities.items()}, weights)


def _attention(entities: NDArray[np.int64], signals: Signals) -> tuple[Floats, float]:
    """Return each entity's T, and that of a page with steady views."""
    if not signals.views:
        return np.full(len(entities), np.nan), 0.0
    unknown = np.full(len(signals.posts), np.nan)
    views = [*(signals.views.get(entity, unknown) for entity in entities.tolist()), np.diff(signals.edges) / 1e9]
    similarities = attention_similarity(signals.posts, np.array(views))
    return similarities[:-1], float(np.nan_to_num(similarities[-1]))


def _by_product(similarities: dict[str, Floats]) -> tuple[Floats, dict[str, float]]:
    """Return the weighted geometric mean of the similarities, each as a share of the best candidate's."""
    total = sum(DEFAULT_WEIGHTS[name] for name in similarities)
    weights = {name: DEFAULT_WEIGHTS[name] / total for name in similarities}
    shares = [(FLOOR + (1 - FLOOR) * values / values.max()) ** weights[name] for name, values in similarities.items()]
    return np.prod(shares, axis=0), weights


def _by_influence(
    index: StoredIndex, entities: NDArray[np.int64], similarities: dict[str, Floats]
) -> tuple[Floats, dict[str, float]]:
    seeds = np.column_stack([values / values.sum() for values in similarities.values()])
    influences = walk(influence_matrix(entities, *index.links.incoming(entities), len(index)), seeds)
    weights, _ = learn_weights(seeds, influences)
    return influences @ weights, dict(zip(similarities, weights.tolist(), strict=True))
