"""The language that a post declares, or else the one that it seems to be in."""

import re
from functools import cache

import polars as pl

UNKNOWN = "und"
# Twitter's marks for posts with no words, and the codes that it still uses after ISO withdrew them.
_NO_LANGUAGE = {UNKNOWN, "zxx", "art", "qam", "qct", "qht", "qme", "qst", "na", "nan", "un"}
_RENAMED = {"in": "id", "iw": "he", "ji": "yi", "nb": "no", "fil": "tl"}
_NOT_WORDS = r"(?i)(?:https?://\S+|www\.\S+|^RT\b|[@#]\w+|&\w+;|[^\p{L}\p{M}'’])+"
_STRETCHED = re.compile(r"(.)\1{2,}")
_ENOUGH_CHARACTERS = 1_000
# How much likelier, as a logarithm, another language must be. Names alone make a few words look foreign.
_SURE_MARGIN = 15
_TELLING = re.compile(r"\S+ \S+ \S|[^\0-\u036f\u1e00-\u206f]")


def language_code(declared: str) -> str | None:
    """Read "en-GB", "eng" and "English". A list, as in "['en', 'fr']", gives its first."""
    word = found[0] if (found := re.search("[a-z]+", declared.lower())) else UNKNOWN
    code = _codes().get(word, word) if len(word) > 2 and word not in _NO_LANGUAGE else word
    return None if code in _NO_LANGUAGE or len(code) not in (2, 3) else _RENAMED.get(code, code)


def languages_of(texts: pl.Series, declared: pl.Series, wanted: list[str]) -> tuple[pl.Series, pl.Series]:
    """Return each post's likeliest language, and whether it could be in a wanted one."""
    if not declared.has_nulls():
        return declared, declared.is_in(wanted)
    from py3langid import rank

    rows = declared.is_null().arg_true()
    words = texts.gather(rows).str.slice(0, _ENOUGH_CHARACTERS).str.replace_all(_NOT_WORDS, " ")
    words = words.str.strip_chars().str.to_lowercase()
    likeliest, unsure = {"": UNKNOWN}, {"": True}
    for text in filter(None, words.unique()):
        scores = dict(rank(_STRETCHED.sub(r"\1\1", text)))
        likeliest[text], best = next(iter(scores.items()))
        unsure[text] = any(best - scores.get(code, -1e9) < _SURE_MARGIN for code in wanted) or not _TELLING.search(text)
    languages = declared.clone().scatter(rows, words.replace_strict(likeliest))
    return languages, declared.is_in(wanted).scatter(rows, words.replace_strict(unsure))


@cache
def _codes() -> dict[str, str]:
    from babel import Locale
    from babel.core import get_global

    names = {name.lower(): code for code, name in Locale("en").languages.items() if len(code) == 2}
    return names | {code: short for code, short in get_global("language_aliases").items() if len(short) == 2}
