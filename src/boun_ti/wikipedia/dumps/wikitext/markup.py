"""Pages from wikitext or plain text, through the cleaner in `cpp/wikitext`."""

import re
from dataclasses import replace
from functools import lru_cache
from html.entities import html5
from typing import Any

import numpy as np

from boun_ti import _core
from boun_ti.columns.ragged import offsets_of
from boun_ti.text.strings import Strings
from boun_ti.wikipedia.dumps.wikitext.editions import EDITIONS, marks_of
from boun_ti.wikipedia.dumps.wikitext.marks import is_shaped_as_list, list_patterns
from boun_ti.wikipedia.dumps.wikitext.templates import PATTERNS
from boun_ti.wikipedia.pages import PageKind, Pages
from boun_ti.wikipedia.site import Marks, Site

_FILES, _CATEGORIES, _OTHER_WIKI = 6, 14, -100
_SISTER_WIKIS = "w wikt wiktionary s wikisource q wikiquote b wikibooks n wikinews v voy c commons m meta mw d doi"
_CANONICAL_NAMESPACES = {"Media": -2, "Special": -1, "Talk": 1, "User": 2, "User talk": 3, "Project": 4, "Wikipedia": 4}
_CANONICAL_NAMESPACES |= {"WP": 4, "MediaWiki": 8, "Template": 10, "Help": 12, "Portal": 100}
_LAST_CASED_LETTER = 0xABBF  # but for a few historic scripts
_BYTES_A_SENSE = 300
_CONVERSION = re.compile(rb"-\{(?:(?P<flags>[A-Za-z; -]{0,80})\|)?(?P<text>[^{}]*)\}-")
_FIRST_VARIANT = re.compile(rb"\s*(?:[^;=]*=>)?[a-z]{2,3}(?:-[a-z]+)?\s*:(?!//)([^;]*)")
_HIDING_FLAGS = {b"H", b"T", b"-"}  # a rule for the whole page, or for its title


def pages_of_texts(
    titles: Strings, site: Site, *, wikitexts: Strings | None = None, plain_texts: Strings | None = None
) -> Pages:
    """Return a page for each title, from its wikitext, or from its plain text where the wikitext says little."""
    blank = _blank(len(titles))
    texts = [wikitexts or blank, plain_texts or blank]
    if site.language.code == "en":
        return _pages(_dialect(site).read_texts(titles, *texts))
    pages = replace(_pages(_dialect(site).read_texts(titles, *map(_in_one_variant, texts))), wikitexts=texts[0])
    if site.marks.likely_list_titles:
        pages = _with_likely_lists(pages, texts[0], site.marks.likely_list_titles.split("|"))
    has_leads = EDITIONS.get(site.language.code, Marks()).disambiguation_leads
    return pages if has_leads else _with_unmarked_disambiguations(pages)


def _in_one_variant(texts: Strings) -> Strings:
    """Chinese and Serbian wikis give a word for each script, as in -{zh-tw:卡達;zh-cn:卡塔尔}-. Keep the first."""

    def shown(rule: re.Match[bytes]) -> bytes:
        if set((rule["flags"] or b"").split(b";")) & _HIDING_FLAGS:
            return b""
        return first[1] if (first := _FIRST_VARIANT.match(rule["text"])) else rule["text"]

    # A search of all texts for the pattern would hold the GIL ten times as long.
    places = np.flatnonzero((texts.data[:-1] == ord("-")) & (texts.data[1:] == ord("{")))
    if not len(places):
        return texts
    rows = np.unique(texts.offsets.searchsorted(places, "right") - 1)
    changed = [_CONVERSION.sub(shown, texts.slice(row, row + 1).data.tobytes()) for row in rows.tolist()]
    sources = np.arange(len(texts))
    sources[rows] = len(texts) + np.arange(len(rows))
    added = Strings(np.frombuffer(b"".join(changed), np.uint8), offsets_of(list(map(len, changed))))
    return Strings.concatenate([texts, added]).take(sources)


def _with_likely_lists(pages: Pages, wikitexts: Strings, patterns: list[str]) -> Pages:
    kinds = pages.kinds.copy()
    for page, title in enumerate(pages.titles.tolist()):
        is_titled = kinds[page] == PageKind.ARTICLE and not list_patterns(title).isdisjoint(patterns)
        if is_titled and is_shaped_as_list(wikitexts[page]):
            kinds[page] = PageKind.LIST
    return replace(pages, kinds=kinds)


def _with_unmarked_disambiguations(pages: Pages) -> Pages:
    """In any language, such a page is short, ends a line of its lead with a colon, and links to namesakes."""
    kinds, sizes = pages.kinds.copy(), np.diff(pages.texts.offsets[pages.section_offsets])
    links = np.diff(pages.link_offsets)
    for page in np.flatnonzero((kinds == PageKind.ARTICLE) & (links > 1) & (sizes < _BYTES_A_SENSE * links)).tolist():
        if ":\n" in pages.texts[pages.section_offsets[page]] + "\n":
            name = pages.titles[page].partition(" (")[0]
            targets = {pages.link_targets[link] for link in range(*pages.link_offsets[page : page + 2])}
            senses = sum(target.startswith((f"{name} (", f"{name}, ")) for target in targets)
            if senses > 1 and sizes[page] < _BYTES_A_SENSE * senses:
                kinds[page] = PageKind.DISAMBIGUATION
    return replace(pages, kinds=kinds)


def clean_wikitext(wikitexts: Strings, site: Site) -> Strings:
    """Return the prose of each piece of wikitext, without its headings."""
    pages = pages_of_texts(_blank(len(wikitexts)), site, wikitexts=wikitexts)
    texts, offsets = pages.texts, pages.section_offsets
    is_lead = np.zeros(len(texts), bool)
    is_lead[offsets[:-1]] = True
    joints = texts.offsets[:-1][~is_lead]
    return Strings(np.insert(texts.data, joints, ord("\n")), texts.offsets[offsets] + offsets - np.arange(len(offsets)))


def _blank(rows: int) -> Strings:
    return Strings(np.empty(0, np.uint8), np.zeros(rows + 1, np.int64))


def _pages(columns: dict[str, Any]) -> Pages:
    fields: dict[str, Any] = {
        name: Strings(*column) if isinstance(column, tuple) else column for name, column in columns.items()
    }
    zeros = np.zeros(len(fields["kinds"]) + 1, np.int64)
    return Pages(**fields, page_ids=zeros[1:], revision_ids=zeros[1:], alias_offsets=zeros, aliases=_blank(0))


@lru_cache(maxsize=8)
def _dialect(site: Site) -> _core.Dialect:
    marks = marks_of(site)
    namespaces = dict.fromkeys(_SISTER_WIKIS.split(), _OTHER_WIKI) | _CANONICAL_NAMESPACES
    namespaces |= dict.fromkeys(marks.files.split("|"), _FILES)
    namespaces |= dict.fromkeys(marks.categories.split("|"), _CATEGORIES)
    namespaces |= {name: number for number, name in site.namespaces}
    entities = {name[:-1]: " " if text.isspace() else text for name, text in html5.items() if name.endswith(";")}
    letters = filter(str.islower, map(chr, range(_LAST_CASED_LETTER + 1)))
    return _core.Dialect(
        namespaces=namespaces,
        templates=PATTERNS | dict.fromkeys(marks.disambiguation_templates.split("|"), "__DISAMBIG__"),
        entities=entities | dict.fromkeys(["shy", "lrm", "rlm"], ""),
        capitals={letter: site.capital(letter) for letter in letters},
        image_options=dict.fromkeys(marks.image_options.split("|"), True),
        list_titles=marks.list_titles.split("|"),
        disambiguation_titles=marks.disambiguation_titles.split("|"),
        disambiguation_leads=marks.disambiguation_leads.split("|"),
    )
