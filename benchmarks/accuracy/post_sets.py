"""The judged sets of posts, the harder sets that are drawn from them, and groups that share no subject."""

import gzip
import json
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.csgraph import connected_components

from boun_ti.corpus.corpus import Corpus
from boun_ti.corpus.loading import read_corpus
from boun_ti.index.reader import StoredIndex
from boun_ti.posts.options import ReadOptions
from boun_ti.text.languages import Language
from boun_ti.text.strings import Strings
from boun_ti.text.tokenizer import tokenize

Posts = NDArray[np.int64]

VARIANTS = ("whole", "50 posts", "10 posts", "half background", "unnamed")


@dataclass(frozen=True, eq=False)
class Case:
    variant: str
    subject: int
    posts: Posts


class PostSetsJudged:
    """Subject i has the posts `sets[i]` of one corpus, which also holds the background."""

    def __init__(self, data: Path, language: Language) -> None:
        with gzip.open(data / "judged" / "post-sets.jsonl.gz") as file:
            records = list(map(json.loads, file))
        self.names, self.titles = [record["name"] for record in records], [record["accepted"] for record in records]
        background = gzip.decompress((data / "posts" / "background.txt.gz").read_bytes()).decode().split("\n")
        parts = [[text for text in texts if text.strip()] for texts in (*(r["posts"] for r in records), background)]
        self.corpus: Corpus = read_corpus([text for part in parts for text in part], ReadOptions(), language)
        assert len(self.corpus) == sum(map(len, parts))
        *self.sets, self.background = np.split(np.arange(len(self.corpus)), np.cumsum(list(map(len, parts)))[:-1])
        self.groups = self._groups()

    @cache  # noqa: B019
    def accepted(self, index: StoredIndex) -> list[set[int]]:
        return [set(index.find_titles(titles).tolist()) - {-1} for titles in self.titles]

    def source(self, subject: int) -> str:
        """Return the name under which a set's senses were judged. Sets from one debate share theirs."""
        family = self.names[subject].partition("/")[0]
        return family if family in ("gop", "airline", "sanders") else self.names[subject]

    def cases(self, seed: int = 0, draws: int = 3) -> list[Case]:
        random, cases = np.random.default_rng(seed), []
        for subject, posts in enumerate(self.sets):
            cases.append(Case("whole", subject, posts))
            for size in (50, 10):
                cases += [Case(f"{size} posts", subject, random.permutation(posts)[:size]) for _ in range(draws)]
            halves = [random.choice(source, len(posts) // 2, replace=False) for source in (posts, self.background)]
            cases.append(Case("half background", subject, np.concatenate(halves)))
            if len(unnamed := self._unnamed(subject)) >= 50:
                cases.append(Case("unnamed", subject, unnamed))
        return cases

    def _unnamed(self, subject: int) -> Posts:
        """Return the posts that hold no accepted title whole."""
        posts, tokens = self.sets[subject], self.corpus.tokens(self.sets[subject])
        names = tokenize(Strings.of(title.partition(" (")[0] for title in self.titles[subject]), self.corpus.language)
        wanted = [f" {' '.join(names.terms(row))} " for row in range(len(names))]
        texts = (f" {' '.join(tokens.terms(row))} " for row in range(len(tokens)))
        return posts[[not any(name in text for name in wanted) for text in texts]]

    def _groups(self) -> NDArray[np.int32]:
        """Sets that share an accepted title, or a twentieth of their posts, are one group."""
        texts = [set(self.corpus.fingerprints[posts].tolist()) for posts in self.sets]
        linked = np.zeros((len(texts), len(texts)), np.bool_)
        for one, other in combinations(range(len(texts)), 2):
            overlap = len(texts[one] & texts[other]) / min(len(texts[one]), len(texts[other]))
            linked[one, other] = overlap >= 0.05 or bool(set(self.titles[one]) & set(self.titles[other]))
        return connected_components(linked, directed=False)[1]
