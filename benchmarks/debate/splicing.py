"""Makes an index of any size by splicing passages of real articles, through the real build."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from boun_ti.columns.ragged import Offsets, copy_rows, offsets_of, row_of_each
from boun_ti.index.build.pipeline import BuildOptions, build_from_shards
from boun_ti.text.strings import Strings
from boun_ti.wikipedia.dumps.shards import plan_shards
from boun_ti.wikipedia.pages import PageKind, Pages
from boun_ti.wikipedia.site import Site

POOL_BYTES = 1 << 30
SHARD_ARTICLES, BATCH_ARTICLES = 40_000, 2_000
SECTION_SENTENCES = 12

# Lengths are log-normal, as Wikipedia's roughly are, and give the paper's 173 distinct terms an article on average.
MEDIAN_BYTES, SPREAD, MOST_BYTES = 1115, 1.15, 130_000

SPLICED_ARTICLES = {"quick": 200_000, "million": 1_000_000, "paper": 4_300_000}


@dataclass(frozen=True, eq=False)
class Pool:
    """Real articles end to end, cut into sentences."""

    sentences: Strings
    first_sentences: Offsets  # of each article
    titles: Strings


def read_pool(sources: Sequence[Path]) -> tuple[Site, Pool]:
    site, shards = plan_shards(sources, None)
    titles, texts, size = [], [], 0
    for pages in (pages for shard in shards for pages in shard.read(site)):
        articles = np.flatnonzero(pages.kinds == PageKind.ARTICLE)
        titles.append(pages.titles.take(articles))
        # A line break after each section keeps its last word apart from the next one's first.
        data = np.insert(pages.texts.data, pages.texts.offsets[1:], ord("\n"))
        texts.append(Strings(data, pages.texts.offsets[pages.section_offsets] + pages.section_offsets).take(articles))
        size += len(texts[-1].data)
        if size > POOL_BYTES:
            break
    text = Strings.concatenate(texts)
    if len(text.data) < 2 * MOST_BYTES:
        raise SystemExit(f"splicing needs at least {2 * MOST_BYTES:,} bytes of articles.")
    is_end = text.data == ord("\n")
    is_end[1:] |= (text.data[:-1] == ord(".")) & (text.data[1:] == ord(" "))
    edges = np.append(0, np.flatnonzero(is_end) + 1)
    return site, Pool(Strings(text.data, edges), np.searchsorted(edges, text.offsets), Strings.concatenate(titles))


@dataclass(frozen=True, eq=False)
class SplicedShard:
    pool: Pool
    first: int
    size: int

    @property
    def key(self) -> str:
        return f"{self.first} {self.size} {len(self.pool.sentences.data)}"

    def read(self, site: Site) -> Iterator[Pages]:
        for first in range(self.first, self.first + self.size, BATCH_ARTICLES):
            yield splice(self.pool, first, min(BATCH_ARTICLES, self.first + self.size - first))


def splice(pool: Pool, first: int, count: int) -> Pages:
    """Return articles that each join two runs of real sentences, and a word of their own to lengthen the vocabulary."""
    random, edges = np.random.default_rng(first), pool.sentences.offsets
    sizes = np.outer(np.minimum(random.lognormal(np.log(MEDIAN_BYTES), SPREAD, count), MOST_BYTES), [2 / 3, 1 / 3])
    sources = random.integers(len(pool.titles), size=2 * count)
    starts = random.integers(pool.first_sentences[sources], pool.first_sentences[sources + 1])
    starts = np.minimum(starts, np.searchsorted(edges, edges[-1] - MOST_BYTES) - 1)
    ends = np.searchsorted(edges, edges[starts] + 1 + sizes.ravel().astype(np.int64))

    run_offsets = offsets_of(-(-(ends - starts) // SECTION_SENTENCES))
    runs = row_of_each(run_offsets)
    openings = starts[runs] + (np.arange(len(runs)) - run_offsets[runs]) * SECTION_SENTENCES
    lengths = edges[np.minimum(openings + SECTION_SENTENCES, ends[runs])] - edges[openings]

    titles = [f"{title} s{number}" for number, title in enumerate(pool.titles.take(sources[::2]).tolist(), first)]
    leads, section_offsets = Strings.of(f"{title}. " for title in titles), run_offsets[::2].copy()
    added = np.zeros(len(runs), np.int64)
    added[section_offsets[:-1]] = np.diff(leads.offsets)
    offsets = offsets_of(added + lengths)
    data = np.empty(offsets[-1], np.uint8)
    copy_rows(leads.data, leads.offsets[:-1], np.diff(leads.offsets), data, offsets[section_offsets[:-1]])
    copy_rows(pool.sentences.data, edges[openings], lengths, data, offsets[:-1] + added)

    nothing, no_rows, no_ids = Strings.of([]), np.zeros(count + 1, np.int64), np.zeros(count, np.int64)
    return Pages(
        titles=Strings.of(titles),
        kinds=np.full(count, PageKind.ARTICLE, np.uint8),
        page_ids=no_ids,
        revision_ids=no_ids,
        redirect_targets=Strings(nothing.data, no_rows),
        section_offsets=section_offsets,
        headings=Strings(nothing.data, np.zeros(len(runs) + 1, np.int64)),
        texts=Strings(data, offsets),
        link_offsets=no_rows,
        link_targets=nothing,
        link_anchors=nothing,
        alias_offsets=no_rows,
        aliases=nothing,
        packed_bytes=count,
    )


def build_spliced(sources: Sequence[Path], articles: int, out: Path, options: BuildOptions) -> None:
    site, pool = read_pool(sources)
    firsts = range(0, articles, SHARD_ARTICLES)
    shards = [SplicedShard(pool, first, min(SHARD_ARTICLES, articles - first)) for first in firsts]
    build_from_shards(Site(language=site.language), shards, out, options)
