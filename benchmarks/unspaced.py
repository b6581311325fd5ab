"""Scripts without spaces: ways to cut them, and the speed of building and reading them beside English."""

import argparse
import json
import lzma
import re
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
from icu4py.breakers import WordBreaker
from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks.folders import DATA
from benchmarks.timing import best_time, report
from boun_ti.corpus.loading import read_corpus
from boun_ti.index.build.pipeline import BuildOptions, build
from boun_ti.posts.options import ReadOptions
from boun_ti.text.languages import Language, language
from boun_ti.text.strings import Strings
from boun_ti.text.tokenizer import tokenize, units_of
from boun_ti.text.tokens import Tokens
from boun_ti.wikipedia.dumps.shards import plan_shards

WIKIS = {"zh": "zhwiki-leads.jsonl.xz", "ja": "jawiki-oldest.jsonl.xz"}
ARTICLES, QUERIES, LONGEST_TITLE, POST_BYTES = 10_000, 1_500, 8, 20_000_000

Cut = list[list[str]]


def _listed(tokens: Tokens) -> Cut:
    terms = np.array(tokens.vocabulary.strings.tolist(), object)[tokens.ids]
    return [row.tolist() for row in np.split(terms, tokens.offsets[1:-1])]


def _by_titles(titles: set[str], own: Language, texts: list[str]) -> Cut:
    """Take the longest title at each place, or else one unit."""
    cut: Cut = []
    for units in _listed(units_of(Strings.of(texts), own)):
        cut.append([])
        while units:
            size = next((size for size in range(LONGEST_TITLE, 1, -1) if "".join(units[:size]) in titles), 1)
            cut[-1].append("".join(units[:size]))
            del units[:size]
    return cut


def _by_icu(code: str, texts: list[str]) -> Cut:
    return [[word for word in WordBreaker(text, code) if word.isalnum()] for text in texts]


def compare_cuts(code: str, articles: pl.DataFrame) -> None:
    """A sentence is taken out of each article, and must find that article among the rest by its cosine."""
    own, texts, queries = language(code), [], []
    titles = set(map("".join, _listed(units_of(Strings.of(articles["title"]), own))))
    for sentences in (re.findall("[^。]{15,}。", text[:2000]) for text in articles["text"]):
        if len(sentences) > 2 and len(texts) < ARTICLES:
            queries.append(own.fold(sentences.pop(len(sentences) // 2)))
            texts.append(own.fold("".join(sentences)))
    ways: dict[str, Callable[[list[str]], Cut]] = {
        "characters": lambda some: _listed(units_of(Strings.of(some), own)),
        "pairs": lambda some: _listed(tokenize(Strings.of(some), own)),
        "the wiki's titles": partial(_by_titles, titles, own),
        "ICU's words": partial(_by_icu, code),
    }
    for name, cut in ways.items():
        timed, vectors = best_time(partial(cut, texts), 1), TfidfVectorizer(analyzer=list, sublinear_tf=True)
        scores = vectors.fit_transform(timed.answer) @ vectors.transform(cut(queries[:QUERIES])).T
        speed = f"{sum(len(text.encode()) for text in texts) / timed.cpu_seconds / 1e6:.0f} MB/s, to Python's lists"
        report(
            f"{code}: found first, by {name}",
            np.mean(scores.toarray().argmax(axis=0) == np.arange(scores.shape[1])),
            "",
            note=speed,
        )


def compare_speed(code: str, articles: pl.DataFrame, english: pl.DataFrame, folder: Path) -> None:
    """English gets as many articles, of as many bytes each, cut from its articles' running text."""
    sizes, running = articles["text"].str.len_bytes(), english["text"].str.join("\n").item().encode()
    texts = [running[start:end].decode("utf-8", "ignore") for start, end in pairwise([0, *sizes.cum_sum()])]
    size, seconds = sizes.sum(), []
    for own, rows in (code, articles), ("en", english.head(len(texts)).with_columns(text=pl.Series(texts))):
        rows.write_ndjson(folder / "articles.jsonl")
        options = BuildOptions(language=own, overwrite=True)
        building = best_time(partial(build, [folder / "articles.jsonl"], folder / "index", options), 2, 20)
        posts = rows.select(pl.col("text").str.extract_all(r"[^.。\n]{20,140}").explode().drop_nulls())
        posts.filter(pl.col("text").str.len_bytes().cum_sum() <= POST_BYTES).write_ndjson(folder / "posts.jsonl")
        reading = best_time(partial(read_corpus, folder / "posts.jsonl", ReadOptions(), language(own)))
        seconds.append([building.cpu_seconds / size, reading.cpu_seconds / (folder / "posts.jsonl").stat().st_size])
    for work, ratio in zip(("building", "reading"), np.divide(*seconds), strict=True):
        report(f"{code}: CPU time of {work} over English, byte for byte", ratio, "×")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--only", choices=["cuts", "speed"])
    given = parser.parse_args()
    site, shards = plan_shards([given.data / "wikipedia" / "whole" / "simple.xml.xz"])
    batches = [pages for shard in shards for pages in shard.read(site)] if given.only != "cuts" else []
    leads = [
        (title, pages.texts[pages.section_offsets[page]])
        for pages in batches
        for page, title in enumerate(pages.titles.tolist())
    ]
    for code, name in WIKIS.items():
        with lzma.open(given.data / "wikipedia" / "languages" / name) as lines:
            articles = pl.DataFrame([{key: row[key] for key in ("title", "text")} for row in map(json.loads, lines)])
        if given.only != "speed":
            compare_cuts(code, articles)
        if given.only != "cuts":
            with TemporaryDirectory() as folder:
                compare_speed(code, articles, pl.DataFrame(leads, ["title", "text"], orient="row"), Path(folder))


if __name__ == "__main__":
    main()
