"""From a file of posts to titles with polars, scikit-learn and SciPy: the script to beat. It imports nothing of ours.

python -m benchmarks.debate.script PEERS_FOLDER POSTS THREADS
"""

import sys
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.feature_extraction.text import CountVectorizer

from benchmarks.debate.peers import Peers

# Near enough to our tokenizer to give the same titles. Polars runs them on every core, and far faster than `re`.
CLEANING = [
    (r"https?:\S*|(?:www|pic)\.\S+|(?-u:\B)@\w+|&(?:amp|lt|gt|quot);", " "),
    (r"['’](?:s|m|d|re|ve|ll)(?-u:\b)|[\u0300-\u036f\ufe0f]", ""),
    (r"n['’]t", "nt"),
    (r"[^\p{L}\p{N}\p{M}_ ]+", " "),
]


def rank_file(peers: Peers, posts: Path, top: int = 10) -> pl.DataFrame:
    text = pl.col("text").str.normalize("NFKD").str.to_lowercase()
    for pattern, replacement in CLEANING:
        text = text.str.replace_all(pattern, replacement)
    windows = (
        pl.scan_ndjson(posts, schema={"created_at": pl.String, "text": pl.String})
        .select(pl.col("created_at").str.to_datetime("%Y-%m-%dT%H:%M:%SZ").dt.truncate("2m"), text)
        .group_by("created_at")
        .agg(pl.col("text").str.join(" "))
        .sort("created_at")
        .collect(engine="streaming")
    )
    vectorizer = CountVectorizer(analyzer=str.split, dtype=np.float32)
    counts, words = vectorizer.fit_transform(windows["text"]), vectorizer.get_feature_names_out()

    # A sorted, mapped vocabulary spares loading millions of terms into a dict.
    known = peers.array("sorted_terms")
    keys = np.array([word.encode() for word in words], known.dtype)
    places = np.minimum(np.searchsorted(known, keys), len(known) - 1)
    is_known, ids = known[places] == keys, peers.array("sorted_ids")[places]
    idf = np.where(is_known, peers.array("idf")[ids], np.log(peers.edges[-1]))
    weights = counts.multiply(idf * ~np.isin(words, peers.facts["stop_words"])).tocsr()
    norms = np.sqrt(np.asarray(weights.power(2).sum(axis=1)).ravel())
    shared = weights[:, is_known].tocoo()
    by_term = np.zeros((peers.facts["terms"], len(windows)), np.float32)
    by_term[ids[is_known][shared.col], shared.row] = shared.data / norms[shared.row]

    ranked = peers.csr_times_dense(by_term, top)
    data, offsets = peers.array("titles"), peers.array("title_offsets")
    titles = [data[offsets[article] : offsets[article + 1]].tobytes().decode() for article in ranked.articles]
    return pl.DataFrame(
        {"window_start": windows["created_at"][ranked.queries], "title": titles, "score": ranked.scores}
    )


if __name__ == "__main__":
    rank_file(Peers(Path(sys.argv[1]), int(sys.argv[3])), Path(sys.argv[2])).write_csv(sys.stdout.buffer)
