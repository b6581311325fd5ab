import shutil

import numpy as np
import pytest
from scipy import sparse

from boun_ti._core import Route
from boun_ti.errors import StoreError
from boun_ti.index.storage.arrays import ArrayAppender, load_array, save_array
from boun_ti.index.vectors import bounds
from boun_ti.index.vectors.reader import Kernels, Vectors
from tests.index.corpora import TERMS, queries_of, random_corpus, random_queries, store

ARTICLES = 500


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return random_corpus(tmp_path_factory.mktemp("vectors"), 7, ARTICLES)


def files_of(corpus):
    return {path.name: path.read_bytes() for path in corpus.vectors.folder.iterdir()}


def read_everything(folder, queries):
    for route in Route.PRUNED, Route.FULL_PASS:
        for synonyms in False, True:
            hits = Vectors(folder, ARTICLES, Kernels(route)).top(queries, 20, synonyms)
            assert ((hits.articles >= 0) & (hits.articles < ARTICLES)).all()
    assert (Vectors(folder, ARTICLES).counts(np.arange(ARTICLES)).terms < TERMS).all()


def test_counts_come_back_as_they_were_given(corpus):
    chosen = [499, 0, 17, 17, *range(100, 200)]
    counts = corpus.vectors.counts(chosen)
    found = sparse.csr_array((counts.counts, counts.terms, counts.offsets), (len(chosen), TERMS))
    assert found.nnz == corpus.counts[chosen].nnz
    assert (found != corpus.counts[chosen]).nnz == 0
    np.testing.assert_allclose(corpus.vectors.norms**2, corpus.counts.multiply(corpus.idf).power(2).sum(axis=1), 1e-5)


@pytest.mark.parametrize("term", [0, TERMS - 1])
@pytest.mark.parametrize("count", [63, 64, 255, 256, 65_536, 20_000_000])
def test_a_count_too_large_for_a_byte_stays_exact(tmp_path, term, count):
    counts = sparse.coo_array(([count, count - 1, 1, 1], ([0, 0, 1, 2], [term, 5, 5, 6])), (3, TERMS))
    large = store(tmp_path, counts)
    stored = large.vectors.counts([0])
    assert dict(zip(stored.terms.tolist(), stored.counts.tolist(), strict=True)) == {term: count, 5: count - 1}
    queries = queries_of(sparse.coo_array(([1], ([0], [term])), (1, TERMS)), large.idf)
    for route in Route:
        scores = large.vectors.using(Kernels(route)).top(queries, 3).scores
        assert scores.tolist() == pytest.approx([large.cosines(queries)[0, 0]], rel=1e-6)


def test_the_files_do_not_depend_on_pieces_steps_or_threads(corpus, tmp_path, monkeypatch):
    monkeypatch.setattr(bounds, "POSTINGS_A_STEP", 3_000)
    assert files_of(random_corpus(tmp_path, 7, ARTICLES, piece=33, threads=3)) == files_of(corpus)


def test_a_cut_off_or_missing_file_is_named(corpus, tmp_path):
    folder, queries = shutil.copytree(corpus.vectors.folder, tmp_path / "copy"), random_queries(corpus, 1, 2, 50)
    for name, content in files_of(corpus).items():
        (folder / name).write_bytes(content[:-1])
        with pytest.raises(StoreError, match=name):
            read_everything(folder, queries)
        (folder / name).write_bytes(content)
    (folder / "vectors.postings.npy").unlink()
    with pytest.raises(StoreError, match=r"vectors\.postings\.npy cannot be read"):
        read_everything(folder, queries)


@pytest.mark.parametrize("filler", ["random", "ones"])
def test_garbage_in_any_array_gives_an_error_or_ids_in_range(corpus, tmp_path, filler):
    """Only the index's checksums can tell a changed count from a true one."""
    queries, random, refused = queries_of(np.ones((1, TERMS)), corpus.idf), np.random.default_rng(0), set()
    names = [name for name in files_of(corpus) if len(np.load(corpus.vectors.folder / name)) > 2]
    for name in names:
        folder = shutil.copytree(corpus.vectors.folder, tmp_path / name)
        array = np.load(folder / name)
        spoilt = array[1:-1].view(np.uint8)
        spoilt[:] = random.integers(256, size=len(spoilt)) if filler == "random" else 255
        np.save(folder / name, array)
        try:
            read_everything(folder, queries)
        except StoreError as error:
            assert "is damaged" in str(error)
            refused.add(name)
    telling = ("offsets.npy", ".norms.npy", ".postings.npy", "idf.npy", "term_bands.npy", "rare.terms.npy")
    assert refused >= {name for name in names if name.endswith(telling)}


def test_appended_rows_make_one_array_that_numpy_reads(tmp_path):
    with ArrayAppender(tmp_path, "pairs", np.uint16, (2,)) as pairs:
        pairs.append([[1, 2]])
        pairs.append(np.zeros((0, 2)))
        pairs.append([[3, 4], [5, 6]])
    assert np.load(tmp_path / "pairs.npy").tolist() == [[1, 2], [3, 4], [5, 6]]
    assert load_array(tmp_path, "pairs", np.uint16, 3).tolist() == [[1, 2], [3, 4], [5, 6]]


@pytest.mark.parametrize(
    ("content", "cause"), [(b"", "it is empty"), (b"not an array", "its header is unreadable"), (None, "rows of uint8")]
)
def test_an_array_that_is_not_the_expected_one_is_refused(tmp_path, content, cause):
    save_array(tmp_path, "a", np.arange(3))
    if content is not None:
        (tmp_path / "a.npy").write_bytes(content)
    with pytest.raises(StoreError, match=cause):
        load_array(tmp_path, "a", np.uint8)
