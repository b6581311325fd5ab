"""Finding typed words and phrases among tokens."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from boun_ti.text.languages import Language
from boun_ti.text.strings import Strings
from boun_ti.text.tokens import HASHTAG, MENTION, SIGN, STOP, UPPER, Tokens
from boun_ti.text.vocabulary import Vocabulary, hash_strings

SPANS = pl.Schema(dict.fromkeys(("row", "first_token", "last_token", "phrase"), pl.Int64))


class _Step(NamedTuple):
    terms: NDArray[np.int64]
    flags: int  # that the token must have


class Phrases:
    """Letter case and accents do not matter, a # or @ does, and a final * stands for any ending.

    A phrase also matches as one word, as in a hashtag. With `as_names`, one of function words must be in capitals.
    """

    def __init__(self, typed: Sequence[str], language: Language, vocabulary: Vocabulary, as_names: bool = False):
        from boun_ti.text.tokenizer import units_of, words_of

        self._vocabulary, tokens = vocabulary, units_of(Strings.of(typed), language)
        self._first_units = hash_strings(words_of(vocabulary.strings, language)) if language.is_paired else None
        self._spellings: list[tuple[int, list[_Step]]] = []
        for number, text in enumerate(typed):
            words, flags = tokens.terms(number), tokens.flags[tokens.offsets[number] : tokens.offsets[number + 1]]
            is_open = text.endswith("*") and not as_names
            needed = (flags & (HASHTAG | MENTION | SIGN | UPPER * as_names)).tolist()
            if as_names and (flags & (STOP | UPPER) == STOP).all():
                continue
            steps = [
                _Step(self._terms(word, is_open and place == len(words) - 1, needed[place]), needed[place])
                for place, word in enumerate(words)
            ]
            as_tag = HASHTAG * (as_names or language.is_paired)
            joined = [_Step(self._terms("".join(words), is_open, as_tag), as_tag)] * (len(words) > 1)
            self._spellings += [
                (number, way) for way in (steps, joined) if way and all(len(step.terms) for step in way)
            ]

    def find(self, tokens: Tokens) -> pl.DataFrame:
        """Return rows of SPANS. As in links, tokens are counted from after any `RT @name`, which matches nothing."""
        found = [SPANS.to_frame()]
        if not self._spellings:
            return found[0]
        openers = np.flatnonzero(np.isin(tokens.ids, np.concatenate([way[0].terms for _, way in self._spellings])))
        rows = np.searchsorted(tokens.offsets, openers, "right") - 1
        firsts = openers - (tokens.offsets[:-1] + tokens.repost_marks())[rows]
        for number, steps in self._spellings:
            kept = np.flatnonzero((firsts >= 0) & (openers + len(steps) <= tokens.offsets[rows + 1]))
            for place, step in enumerate(steps):
                at = openers[kept] + place
                kept = kept[np.isin(tokens.ids[at], step.terms) & (tokens.flags[at] & step.flags == step.flags)]
            columns = rows[kept], firsts[kept], firsts[kept] + len(steps) - 1, np.full(len(kept), number)
            found.append(pl.DataFrame(columns, SPANS, orient="col"))
        return pl.concat(found)

    def _terms(self, word: str, is_open: bool, flags: int) -> NDArray[np.int64]:
        if is_open:
            return self._vocabulary.strings.starting_with(word)
        if self._first_units is not None and not flags & (HASHTAG | MENTION):
            return np.flatnonzero(self._first_units == hash_strings(Strings.of([word])))
        found = self._vocabulary.find(Strings.of([word]))
        return found[found >= 0]
