"""Installed fonts that have the characters of a plot's text."""

import re
import unicodedata
from contextlib import suppress
from functools import cache

from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text

from boun_ti.progress import log

_USUAL = ("Arial", "Liberation Sans", "DejaVu Sans")
_EAST_ASIAN = {"CJK", "IDEOGRAPHIC", "HIRAGANA", "KATAKANA", "KATAKANA-HIRAGANA", "HANGUL", "FULLWIDTH", "HALFWIDTH"}
_KANA = re.compile("[\u3040-\u30ff]")


@cache
def usual_families() -> list[str]:
    installed = set(font_manager.get_font_names())
    return [family for family in _USUAL if family in installed]


def add_fonts(figure: Figure) -> None:
    """Let the figure's text fall back on fonts that have its characters, and name one to install for the rest."""
    texts = figure.findobj(Text)
    written = "".join(text.get_text() for text in texts if isinstance(text, Text))
    lacking = {letter for letter in written if not letter.isascii() and unicodedata.category(letter) != "Cf"}
    for family in usual_families():
        lacking -= _among(lacking, font_manager.findfont(family))
    if not lacking:
        return
    families = list(usual_families())
    held = {family: _among(lacking, paths[0]) for family, paths in _installed().items()}
    while any(own & lacking for own in held.values()):
        best = max(held, key=lambda family: len(held[family] & lacking))
        lacking -= held[best]
        families.append(_registered(best, is_japanese=bool(_KANA.search(written))))
    for text in texts:
        text.set(fontfamily=families)
    if lacking:
        log.warning(
            "No installed font has some characters of the plot, such as %s, so they show as boxes. Install %s.",
            min(lacking),
            " and ".join(sorted(set(map(_font_for, lacking)))),
        )


@cache
def _installed() -> dict[str, list[str]]:
    """Return the files of each family, the plainest first. matplotlib's own list lacks those installed after it."""
    families: dict[str, list[str]] = {}
    for path in sorted(font_manager.findSystemFonts()):
        with suppress(OSError, RuntimeError):
            font = FT2Font(path)
            # The font of last resort has a box for every character.
            if font.scalable and "lastresort" not in font.family_name.lower().replace(" ", ""):
                families.setdefault(font.family_name, []).append(path)
    return dict(sorted(families.items(), key=lambda own: ("Sans" not in own[0], len(own[0]), own[0])))


@cache
def _registered(family: str, is_japanese: bool) -> str:
    for path in _installed()[family]:
        font_manager.fontManager.addfont(path)
    # One file of Noto Sans CJK holds each country's shapes, Japan's first.
    chinese = family.replace("CJK JP", "CJK SC")
    return chinese if not is_japanese and chinese in font_manager.get_font_names() else family


def _among(letters: set[str], path: str) -> set[str]:
    font = FT2Font(path)
    return {letter for letter in letters if font.get_char_index(ord(letter))}


def _font_for(letter: str) -> str:
    script = unicodedata.name(letter, "?").split()[0]
    if script in _EAST_ASIAN:
        return "Noto Sans CJK"
    return f"Noto Sans {script.title()}" if unicodedata.category(letter)[0] in "LM" else "Symbola"
