"""Small made-up dumps, and their pages as plain values."""

from itertools import pairwise
from typing import NamedTuple
from xml.sax.saxutils import escape

from boun_ti.wikipedia.dumps.shards import plan_shards
from boun_ti.wikipedia.pages import PageKind

FOOTER = "</mediawiki>\n"


class Page(NamedTuple):
    title: str
    kind: PageKind
    ids: tuple
    target: str
    sections: list
    links: list
    aliases: list

    @property
    def text(self):
        return "\n".join(text for _, text in self.sections)


def header(code="en", database=None, base=None, version="0.11", files="File", case="first-letter"):
    return f"""<mediawiki xmlns="http://www.mediawiki.org/xml/export-{version}/" version="{version}" xml:lang="{code}">
  <siteinfo>
    <dbname>{database or code + "wiki"}</dbname>
    <base>{base or f"https://{code}.wikipedia.org/wiki/Main_Page"}</base>
    <case>{case}</case>
    <namespaces>
      <namespace key="0" /><namespace key="1">Talk</namespace><namespace key="6">{files}</namespace>
    </namespaces>
  </siteinfo>
"""


def page(title, text="", *, ns="<ns>0</ns>", number=1, inside="", element=None):
    element = element or f'<text xml:space="preserve">{escape(text)}</text>'
    return f"""  <page>
    <title>{escape(title)}</title>{ns}<id>{number}</id>{inside}
    <revision><id>{number + 1000}</id><contributor><id>7</id></contributor>{element}</revision>
  </page>
"""


def dump(*pages, **site):
    return (header(**site) + "".join(pages) + FOOTER).encode()


def listed(pages):
    sections = list(zip(pages.headings.tolist(), pages.texts.tolist(), strict=True))
    links = list(zip(pages.link_targets.tolist(), pages.link_anchors.tolist(), strict=True))
    columns = (
        pages.titles.tolist(),
        map(PageKind, pages.kinds.tolist()),
        zip(pages.page_ids.tolist(), pages.revision_ids.tolist(), strict=True),
        pages.redirect_targets.tolist(),
        _rows(sections, pages.section_offsets),
        _rows(links, pages.link_offsets),
        _rows(pages.aliases.tolist(), pages.alias_offsets),
    )
    return [Page(*row) for row in zip(*columns, strict=True)]


def _rows(values, offsets):
    assert offsets[-1] == len(values)
    return [values[start:end] for start, end in pairwise(offsets)]


def pages_of(site, shards):
    return [page for shard in shards for pages in shard.read(site) for page in listed(pages)]


def read(*paths, language=None):
    return pages_of(*plan_shards(paths, language))


def saved(folder, content, name="dump.xml"):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path
