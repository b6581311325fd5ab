"""The language that a post declares, or else the one that it seems to be in."""

import re
from functools import cache

import numpy as np
import polars as pl

from boun_ti.jobs import Workers
from boun_ti.text.languages import SAME_LANGUAGE
from boun_ti.text.strings import Strings
from boun_ti.threads import thread_count

UNKNOWN = "und"
# Twitter's marks for posts with no words, and the codes that it still uses after ISO withdrew them.
_NO_LANGUAGE = {UNKNOWN, "zxx", "art", "qam", "qct", "qht", "qme", "qst", "na", "nan", "un"}
_RENAMED = {"in": "id", "iw": "he", "ji": "yi", "nb": "no", "fil": "tl"}
_NOT_WORDS = r"(?i)(?:https?://\S+|www\.\S+|^RT\b|[@#]\w+|&\w+;|[^\p{L}\p{M}'’])+"
# Weibo's #topic# has no space after it, so its second sign would make a hashtag of the text.
_TOPIC = r"#([^#\s]*\p{Han}[^#\s]*)#|[^#\s]#(\p{Han})"
_ENOUGH_CHARACTERS = 1_000
# Of a thread's step. Each has a fixed cost in polars, of about 3,000 posts.
_FEWEST_POSTS, _MOST_POSTS = 4_000, 25_000
# How much likelier, as a logarithm, another language must be. Names alone make a few words look foreign.
_SURE_MARGIN = 15
# The first of several languages keeps the posts that hardly lean either way, such as a lone name.
_HEAD_START = 3
_TELLING = r"\S \S+ \S|[^\x00-\u036f\u1e00-\u206f]"


def language_code(declared: str) -> str | None:
    """Read "en-GB", "eng" and "English". A list, as in "['en', 'fr']", gives its first."""
    word = found[0] if (found := re.search("[a-z]+", declared.lower())) else UNKNOWN
    code = _codes().get(word, word) if len(word) > 2 and word not in _NO_LANGUAGE else word
    return None if code in _NO_LANGUAGE or len(code) not in (2, 3) else _RENAMED.get(code, code)


def languages_of(
    texts: pl.Series, declared: pl.Series, wanted: list[str], threads: int | None
) -> tuple[pl.Series, pl.Series]:
    """Return each post's likeliest language, and whether it could be in a wanted one."""
    if not declared.has_nulls():
        return declared, declared.is_in(wanted)
    rows = declared.is_null().arg_true()
    guesses = _guess(texts.gather(rows), wanted, threads)
    languages = declared.clone().scatter(rows, guesses["likeliest"])
    return languages, declared.is_in(wanted).scatter(rows, guesses["is_possible"])


def language_places(texts: pl.Series, declared: pl.Series, codes: list[str], threads: int | None) -> pl.Series:
    """Return the place among `codes` of each post's language, or 0 for a post in none of them."""
    known = {code: place for place, code in enumerate(codes)}
    places = declared.replace(SAME_LANGUAGE).replace_strict(known, default=0, return_dtype=pl.Int64)
    if not declared.has_nulls():
        return places
    rows = declared.is_null().arg_true()
    return places.scatter(rows, _guess(texts.gather(rows), codes, threads)["place"])


def _guess(texts: pl.Series, wanted: list[str], threads: int | None) -> pl.DataFrame:
    """Return each text's likeliest language, whether a wanted one is possible, and the place of the best if so."""
    from boun_ti.posts.detection import detector

    model = detector()
    codes, columns = pl.Series(model.codes.tolist()), [model.codes == code for code in wanted or [UNKNOWN]]

    def guess(some: pl.DataFrame) -> pl.DataFrame:
        words = some["text"].str.slice(0, _ENOUGH_CHARACTERS).str.replace_all(_TOPIC, " $1$2")
        words = words.str.replace_all(_NOT_WORDS, " ").str.strip_chars().str.to_lowercase()
        accented = (words.str.len_bytes() > words.str.len_chars()).arg_true()
        scores = model.scores(Strings.of_series(words.clone().scatter(accented, words[accented].str.normalize("NFC"))))
        own = np.array([scores[:, column].max(axis=1, initial=-np.inf) for column in columns])
        is_close = scores.max(axis=1) - own.max(axis=0) < _SURE_MARGIN
        own[0] += _HEAD_START
        return some.with_columns(
            likeliest=pl.when(words == "").then(pl.lit(UNKNOWN)).otherwise(codes.gather(scores.argmax(axis=1))),
            is_possible=pl.Series(is_close) | ~words.str.contains(_TELLING),
            place=np.where(is_close & scores.any(axis=1), own.argmax(axis=0), 0),
        )

    posts = texts.to_frame("text")
    distinct = posts.unique()
    step = min(max(-(-len(distinct) // thread_count(threads)), _FEWEST_POSTS), _MOST_POSTS)
    with Workers(threads) as workers:
        guesses = pl.concat(workers.map(guess, distinct.iter_slices(step)))
    return posts.join(guesses, "text", "left", maintain_order="left")


@cache
def _codes() -> dict[str, str]:
    from babel import Locale
    from babel.core import get_global

    names = {name.lower(): code for code, name in Locale("en").languages.items() if len(code) == 2}
    return names | {code: short for code, short in get_global("language_aliases").items() if len(short) == 2}
