"""What a wiki's own links teach: how names inflect, where they end without spaces, and which are worth a link."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.accuracy.hidden_links import HiddenWiki, Link
from benchmarks.accuracy.lessons import Lesson
from benchmarks.accuracy.teaching import Integers, Labels, Teacher
from boun_ti._core import NameSignals
from boun_ti.index.reader import StoredIndex
from boun_ti.linking.candidates import Candidates
from boun_ti.linking.periods import Period

# The parts of each wiki that are learnt from, and those that also give the lessons below.
LEARNT = {"Veps": (range(1, 10), [1, 2]), "Gan": (range(1, 10), [1, 2, 3, 4])}
# With no links to go by, or in a few sentences, a name is right wherever the wiki links it this often.
LEAST_LINK_RATE = 0.05
FEW_SENTENCES = (1, 2, 5, 10, 30) * 12 + (100, 200) * 2


class WikiTeacher(Teacher):
    """No article links to itself, so its mentions of its own title are left open."""

    # Editors link a title once in an article, and many not at all, so much that they leave plain is right too.
    doubt = 0.35

    def __init__(self, anchors: dict[tuple[int, int], set[str]], sources: list[int], period: Period) -> None:
        super().__init__("", period, NameSignals(period.pool.view))
        self._anchors, self._sources = anchors, sources

    def senses(self, candidates: Candidates) -> Labels:
        return self._shares(candidates, candidates.names, self._name_posts)

    def links(self, candidates: Candidates, usages: Integers) -> Labels:
        return self._shares(candidates, usages, self._usage_posts)

    def presumed(self, candidates: Candidates) -> Labels:
        return np.full(len(candidates), np.nan)

    def _shares(self, candidates: Candidates, owners: Integers, posts: dict[int, list[int]]) -> Labels:
        shares, spellings = np.full(len(candidates), np.nan), [spelling.replace(" ", "") for spelling in self.spellings]
        for row, (name, article) in enumerate(
            zip(candidates.names.tolist(), candidates.articles.tolist(), strict=True)
        ):
            verdicts = [self._verdict(post, spellings[name], article) for post in posts[owners[row]]]
            if verdicts := [verdict for verdict in verdicts if verdict is not None]:
                shares[row] = sum(verdicts) / len(verdicts)
        return shares

    def _verdict(self, sentence: int, name: str, article: int) -> bool | None:
        return None if article == self._sources[sentence] else name in self._anchors.get((sentence, article), ())


def wiki_lessons(data: Path, folder: Path) -> Iterator[Lesson]:
    random = np.random.default_rng(0)
    for name, (parts, also_loosely) in LEARNT.items():
        for part in parts:
            wiki = HiddenWiki(data, name, part, folder)
            sentences = np.arange(len(wiki.corpus))
            yield _lesson(name, wiki, wiki.index, wiki.links, [sentences])
            if part in also_loosely:
                usual = wiki.links + wiki.commonest_senses([LEAST_LINK_RATE])[0]
                few = [random.choice(sentences, size, replace=False) for size in FEW_SENTENCES]
                yield _lesson(f"{name}, few", wiki, wiki.index, usual, few)
                yield _lesson(f"{name}, no links", wiki, wiki.without_links(), usual, [sentences])


def _lesson(kind: str, wiki: HiddenWiki, index: StoredIndex, links: list[Link], pools: list[Integers]) -> Lesson:
    own, anchors = index.find_titles(wiki.index.titles.tolist()).tolist(), defaultdict(set)
    for sentence, anchor, target in links:
        anchors[sentence, own[target]].add(anchor)
    sources = [own[source] for source in wiki.sources.tolist()]
    periods = (Period.of(index, wiki.corpus, sentences, threads=1) for sentences in pools)
    return Lesson(kind, -1, wiki.corpus, [WikiTeacher(anchors, sources, period) for period in periods])
