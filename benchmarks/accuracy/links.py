"""Posts whose names people have linked."""

import gzip
import json
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl

from boun_ti.corpus.loading import read_corpus
from boun_ti.index.reader import StoredIndex
from boun_ti.linking.links import Links
from boun_ti.posts.options import ReadOptions
from boun_ti.text.strings import Strings
from boun_ti.text.tokenizer import tokenize
from boun_ti.topics.links import link_rows


class LinkedPosts:
    def __init__(self, path: Path, index: StoredIndex) -> None:
        with gzip.open(path) as lines:
            records = list(map(json.loads, lines))
        self.name = path.name.partition(".")[0]
        self.corpus = read_corpus([record["text"] for record in records], ReadOptions(), index.language)
        self._entities = [records[row]["entities"] for row in self.corpus.rows.tolist()]

    @cache  # noqa: B019
    def articles(self, index: StoredIndex) -> list[set[int]]:
        """Return each post's articles, of those that the index has."""
        titles = ([entity["title"] for entity in entities if entity["title"]] for entities in self._entities)
        return [set(index.find_titles(own).tolist()) - {-1} for own in titles]

    @cache  # noqa: B019
    def names(self) -> list[set[str]]:
        """Return each post's names, with an article or without, as folded words."""
        mentions = (Strings.of(entity["mention"] for entity in entities) for entities in self._entities)
        tokens = (tokenize(own, self.corpus.language) for own in mentions)
        return [{" ".join(own.terms(row)) for row in range(len(own))} for own in tokens]

    def score(self, links: Links) -> dict[str, float]:
        index, rows = links.index, self.corpus.rows.tolist()
        truth = {
            (row, index.titles[article]) for row, own in zip(rows, self.articles(index), strict=True) for article in own
        }
        names = pl.concat(link_rows(links, np.arange(len(rows)))).drop_nulls("title").filter(kind="name")
        found = set(names.select("row", "title").iter_rows())
        right = len(found & truth)
        return {
            "precision": right / len(found),
            "recall": right / len(truth),
            "F1": 2 * right / (len(found) + len(truth)),
        }
