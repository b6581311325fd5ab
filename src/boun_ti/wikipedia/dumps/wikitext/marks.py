"""A wiki's own marks, learnt from its first pages: what those shaped as lists or disambiguations have in common."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import compress, islice
from typing import NamedTuple

from boun_ti.wikipedia.pages import PageKind, Pages
from boun_ti.wikipedia.site import Marks

SAMPLED_PAGES, SAMPLED_CHARACTERS = 20_000, 8 << 20
# A mark is on this many pages of the shape, and they are this share of all that bear it.
FEWEST_PAGES, LEAST_SHARE = 4, 0.5
LONGEST_OPENING, LONGEST_PLAIN_OPENING = 300, 100
# A list has this many rows, which take this many times the room of its prose.
FEWEST_ROWS, ROWS_TO_PROSE = 10, 4
CATEGORIES_A_PAGE = 0.3  # at the least


def _at_line_start(start: str, rest: str) -> re.Pattern[str]:
    """Python finds a pattern that opens with some characters several times as fast as one that opens with ^."""
    return re.compile(rf"{start}(?<!.{start}){rest}", re.MULTILINE)


_ITEM = _at_line_start("[*#]", ".*")
_TABLE = _at_line_start(r"\{\|", r".*(?:\n(?!\|\}).*)*(?:\n\|\})?")
_PROSE = re.compile(r"^(?![*#|!={}<]|\[\[[^]|\n]*:)\S.*", re.MULTILINE)
_INFOBOX = re.compile(r"\{\{[^{}]*\n *\|[^\n=]*=")
_BARE_TEMPLATE = re.compile(r"\{\{ ?([^{}|:\s][^{}|:\n]{0,60}?) ?\}\}")
_QUALIFIER = re.compile(r" ?[(（][^()（）|*]+[)）]$")
_IMAGE = re.compile(r"\[\[([^][|:\n]{1,30}):[^][|\n]{1,255}\.(?i:jpe?g|png|svg|gif)\s*(?:\|([^][{}\n]*)\|)?")
_PREFIXED_LINE = _at_line_start(r"\[\[", r"([^][|:\na-z][^][|:\n]{1,30}):[^][\n]*\]\] *$")
_LINK_TARGET = re.compile(r"\[\[([^][|: \n]+)[]|]")


class _Page(NamedTuple):
    title: str
    wikitext: str
    lead: str


def learn_marks(batches: Iterable[Pages]) -> Marks:
    """The sample is counted in pages and characters, so neither the file's packing nor its shards can change it."""
    pages = list(islice(_sampled(batches), SAMPLED_PAGES))
    are_shaped = list(map(_is_shaped_as_disambiguation, pages))
    templates = [{name[0].upper() + name[1:] for name in _BARE_TEMPLATE.findall(page.wikitext)} for page in pages]
    qualifiers = [{"*" + found for found in _QUALIFIER.findall(page.title)} for page in pages]
    are_lists = [is_shaped_as_list(page.wikitext) for page in pages]
    # A word that the wiki links to names a subject, such as France, and not a kind of page.
    subjects = {target.casefold() for page in pages for target in _LINK_TARGET.findall(page.wikitext)}
    patterns = [
        {own for own in list_patterns(page.title) if own.strip("* ").casefold() not in subjects} for page in pages
    ]

    images = [image for page in pages for image in _IMAGE.findall(page.wikitext)]
    files = _common((prefix.strip().capitalize() for prefix, _ in images), FEWEST_PAGES)
    # An image's last argument is its caption, so any other single word is an option.
    options = (word.strip() for _, arguments in images for word in arguments.split("|"))
    prefixes = (prefix for page in pages for prefix in _PREFIXED_LINE.findall(page.wikitext))
    return Marks(
        disambiguation_templates=_telling(templates, are_shaped),
        disambiguation_titles=_telling(qualifiers, are_shaped),
        likely_list_titles=_telling(patterns, are_lists),
        files=_joined(files),
        categories=_joined(_common(prefixes, 1 + CATEGORIES_A_PAGE * len(pages)) - files),
        image_options=_joined(_common(filter(str.isalpha, options), FEWEST_PAGES)),
    )


def is_shaped_as_list(wikitext: str) -> bool:
    """It is mostly items or rows, and has no infobox, as a province with a list of its towns would."""
    if wikitext.count("\n*") + wikitext.count("\n#") + wikitext.count("\n|-") < FEWEST_ROWS:
        return False
    rest = _TABLE.sub("", wikitext)
    listed = len(wikitext) - len(rest) + sum(map(len, _ITEM.findall(rest)))
    return listed >= ROWS_TO_PROSE * sum(map(len, _PROSE.findall(rest))) and not _INFOBOX.search(rest)


def list_patterns(title: str) -> set[str]:
    """Return a title's first and last word, or last two characters. Years and albums are no lists, however shaped."""
    if re.search(r"\d", title) or _QUALIFIER.search(title):
        return set()
    first, *others = title.split(" ")
    if others:
        return {f"{first} *", f"* {others[-1]}"}
    return {f"*{title[-2:]}"} if len(title) > 2 and title[-1] >= "\u3400" else set()


def _is_shaped_as_disambiguation(page: _Page) -> bool:
    """It opens with a short line that ends in a colon, or with none, and most of its items repeat its title."""
    name, items = _QUALIFIER.sub("", page.title).casefold(), _ITEM.search(page.wikitext)
    if not page.wikitext:
        line = page.lead.partition("\n")[0]
        return len(line) < LONGEST_PLAIN_OPENING and line.endswith((":", "："))
    # A year's items repeat it too, and so do those of a genus, which has an infobox.
    if not items or re.search(r"\d", name) or _INFOBOX.search(page.wikitext):
        return False
    opening = "".join(_PROSE.findall(page.wikitext, 0, items.start())).strip()
    if len(opening) > LONGEST_OPENING or opening[-1:] not in ":：":
        return False
    are_namesakes = [name in item.casefold() for item in _ITEM.findall(page.wikitext)]
    return 2 * sum(are_namesakes) >= max(len(are_namesakes), 4)


def _sampled(batches: Iterable[Pages]) -> Iterator[_Page]:
    left = SAMPLED_CHARACTERS
    for pages in batches:
        for page in (pages.kinds != PageKind.REDIRECT).nonzero()[0].tolist():
            wikitext = pages.wikitexts[page] if pages.wikitexts else ""
            lead = pages.texts[pages.section_offsets[page]]
            if (left := left - len(wikitext or lead)) < 0:
                return
            yield _Page(pages.titles[page], wikitext, lead)


def _telling(marks: list[set[str]], are_shaped: list[bool]) -> str:
    everywhere = Counter(mark for own in marks for mark in own)
    shaped = Counter(mark for own in compress(marks, are_shaped) for mark in own)
    return _joined(mark for mark, pages in shaped.items() if pages >= max(FEWEST_PAGES, LEAST_SHARE * everywhere[mark]))


def _common(names: Iterable[str], least: float) -> set[str]:
    return {name for name, count in Counter(names).items() if count >= least}


def _joined(names: Iterable[str]) -> str:
    return "|".join(sorted(name for name in names if "|" not in name))
