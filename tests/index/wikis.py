"""Made-up wikis, given to the build as shards, with no file to parse."""

from dataclasses import dataclass

import numpy as np

from boun_ti.columns.ragged import offsets_of
from boun_ti.index.build.pipeline import BuildOptions, build_from_shards
from boun_ti.index.reader import open_stored
from boun_ti.text.strings import Strings
from boun_ti.wikipedia.pages import PageKind, Pages
from boun_ti.wikipedia.site import Site

SITE = Site("testwiki", article_path="https://wiki.example/wiki/")


@dataclass(frozen=True)
class Page:
    title: str
    lead: str = ""
    sections: tuple = ()  # (heading, text)
    links: tuple = ()  # (target, anchor)
    kind: PageKind = PageKind.ARTICLE
    target: str = ""
    aliases: tuple = ()
    revision: int = 0


def redirect(title, target, **fields):
    return Page(title, kind=PageKind.REDIRECT, target=target, **fields)


def batch_of(pages):
    sections = [section for page in pages for section in (("", page.lead), *page.sections)]
    links = [link for page in pages for link in page.links]
    return Pages(
        titles=Strings.of(page.title for page in pages),
        kinds=np.array([page.kind for page in pages], np.uint8),
        page_ids=np.array([page.revision * 10 for page in pages], np.int64),
        revision_ids=np.array([page.revision for page in pages], np.int64),
        redirect_targets=Strings.of(page.target for page in pages),
        section_offsets=offsets_of([1 + len(page.sections) for page in pages]),
        headings=Strings.of(heading for heading, _ in sections),
        texts=Strings.of(text for _, text in sections),
        link_offsets=offsets_of([len(page.links) for page in pages]),
        link_targets=Strings.of(target for target, _ in links),
        link_anchors=Strings.of(anchor for _, anchor in links),
        alias_offsets=offsets_of([len(page.aliases) for page in pages]),
        aliases=Strings.of(alias for page in pages for alias in page.aliases),
    )


@dataclass(frozen=True)
class Shard:
    pages: tuple
    path: str = "pages.xml"
    size: int = 1

    @property
    def key(self):
        return repr(self)

    def read(self, site):
        for first in range(0, len(self.pages), 3):
            yield batch_of(self.pages[first : first + 3])


def shards_of(pages, size=4):
    return [Shard(tuple(pages[first : first + size]), size=first + 1) for first in range(0, len(pages), size)]


def index_of(pages, folder, shard_size=4, **options):
    return open_stored(build_from_shards(SITE, shards_of(pages, shard_size), folder, BuildOptions(**options)))


RIVER = [
    Page(
        "Otter",
        "The otter hunts fish in the river. Otters sleep in holts.",
        sections=(("Diet", "It eats eel, and crayfish."), ("Range", "Found near Elver Bridge.")),
        links=(("Eel", "eel"), ("Freshwater eel", "eels"), ("Otter", "otter"), ("Holt", "holts"), ("Eel", "eel")),
        revision=11,
    ),
    Page("Eel", "An eel is a long fish.", links=(("Otter", "river otter"),), aliases=("Anguilla",), revision=12),
    redirect("Freshwater eel", "Eel", revision=13),
    redirect("Yellow eel (stage)", "Freshwater eel", revision=14),
    Page("Pike (fish)", "The pike is a fish that lurks in reeds.", links=(("Eel", "eels"),), revision=15),
    Page("Pike (weapon)", "A pike is a long spear.", revision=16),
    Page(
        "Pike",
        "Pike may mean a fish or a spear, says the glossary.",
        links=(("Pike (fish)", "the fish"), ("Pike (weapon)", "the spear")),
        kind=PageKind.DISAMBIGUATION,
        revision=17,
    ),
    Page("List of fish", "Eel, pike, gudgeon.", links=(("Eel", "eel"),), kind=PageKind.LIST, revision=18),
    Page("EEL", "The Elver Estuary League plays football.", revision=19),
    redirect("Loop one", "Loop two", revision=20),
    redirect("Loop two", "Loop one", revision=21),
]
