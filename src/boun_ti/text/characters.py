"""What each Unicode character is to the tokenizer, and how it folds."""

import re
import threading
import unicodedata
from collections.abc import Iterable
from functools import cache
from html.entities import html5

import numpy as np
from numpy.typing import NDArray

from boun_ti.text.languages import Language

UNKNOWN, LETTER, CAPITAL_LETTER, MARK, IGNORED, SPACE, HYPHEN, BREAK = range(8)
APOSTROPHE, DOT, HASH, AT, UNDERSCORE, ELLIPSIS, EMOJI_STYLE = range(8, 15)

# How a letter of a script without spaces joins its neighbours. A unit is a letter with all that is attached to it.
SPACED = 0
ALONE = 1  # a Chinese character, a Korean syllable, or a Thai consonant
LEADING = 2  # a vowel that is written before its consonant
HIRAGANA = 3  # as ALONE, but it forms no pair with a Chinese character
KATAKANA = 4  # a run of it is a word
TRAILING = 5
STACKING = 6  # a mark that puts the next consonant under its own

# An entry is kind | length << 4 | start << 8 | joining << 29, where length and start place the folded bytes.
KIND_BITS, LENGTH_SHIFT, START_SHIFT, JOINING_SHIFT = 15, 4, 8, 29
FOLDED_BYTES = 1 << JOINING_SHIFT - START_SHIFT
CODE_POINTS = 0x110000
PAGE_SHIFT = 3
MOST_GROWTH = 3  # a character's folded bytes are at most this many times its own
ENTITY_MODULUS = (1 << 55) - 55

SIGNS = {
    **dict.fromkeys("'’‘`´ʼ", APOSTROPHE),
    **dict.fromkeys("-‐‑", HYPHEN),
    **dict.fromkeys("#＃", HASH),
    **dict.fromkeys("@＠", AT),
    ".": DOT,
    "_": UNDERSCORE,
    "…": ELLIPSIS,
    "\u200b": SPACE,
    "\u0640": IGNORED,  # the Arabic tatweel only stretches a word
    "\u2139": BREAK,  # the information sign is a letter to Unicode, and an emoji to everyone else
    "\ufe0f": EMOJI_STYLE,
}
# Dots part a foreign name, and Tibetan's syllables. Khmer writers may put an unseen space between words.
UNSPACED_SIGNS = {**dict.fromkeys("·•‧・･＝゠་", SPACE), "\u200b": IGNORED}
# A Korean vowel by itself is a crying face or a dot, and no part of the syllable before it.
UNSPACED_SIGNS |= dict.fromkeys(map(chr, (*range(ord("ㅏ"), ord("ㅣ") + 1), ord("ㆍ"))), BREAK)
# By Unicode's name of the character that a letter folds to. The first that fits counts.
_JOININGS = (
    (STACKING, "KHMER SIGN COENG|MYANMAR SIGN VIRAMA"),
    (LEADING, "(THAI CHARACTER SARA|LAO VOWEL SIGN) (E|AE|EI|O|AI|AY|AI MAI\\w+)$"),
    (TRAILING, "THAI CHARACTER (SARA|NIKHAHIT|LAKKHANGYAO)|LAO (VOWEL|SEMIVOWEL|NIGGAHITA)|HANGUL J[OU]NGSEONG"),
    (TRAILING, "(COMBINING )?KATAKANA-HIRAGANA|HIRAGANA LETTER SMALL (?!TU)|(HIRA|KATA)[GK]ANA .*ITERATION"),
    (HIRAGANA, "HIRAGANA"),
    (KATAKANA, "KATAKANA"),
    (ALONE, "CJK|IDEOGRAPHIC|HANGUL|THAI CHARACTER|LAO|KHMER|MYANMAR"),
)
_ORNAMENTAL = re.compile(r"(?:NEGATIVE )?(?:CIRCLED|SQUARED) LATIN \w+ LETTER (\w)|LATIN LETTER SMALL CAPITAL (\w)")


class Characters:
    """A table of all code points, filled a page at a time: filling it whole would take a second."""

    def __init__(self, language: Language) -> None:
        self.entries = np.zeros(CODE_POINTS, np.uint32)
        self.folded = np.zeros(FOLDED_BYTES, np.uint8)
        self._language = language
        self._used = 0
        self._lock = threading.Lock()
        self.fill(range(128 >> PAGE_SHIFT))  # The scanner takes ASCII for known.

    def fill(self, pages: Iterable[int]) -> None:
        with self._lock:
            for page in pages:
                first, last = page << PAGE_SHIFT, (page + 1) << PAGE_SHIFT
                if not self.entries[first]:
                    self.entries[first:last] = [self._entry(chr(code)) for code in range(first, last)]

    def _entry(self, character: str) -> int:
        kind, folded = _classify(character, self._language)
        start, self._used = self._used, self._used + len(folded)
        self.folded.data[start : self._used] = folded
        joining = _joining(folded.decode()[0]) if folded and self._language.is_paired else SPACED
        return kind | len(folded) << LENGTH_SHIFT | start << START_SHIFT | joining << JOINING_SHIFT


def _joining(character: str) -> int:
    name, category = unicodedata.name(character, "CJK"), unicodedata.category(character)
    joining = next((joining for joining, names in _JOININGS if re.match(names, name)), SPACED)
    return SPACED if category == "Nd" else TRAILING if joining == ALONE and category[0] == "M" else joining


def _classify(character: str, language: Language) -> tuple[int, bytes]:
    if language.is_paired and character in UNSPACED_SIGNS:
        return UNSPACED_SIGNS[character], b""
    if character in SIGNS:
        return SIGNS[character], b""
    # Some alphabets have small capitals as letters of their own, but none of a language that has a word list here.
    if (ornamental := _ORNAMENTAL.fullmatch(unicodedata.name(character, ""))) and language.is_listed:
        return LETTER, (ornamental[1] or ornamental[2]).lower().encode()
    category = unicodedata.category(character)
    if category == "Cf" or "\ufe00" <= character <= "\ufe0f":
        return IGNORED, b""
    if category[0] not in "LNM" or category == "Me":
        return SPACE if category == "Zs" else BREAK, b""
    folded = language.fold(character)
    if category == "No" and len(folded) != 1:  # ² is a digit, but ½ is no word
        return BREAK, b""
    encoded = "".join(part for part in folded if unicodedata.category(part)[0] in "LNM").encode()
    if len(encoded) > MOST_GROWTH * len(character.encode()):
        encoded = character.encode()
    if not encoded:
        return IGNORED, b""
    if category[0] == "M":
        return MARK, encoded
    return CAPITAL_LETTER if category in ("Lu", "Lt") else LETTER, encoded


characters_of = cache(Characters)


@cache
def entities() -> NDArray[np.int64]:
    """Return HTML's named characters as sorted rows of (hash of the name, code point)."""
    rows = ((int.from_bytes(name.encode()) % ENTITY_MODULUS, ord(text[0])) for name, text in html5.items())
    return np.array(sorted(rows), np.int64).ravel()
