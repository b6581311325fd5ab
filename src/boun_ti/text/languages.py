"""What differs between languages: stop words, stems, case, accents, apostrophes and spaces."""

import re
import unicodedata
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cache, cached_property
from importlib.resources import files
from typing import Any

from boun_ti.errors import InputError


class Apostrophe(IntEnum):
    """What an apostrophe inside a word does."""

    SPLITS = 0  # l'armonium is l, armonium
    ENGLISH = 1  # Obama's is obama, and don't is dont
    STARTS_SUFFIX = 2  # Berlin'in is berlin


def _marks(first: int, last: int) -> frozenset[str]:
    return frozenset(map(chr, range(first, last + 1)))


ACCENTS = _marks(0x300, 0x36F)
ACUTE, TILDE, CIRCUMFLEX, DIAERESIS = "\u0301", "\u0303", "\u0302", "\u0308"

# Marks that writers of a language often leave out. Elsewhere a mark makes another word, and stays.
OPTIONAL_MARKS = {
    **dict.fromkeys(["en", "ca", "el", "fr", "it", "nl", "pt", "ro"], ACCENTS),
    **dict.fromkeys(["ar", "fa", "ur"], _marks(0x64B, 0x655)),
    **dict.fromkeys(["be", "bg", "uk"], frozenset(ACUTE)),
    "es": ACCENTS - {TILDE},
    "he": _marks(0x591, 0x5C7),
    "ru": frozenset(ACUTE + DIAERESIS),
    "tr": frozenset(CIRCUMFLEX),
}
TURKIC = {"tr", "az", "crh", "gag"}
CHINESE = {"gan", "lzh", "wuu", "yue", "zh"}
# Korean has spaces, but none before a particle or within a compound.
WITHOUT_SPACES = CHINESE | {"bo", "dz", "ja", "km", "ko", "lo", "mnw", "my", "shn", "th"}
SHORTEST_STEM = 4
SAME_LANGUAGE = {"simple": "en", "nb": "no", "nn": "no"}


@dataclass(frozen=True)
class Language:
    code: str
    whole_words: bool = False  # as format 1 of indexes and backgrounds has Korean
    # As an index found them, for a language with no list or no stemmer.
    function_words: frozenset[str] = field(default=frozenset(), compare=False)
    endings: tuple[str, ...] = field(default=(), compare=False)

    @classmethod
    def stored(cls, code: str, is_paired: bool) -> "Language":
        return cls(code, code in WITHOUT_SPACES and not is_paired)

    @property
    def is_paired(self) -> bool:
        """Whether its script is cut into characters, each of which is a term together with the next."""
        return self.code in WITHOUT_SPACES and not self.whole_words

    @property
    def is_inflected(self) -> bool:
        """Whether any word of a name may change its ending. English names take only a plural."""
        return self.code != "en" and not self.is_paired

    @property
    def has_stemmer(self) -> bool:
        return self._stemmer() is not None

    @property
    def is_listed(self) -> bool:
        return bool(_word_list(self, "stop"))

    @property
    def apostrophe(self) -> Apostrophe:
        if self.code in TURKIC:
            return Apostrophe.STARTS_SUFFIX
        return Apostrophe.ENGLISH if self.code == "en" else Apostrophe.SPLITS

    @cached_property
    def stop_words(self) -> frozenset[str]:
        """Function words and RT, folded."""
        return _word_list(self, "stop") | self.function_words | {"rt"}

    @property
    def profanity(self) -> frozenset[str]:
        return _word_list(self, "profanity")

    def fold(self, text: str) -> str:
        """Return the spelling that terms have: without case or optional marks, decomposed, and simplified."""
        if self.code in TURKIC:
            text = text.replace("I", "ı").replace("İ", "i")
        else:
            text = text.replace("ı", "i").replace("İ", "i")
        folded = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).casefold())
        if self.code in CHINESE:
            folded = "".join(map(_simplified, folded))
        optional = OPTIONAL_MARKS.get(self.code, frozenset())
        return "".join(character for character in folded if character not in optional) if optional else folded

    def in_other_scripts(self, title: str) -> list[str]:
        """Return a Chinese title as the mainland, Taiwan and Hong Kong write it."""
        ways = ["tw2s", "hk2s", "s2tw", "s2hk", "s2t"] if self.code in CHINESE else []
        return [_converter(scripts).convert(title) for scripts in ways]

    def stem(self, terms: list[str]) -> list[str]:
        """Return each term's Snowball stem, or else the term without up to two of the wiki's endings."""
        spelt = [term if term.isascii() else spell(term) for term in terms]
        if stemmer := self._stemmer():
            return stemmer.stemWords(spelt)
        if not self.endings:
            return terms
        import polars as pl

        pattern = rf"^(\D{{{SHORTEST_STEM},}}?)(?:{'|'.join(map(pl.escape_regex, self.endings))}){{1,2}}$"
        return pl.Series(spelt, dtype=pl.String).str.replace(pattern, "$1").to_list()

    def _stemmer(self) -> Any:
        """A new one each time, since no two threads may share one."""
        import Stemmer

        try:
            return Stemmer.Stemmer(self.code, 0)
        except KeyError:
            return None


def spell(term: str) -> str:
    """Return a term as people type it, with its marks composed."""
    # Thai and Lao type AM as one letter, which Unicode takes apart and does not put together again.
    return unicodedata.normalize("NFC", term).replace("\u0e4d\u0e32", "\u0e33").replace("\u0ecd\u0eb2", "\u0eb3")


def language(code: str) -> Language:
    """Return the language of a code such as `en`, `pt-BR` or `simple`."""
    base = re.split("[-_]", code.strip().lower())[0]
    base = SAME_LANGUAGE.get(base, base)
    if not re.fullmatch("[a-z]{2,3}", base):
        raise InputError(f"{code!r} is not a language code. Give one such as en, it or tr.")
    return Language(base)


def listed_languages() -> list[Language]:
    """Return the languages that have a list of stop words."""
    names = sorted(path.name for path in (files("boun_ti.text") / "words").iterdir())
    return [Language(name.removesuffix(".stop.txt")) for name in names if name.endswith(".stop.txt")]


@cache
def _simplified(character: str) -> str:
    """One at a time, so that a character folds alike in every word."""
    simplified = _converter("t2s").convert(character)
    # Taiwan's and Hong Kong's tables add their own variants, but would also change some of the mainland's characters.
    if not simplified.encode("gb2312", "ignore"):
        simplified = _converter("hk2s").convert(_converter("tw2s").convert(simplified))
    return character if simplified == character else _simplified(simplified)


@cache
def _converter(scripts: str) -> Any:
    from opencc import OpenCC

    return OpenCC(scripts)


@cache
def _word_list(of: Language, kind: str) -> frozenset[str]:
    path = files("boun_ti.text") / "words" / f"{of.code}.{kind}.txt"
    return frozenset(of.fold(path.read_text("utf-8")).split()) if path.is_file() else frozenset()
