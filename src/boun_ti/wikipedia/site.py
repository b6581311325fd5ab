"""The wiki that pages come from: its language, its namespaces and its addresses."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import asdict, dataclass, replace
from typing import Any, NamedTuple
from urllib.parse import quote

from boun_ti.text.languages import TURKIC, Language

_WIKIMEDIA = re.compile(
    r"https?://([a-z-]+\.(?:wikipedia|wikibooks|wiktionary|wikinews|wikiquote|wikisource|wikiversity|wikivoyage))\.org/"
)


class Marks(NamedTuple):
    """How a wiki marks its pages. A field has names with `|` between them, and a `*` in a title is any text."""

    disambiguation_templates: str = ""
    disambiguation_titles: str = ""
    list_titles: str = ""
    disambiguation_leads: str = ""
    likely_list_titles: str = ""  # of a list, if the page is also shaped as one
    files: str = ""
    categories: str = ""
    image_options: str = ""


@dataclass(frozen=True)
class Site:
    name: str = ""  # such as "enwiki"; empty for a user's own articles
    language: Language = Language("en")  # noqa: RUF009 (it is frozen)
    dump_date: str | None = None  # YYYY-MM-DD
    article_path: str = ""  # such as "https://en.wikipedia.org/wiki/"; empty where pages have no known address
    namespaces: tuple[tuple[int, str], ...] = ()  # the wiki's own names, by number
    capitalises: bool = True  # whether a title's first letter is always a capital
    marks: Marks = Marks()  # noqa: RUF009 (those learnt from its first pages)

    @property
    def is_wikimedia(self) -> bool:
        return bool(_WIKIMEDIA.match(self.article_path))

    @property
    def project(self) -> str:
        """Its name at Wikimedia, such as en.wikipedia. A user's own articles count as Wikipedia's."""
        host = _WIKIMEDIA.match(self.article_path)
        return host[1] if host else f"{self.language.code}.wikipedia"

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
        reading: dict[str, Any] = {
            "pairs": self.language.is_paired,
            "function_words": sorted(self.language.function_words),
            "endings": list(self.language.endings),
        }
        reading["marks"] = {name: value for name, value in self.marks._asdict().items() if value}
        del fields["marks"]
        return fields | {name: value for name, value in reading.items() if value}

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Site:
        namespaces = tuple((number, name) for number, name in fields["namespaces"])
        fields = dict(fields)
        language = replace(
            Language.stored(fields["language"], fields.pop("pairs", False)),
            function_words=frozenset(fields.pop("function_words", ())),
            endings=tuple(fields.pop("endings", ())),
        )
        typed: dict[str, Any] = {"language": language, "namespaces": namespaces}
        typed["marks"] = Marks(**fields.get("marks", {}))
        # Release 0.1.0 stored Wikipedia's address for sources that name no site, where a click gives a title away.
        host = re.match(r"https://([\w-]+)\.wikipedia\.org/", fields["article_path"])
        if host and fields["name"] != host[1].replace("-", "_") + "wiki":
            typed["article_path"] = ""
        return cls(**fields | typed)
