"""The names that posts use and the index has no article for."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from boun_ti.linking.mentions.finding import FIRST_BYTE_OF_UNITS
from boun_ti.linking.mentions.shapes import Form, Setting, forms_of, has_any
from boun_ti.linking.model.forests import Floats, Integers
from boun_ti.linking.pool import Pool

LEAST_CONFIDENCE = 0.5
# A last word stands for the full name that at least this share of its voices spell out.
SPELT_OUT = 0.15
# A word that ends a phrase this seldom in the wiki is an adjective, whatever its capital.
LEAST_ENDINGS = 0.15
_IS_WHOLE = np.isin(list(Form), (Form.PLAIN, Form.HASHTAG, Form.CASHTAG))


@dataclass(frozen=True, eq=False)
class UnknownNames:
    """For each usage: the name that it stands for, and the chance that this is a name, or 0."""

    names: Integers
    confidences: Floats


def find_unknown_names(
    pool: Pool, is_linked: NDArray[np.bool_], judged: Integers, chances: Floats, endings: Floats
) -> UnknownNames:
    """Pool the `chances` of the `judged` usages, so that a name also counts in small letters and as a hashtag."""
    mentions = pool.mentions
    names, voices, count = mentions.usage_names, mentions.usages["voices"].astype(np.float64), len(mentions.names)
    is_alone = ~has_any(mentions.usages["shape"], Setting.IN_NAME | Setting.IN_RUN)
    weights = voices[judged] * np.where(is_alone[judged], 1, 0.01)
    pooled = np.bincount(names[judged], weights * chances, count) / np.maximum(
        np.bincount(names[judged], weights, count), 1e-9
    )
    # What is mostly linked has an article, though some of its usages fell short.
    pooled[(pooled < LEAST_CONFIDENCE) | (2 * np.bincount(names, voices * is_linked, count) > mentions.name_voices)] = 0
    pooled[(mentions.lengths == 1) & (endings < LEAST_ENDINGS)] = 0
    if mentions.is_paired:  # Only capitals tell where a name that the index lacks begins and ends.
        pooled[mentions.spell(np.arange(count)).cut(0, np.ones(count, np.int64)).data >= FIRST_BYTE_OF_UNITS] = 0

    full = np.flatnonzero((pooled > 0) & (mentions.lengths == 2))
    full = full[np.argsort(mentions.name_voices[full], kind="stable")]
    surnames = pool.word_names[mentions.name_words[mentions.name_offsets[full] + 1]]
    is_short_for = (surnames >= 0) & (mentions.name_voices[full] >= SPELT_OUT * mentions.name_voices[surnames])
    standing_for = np.arange(count)
    standing_for[surnames[is_short_for]] = full[is_short_for]

    is_whole = _IS_WHOLE[forms_of(mentions.usages["shape"])]
    return UnknownNames(standing_for[names], (pooled[names] * is_whole).astype(np.float32))
