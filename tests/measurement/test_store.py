import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from boun_ti.errors import InputError, StoreError
from boun_ti.measurement.judges.measures import evaluate
from boun_ti.measurement.judges.sources import read_labels
from boun_ti.measurement.judges.store import FORMAT_VERSION, Label, LabelStore, PostSet

EXAMPLE = Path(__file__).parent / "examples" / "labels-1.sqlite"
NOON = PostSet("s", "noon", 3, "{}")
COSINE = {("cosine", None): ["Otter", "River"]}


def run(path, statement):
    with closing(sqlite3.connect(path)) as database:
        database.execute(statement)


def answer(store, title, judge="ada", relevant=True, rankings=COSINE):
    store.record_label(NOON, {"s": rankings}, Label(title, judge, relevant))


@pytest.fixture
def store(tmp_path):
    return LabelStore(tmp_path / "labels #1?.sqlite")


def test_the_committed_example_of_format_1_still_reads():
    rows = evaluate(read_labels([EXAMPLE])).filter(top=5)
    assert rows.select("method", "mu", "precision").rows() == [("cosine", None, 0.75), ("paper", 20, 0.5)]


def test_a_newer_format_is_refused_and_left_alone(tmp_path):
    path = shutil.copy(EXAMPLE, tmp_path / "new.sqlite")
    run(path, f"PRAGMA user_version = {FORMAT_VERSION + 1}")
    before = path.read_bytes()
    with pytest.raises(StoreError, match=r"new\.sqlite has labels of format 2.*Upgrade"):
        LabelStore(path)
    assert path.read_bytes() == before


def test_other_files_are_never_written_to(tmp_path):
    run(tmp_path / "other.db", "CREATE TABLE accounts (name)")
    (tmp_path / "posts.csv").write_text("text\n" + "an otter\n" * 50)
    with pytest.raises(StoreError, match="another program's database"):
        LabelStore(tmp_path / "other.db")
    with pytest.raises(StoreError, match=r"posts\.csv cannot be used for labels"):
        LabelStore(tmp_path / "posts.csv")


def test_a_cut_off_file_is_an_error(tmp_path):
    (tmp_path / "cut.sqlite").write_bytes(EXAMPLE.read_bytes()[:1500])
    with pytest.raises(StoreError, match=r"cut\.sqlite"):
        read_labels([tmp_path / "cut.sqlite"])


def test_looking_makes_no_file(tmp_path):
    assert LabelStore(tmp_path / "labels.sqlite").labels_by("ada") == {}
    assert not list(tmp_path.iterdir())


def test_an_answer_can_be_changed_or_taken_back(store):
    for title, relevant in (("Otter", True), ("River", True), ("Otter", False), ("River", None)):
        answer(store, title, relevant=relevant)
    assert LabelStore(store.path).labels_by("ada") == {("s", "Otter"): False}


def test_a_method_can_be_added_but_no_ranking_replaced(store):
    answer(store, "Otter")
    answer(store, "Weir", rankings={("paper", 20): ["Weir"]})
    with pytest.raises(InputError, match="other titles from the method cosine"):
        answer(store, "Beaver", rankings={("cosine", None): ["Beaver"]})
    assert sorted(store.read().rankings["title"]) == ["Otter", "River", "Weir"]
    assert store.labels_by("ada") == {("s", "Otter"): True, ("s", "Weir"): True}


def test_a_file_that_is_moved_away_is_missed_until_it_is_back(store, tmp_path):
    answer(store, "Otter")
    moved = store.path.rename(tmp_path / "elsewhere")
    for use in (lambda: answer(store, "River"), lambda: store.labels_by("ada")):
        with pytest.raises(StoreError, match=r"was moved or deleted.*Put it back"):
            use()
    assert list(tmp_path.iterdir()) == [moved]
    moved.rename(store.path)
    answer(store, "River")
    assert len(store.labels_by("ada")) == 2


def test_two_stores_on_one_file_lose_nothing(store):
    stores = [store, LabelStore(store.path)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda judge: answer(stores[judge % 2], "Otter", str(judge)), range(24)))
    assert len(store.read().labels) == 24
