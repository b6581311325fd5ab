"""A codebook as it is written: themes and corrections, each with its line. See docs/reference/codebook.md."""

from __future__ import annotations

import hashlib
import os
import re
import tomllib
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from boun_ti.errors import InputError
from boun_ti.files import PathLike, open_bytes
from boun_ti.posts.options import check_pattern

MAX_BYTES, MAX_PATTERNS = 200_000, 200

_THEME_LISTS = "titles", "words", "patterns", "exclude", "exclude_patterns"
_SYNTAX = """Text and names with spaces need straight quotes, as in [themes."Gun control"], and patterns single ones."""

Place = tuple[str, ...]  # the keys that lead to a value, and then the value


def spelling(name: str) -> str:
    """Return what all ways of typing a theme's name share."""
    return " ".join(unicodedata.normalize("NFKC", name).replace("_", " ").split()).casefold()


@dataclass(frozen=True)
class Theme:
    """With `related`, its titles also match by their other names and by close words and articles."""

    name: str
    titles: tuple[str, ...] = ()
    words: tuple[str, ...] = ()
    patterns: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    exclude_patterns: tuple[str, ...] = ()
    related: bool = True
    description: str = ""


@dataclass(frozen=True)
class Codebook:
    """A subject is also among the `themes`, with its names for words. `Codebook()` is the empty one."""

    path: Path = Path()
    text: str = ""
    themes: dict[str, Theme] = field(default_factory=dict)  # by `spelling`
    subjects: dict[str, tuple[str, ...]] = field(default_factory=dict)
    fixed: dict[str, str] = field(default_factory=dict)
    banned: dict[str, tuple[str, ...] | None] = field(default_factory=dict)
    blocked: tuple[str, ...] = ()

    def theme(self, name: object) -> Theme | None:
        return self.themes.get(spelling(name)) if isinstance(name, str) else None

    def describe(self) -> dict[str, str]:
        return {"name": self.path.name, "sha256": hashlib.sha256(self.text.encode()).hexdigest(), "text": self.text}

    def error(self, place: Place, message: str) -> InputError:
        """tomllib keeps no positions, so look for each part of the place from where the one before it stands."""
        lines, number = [line.strip() for line in self.text.split("\n")], 0
        for part in place:
            whole = re.compile(rf"""(^|[\[.{{,"'])\s*{re.escape(part)}\s*[\].="']""")
            number = next(
                (at for at in range(number, len(lines)) if lines[at][:1] != "#" and whole.search(lines[at])), number
            )
        return InputError(f"{self.path}, line {number + 1}: {message}")


def as_codebook(given: PathLike | Codebook | None) -> Codebook:
    """Read a file. None is the empty codebook."""
    if isinstance(given, Codebook | None):
        return given or Codebook()
    if not isinstance(given, str | os.PathLike):
        raise InputError(f"--codebook takes a TOML file, not {given!r:.100}.")
    path = Path(given).expanduser()
    return parse_codebook(read_text(path), path)


def read_text(path: Path) -> str:
    with open_bytes(path) as file:
        content = file.read(MAX_BYTES + 1)
    _check_size(content, path)
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path} is not a codebook: save it as TOML in UTF-8.") from None


def parse_codebook(text: str, path: Path) -> Codebook:
    _check_size(text.encode(), path)
    try:
        tables = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not TOML: {error}. {_SYNTAX}") from None
    return _Parser(Codebook(path, text)).codebook(tables)


def _check_size(content: bytes, path: Path) -> None:
    if len(content) > MAX_BYTES:
        raise InputError(f"{path} has over {MAX_BYTES:,} bytes, too many for a codebook.")


class _Parser:
    def __init__(self, source: Codebook) -> None:
        self._source, self._error, self._patterns = source, source.error, 0

    def codebook(self, tables: dict[str, Any]) -> Codebook:
        self._table((), tables, ("block", "themes", "subjects", "names"))
        themes: dict[str, Theme] = {}
        subjects, fixed = {}, {}
        banned: dict[str, tuple[str, ...] | None] = {}
        for kind in "subjects", "themes":
            for name, table in self._table((kind,), tables.get(kind, {})).items():
                if not spelling(name) or spelling(name) in themes:
                    raise self._error((kind, name), f"{name!r} needs a name that no other theme or subject has.")
                themes[spelling(name)] = theme = (self._theme if kind == "themes" else self._subject)(name, table)
                if kind == "subjects":
                    subjects[name] = theme.words
        for name, meaning in self._table(("names",), tables.get("names", {})).items():
            self._words(("names",), name)
            if isinstance(meaning, str) and meaning.strip():
                fixed[name] = meaning
            elif meaning is False:
                banned[name] = None
            elif isinstance(meaning, dict) and list(meaning) == ["not"]:
                banned[name] = self._texts(("names", name, "not"), meaning["not"])
            else:
                forms = 'a title, false, or { not = ["A title"] }' + ". `block` goes first" * (name == "block")
                raise self._error(("names", name), f"a name takes {forms}.")
        blocked = self._texts(("block",), tables.get("block", []))
        return Codebook(self._source.path, self._source.text, themes, subjects, fixed, banned, blocked)

    def _theme(self, name: str, given: Any) -> Theme:
        place = "themes", name
        table = self._table(place, given, (*_THEME_LISTS, "related", "description"))
        titles = self._texts((*place, "titles"), table.get("titles", []))
        words, exclude = (self._words((*place, key), table.get(key, [])) for key in ("words", "exclude"))
        patterns, exclude_patterns = (
            self._regexes((*place, key), table.get(key, [])) for key in ("patterns", "exclude_patterns")
        )
        if not (titles or words or patterns):
            raise self._error(place, f"the theme {name!r} needs titles, words or patterns.")
        if not isinstance(related := table.get("related", True), bool):
            raise self._error((*place, "related"), "related is true or false.")
        return Theme(name, titles, words, patterns, exclude, exclude_patterns, related, self._description(place, table))

    def _subject(self, name: str, given: Any) -> Theme:
        place = "subjects", name
        table = self._table(place, given, ("names", "description"))
        names = self._words(place, name) + self._words((*place, "names"), table.get("names", []))
        return Theme(name, words=tuple(dict.fromkeys(names)), description=self._description(place, table))

    def _description(self, place: Place, table: dict[str, Any]) -> str:
        if not isinstance(description := table.get("description", ""), str):
            raise self._error((*place, "description"), "a description is text in quotes.")
        return description

    def _table(self, place: Place, given: Any, keys: tuple[str, ...] | None = None) -> dict[str, Any]:
        if not isinstance(given, dict):
            raise self._error(place, f"{place[-1]!r} must be a table, as under the line [themes.Housing].")
        for key in given:
            if keys is not None and key not in keys:
                hint = " `block` goes first in the file." * (key == "block")
                raise self._error((*place, key), f"{key!r} is unknown here. Write one of: {', '.join(keys)}.{hint}")
        return given

    def _texts(self, place: Place, given: Any) -> tuple[str, ...]:
        texts = [given] if isinstance(given, str) else given
        if not isinstance(texts, list) or not all(isinstance(text, str) and text.strip() for text in texts):
            raise self._error(place, f'{place[-1]} takes a list of texts in quotes, such as ["One", "Another"].')
        return tuple(texts)

    def _words(self, place: Place, given: Any) -> tuple[str, ...]:
        words = tuple(word.strip() for word in self._texts(place, given))
        for word in words:
            if not any(map(str.isalnum, word)) or re.search(r"\*.|[|\\]|://", word):
                raise self._error((*place, word), f"{word!r} is no word or phrase. List it under patterns.")
            if re.search(r"\D[,;]", word) and place[0] == "themes":
                raise self._error((*place, word), f"{word!r} is read as one phrase. Give each word its own quotes.")
        return words

    def _regexes(self, place: Place, given: Any) -> tuple[str, ...]:
        patterns = self._texts(place, given)
        self._patterns += len(patterns)
        if self._patterns > MAX_PATTERNS:
            raise self._error(place, f"a codebook has at most {MAX_PATTERNS} patterns. Words have no such limit.")
        for pattern in patterns:
            if "\b" in pattern:
                raise self._error(place, r"between double quotes, \b is a backspace. Put a pattern in single quotes.")
            try:
                check_pattern(pattern, "the pattern")
            except InputError as error:
                raise self._error((*place, pattern), str(error)) from None
        return patterns
