"""Joins the parts into the files of one index. Its memory grows with distinct terms and titles, not with text."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from boun_ti.columns.ragged import Offsets
from boun_ti.errors import InputError
from boun_ti.index.build.catalogue import Catalogue
from boun_ti.index.build.parts import Ids, Part, PlacedPart
from boun_ti.index.fulltext.partition_writer import start_fulltext
from boun_ti.index.fulltext.passage_writer import write_code, write_passages
from boun_ti.index.lexicon.phrase_writer import LexiconWriter
from boun_ti.index.lexicon.phrases import longest_name
from boun_ti.index.lexicon.term_writer import TermGatherer
from boun_ti.index.links.graph import write_links
from boun_ti.index.links.resolving import Resolved, resolve
from boun_ti.index.vectors.writer import write_vectors
from boun_ti.jobs import Workers, side_by_side
from boun_ti.progress import progress
from boun_ti.text.languages import Language

Item = TypeVar("Item")


class NothingToIndex(InputError):
    def __init__(self, sources: Iterable[str], lacking: str) -> None:
        first, *others = dict.fromkeys(sources) or ["the source"]
        super().__init__(f"{first} has no {lacking}{', nor have the other sources' * bool(others)}.")


@dataclass(frozen=True)
class Merge:
    paths: Sequence[Path]
    sources: Sequence[str]  # the file that each part came from
    terms: TermGatherer  # which has taken those parts
    language: Language
    wordnet: Any | None
    folder: Path
    scratch: Path
    threads: int


def merge(job: Merge, cluster: Workers) -> tuple[dict[str, int], Iterator[int]]:
    """Write all files that need the parts. Return their counts, and Tantivy's jobs on `cluster`, not yet awaited."""
    catalogue = Catalogue(job.paths, job.sources)
    parts = _place(job, catalogue)
    postings = sum(placed.postings for placed in parts)
    if not postings:
        lacking = "words in its articles" if catalogue.articles else "articles (redirects and lists do not count)"
        raise NothingToIndex(job.sources, lacking)

    with Workers(job.threads) as workers:
        terms = job.terms.finish(parts, workers)
    synonyms = None
    if job.wordnet is not None:
        from boun_ti.index.vectors.synonyms import Synonyms

        synonyms = Synonyms(job.wordnet, parts, terms, job.language)
    frequencies = terms.document_frequencies
    counts = {
        "articles": catalogue.articles,
        "terms": len(frequencies),
        "stop_words": terms.stop_words,
        "postings": postings,
    }

    partitions = start_fulltext(job.folder, job.scratch, parts, frequencies, cluster)
    terms.save_frequencies(job.folder)

    def add_links() -> None:
        terms.move_vocabulary(job.folder)  # first, since these two take the most memory
        counts["redirects"] = catalogue.save(job.folder)
        lexicon = LexiconWriter(job.folder, job.scratch)
        resolving = partial(resolve, catalogue, longest_name(job.language))
        resolved = _tracked("Linking articles", workers.map(resolving, parts), len(parts))
        counts["links"] = write_links(job.folder, job.scratch, _outgoing(resolved, lexicon))
        counts["phrases"] = lexicon.finish()

    def add_passages() -> None:
        code = write_code(job.folder, parts, workers)
        write_passages(job.folder, code, _tracked("Writing passages", parts, len(parts)), workers)

    def add_vectors() -> None:
        pieces = _tracked("Writing vectors", workers.map(PlacedPart.counts, parts), len(parts))
        gains = None if synonyms is None else _tracked("Adding synonyms", workers.map(synonyms.of, parts), len(parts))
        write_vectors(job.folder, pieces, frequencies, counts["articles"], gains)

    with Workers(job.threads) as workers:
        side_by_side([add_links, add_passages, add_vectors], job.threads)
    return counts, partitions


def _place(job: Merge, catalogue: Catalogue) -> list[PlacedPart]:
    parts, first_article = [], 0
    for number, path in enumerate(job.paths):
        first_page, end = catalogue.first_pages[number : number + 2].tolist()
        articles = np.flatnonzero(catalogue.is_article[first_page:end])
        postings = int(np.diff(Part.load(path).count_offsets)[articles].sum())
        parts.append(PlacedPart(path, job.terms.id_paths[path], first_page, first_article, articles, postings))
        first_article += len(articles)
    return parts


def _outgoing(parts: Iterable[Resolved], lexicon: LexiconWriter) -> Iterator[tuple[Ids, Offsets]]:
    for resolved in parts:
        lexicon.add(resolved.names)
        yield resolved.outgoing


def _tracked(description: str, parts: Iterable[Item], total: int) -> Iterator[Item]:
    with progress(description, total, " parts") as bar:
        for part in parts:
            yield part
            bar.update()
