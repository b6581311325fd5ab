"""What an article said before and after a period, from its edit history, with reverted edits left out."""

import re
import warnings
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO
from xml.etree.ElementTree import Element, ParseError, iterparse

from boun_ti.errors import InputError
from boun_ti.files import open_bytes
from boun_ti.progress import progress

Span = tuple[int, int]  # UTC microseconds; the end is not included

REVERT_RADIUS = 15

_REDIRECT = re.compile(r"\s*#\w+\s*:?\s*\[\[")
# mwxml gives up at any element that it does not know, so it is shown only those that are needed.
_NEEDED = {
    "mediawiki": {"siteinfo", "page"},
    "siteinfo": {"dbname", "namespaces"},
    "namespaces": {"namespace"},
    "page": {"title", "ns", "id", "revision"},
    "revision": {"id", "parentid", "timestamp", "text"},
}


@dataclass(frozen=True, slots=True)
class Revision:
    """`content` is the wikitext, or a hash of it."""

    id: int
    time: int
    content: str
    is_first: bool


@dataclass(frozen=True)
class Change:
    """An article's wikitext as a period began and as it ended."""

    before: str
    after: str


def unreverted(revisions: Iterable[Revision]) -> Iterator[Revision]:
    """Leave out each revision that restores a recent one exactly, and all those that it undoes."""
    recent: deque[Revision] = deque()
    for revision in revisions:
        restored = next((at for at, earlier in enumerate(recent) if earlier.content == revision.content), None)
        if restored is None:
            recent.append(revision)
            if len(recent) > REVERT_RADIUS + 1:
                yield recent.popleft()
        else:
            while len(recent) > restored + 1:
                recent.pop()
    yield from recent


def bounding_revisions(
    revisions: Iterable[Revision], spans: Sequence[Span]
) -> dict[Span, tuple[Revision | None, Revision]]:
    """Return the revisions in force at the start and the end of each span that saw a lasting edit.

    The first is None for a page made in the span. Where the history itself starts later than the page did, its
    oldest revision stands in, so that old text is not taken for new.
    """
    in_force: dict[int, Revision] = {}
    moments = {moment for span in spans for moment in span}
    oldest = None
    for revision in unreverted(revisions):
        oldest = oldest or revision
        for moment in moments:
            # Dumps are in the order of ids, which imported revisions do not keep.
            if in_force.get(moment, revision).time <= revision.time < moment:
                in_force[moment] = revision
    unknown_past = None if oldest is None or oldest.is_first else oldest
    bounds = {span: (in_force.get(span[0], unknown_past), in_force[span[1]]) for span in spans if span[1] in in_force}
    return {span: (before, after) for span, (before, after) in bounds.items() if before is not after}


def change_between(before: str, after: str) -> Change:
    """A redirect says nothing."""
    return Change(*("" if _REDIRECT.match(text) else text for text in (before, after)))


def read_changes(files: Sequence[Path], wanted: Mapping[str, Sequence[Span]]) -> dict[tuple[str, Span], Change]:
    """Stream history XML, and return how each wanted title changed in each of its spans."""
    with warnings.catch_warnings(action="ignore"):  # mwtypes has docstrings that warn as they are compiled
        from mwxml.errors import MalformedXML

    changes: dict[tuple[str, Span], Change] = {}
    with progress("Reading edits", unit=" revisions") as bar:
        for file in files:
            try:
                with open_bytes(file) as stream:
                    for page in _pages(stream, file):
                        if page.namespace != 0 or page.title not in wanted:
                            continue
                        bounds = bounding_revisions(_revisions(page, bar), wanted[page.title])
                        for span, (before, after) in bounds.items():
                            change = change_between(before.content if before else "", after.content)
                            # A long history comes in parts, of which the later goes on from the earlier.
                            earlier = changes.get((page.title, span), change)
                            changes[page.title, span] = Change(earlier.before, change.after)
            except InputError:
                raise
            except (ParseError, MalformedXML, ValueError, LookupError, TypeError, AttributeError) as error:
                raise InputError(f"{file} is not a whole MediaWiki history dump: {error}.") from error
    return changes


def _pages(stream: BinaryIO, file: Path) -> Iterator[Any]:
    from mwxml import Dump
    from mwxml.element_iterator import ElementIterator, EventPointer

    pointer = EventPointer(_needed_events(stream))
    root = ElementIterator(next(pointer)[1], pointer)
    if root.tag != "mediawiki":
        raise InputError(f"{file} is not a MediaWiki history dump: it starts with <{root.tag}>.")
    return Dump.from_element(root).pages


def _needed_events(stream: BinaryIO) -> Iterator[tuple[str, Element]]:
    """Yield the parser's events for the needed elements, and free each element as it ends."""
    open_elements: list[tuple[Element, str | None]] = []
    for event, element in iterparse(stream, ("start", "end")):
        if event == "start":
            name: str | None = element.tag.rpartition("}")[2]
            if open_elements and name not in _NEEDED.get(open_elements[-1][1] or "", ()):
                name = None
            open_elements.append((element, name))
        else:
            name = open_elements.pop()[1]
            if open_elements:
                del open_elements[-1][0][:]
        if name:
            yield event, element


def _revisions(page: Any, bar: Any) -> Iterator[Revision]:
    is_first, listed, has_text = True, 0, False
    for revision in page:
        bar.update()
        listed += 1
        # A revision that is hidden, or blanks the page, is no state of the article.
        if revision.text:
            has_text = True
            time = revision.timestamp.unix() * 1_000_000
            yield Revision(revision.id, time, revision.text, is_first and revision.parent_id in (None, 0))
        is_first = is_first and revision.parent_id in (None, 0)
    if listed and not has_text:
        raise ValueError(f"no revision of {page.title!r} has text. Use pages-meta-history, not a stub dump")
