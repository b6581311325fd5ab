"""The wiki that pages come from: its language, its namespaces and its addresses."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import asdict, dataclass
from typing import Any
from urllib.parse import quote

from boun_ti.text.languages import TURKIC, Language


@dataclass(frozen=True)
class Site:
    name: str = ""  # such as "enwiki"; empty for a user's own articles
    language: Language = Language("en")  # noqa: RUF009 (it is frozen)
    dump_date: str | None = None  # YYYY-MM-DD
    article_path: str = ""  # such as "https://en.wikipedia.org/wiki/"; empty where pages have no known address
    namespaces: tuple[tuple[int, str], ...] = ()  # the wiki's own names, by number
    capitalises: bool = True  # whether a title's first letter is always a capital

    def url(self, title: str) -> str:
        """Return a page's address as MediaWiki spells it, or "" where there is none."""
        return self.article_path and self.article_path + quote(title.replace(" ", "_"), safe=";@$!*(),/~:")

    def normalise(self, title: str) -> str:
        """Return a title as the wiki stores it: with single spaces for underscores, and a capital first."""
        title = " ".join(unicodedata.normalize("NFC", title).replace("_", " ").split())
        return self.capital(title[:1]) + title[1:]

    def capital(self, letter: str) -> str:
        """Return the form that a letter takes at the start of a title."""
        upper = "İ" if letter == "i" and self.language.code in TURKIC else letter.title()
        # MediaWiki leaves alone a letter such as ß, whose capital is two letters.
        return upper if self.capitalises and len(upper) == 1 else letter

    def to_json(self) -> dict[str, Any]:
        fields = asdict(self) | {"language": self.language.code, "namespaces": [list(pair) for pair in self.namespaces]}
        reading = {"pairs": self.language.is_paired, "function_words": sorted(self.language.function_words)}
        return fields | {name: value for name, value in reading.items() if value}

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Site:
        namespaces = tuple((number, name) for number, name in fields["namespaces"])
        fields = dict(fields)
        reading = fields.pop("pairs", False), frozenset(fields.pop("function_words", ()))
        typed: dict[str, Any] = {"language": Language.stored(fields["language"], *reading), "namespaces": namespaces}
        # Release 0.1.0 stored Wikipedia's address for sources that name no site, where a click gives a title away.
        host = re.match(r"https://([\w-]+)\.wikipedia\.org/", fields["article_path"])
        if host and fields["name"] != host[1].replace("-", "_") + "wiki":
            typed["article_path"] = ""
        return cls(**fields | typed)
