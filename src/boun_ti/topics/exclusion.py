"""Recognising titles that hold the user's keywords."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from boun_ti.columns.ragged import row_of_each
from boun_ti.errors import InputError
from boun_ti.text.languages import Language
from boun_ti.text.strings import Strings
from boun_ti.text.tokens import Tokens

_ENGLISH_PLURALS = (
    ("(?<!s)$", "s"),
    ("(s|x|z|ch|sh|o)$", r"\1es"),
    ("([aeiou]z)$", r"\1zes"),
    ("([^aeiou])y$", r"\1ies"),
    ("(ea|oa|ie|hoo|[aeo]l|ar)f$", r"\1ves"),
    ("(kni|li|wi)fe$", r"\1ves"),
    ("sis$", "ses"),
    (r"(^|wo|\w{3})(?<!hu)man$", r"\1men"),
    ("child$", "children"),
    ("person$", "people"),
    ("^(t|f|g)oo(th|t|se)$", r"\1ee\2"),
    ("^(m|l)ouse$", r"\1ice"),
    ("^ox$", "oxen"),
    ("^(bacteri|curricul|dat|medi|memorand|millenni|referend|spectr|stadi|strat|symposi)um$", r"\1a"),
    ("^(automat|criteri|mitochondri|phenomen)on$", r"\1a"),
    ("^(alumn|cact|foc|fung|nucle|octop|radi|stimul|syllab|termin)us$", r"\1i"),
    ("^(append|ind|matr|vert|vort)[ei]x$", r"\1ices"),
)
# Each looks like the plural of another word.
_SINGULARS = {
    *("alas", "andes", "angeles", "as", "atlas", "bias", "brussels", "does", "gas", "has", "his", "is", "james"),
    *("lens", "los", "mars", "means", "news", "paris", "series", "species", "this", "us", "wales", "was", "yes"),
}


class Exclusion:
    """A keyword of several words matches them in a row. Outside English, a plural is any word with the same stem."""

    def __init__(self, keywords: Sequence[str], language: Language) -> None:
        self._language = language
        self._phrases: list[list[str]] = []
        for keyword in keywords:
            if not (words := self._tokenize(Strings.of([keyword])).terms(0)):
                raise InputError(f"--exclude {keyword!r} holds no word.")
            self._phrases.append(words)

    def __bool__(self) -> bool:
        return bool(self._phrases)

    def excludes(self, texts: Strings) -> NDArray[np.bool_]:
        """Mark each title, or other short text, that holds a keyword or its plural."""
        excluded = np.zeros(len(texts), np.bool_)
        if not self:
            return excluded
        tokens = self._tokenize(texts)
        owners, terms = row_of_each(tokens.offsets), tokens.vocabulary.strings.tolist()
        spellings = terms if self._language.code == "en" else self._language.stem(terms)
        for words in self._phrases:
            starts = np.arange(len(tokens.ids) - len(words) + 1)
            starts = starts[owners[starts] == owners[starts + len(words) - 1]]
            for step, word in enumerate(words):
                inflections = self._inflections(word)
                is_inflection = np.array([spelling in inflections for spelling in spellings], np.bool_)
                starts = starts[is_inflection[tokens.ids[starts + step]]]
                # AIDS and CBS are no plurals, though NGOs is.
                found = zip(tokens.ids[starts + step].tolist(), owners[starts].tolist(), strict=True)
                starts = starts[[terms[term] == word or terms[term].upper() not in texts[row] for term, row in found]]
            excluded[owners[starts]] = True
        return excluded

    def _inflections(self, word: str) -> set[str]:
        if self._language.code != "en":
            return set(self._language.stem([word]))
        return {word} | {re.sub(ending, plural, word, count=1) for ending, plural in _ENGLISH_PLURALS} - _SINGULARS

    def _tokenize(self, texts: Strings) -> Tokens:
        from boun_ti.text.tokenizer import units_of

        return units_of(texts, self._language)
