"""A wiki built without the links of a tenth of its articles, whose sentences are then linked as posts."""

import bz2
import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import xxhash
from lxml import etree

from boun_ti.columns.ragged import row_of_each
from boun_ti.corpus.corpus import Corpus
from boun_ti.corpus.loading import read_corpus
from boun_ti.index.build.pipeline import BuildOptions, build
from boun_ti.index.reader import StoredIndex, open_stored
from boun_ti.index.storage.manifest import MANIFEST
from boun_ti.linking.links import Links
from boun_ti.posts.options import ReadOptions
from boun_ti.text.strings import Strings
from boun_ti.text.tokenizer import units_of
from boun_ti.wikipedia.dumps.shards import plan_shards
from boun_ti.wikipedia.dumps.wikitext.markup import pages_of_texts
from boun_ti.wikipedia.pages import PageKind, Pages

WIKIS = {"Veps": "vepwiki-20220630-pages-articles.xml.bz2", "Gan": "ganwiki-20100830-pages-articles.xml.bz2"}
# No model learns from the sentences of this part.
PARTS, MEASURED = 10, 0
SHORTEST, LONGEST = 30, 600  # a sentence's bytes
LONGEST_NAME = 16
_BEFORE_LINK = "\ue000"
_SENTENCE = re.compile(r"(?:[^\n。！？]*?(?:[。！？]|(?<=[^\W\d]{3})[.!?] |$))", re.MULTILINE)

Link = tuple[int, str, int]  # a sentence, the anchor's words run together, and an article
Pairs = set[tuple[int, int]]  # a sentence and an article


@dataclass(frozen=True)
class Sentence:
    text: str
    source: str
    links: list[tuple[str, str]]  # each with its anchor and target


@dataclass(frozen=True)
class Score:
    precision: float
    recall: float

    @classmethod
    def of(cls, found: Pairs, truth: Pairs) -> "Score":
        return cls(len(found & truth) / max(len(found), 1), len(found & truth) / len(truth))

    @property
    def f1(self) -> float:
        return 2 * self.precision * self.recall / (self.precision + self.recall or 1)

    def __str__(self) -> str:
        return f"F1 {self.f1:.3f} (precision {self.precision:.2f}, recall {self.recall:.2f})"


class HiddenWiki:
    def __init__(self, data: Path, name: str, part: int, folder: Path) -> None:
        dump, self._folder = data / "wikipedia" / "languages" / WIKIS[name], folder / "hidden" / name
        site, root = plan_shards([dump])[0], etree.fromstring(bz2.decompress(dump.read_bytes()))
        pages = [(page.findtext("{*}title"), page.find("{*}revision/{*}text")) for page in root.iterfind("{*}page")]
        is_hidden = [xxhash.xxh3_64_intdigest(title.encode()) % PARTS == part for title, _ in pages]
        marked = (
            re.sub(r"\[\[(?=[^\]:|]*[\]|])", _BEFORE_LINK + "[[", text.text or "") if hidden else text.text or ""
            for (_, text), hidden in zip(pages, is_hidden, strict=True)
        )
        titles = Strings.of(title for title, _ in pages)
        self._pages = pages_of_texts(titles, site, wikitexts=Strings.of(text.text or "" for _, text in pages))
        cleaned, is_article = (
            pages_of_texts(titles, site, wikitexts=Strings.of(marked)),
            self._pages.kinds == PageKind.ARTICLE,
        )
        self._visible = np.flatnonzero(is_article & ~np.array(is_hidden))
        self.sentences: list[Sentence] = []
        for page in np.flatnonzero(is_article & is_hidden).tolist():
            self.sentences += _sentences(cleaned, page)
            pages[page][1].text = _prose(self._pages, page)
        self._root, self._texts = root, [text for _, text in pages]
        self.index = self._built(str(part))
        self.sources = self.index.find_titles([sentence.source for sentence in self.sentences])

    def without_links(self) -> StoredIndex:
        for page in self._visible.tolist():
            self._texts[page].text = _prose(self._pages, page)
        return self._built("no-links")

    def _built(self, name: str) -> StoredIndex:
        if not (self._folder / name / MANIFEST).exists():
            self._folder.mkdir(parents=True, exist_ok=True)
            (dump := self._folder / "dump.xml").write_bytes(etree.tostring(self._root, encoding="utf-8"))
            build([dump], self._folder / name, BuildOptions())
        return open_stored(self._folder / name)

    @cached_property
    def corpus(self) -> Corpus:
        corpus = read_corpus([sentence.text for sentence in self.sentences], ReadOptions(), self.index.language)
        assert len(corpus) == len(self.sentences)
        return corpus

    @cached_property
    def links(self) -> list[Link]:
        """Those that lead to another article."""
        listed = [(row, *link) for row, sentence in enumerate(self.sentences) for link in sentence.links]
        targets = self.index.find_titles([target for *_, target in listed]).tolist()
        anchors = map("".join, self._words(Strings.of(anchor for _, anchor, _ in listed)))
        every = zip((row for row, *_ in listed), anchors, targets, strict=True)
        return [(row, anchor, target) for row, anchor, target in every if target not in (-1, self.sources[row])]

    def scores(self, found: Pairs) -> tuple[Score, Score]:
        """Compare the titles of each sentence, and then those of each article, where a title is linked only once."""
        truth, found = (
            {(row, target) for row, _, target in self.links},
            {pair for pair in found if pair[1] != self.sources[pair[0]]},
        )
        by_article = ({(self.sources[row], target) for row, target in pairs} for pairs in (found, truth))
        return Score.of(found, truth), Score.of(*by_article)

    def found_by(self, links: Links) -> Pairs:
        found, offsets = links.of_posts(np.arange(len(self.corpus)))
        pairs = zip(row_of_each(offsets).tolist(), links.targets[found["usage"]].tolist(), strict=True)
        return {(row, target) for row, target in pairs if target < len(self.index)}

    def commonest_senses(self, thresholds: list[float]) -> list[list[Link]]:
        """The baseline: each longest anchor goes to its commonest target, if it is a link often enough."""
        pages, senses = self._pages, defaultdict(Counter)
        links = [link for page in self._visible.tolist() for link in range(*pages.link_offsets[page : page + 2])]
        targets = self.index.find_titles(pages.link_targets.take(np.array(links)).tolist()).tolist()
        for name, target in zip(self._words(pages.link_anchors.take(np.array(links))), targets, strict=True):
            if target >= 0 and name:
                senses[name][target] += 1
        starts = {name[:end] for name in senses for end in range(1, len(name) + 1)}
        texts = Strings.of(_prose(pages, page) for page in self._visible.tolist())
        uses = Counter(words[start:end] for words in self._words(texts) for start, end in _spans(words, starts))
        best = {
            name: (own.total() / max(uses[name], own.total()), own.most_common(1)[0][0]) for name, own in senses.items()
        }
        sentences = self._words(Strings.of(sentence.text for sentence in self.sentences))
        spans = [sorted(_spans(words, starts), key=lambda span: span[0] - span[1]) for words in sentences]
        found: list[list[Link]] = [[] for _ in thresholds]
        for threshold, pairs in zip(thresholds, found, strict=True):
            for row, words in enumerate(sentences):
                taken: set[int] = set()
                for start, end in spans[row]:
                    rate, target = best.get(words[start:end], (0, -1))
                    if rate >= threshold and taken.isdisjoint(range(start, end)):
                        taken.update(range(start, end))
                        pairs.append((row, "".join(words[start:end]), target))
        return found

    def _words(self, texts: Strings) -> list[tuple[str, ...]]:
        units = units_of(texts, self.index.language)
        words = np.array(units.vocabulary.strings.tolist(), object)[units.ids]
        return [tuple(row) for row in np.split(words, units.offsets[1:-1])]


def _spans(words: tuple[str, ...], starts: set[tuple[str, ...]]) -> list[tuple[int, int]]:
    spans = []
    for start in range(len(words)):
        end = start + 1
        while end <= min(len(words), start + LONGEST_NAME) and words[start:end] in starts:
            spans.append((start, end))
            end += 1
    return spans


def _prose(pages: Pages, page: int) -> str:
    return "\n".join(pages.texts[section] for section in range(*pages.section_offsets[page : page + 2]))


def _sentences(marked: Pages, page: int) -> list[Sentence]:
    left = [
        (marked.link_anchors[link], marked.link_targets[link]) for link in range(*marked.link_offsets[page : page + 2])
    ]
    sentences = []
    for sentence in _SENTENCE.findall(_prose(marked, page)):
        links = []
        for rest in sentence.split(_BEFORE_LINK)[1:]:
            place = next((place for place, (anchor, _) in enumerate(left) if anchor and rest.startswith(anchor)), -1)
            links += left[place : place + 1] if place >= 0 else []
            left = left[place + 1 :]
        text = sentence.replace(_BEFORE_LINK, "").strip()
        if SHORTEST <= len(text.encode()) <= LONGEST:
            sentences.append(Sentence(text, marked.titles[page], links))
    return sentences
