"""Posts in another language than the index: how they are known, and which of their links are sure."""

import numpy as np
from numpy.typing import NDArray

from boun_ti.index.names.table import NAMING, Kind
from boun_ti.linking.mentions.shapes import Case, Form, Setting, Trait, cases_of, forms_of
from boun_ti.linking.model.forests import Floats

# Uses in the wiki, as its rates count them. A post with many rare words and few common ones is foreign.
RARE_BELOW, COMMON_FROM = 3, 100
# The chance that any link needs, and that which will do for a name that the article or the posts spell out.
SURE, SURE_IF_SPELT_OUT = 0.9, 0.8


def rarity_traits(rates: Floats) -> NDArray[np.uint8]:
    """Mark words by their rates in the wiki. One that is too small to have rates marks none."""
    is_rare, is_common = rates < np.log1p(RARE_BELOW), rates >= np.log1p(COMMON_FROM)
    return is_rare * np.uint8(Trait.RARE) | is_common * np.uint8(Trait.COMMON)


def in_foreign_posts(shapes: NDArray[np.uint16]) -> NDArray[np.int64]:
    return np.flatnonzero(shapes & np.uint16(Setting.IN_FOREIGN_POST))


def are_sure(
    shapes: NDArray[np.uint16], kinds: NDArray[np.uint16], proper: Floats, chances: Floats
) -> NDArray[np.bool_]:
    """The words around a name cannot vouch for it here, and the Spanish "Hoy" is seldom the island."""
    forms = forms_of(shapes)
    is_set_apart = (forms == Form.HASHTAG) | ((forms == Form.PLAIN) & (cases_of(shapes) == Case.CAPITAL))
    is_own_name = is_set_apart & (kinds & np.uint16(NAMING) > 0)
    is_spelt_out = (chances >= SURE_IF_SPELT_OUT) & (kinds & np.uint16(NAMING | Kind.LEAD | Kind.LONGER_NAME) > 0)
    is_whole = (forms != Form.HASHTAG_PIECE) & (forms != Form.HANDLE_PIECE)
    return (chances >= SURE) | ((proper >= 0.5) & is_whole & (is_own_name | is_spelt_out))
