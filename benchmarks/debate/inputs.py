"""The debate, and the index in the form that the peers read. Each is made once, and appears only when whole."""

import json
from collections.abc import Sequence
from datetime import datetime
from itertools import pairwise
from pathlib import Path

import numpy as np
import polars as pl
from scipy import sparse

from benchmarks.debate.peers import CSR_PARTS
from boun_ti.columns.ragged import row_of_each
from boun_ti.index.reader import StoredIndex
from boun_ti.index.vectors.reader import Queries
from boun_ti.posts.account import Account
from boun_ti.posts.options import ReadOptions
from boun_ti.posts.reader import read_posts
from boun_ti.text.counting import count_terms
from boun_ti.text.strings import Strings
from boun_ti.text.tokenizer import tokenize
from boun_ti.topics.cosine.weights import weigh_terms
from boun_ti.topics.options import TopicOptions
from boun_ti.writing import replacing

WINDOWS, POSTS_A_WINDOW = 45, 6_000
WINDOW, WINDOW_MILLISECONDS = "2m", 120_000
START = datetime(2012, 10, 4, 1)

BLOCK_ARTICLES = 1 << 18
TERM_BYTES = 32
LAYOUTS = "by_term", "by_article"


def write_debate(sources: Sequence[Path], path: Path, windows: int = WINDOWS) -> Path:
    """Write real posts, in order and over again as needed, each with a made-up time and a link of its own."""
    if path.exists():
        return path
    texts = pl.Series(
        [text for batch in read_posts(sources, ReadOptions(), Account()) for text in batch.texts.tolist()]
    )
    number = pl.int_range(windows * POSTS_A_WINDOW)
    time = pl.lit(START) + pl.duration(milliseconds=number * WINDOW_MILLISECONDS // POSTS_A_WINDOW)
    posts = pl.select(
        id=(number + 10**17).cast(pl.String),
        created_at=time.dt.strftime("%Y-%m-%dT%H:%M:%SZ"),
        text=pl.format("{} https://t.co/x{}", pl.lit(texts).gather(number % len(texts)), number),
    )
    with replacing(path) as file:
        posts.write_ndjson(file)
    return path


def queries_of(index: StoredIndex, debate: Path, posts_a_query: int = POSTS_A_WINDOW) -> Queries:
    tokens = tokenize(Strings.of(pl.read_ndjson(debate)["text"]), index.language)
    counts = count_terms(tokens, np.arange(0, len(tokens) + 1, posts_a_query))
    return weigh_terms(index, tokens.vocabulary, TopicOptions(method="cosine")).queries(counts)


def write_peer_index(index: StoredIndex, folder: Path, threads: int, layouts: Sequence[str] = LAYOUTS) -> Path:
    """Write the same vectors at unit length in float32, by article and by term, in equal blocks for the threads."""
    blocks = threads * -(-len(index) // (threads * BLOCK_ARTICLES))
    facts = {
        "fingerprint": index.fingerprint,
        "edges": np.linspace(0, len(index), blocks + 1).astype(int).tolist(),
        "layouts": list(layouts),
        "terms": len(index.idf),
        "stop_words": sorted(index.language.stop_words),
    }
    record = folder / "facts.json"
    if record.exists() and json.loads(record.read_text("utf-8")) == facts:
        return folder
    folder.mkdir(exist_ok=True)
    record.unlink(missing_ok=True)

    for number, (first, last) in enumerate(pairwise(facts["edges"])):
        by_article = _unit_vectors(index, first, last)
        by_term = by_article.T.tocsr()
        # Turning it back sorts each row, which makes the product read its dense side in order.
        matrices = {"by_term": by_term, "by_article": by_term.T.tocsr()}
        for layout in layouts:
            for part in CSR_PARTS:
                np.save(folder / f"{layout}.{number}.{part}.npy", getattr(matrices[layout], part))

    terms = np.array([term.encode() for term in index.vocabulary.strings.tolist()], f"S{TERM_BYTES}")
    order = np.argsort(terms, kind="stable")
    np.save(folder / "sorted_terms.npy", terms[order])
    np.save(folder / "sorted_ids.npy", order)
    np.save(folder / "idf.npy", index.idf)
    np.save(folder / "titles.npy", index.titles.data)
    np.save(folder / "title_offsets.npy", index.titles.offsets)
    record.write_text(json.dumps(facts), "utf-8")
    return folder


def _unit_vectors(index: StoredIndex, first: int, last: int) -> sparse.csr_matrix:
    """Only the counts come from the index: the weights and norms are computed anew."""
    counts = index.vectors.counts(np.arange(first, last))
    weights = counts.counts.astype(np.float32) * index.idf[counts.terms]
    norms = np.sqrt(np.bincount(row_of_each(counts.offsets), np.square(weights), len(counts))).astype(np.float32)
    weights /= np.repeat(np.where(norms > 0, norms, 1), np.diff(counts.offsets))
    return sparse.csr_matrix(
        (weights, counts.terms.view(np.int32), counts.offsets.astype(np.int32)), (len(counts), len(index.idf))
    )
