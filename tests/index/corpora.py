"""Seeded random vectors and queries, with a plain SciPy reference for their cosines."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from boun_ti.columns.counts import Counts
from boun_ti.index.storage.arrays import save_array
from boun_ti.index.vectors.bounds import write_all_bounds
from boun_ti.index.vectors.reader import Queries, Vectors
from boun_ti.index.vectors.writer import write_vectors

# Past 65,536, so that both the narrow and the wide term ids are used.
TERMS = 90_000


@dataclass(frozen=True)
class Corpus:
    vectors: Vectors
    counts: sparse.csr_array
    idf: np.ndarray
    synonyms: sparse.csr_array | None = None

    def cosines(self, queries, synonyms=False):
        weights = self.counts.multiply(self.idf.astype(float)).tocsr()
        if synonyms:
            weights = weights + self.synonyms
        asked = sparse.csr_array(
            (queries.weights.astype(float), queries.terms, queries.offsets), (len(queries), len(self.idf))
        )
        lengths = np.outer(queries.norms, np.sqrt(weights.power(2).sum(axis=1)))
        return np.divide((asked @ weights.T).toarray(), lengths, np.zeros(lengths.shape), where=lengths > 0)


def store(folder, counts, synonyms=None, idf=None, piece=700, threads=2):
    counts = sparse.csr_array(counts)
    articles = counts.shape[0]
    frequencies = np.bincount(counts.indices, minlength=counts.shape[1]).astype(np.uint32)
    idf = np.asarray(np.log(articles / np.maximum(frequencies, 1)) if idf is None else idf, np.float32)
    folder.mkdir(exist_ok=True)
    save_array(folder, "idf", idf)

    def cut(matrix, dtype):
        for first in range(0, articles, piece):
            rows = matrix[first : first + piece]
            yield rows.indptr.astype(np.int64), rows.indices.astype(np.uint32), rows.data.astype(dtype)

    pieces = (Counts(*rows) for rows in cut(counts, np.uint32))
    write_vectors(folder, pieces, frequencies, articles, None if synonyms is None else cut(synonyms, np.float32))
    write_all_bounds(folder, articles, threads)
    return Corpus(Vectors(folder, articles), counts, idf, synonyms)


def random_counts(random, rows, typical_length):
    """Terms follow Zipf's law. Some rows are empty, and some counts are in the hundreds."""
    lengths = (random.lognormal(np.log(typical_length), 1.2, rows) * (random.random(rows) > 0.02)).astype(int)
    owners = np.repeat(np.arange(rows), lengths)
    terms = (TERMS ** random.random(len(owners))).astype(int) - 1
    counts = np.minimum(random.zipf(2.2, len(owners)), 900)
    return sparse.coo_array((counts, (owners, terms)), (rows, TERMS)).tocsr()


def random_corpus(folder, seed, articles, **options):
    """One article in ten is a copy of another, so rankings are full of ties."""
    random = np.random.default_rng(seed)
    sources = np.where(
        random.random(articles) < 0.1, random.integers(articles, size=articles) // 20, np.arange(articles)
    )
    counts = random_counts(random, articles, 30)[sources]
    offered = random_counts(random, articles, 3)[sources] * 4.5
    synonyms = offered - offered.multiply(counts > 0)
    synonyms.eliminate_zeros()
    return store(folder, counts, synonyms.tocsr(), **options)


def queries_of(counts, idf, unknown=0.0):
    """`unknown` is the weight of the terms that the index lacks, in times of the others'."""
    weights = sparse.csr_array(counts).multiply(idf).tocsr()
    norms = np.sqrt(weights.power(2).sum(axis=1)) * np.hypot(1, unknown)
    return Queries(weights.indptr, weights.indices, weights.data, norms)


def random_queries(corpus, seed, count, typical_length):
    """Half of them are about an article, and the rest about nothing."""
    random = np.random.default_rng(seed)
    subjects = corpus.counts[random.integers(corpus.counts.shape[0], size=count)]
    counts = random_counts(random, count, typical_length) + subjects.multiply(random.choice([0, 3], (count, 1)))
    return queries_of(counts, corpus.idf, random.choice([0, 0.5, 30], count))
