import _thread
import gzip
import json
import pickle
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from boun_ti._core import Route, Width, widest_width
from boun_ti.index.reader import open_stored
from boun_ti.index.vectors.reader import Kernels, Queries
from boun_ti.text.counting import count_terms
from boun_ti.text.strings import Strings
from boun_ti.text.tokenizer import tokenize
from tests.index.corpora import TERMS, Corpus, queries_of, random_corpus, random_queries, store

WIDTHS = [width for width in Width if width <= widest_width()]
EVERY_KERNEL = [Kernels(route, width) for route, width in product(Route, WIDTHS)]

seeds = st.integers(0, 2**32)


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return random_corpus(tmp_path_factory.mktemp("vectors"), 1, 6_000)


def rows_of(hits):
    ends = hits.offsets[1:-1]
    return [
        list(zip(articles.tolist(), scores.tolist(), strict=True))
        for articles, scores in zip(np.split(hits.articles, ends), np.split(hits.scores, ends), strict=True)
    ]


def by_scoring_every_article(vectors, queries, k, synonyms=False):
    scores = vectors.scores(queries, np.arange(len(vectors)), synonyms)
    best = [np.argsort(-row, kind="stable")[:k] for row in scores]
    return [[(a, float(row[a])) for a in order.tolist() if row[a] > 0] for row, order in zip(scores, best, strict=True)]


def assert_every_kernel_is_exact(vectors, queries, k, synonyms=False):
    expected = by_scoring_every_article(vectors, queries, k, synonyms)
    for kernels in EVERY_KERNEL:
        assert rows_of(vectors.using(kernels).top(queries, k, synonyms)) == expected, kernels
    return expected


def test_the_papers_worked_example(tmp_path):
    # abortion, church, health, catholic, obamacare, barack; the articles' tf-idf values are in hundredths.
    articles = [[76, 68, 23, 55, 0, 0], [0, 0, 93, 0, 100, 90]]
    vectors = store(tmp_path, articles, idf=np.full(6, 0.01)).vectors
    hits = vectors.top(queries_of([[2, 2, 1, 2, 0, 0]], np.array([0.475, 0.23, 0.53, 0.27, 0, 0])), 10)
    assert hits.articles.tolist() == [0, 1]
    assert (hits.scores * 100).astype(int).tolist() == [94, 23]  # the paper cuts off the further digits


@given(seeds, st.sampled_from([2, 40, 3_000]), st.booleans())
@settings(max_examples=15)
def test_scores_are_those_of_scipy(corpus, seed, length, synonyms):
    queries = random_queries(corpus, seed, 5, length)
    scores = corpus.vectors.scores(queries, np.arange(len(corpus.vectors)), synonyms)
    np.testing.assert_allclose(scores, corpus.cosines(queries, synonyms), rtol=1e-5, atol=0)


@given(seeds, st.sampled_from([2, 40, 3_000]), st.sampled_from([1, 10, 100]), st.booleans())
@settings(max_examples=30)
def test_every_route_and_width_gives_the_exact_top_ties_included(corpus, seed, length, k, synonyms):
    assert_every_kernel_is_exact(corpus.vectors, random_queries(corpus, seed, 6, length), k, synonyms)


@given(seeds, st.sampled_from([1, 2, 63, 64, 65, 130]), st.sampled_from([1, 3, 10**12]), st.booleans())
@settings(max_examples=15)
def test_tiny_indexes_are_ranked_exactly(tmp_path_factory, seed, articles, k, synonyms):
    tiny = random_corpus(tmp_path_factory.mktemp("tiny"), seed, articles, piece=50)
    assert_every_kernel_is_exact(tiny.vectors, random_queries(tiny, seed, 4, 300), k, synonyms)


def test_the_sample_is_ranked_as_scipy_ranks_it(shared, sample_index):
    index = open_stored(sample_index)
    with gzip.open(shared / "posts/events/uk-election-2015.jsonl.gz", "rt", encoding="utf-8") as lines:
        tokens = tokenize(Strings.of(json.loads(line)["text"] for line in lines), index.language)
    posts = count_terms(tokens, np.array([0, 1, 11, 500, 6_500, 20_000]))
    shape = len(posts), len(tokens.vocabulary)
    ids = index.term_ids(tokens.vocabulary)
    known = sparse.csr_array((posts.counts, posts.terms, posts.offsets), shape)[:, ids >= 0]
    known = sparse.csr_array((known.data, ids[ids >= 0][known.indices], known.indptr), (len(posts), len(index.idf)))
    queries = queries_of(known, index.idf)

    stored = index.vectors.counts(np.arange(len(index)))
    counts = sparse.csr_array((stored.counts, stored.terms, stored.offsets), (len(index), len(index.idf)))
    cosines = Corpus(index.vectors, counts, index.idf).cosines(queries)
    for row, ranked in zip(cosines, assert_every_kernel_is_exact(index.vectors, queries, 100), strict=True):
        articles, scores = map(list, zip(*ranked, strict=True))
        np.testing.assert_allclose(scores, row[articles], rtol=1e-5)
        np.testing.assert_allclose(scores, -np.sort(-row)[:100], rtol=1e-5)


@pytest.mark.parametrize("route", Route)
def test_neither_threads_nor_the_rest_of_the_batch_change_a_ranking(corpus, route):
    vectors, queries = corpus.vectors.using(Kernels(route)), random_queries(corpus, 2, 150, 200)
    expected = by_scoring_every_article(vectors, queries, 10)
    for threads in 1, 2, 7:
        assert rows_of(vectors.top(queries, 10, threads=threads)) == expected
    for rows in [5], [149, 0, 0], range(64), range(149, 20, -1):
        assert rows_of(vectors.top(queries.take(np.array(rows)), 10)) == [expected[row] for row in rows]


def test_the_engine_prunes_a_few_queries_and_shares_a_pass_among_many_dear_ones(corpus):
    assert corpus.vectors.top(random_queries(corpus, 3, 2, 10), 10).pruned == 2
    queries = random_queries(corpus, 3, 64, 5_000)
    by_length = np.argsort(np.diff(queries.offsets))
    assert corpus.vectors.top(queries.take(by_length[8:]), 500).pruned == 0
    # The shortest has next to no floor, and would let every article through the envelope.
    assert corpus.vectors.top(queries.take(np.append(by_length[8:], by_length[0])), 500).pruned == 1


def test_ties_go_to_the_lower_id(tmp_path):
    vectors = store(tmp_path, [[0, 0, 1]] * 5_000 + [[2, 1, 0], [0, 0, 1]] * 5_000).vectors
    ranked = assert_every_kernel_is_exact(vectors, queries_of([[1, 1, 0]], np.ones(3)), 3)
    assert [article for article, _ in ranked[0]] == [5_000, 5_002, 5_004]


def test_an_article_that_shares_no_weighted_term_is_never_listed(tmp_path):
    small = store(tmp_path, [[1, 1, 0, 0], [1, 0, 1, 0], [1, 0, 0, 0]])
    queries = queries_of([[0, 1, 0, 0], [0, 0, 0, 1], [0, 0, 0, 0], [1, 0, 0, 0]], np.ones(4))
    assert assert_every_kernel_is_exact(small.vectors, queries, 3) == [[(0, 1.0)], [], [], []]


def test_no_queries_and_no_places_give_no_hits(corpus):
    queries = random_queries(corpus, 4, 2, 50)
    assert corpus.vectors.top(queries, 0).offsets.tolist() == [0, 0, 0]
    assert len(corpus.vectors.top(queries.take(np.arange(0)), 5)) == 0
    assert corpus.vectors.scores(queries, []).shape == (2, 0)


@pytest.mark.parametrize("term", [7, TERMS - 1])
def test_a_repeated_term_has_the_sum_of_its_weights(tmp_path, term):
    counts = sparse.coo_array(([1, 1, 1], ([0, 1, 2], [term, 1, 2])), (3, TERMS))
    queries = Queries([0, 3], [term, 1, term], [2, 3, 2], [5])
    ranked = assert_every_kernel_is_exact(store(tmp_path, counts).vectors, queries, 1)
    assert ranked == [[(0, pytest.approx(0.8))]]


def test_synonyms_count_only_when_asked_for(tmp_path):
    synonyms = sparse.csr_array([[0, 0, 4.0], [0, 0, 0]])
    vectors = store(tmp_path / "with", [[3, 0, 0], [0, 1, 0]], synonyms, idf=np.ones(3)).vectors
    queries = queries_of([[1, 0, 0], [0, 0, 1]], np.ones(3))
    assert rows_of(vectors.top(queries, 5)) == [[(0, 1.0)], []]
    assert rows_of(vectors.top(queries, 5, synonyms=True)) == [[(0, pytest.approx(0.6))], [(0, pytest.approx(0.8))]]
    without = store(tmp_path / "without", [[3, 0, 0], [0, 1, 0]]).vectors
    assert rows_of(without.top(queries, 5, synonyms=True)) == [[(0, 1.0)], []]


@pytest.mark.parametrize(
    ("terms", "weights", "norm"),
    [([TERMS], [1], 1), ([1], [-1], 1), ([1], [np.nan], 1), ([1], [np.inf], 1), ([1], [1], -1), ([1], [1], np.nan)],
)
def test_a_malformed_query_is_refused(corpus, terms, weights, norm):
    with pytest.raises(ValueError, match="a query"):
        corpus.vectors.top(Queries([0, 1], terms, weights, [norm]), 5)


def test_offsets_and_articles_out_of_range_are_refused(corpus):
    with pytest.raises(ValueError, match="offsets"):
        Queries([0, 2], [1], [1], [1])
    for article in -1, len(corpus.vectors):
        with pytest.raises(IndexError):
            corpus.vectors.counts([article])
        with pytest.raises(IndexError):
            corpus.vectors.scores(Queries([0, 1], [1], [1], [1]), [article])


def test_threads_share_a_pickled_copy(corpus):
    copy, queries = pickle.loads(pickle.dumps(corpus.vectors)), random_queries(corpus, 5, 20, 100)
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda _: rows_of(copy.top(queries, 10)), range(8)))
    assert results == [by_scoring_every_article(corpus.vectors, queries, 10)] * 8


def test_ctrl_c_stops_the_kernel(corpus):
    """The last query is malformed, so a kernel that ran on to it would raise an error first."""
    one, count = random_queries(corpus, 6, 20, 2), 200_000
    many = one.take(np.arange(count) % len(one))
    many.norms[-1] = -1
    timer = threading.Timer(0.1, _thread.interrupt_main)
    timer.start()
    with pytest.raises(KeyboardInterrupt) as interrupt:
        corpus.vectors.top(many, 100, threads=2)
    timer.join()
    assert interrupt.value.__context__ is None
