"""Which wiki a source comes from, by its header, its first record and its name."""

import re
from dataclasses import replace
from typing import NamedTuple
from urllib.parse import unquote

from boun_ti.errors import InputError
from boun_ti.text.languages import language
from boun_ti.wikipedia.dumps.sources import Form, Source
from boun_ti.wikipedia.site import Site

_PROJECTS = "wiki|wikivoyage|wiktionary|wikibooks|wikinews|wikiquote|wikisource|wikiversity"
_CODE = "simple|[a-z]{2,3}(?:[_-][a-z]+)*"
_DATABASE = re.compile(f"({_CODE})({_PROJECTS})")
_FILE_NAME = re.compile(rf"((?:{_CODE})(?:{_PROJECTS}))[-_.]")
_ADDRESS = re.compile(rf"https?://({_CODE})\.(?:m\.)?(?:({_PROJECTS})|(wiki)pedia)\.org/")
_LOCAL_ADDRESS = re.compile(r"https?://(localhost|127\.0\.0\.1)\b")
_DATE = re.compile(r"(?<!\d)(20\d\d)-?(0[1-9]|1[0-2])-?([0-2]\d|3[01])(?!\d)")


class Wikimedia(NamedTuple):
    """One of Wikimedia's wikis, such as ("simple", "wiki") or ("el", "wikivoyage")."""

    code: str
    project: str

    @property
    def name(self) -> str:
        return self.code.replace("-", "_") + self.project

    @property
    def article_path(self) -> str:
        return f"https://{self.code}.{'wikipedia' if self.project == 'wiki' else self.project}.org/wiki/"


def wiki_named(name: str) -> Wikimedia | None:
    found = _DATABASE.fullmatch(name)
    return Wikimedia(found[1].replace("_", "-"), found[2]) if found else None


class _Claims(NamedTuple):
    """What a source says of itself. Any of it may be empty."""

    database: str
    language: str
    address: str  # of some page
    article_path: str
    namespaces: tuple[tuple[int, str], ...] = ()
    capitalises: bool = True


def site_of(source: Source, language_code: str | None) -> Site:
    """Return a source's wiki. A language that differs from the source's own also moves its addresses."""
    claims = _header_claims(source) if source.form is Form.XML else _record_claims(source)
    wiki = _wikimedia(claims, source)
    own_code = claims.language or (wiki.code if wiki else "en")
    try:
        spoken = language(language_code or own_code)
    except InputError as error:
        raise error if language_code else InputError(f"{source.path}: {error}") from None
    if wiki and language_code and not _is_same_language(wiki.code, language_code):
        wiki = wiki._replace(code=spoken.code)
    date = _DATE.search(source.path.name)
    site = Site(claims.database, spoken, date and "-".join(date.groups()), claims.article_path)
    site = replace(site, namespaces=claims.namespaces, capitalises=claims.capitalises)
    return replace(site, name=wiki.name, article_path=wiki.article_path) if wiki else site


def _is_same_language(first: str, second: str) -> bool:
    try:
        return language(first) == language(second)
    except InputError:
        return False


def _wikimedia(claims: _Claims, source: Source) -> Wikimedia | None:
    if address := _ADDRESS.match(claims.address):
        return Wikimedia(address[1], address[2] or address[3])
    if claims.address and not _LOCAL_ADDRESS.match(claims.address):
        return None
    in_name = _FILE_NAME.match(source.path.name)
    wiki = wiki_named(claims.database or (in_name[1] if in_name else ""))
    if wiki and claims.language:
        return wiki if _is_same_language(wiki.code, claims.language) else None
    # "mywiki.jsonl" and "devwiki.jsonl" are not Wikimedia's, whose files are dated.
    return wiki if claims.database or _DATE.search(source.path.name) else None


def _header_claims(source: Source) -> _Claims:
    from boun_ti.wikipedia.dumps.export import parse_xml

    opening, _, rest = bytes(source.plain_tags(source.head())).partition(b"<mediawiki")[2].partition(b">")
    code = re.search(rb"""xml:lang=["']([\w-]+)""", opening)
    siteinfo = re.search(rb"<siteinfo>.*</siteinfo>", rest.partition(b"<page")[0], re.DOTALL)
    header = parse_xml(siteinfo[0] if siteinfo else b"<siteinfo/>", source.path)
    base = header.findtext("base", "").strip()
    names = [(element.get("key", ""), element.text) for element in header.iter("namespace") if element.text]
    return _Claims(
        database=header.findtext("dbname", "").strip(),
        language=code[1].decode() if code else "",
        address=base,
        article_path=_web_address(re.sub("[^/=]*$", "", base[:1000])),
        namespaces=tuple((int(key), name.strip()) for key, name in names if re.fullmatch(r"-?\d{1,9}", key)),
        capitalises=header.findtext("case") != "case-sensitive",
    )


def _record_claims(source: Source) -> _Claims:
    record = dict(source.claims)
    address, title = record.get("url", ""), record.get("title", "")
    folder, slash, last = address.rpartition("/")
    ends_in_title = unquote(last) == title.replace(" ", "_")
    article_path = _web_address(folder + slash) if ends_in_title else ""
    if source.form is Form.CIRRUS:
        return _Claims(record.get("wiki", ""), record.get("language", ""), address, article_path)
    return _Claims("", "", address, article_path)


def _web_address(address: str) -> str:
    """Addresses become links in reports, so a source may not choose another scheme."""
    return address if re.fullmatch(r"https?://[^\s\"'<>\\\x00-\x1f]+", address) else ""
