"""A check of a source's language against its text: rows of text declare none, and a header can be wrong."""

import re
from collections import Counter

from boun_ti.text.languages import Language, language, listed_languages

_FEWEST_WORDS = 200
_FEWEST_STOP_WORDS = 10  # distinct ones: a few can be codes or names
_COMMONEST = 200
_LATIN = re.compile("[A-Za-zÀ-ɏḀ-ỿ]")
_UNSPACED_SCRIPTS = {
    "th": "\u0e00-\u0e7f",
    "lo": "\u0e80-\u0eff",
    "bo": "\u0f00-\u0fff",
    "my": "\u1000-\u109f",
    "km": "\u1780-\u17ff",
    "ja": "\u3040-\u30ff",
    "zh": "\u3400-\u9fff",
    "ko": "\uac00-\ud7a3",
}
# Japanese has a kana to at least this many Chinese characters.
_KANJI_TO_KANA = 5


def _unspaced_language(text: str) -> Language | None:
    """Return the language of the script without spaces that most of the text's letters are in, if there is one."""
    letters = {code: len(re.findall(f"[{script}]", text)) for code, script in _UNSPACED_SCRIPTS.items()}
    if 2 * sum(letters.values()) <= sum(map(str.isalpha, text)):
        return None
    letters["ja"] *= _KANJI_TO_KANA
    return Language(max(letters, key=letters.__getitem__))


def likely_language(text: str, declared: Language) -> Language:
    """Return the declared language, unless the text is plainly in another whose script or stop words are known."""
    if not declared.is_paired and (unspaced := _unspaced_language(text)):
        return unspaced
    # English is also what a source gets that declares nothing.
    if declared.code == "en" and 2 * len(_LATIN.findall(text)) < sum(map(str.isalpha, text)):
        from py3langid import classify

        return language(classify(text)[0])
    words = Counter(re.findall(r"\b[^\W\d_]{2,}\b", text))
    if words.total() < _FEWEST_WORDS or not declared.is_listed:
        return declared
    commonest = words.most_common(_COMMONEST)

    def share(own: Language) -> float:
        stop_words = own.stop_words
        counts = [count for word, count in commonest if own.fold(word) in stop_words]
        return sum(counts) / words.total() if own == declared or len(counts) >= _FEWEST_STOP_WORDS else 0

    declared_share = share(declared)
    if declared_share >= 0.15:
        return declared
    best = max(listed_languages(), key=share)
    return best if share(best) >= max(0.08, 3 * declared_share) else declared
