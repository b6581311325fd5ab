"""The whole build against a plain reference, with sizes so small that every stage works in many pieces."""

from collections import Counter, defaultdict

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from boun_ti import _core
from boun_ti.columns.ragged import offsets_of
from boun_ti.errors import InputError
from boun_ti.index.build import tokenizing
from boun_ti.index.build.pipeline import BuildOptions, build_from_shards
from boun_ti.index.fulltext import documents, partition_writer
from boun_ti.index.lexicon.phrases import DISAMBIGUATION, REDIRECT, SHORT_TITLE, TITLE
from boun_ti.index.storage import sorting
from boun_ti.index.storage.sorting import PairSorter
from boun_ti.text.strings import Strings
from boun_ti.wikipedia.pages import PageKind
from tests.index.wikis import RIVER, SITE, Page, Shard, index_of, redirect

WORDS = ["the", "of", *(f"w{number}" for number in range(40))]


def random_wiki(seed):
    random = np.random.default_rng(seed)

    def words(most):
        return " ".join(random.choice(WORDS, random.integers(most + 1)))

    titles = [f"T{number}" + (" (w1)" if number % 5 == 0 else "") for number in range(50)]
    pages = []
    for revision in random.permutation(60) + 1:
        title, target = random.choice(titles, 2).tolist()
        kind = PageKind(random.choice(4, p=[0.65, 0.2, 0.1, 0.05]))
        links = tuple((str(random.choice(titles)), words(2)) for _ in range(random.integers(6)))
        sections = tuple((words(2), words(9)) for _ in range(random.integers(3)))
        page = Page(title, words(9), sections, links, kind, revision=int(revision))
        pages.append(redirect(title, target, revision=int(revision)) if kind == PageKind.REDIRECT else page)
    return pages


class Reference:
    def __init__(self, pages):
        newest = {page.title: page for page in sorted(pages, key=lambda page: page.revision)}
        self.pages = {page.title: page for page in pages if newest[page.title] is page}
        self.articles = [page for page in self.pages.values() if page.kind == PageKind.ARTICLE]
        self.words = [" ".join([page.lead, *map(" ".join, page.sections)]).split() for page in self.articles]
        self.counts = [Counter(word for word in words if word not in ("the", "of")) for words in self.words]

    def article(self, title):
        for _ in range(20):
            page = self.pages.get(title)
            if page in self.articles:
                return self.articles.index(page)
            title = page and page.target
        return -1

    def links(self):
        pairs = {(row, self.article(target)) for row, page in enumerate(self.articles) for target, _ in page.links}
        return sorted((source, target) for source, target in pairs if target not in (-1, source))

    def senses(self):
        senses = defaultdict(lambda: [0, 0])
        for page in self.pages.values():
            whole, short = page.title.lower().replace("(", "").replace(")", ""), page.title.lower().split()[0]
            if page.kind == PageKind.ARTICLE:
                senses[whole, self.article(page.title)][1] |= TITLE
                senses[short, self.article(page.title)][1] |= SHORT_TITLE * (short != whole)
                for target, anchor in page.links:
                    senses[anchor, self.article(target)][0] += 1
            elif page.kind == PageKind.REDIRECT:
                senses[short, self.article(page.title)][1] |= REDIRECT
            elif page.kind == PageKind.DISAMBIGUATION:
                for target, _ in page.links:
                    senses[short, self.article(target)][1] |= DISAMBIGUATION
        return {(phrase, article, *facts) for (phrase, article), facts in senses.items() if phrase and article >= 0}


def pairs_in(offsets, ids):
    return list(zip(np.repeat(np.arange(len(offsets) - 1), np.diff(offsets)).tolist(), ids.tolist(), strict=True))


def described(index, senses):
    tokens = index.lexicon.tokens(senses.phrases)
    phrases = [" ".join(tokens.terms(row)) for row in range(len(tokens))]
    return set(zip(phrases, senses.articles.tolist(), senses.counts.tolist(), senses.kinds.tolist(), strict=True))


@pytest.fixture
def small_pieces(monkeypatch):
    monkeypatch.setattr(tokenizing, "PART_PAGES", 5)
    monkeypatch.setattr(sorting, "PAIRS_IN_MEMORY", 16)
    monkeypatch.setattr(partition_writer, "FEWEST_POSTINGS", 70)
    monkeypatch.setattr(documents, "FREQUENT_HOLDERS", 5)


@pytest.mark.parametrize("seed", range(5))
def test_every_structure_equals_a_plain_reference(seed, tmp_path, small_pieces):
    pages = random_wiki(seed)
    index, plain = index_of(pages, tmp_path, shard_size=13), Reference(pages)
    everyone, terms = np.arange(len(index)), index.vocabulary.strings.tolist()

    assert index.titles.tolist() == [page.title for page in plain.articles]
    assert index.find_titles(list(plain.pages)).tolist() == list(map(plain.article, plain.pages))
    tokens, counts = index.passages.tokens(everyone), index.vectors.counts(everyone)
    assert [tokens.terms(row) for row in everyone] == plain.words
    stored = zip(pairs_in(counts.offsets, counts.terms), counts.counts.tolist(), strict=True)
    assert {(row, terms[term]): count for (row, term), count in stored} == {
        (row, word): count for row, own in enumerate(plain.counts) for word, count in own.items()
    }
    assert index.lengths.tolist() == [own.total() for own in plain.counts]
    assert index.document_frequencies.tolist() == [sum(term in own for own in plain.counts) for term in terms]
    assert (np.diff(np.trim_zeros(index.document_frequencies).astype(int)) <= 0).all()

    assert pairs_in(*index.links.outgoing(everyone)) == plain.links()
    assert pairs_in(*index.links.incoming(everyone)) == sorted((target, source) for source, target in plain.links())
    assert described(index, index.lexicon.senses(np.arange(len(index.lexicon)))) == plain.senses()

    random = np.random.default_rng(seed)
    for size in 1, 2, 7:
        words, asked = random.choice(WORDS, size).tolist(), random.choice(everyone, 30)
        matching = index.fulltext.matching(index.vocabulary.find(Strings.of(words)), asked)
        assert matching.tolist() == [any(word in plain.counts[row] for word in words) for row in asked]
    listed = [word for word in WORDS if index.fulltext.most_listed(index.vocabulary.find(Strings.of([word]))) < np.inf]
    assert 0 < len(listed) < len(WORDS)
    for word in listed:
        holders = index.fulltext.holding(index.vocabulary.find(Strings.of([word])))
        assert holders.tolist() == [row for row in everyone if word in plain.counts[row]]


def test_the_index_does_not_depend_on_the_number_of_workers(tmp_path, small_pieces):
    prints = {index_of(random_wiki(7), tmp_path / str(threads), threads=threads).fingerprint for threads in (1, 2, 5)}
    assert len(prints) == 1
    assert index_of(random_wiki(8), tmp_path / "other").fingerprint not in prints


def test_a_page_given_twice_is_indexed_once(tmp_path):
    pages = [Page("Otter", "otter river"), Page("Eel", "eel river")]
    index = index_of([*pages, redirect("Otter", "Eel"), *pages], tmp_path)
    assert index.titles.tolist() == ["Otter", "Eel"]
    assert index.document_frequencies.max() == 2


@pytest.mark.parametrize(("first", "second"), [(0, 0), (7, 0), (7, 7)])
def test_different_pages_of_one_title_are_refused_when_no_revision_is_newer(tmp_path, first, second):
    mammal, boat = Page("Otter", "a mammal", revision=first), Page("Otter", "a boat", revision=second)
    shards = [Shard((mammal,), "a.jsonl"), Shard((boat,), "b.jsonl")]
    with pytest.raises(InputError, match=r"a.jsonl and b.jsonl: two pages are titled 'Otter'"):
        build_from_shards(SITE, shards, tmp_path, BuildOptions())


@pytest.mark.parametrize(
    ("pages", "cause"), [((), "no articles"), (RIVER[2:4], "no articles"), ((Page("A", "the of"),), "no words")]
)
def test_a_source_with_nothing_to_index_is_refused(tmp_path, pages, cause):
    with pytest.raises(InputError, match=f"pages.xml has {cause}"):
        build_from_shards(SITE, [Shard(tuple(pages))], tmp_path / "index", BuildOptions())
    assert not (tmp_path / "index").exists()


@given(st.lists(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 2**32 - 1)), max_size=30), max_size=6))
@settings(max_examples=30)
def test_pairs_come_back_sorted(tmp_path_factory, batches):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sorting, "PAIRS_IN_MEMORY", 8)
        sorter = PairSorter(tmp_path_factory.mktemp("pairs") / "runs")
        for batch in batches:
            sorter.add(*np.array(batch, np.int64).reshape(-1, 2).T)
        pieces = list(sorter.rows(12))
    offsets = offsets_of(np.concatenate([np.diff(offsets) for _, offsets in pieces]))
    assert len(offsets) == 13
    assert pairs_in(offsets, np.concatenate([values for values, _ in pieces])) == sorted(
        pair for batch in batches for pair in batch
    )


def test_passages_come_back_with_rare_terms_large_counts_and_uncounted_mentions(tmp_path):
    random = np.random.default_rng(0)
    many = [f"w{number}" for number in range(_core.COMMON_TERMS + 2_000)]
    few = ["the", "otter", "@otter", "@eel", "eel", "@nobody", *many[-300:], *many[:300]]
    texts = [many, ["@eel", "pike", *["otter"] * 200, "eel"], [], *(random.choice(few, 900).tolist() for _ in range(3))]
    index = index_of([Page(f"T{number}", " ".join(text)) for number, text in enumerate(texts)], tmp_path)
    for most in 0, 1, 40, len(many):
        openings = index.passages.openings(np.arange(len(texts)), most)
        expected = [[word.lstrip("@") for word in text[:most]] for text in texts]
        assert [openings.terms(row) for row in range(len(texts))] == expected
