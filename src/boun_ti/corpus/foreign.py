"""The function words of posts that are not in the index's language."""

from dataclasses import replace
from functools import cache
from itertools import pairwise

import numpy as np

from boun_ti.columns.ragged import Offsets
from boun_ti.text.languages import Language, listed_languages
from boun_ti.text.strings import Strings
from boun_ti.text.tokens import STOP, Tokens
from boun_ti.text.vocabulary import Vocabulary

# Function words are about a third of a post's words, and by accident a few in a hundred of another language's.
LEAST_SHARE = 0.1
# English posts on a war, or on bin Laden, are full of one or two German function words. Others must be there too.
COMMONEST, LEAST_SHARE_OF_OTHERS = 2, 0.04


class ForeignWords:
    """To an English index, the Italian "e" and the Spanish "la zona" are rare words that name a channel and a film."""

    def __init__(self, vocabulary: Vocabulary, own: Language) -> None:
        lists = list(map(vocabulary.find, _other_stop_words(own)))
        terms = np.setdiff1d(np.concatenate(lists), [-1])
        # Place 0 is for all the words that no list has.
        self._places = np.zeros(len(vocabulary), np.uint16)
        self._places[terms] = np.arange(1, len(terms) + 1)
        self._lists = np.array([np.append(False, np.isin(terms, listed)) for listed in lists])

    def stopped(self, tokens: Tokens, sets: Offsets | None = None) -> Tokens:
        """Flag the stop words of the other language that each set of posts uses most, if it uses them much."""
        places, flags = self._places.take(tokens.ids), None
        bounds = tokens.offsets[[0, -1] if sets is None else sets].tolist()
        for start, end in pairwise(bounds):
            uses = self._lists * np.bincount(places[start:end], minlength=self._lists.shape[1])
            language = uses.sum(axis=1).argmax()
            shares = np.sort(uses[language]) / max(end - start, 1)
            if shares.sum() >= LEAST_SHARE and shares[:-COMMONEST].sum() >= LEAST_SHARE_OF_OTHERS:
                flags = tokens.flags.copy() if flags is None else flags
                flags[start:end] |= self._lists[language, places[start:end]] * np.uint8(STOP)
        return tokens if flags is None else replace(tokens, flags=flags)


@cache
def _other_stop_words(own: Language) -> list[Strings]:
    others = (other for other in listed_languages() if other != own)
    return [Strings.of({own.fold(word) for word in other.stop_words} - own.stop_words) for other in others]
