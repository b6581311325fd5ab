"""The inputs of the building benchmark: real wikitext made larger, and a made-up wiki of any size."""

import bz2
import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from pathlib import Path
from string import ascii_lowercase

import numpy as np

from boun_ti.columns.ragged import offsets_of
from boun_ti.errors import InputError
from boun_ti.files import open_bytes
from boun_ti.text.strings import Strings
from boun_ti.wikipedia.pages import PageKind, Pages

SYLLABLES = ["".join(letters).encode() for letters in product(ascii_lowercase, repeat=3)]


@dataclass(frozen=True)
class Inputs:
    """Dumps that are made under `work` on first use, and kept."""

    data: Path  # holds dumps/ and sample/
    work: Path
    shrink: int = 1

    def repeated(self, language: str, megabytes: int) -> Path:
        dump = self.work / f"{language}-{megabytes // self.shrink}.xml.bz2"
        if not dump.exists():
            excerpts = sorted(self.data.glob(f"dumps/{language}-*"))
            write_repeated_dump(excerpts, dump.with_suffix(".part"), megabytes // self.shrink)
            dump.with_suffix(".part").rename(dump)
        return dump

    @cached_property
    def sample(self) -> Path:
        """The sample's files as one, which is what the peers and a download take."""
        dump = self.work / "sample.xml.bz2"
        dump.write_bytes(b"".join(part.read_bytes() for part in sorted(self.data.glob("sample/*.xml.bz2"))))
        return dump


def write_repeated_dump(dumps: list[Path], path: Path, megabytes: int) -> int:
    """Write the dumps' pages over and over as one multistream dump. Return its unpacked size.

    Each copy has its own titles, and respells the words that occur once, so the vocabulary keeps growing.
    """
    exports = [_readable_part(dump) for dump in dumps]
    header = exports[0][: exports[0].index(b"  <page>")]
    by_title = {
        title: page
        for export in exports
        for page, title in re.findall(rb"(?s)(  <page>\s*<title>(.*?)</title>.*?</page>\n)", export)
    }
    pages = b"".join(by_title.values())
    words = re.compile(rb"(?<= )[A-Za-z]{4,}(?=[ ,.])")
    counts = Counter(words.findall(pages))
    pieces = (
        words.sub(lambda word: word[0] + b"\0" * (counts[word[0]] == 1), pages)
        .replace(b"</title>", b" \0</title>")
        .split(b"\0")
    )

    def copy(number: int) -> bytes:
        return SYLLABLES[number].join(pieces)

    copies = max(1, round(megabytes * 1e6 / len(pages)))
    with path.open("wb") as file, ThreadPoolExecutor() as pool:
        file.write(bz2.compress(header))
        file.writelines(pool.map(lambda number: bz2.compress(copy(number)), range(copies)))
        file.write(bz2.compress(b"</mediawiki>\n"))
    return len(header) + copies * len(copy(0))


def _readable_part(dump: Path) -> bytes:
    chunks = []
    with open_bytes(dump) as file:
        try:
            while chunk := file.read1(1 << 16):
                chunks.append(chunk)
        except InputError:  # An excerpt may be cut off.
            pass
    return b"".join(chunks)


# English Wikipedia's proportions, for each article.
TOKENS, DISTINCT_TERMS, SECTIONS, LINKS, REDIRECTS = 660, 220, 6, 32, 1.6
ARTICLES_A_SHARD, ARTICLES_A_BATCH = 8000, 500

_FRONTS = np.array([b"q" + syllable for syllable in SYLLABLES], "S4").view(np.uint32).astype(np.uint64)
_ENDS = np.array([syllable + b" " for syllable in SYLLABLES], "S4").view(np.uint32).astype(np.uint64)
_STOP_WORDS = np.array([word.ljust(8) for word in b"the of and in to was is for on with".split()]).view(np.uint64)


@dataclass(frozen=True)
class MadeUpShard:
    """Random pages with no meaning. Words, and the targets of links, have the long tails of real ones."""

    first: int
    articles: int  # in the whole wiki
    size: int = 1

    @property
    def key(self) -> str:
        return repr(self)

    def read(self, site):
        random = np.random.default_rng(self.first)
        for first in range(self.first, min(self.first + ARTICLES_A_SHARD, self.articles), ARTICLES_A_BATCH):
            yield self._batch(random, first)

    def _batch(self, random, first: int) -> Pages:
        count, redirects = ARTICLES_A_BATCH, int(ARTICLES_A_BATCH * REDIRECTS)
        numbers = np.r_[first + np.arange(count), self.articles + int(first * REDIRECTS) + np.arange(redirects)]
        is_article = numbers < self.articles

        terms = _words((500 * random.pareto(0.5, (count, DISTINCT_TERMS)) % 3e8).astype(np.int64))
        words = np.column_stack([terms, np.tile(_STOP_WORDS, (count, 12))])
        text = words[:, np.r_[: words.shape[1], random.integers(words.shape[1], size=TOKENS - words.shape[1])]]
        section_bytes = np.repeat([8 * TOKENS // SECTIONS, 0], [count * SECTIONS, redirects])

        # Some links go through redirects, and some to pages that do not exist.
        targets = (random.random(count * LINKS) ** 5 * self.articles * (1.4 + REDIRECTS)).astype(np.int64)
        is_piped = random.random(len(targets)) < 0.3
        anchors = targets + is_piped * 4 * self.articles * random.geometric(0.5, len(targets))
        redirect_targets = _titles(random.integers(self.articles, size=redirects))
        return Pages(
            titles=_titles(numbers),
            kinds=np.where(is_article, PageKind.ARTICLE, PageKind.REDIRECT).astype(np.uint8),
            page_ids=numbers + 1,
            revision_ids=numbers + 1,
            redirect_targets=Strings.concatenate([Strings.of([""] * count), redirect_targets]),
            section_offsets=offsets_of(np.where(is_article, SECTIONS, 1)),
            headings=Strings.of((["", *["History"] * (SECTIONS - 1)] * count) + [""] * redirects),
            texts=Strings(text.ravel().view(np.uint8), offsets_of(section_bytes)),
            link_offsets=offsets_of(is_article * LINKS),
            link_targets=_titles(targets),
            link_anchors=_titles(anchors),
            alias_offsets=np.zeros(len(numbers) + 1, np.int64),
            aliases=Strings.of([]),
        )


def made_up_shards(articles: int) -> list[MadeUpShard]:
    articles -= articles % ARTICLES_A_BATCH
    return [MadeUpShard(first, articles) for first in range(0, articles, ARTICLES_A_SHARD)]


def _words(ranks):
    """Spell each rank as seven letters and a space."""
    fronts, ends = np.divmod(ranks, len(SYLLABLES))
    return _FRONTS[fronts] | _ENDS[ends] << 32


def _titles(numbers) -> Strings:
    words = _words(np.column_stack([numbers % 977, numbers // 3, numbers % 3]))
    return Strings(words.ravel().view(np.uint8), np.arange(len(numbers) + 1) * 24)
