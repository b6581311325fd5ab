"""Each set's list: the candidates that are likely right, in order."""

import numpy as np

from boun_ti import _core
from boun_ti.columns.tables import Columns
from boun_ti.linking.model.forests import Model
from boun_ti.linking.tally import Tally, counts_of
from boun_ti.topics.exclusion import Exclusion
from boun_ti.topics.ranking.candidates import find_candidates


def list_subjects(tally: Tally, exclusion: Exclusion, model: Model) -> Columns:
    """Return rows of (set, article, score, confidence, supporting, voices), by set and then by falling score.

    A set in which no candidate is likely right still gets its best.
    """
    candidates = find_candidates(tally, exclusion)
    confidences = model["confidence"].chances(candidates.signals, tally.threads)
    orders = model["order"].scores(candidates.signals, tally.threads)
    listed, scores = _core.list_subjects(
        tally.links.index, candidates.own_signals, confidences, orders, tally.most_unknown
    )
    sets, articles, voices = (candidates.rows[name][listed] for name in ("set", "article", "voices"))
    return {
        "set": sets,
        "article": articles.astype(np.uint32),
        "score": scores,
        "confidence": confidences[listed],
        "supporting": counts_of(tally.posts_by_target, sets, articles, tally.threads),
        "voices": voices,
    }
