"""Pages from MediaWiki's export XML, schemas 0.4 to 0.11.

A batch of whole <page> elements is read at a time, so a shard can start anywhere in a dump. `cpp/wikitext/export.hpp`
reads a batch that is as plain as MediaWiki writes it. lxml reads any other, and says what is wrong with a damaged one.
"""

import re
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from lxml import etree
from numpy.typing import NDArray

from boun_ti import _core
from boun_ti.columns.ragged import offsets_of
from boun_ti.errors import InputError
from boun_ti.text.strings import Strings
from boun_ti.wikipedia.dumps.wikitext.markup import pages_of_texts
from boun_ti.wikipedia.pages import Pages
from boun_ti.wikipedia.site import Site

_PAGE_END = b"</page>"
_PAGE_TAG = re.compile(rb"</?page[\s>]")
_BETWEEN_DUMPS = re.compile(rb"</mediawiki>.*?(?=<page[\s>]|\Z)", re.DOTALL)
_OPENING = b'<pages xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">'
# MediaWiki knows these on every wiki, so they serve a dump that has neither a header nor <ns>.
_SUBJECTS = "User Project Wikipedia File Image MediaWiki Template Help Category Portal Book Draft Module"
_USUAL_NAMESPACES = {"Talk"} | {name + talk for name in _SUBJECTS.split() for talk in ("", " talk")}

Children = dict[str, etree.Element]


class _Exported(NamedTuple):
    titles: Strings
    wikitexts: Strings
    page_ids: NDArray[np.int64]
    revision_ids: NDArray[np.int64]


def parse_xml(xml: bytes | bytearray, path: Path) -> etree.Element:
    """Parse part of a dump. A part has no DTD, so it can define no entities."""
    parser = etree.XMLParser(huge_tree=True, remove_comments=True, remove_pis=True, collect_ids=False)
    try:
        return etree.fromstring(xml, parser)
    except etree.XMLSyntaxError as error:
        cause = re.split(r",? line \d|\n", error.msg.replace("\r", "\n"))[0][:100]
        raise InputError(f"{path} is damaged: its XML is not well formed ({cause}).") from error


def pages_of_export(records: bytes | bytearray, site: Site, path: Path) -> Pages:
    """Return the newest revision of each main-namespace page. The dump's header and footer may be among the records."""
    first, end = _PAGE_TAG.search(records), records.rfind(_PAGE_END)
    body = memoryview(records)[first.start() : end + len(_PAGE_END)] if first and end >= 0 else memoryview(b"")
    found = _read_plain(body) or _read_any(body, site, path)
    pages = pages_of_texts(found.titles, site, wikitexts=found.wikitexts)
    return replace(pages, page_ids=found.page_ids, revision_ids=found.revision_ids)


def _read_plain(body: memoryview) -> _Exported | None:
    if not (columns := _core.read_plain_export(np.frombuffer(body, np.uint8))):
        return None
    titles = Strings(*columns[0])
    is_tidy = all(title == title.strip() for title in titles.tolist())
    return _Exported(titles, Strings(*columns[1]), *columns[2:]) if is_tidy else None


def _read_any(body: memoryview, site: Site, path: Path) -> _Exported:
    other_namespaces = {name for number, name in site.namespaces if number > 0} or _USUAL_NAMESPACES
    titles, wikitexts, page_ids, revision_ids = [], [], [], []
    for element in _parse_pages(body, path).iterchildren("{*}page"):
        if element.tag != "page":  # it repeats the dump's xmlns
            for inner in element.iter("*"):
                inner.tag = etree.QName(inner).localname
        page = {child.tag: child for child in element}
        title = _text(page, "title").strip()
        if not title:
            raise InputError(f"{path} is damaged: a page has no title.")
        if "ns" in page:
            is_main = _text(page, "ns").strip() == "0"
        else:  # before schema 0.6
            is_main = ":" not in title or title.partition(":")[0] not in other_namespaces
        if not is_main:
            continue
        revision = _newest_revision(element)
        if _text(revision, "model").strip() not in ("", "wikitext"):
            continue
        titles.append(title)
        wikitexts.append(_as_redirect(page["redirect"], revision) if "redirect" in page else _wikitext(revision))
        page_ids.append(_id(page))
        revision_ids.append(_id(revision))
    markup = Strings(np.frombuffer(b"".join(wikitexts), np.uint8), offsets_of(list(map(len, wikitexts))))
    return _Exported(Strings.of(titles), markup, np.array(page_ids, np.int64), np.array(revision_ids, np.int64))


def _parse_pages(body: memoryview, path: Path) -> etree.Element:
    try:
        return parse_xml(b"".join([_OPENING, body, b"</pages>"]), path)
    except InputError:
        # Dumps joined end to end have a footer and a header between pages. It is too rare to search each batch for.
        return parse_xml(b"".join([_OPENING, _BETWEEN_DUMPS.sub(b"", body), b"</pages>"]), path)


def _text(children: Children, name: str) -> str:
    return children[name].text or "" if name in children else ""


def _wikitext(revision: Children) -> bytes:
    """libxml2 holds UTF-8, so this is a copy, where `.text` would be decoded and encoded again."""
    if "text" not in revision:
        return b""
    return etree.tostring(revision["text"], method="text", encoding="utf-8", with_tail=False)


def _id(children: Children) -> int:
    digits = _text(children, "id").strip()
    return int(digits) if digits.isdecimal() and len(digits) < 19 else 0


def _newest_revision(page: etree.Element) -> Children:
    """Only direct children count: a contributor has an <id> too, and a slot of schema 0.11 has a <text>."""
    revisions = list(page.iterchildren("revision"))
    if len(revisions) > 1:
        revisions.sort(key=lambda revision: revision.findtext("timestamp", ""))
    return {child.tag: child for child in revisions[-1].iterchildren("id", "model", "text")} if revisions else {}


def _as_redirect(mark: etree.Element, revision: Children) -> bytes:
    """Old dumps leave the target to the wikitext, where the word for #REDIRECT may be the wiki's own."""
    return b"#REDIRECT [[" + (mark.get("title", "").encode() or _wikitext(revision).partition(b"[[")[2])
