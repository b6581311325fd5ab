"""A check of a source's language against its text: rows of text declare none, and a header can be wrong."""

import re
from collections import Counter

from boun_ti.text.languages import Language
from boun_ti.wikipedia.dumps.editions import EDITIONS

_FEWEST_WORDS = 200
_FEWEST_STOP_WORDS = 10  # distinct ones: a few can be codes or names
_COMMONEST = 200
# Thai, Lao, Tibetan, Burmese, Khmer, kana and Chinese characters.
_UNSPACED = re.compile("[\u0e00-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]{4,}")


def lacks_spaces(text: str) -> bool:
    """Tell whether most letters lie in runs of a script that puts no spaces between words."""
    rest = _UNSPACED.sub("", text)
    return len(text) - len(rest) > sum(map(str.isalpha, rest))


def likely_language(text: str, declared: Language) -> Language:
    """Return the declared language, unless the text is plainly in another whose stop words are known."""
    words = Counter(re.findall(r"\b[^\W\d_]{2,}\b", text))
    if words.total() < _FEWEST_WORDS or declared.code not in {"en", *EDITIONS}:
        return declared
    commonest = words.most_common(_COMMONEST)

    def share(language: Language) -> float:
        stop_words = language.stop_words
        counts = [count for word, count in commonest if language.fold(word) in stop_words]
        return sum(counts) / words.total() if language == declared or len(counts) >= _FEWEST_STOP_WORDS else 0

    own = share(declared)
    if own >= 0.15:
        return declared
    best = max(map(Language, ["en", *EDITIONS]), key=share)
    return best if share(best) >= max(0.08, 3 * own) else declared
