import shutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import boun_ti
from boun_ti.index.names import writing
from boun_ti.index.names.table import NAMES, Kind, NameKeys, phrase_keys
from boun_ti.text.strings import Strings
from boun_ti.text.tokenizer import tokenize
from boun_ti.text.vocabulary import hash_strings
from tests.index.wikis import Page, index_of, redirect

PAGES = [
    Page("Ada Byrne Quill", "Ada Byrne Quill (1901 – 1977), or Red Ada, was a mayor. She was last elected in 1960."),
    Page("Valley Heritage Office", "The Valley Heritage Office (VHO) protects monuments from protesting visitors."),
    Page("Cycle lane", "A cycle lane, or bike lane, is kept for bicycles by the kerb, in towns."),
    Page("Marlow, Eastshire", "Marlow is a town. Its community has floods."),
    Page("Protest", "A protest is a march, such as one against communism."),
    Page("Flood", "A flood is water.", links=(("Marlow, Eastshire", "river town"),)),
    redirect("Deluge", "Flood"),
]


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    return index_of(PAGES, tmp_path_factory.mktemp("names") / "wiki")


def senses_of(index, name):
    tokens = tokenize(Strings.of([name]), index.language)
    found = index.names.table.find(phrase_keys(hash_strings(tokens.vocabulary.strings)[tokens.ids], tokens.offsets))
    senses = index.names.senses(found[found >= 0])
    return {index.titles[article]: Kind(int(kind)) for article, kind in zip(senses.articles, senses.kinds, strict=True)}


@pytest.mark.parametrize(
    ("name", "title", "kind"),
    [
        ("Quill", "Ada Byrne Quill", Kind.LAST_WORD),
        ("Ada", "Ada Byrne Quill", Kind.FIRST_WORD),
        ("Ada Quill", "Ada Byrne Quill", Kind.TWO_WORDS),
        ("Red Ada", "Ada Byrne Quill", Kind.LEAD),
        ("vho", "Valley Heritage Office", Kind.ACRONYM | Kind.INITIALS),
        ("bike lane", "Cycle lane", Kind.LATER_LEAD),
        ("Marlow", "Marlow, Eastshire", Kind.SHORT_TITLE),
        ("river town", "Marlow, Eastshire", Kind(0)),
        ("protesting", "Protest", Kind.STEM),
        ("deluge", "Flood", Kind.REDIRECT),
    ],
)
def test_an_article_has_the_names_that_its_title_and_opening_give(index, name, title, kind):
    assert kind in senses_of(index, name)[title]


@pytest.mark.parametrize("words", ["kerb", "mayor", "Byrne", "abq"])
def test_other_words_are_no_names(index, words):
    assert senses_of(index, words) == {}


def test_an_opening_gives_an_articles_years_and_whether_it_is_a_proper_name(index):
    facts = index.names.article_facts(np.array([0, 2, 5]))
    assert [facts[name][0] for name in ("born", "died", "first_year", "last_year")] == [1901, 1977, 1901, 1977]
    assert facts["proper"].tolist() == [1, 0, 0]


@pytest.mark.parametrize(
    ("code", "one", "other", "unrelated"),
    [
        ("en", "community", "communities", "communism"),
        ("it", "alluvione", "alluvioni", "fiume"),
        ("tr", "deprem", "depremler", "nehir"),
    ],
)
def test_the_forms_of_a_word_count_as_one(tmp_path, code, one, other, unrelated):
    (tmp_path / "wiki.jsonl").write_text(
        f'{{"title": "A", "text": "{one} {unrelated}"}}\n{{"title": "B", "text": "{other}"}}'
    )
    index = boun_ti.build_index([tmp_path / "wiki.jsonl"], tmp_path / "wiki", language=code).stored
    heads = index.names.heads_of(index.vocabulary.find(Strings.of([one, other, unrelated])).astype(np.uint32))
    assert heads[0] == heads[1] != heads[2]


def test_the_table_is_the_same_however_it_is_cut_into_steps(index, tmp_path, monkeypatch):
    for name in "ARTICLES_A_STEP", "PHRASES_A_STEP", "SENSES_A_RANGE":
        monkeypatch.setattr(writing, name, 2)
    files = index_of(PAGES, tmp_path / "wiki").manifest.files
    derived = [name for name in files if name.startswith(NAMES)]
    assert derived
    assert [files[name] for name in derived] == [index.manifest.files[name] for name in derived]


def test_a_crowded_name_keeps_its_main_sense(tmp_path):
    pages = [*(Page(f"Person{number} Brown", "A person.") for number in range(40)), Page("Brown", "A colour.")]
    senses = senses_of(index_of(pages, tmp_path / "wiki", 50), "brown")
    assert len(senses) == writing.MOST_SENSES
    assert Kind.TITLE in senses["Brown"]


@given(st.sets(st.integers(0, 2**64 - 1) | st.integers(0, 9)), st.lists(st.integers(0, 2**64 - 1) | st.integers(0, 9)))
def test_a_key_is_found_as_by_a_plain_search(held, others):
    keys = sorted(held)
    found = NameKeys(np.array(keys, np.uint64), np.zeros(1, np.uint8)).find(np.array(keys + others, np.uint64))
    assert found.tolist() == [keys.index(key) if key in held else -1 for key in keys + others]


@pytest.fixture
def released(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    shutil.unpack_archive(Path(__file__).parent / "examples" / "format-1.zip", tmp_path / "wiki")
    return tmp_path / "wiki"


def first_link(folder):
    return boun_ti.open_index(folder).links(["an otter in the river"])["title"][0]


def test_an_index_of_format_1_links_and_is_never_written_to(released, monkeypatch):
    def listing():
        return {path: path.stat().st_mtime_ns for path in released.rglob("*")}

    before = listing()
    assert first_link(released) == "Otter"
    monkeypatch.setattr(writing, "write_names", None)
    assert first_link(released) == "Otter"
    assert listing() == before


def test_a_damaged_cache_is_made_again(released):
    first_link(released)
    (keys,) = (released.parent / "cache").rglob(f"{NAMES}.keys.npy")
    keys.write_bytes(keys.read_bytes()[:128].ljust(keys.stat().st_size, b"\0"))
    assert first_link(released) == "Otter"


def test_an_index_of_format_1_links_where_no_cache_can_be_kept(released):
    (released.parent / "cache").write_text("a file in the folder's place")
    assert first_link(released) == "Otter"
