"""The server's routes for writing and labelling themes."""

from dataclasses import replace

import pytest

from boun_ti.measurement.judges.store import LabelStore
from boun_ti.topics.themes.codebook import as_codebook
from boun_ti.views.server.app import ServeOptions, create_app

BOOK = '# For the paper\n[themes.Play]\nwords = ["otter"]  # a start\n'


@pytest.fixture
def book(tmp_path):
    (tmp_path / "book.toml").write_text(BOOK)
    return tmp_path / "book.toml"


@pytest.fixture
def client(rank, book, tmp_path):
    options = ServeOptions(labels=LabelStore(tmp_path / "labels.sqlite"), pool=[("default", None)])
    return create_app(rank(codebook=book), options).test_client()


def test_additions_keep_comments_and_apply_at_once(client, book):
    for theme, key, value in (
        ("play", "words", "chess"),
        ("Play", "exclude", "said60"),
        ("Hot rock", "titles", "Volcano"),
    ):
        reply = client.post("/api/themes/additions", json={"theme": theme, "key": key, "value": value}).json
    assert [(row["title"], row["supporting"]) for row in reply["themes"]["rows"]] == [("Play", 119), ("Hot rock", 60)]
    assert book.read_text().startswith(BOOK.replace('"otter"', '"otter", "chess"'))


def test_additions_suit_a_file_in_any_order(client, book):
    book.write_text('[themes.A]\nwords = "fur"\n[names]\nash = false\n[themes.B]\nwords = ["lid"]\n[subjects.C]\n')
    for theme, key in ("A", "words"), ("B", "words"), ("B", "exclude"), ("C", "words"), ("D", "words"):
        assert client.post("/api/themes/additions", json={"theme": theme, "key": key, "value": "x"}).status_code == 200
    themes = {name: (theme.words, theme.exclude) for name, theme in as_codebook(book).themes.items()}
    assert themes == {"a": (("fur", "x"), ()), "b": (("lid", "x"), ("x",)), "c": (("C", "x"), ()), "d": (("x",), ())}


def test_a_correction_reaches_the_topics(client, event):
    def titles():
        return [topic["title"] for topic in client.post("/api/topics", json={"texts": event.texts[:60]}).json["topics"]]

    assert "Volcano" in titles()
    client.put("/api/themes/codebook", json={"text": 'block = ["Volcano"]', "before": BOOK})
    assert "Volcano" not in titles()


def test_neither_a_mistake_nor_a_stale_page_writes_over_the_file(client, book):
    assert "line 1" in client.put("/api/themes/codebook", json={"text": "[themes.X]", "before": BOOK}).json["error"]
    assert book.read_text() == BOOK
    book.write_text("oops")
    assert "changed elsewhere" in client.put("/api/themes/codebook", json={"text": "", "before": BOOK}).json["error"]
    state = client.get("/api/themes").json
    assert (state["text"], state["themes"]["rows"][0]["title"]) == ("oops", "Play")
    assert "not TOML" in state["problem"]
    assert client.post("/api/themes/additions", json={"theme": "A", "key": "words", "value": "b"}).status_code == 400


def test_a_coder_sees_only_texts_and_their_own_answers(client):
    def sheet(coder):
        return client.get(f"/api/themes/sheet?theme=Play&coder={coder}").json["posts"]

    def label(**given):
        return client.put(
            "/api/themes/labels", json={"theme": "Play", "coder": "Ada", "key": key, "label": True} | given
        )

    for _ in range(2):
        client.post("/api/themes/samples", json={"theme": "Play", "size": 10})
    key = sheet("ada")[0]["key"]
    assert label().json == {"saved": True}
    assert [post["label"] for post in sheet("ADA")] == [True] + [None] * 19
    assert all(post.keys() == {"key", "text", "label"} and post["label"] is None for post in sheet("bo"))
    assert {
        label(**wrong).status_code for wrong in ({"key": "x"}, {"label": "yes"}, {"coder": ""}, {"theme": "X"})
    } == {400}
    label(label=None)
    assert sheet("ada")[0]["label"] is None


def test_an_edit_matches_only_its_own_theme_again_and_ranks_nothing(rank, book):
    book.write_text(BOOK + '[themes.Rock]\ntitles = ["Volcano"]\n')
    before = rank(codebook=book)
    play, rock = before.matches("Play"), before.matches("Rock")
    book.write_text(book.read_text().replace('"otter"', '"otter", "chess"'))
    after, fresh = before.reranked(replace(before.options, codebook=book)), rank(codebook=book)
    assert after.matches("Rock") is rock
    assert after.matches("Play").is_matched.sum() > play.is_matched.sum()
    assert after.rows.equals(fresh.rows)
    assert after.shares(["Play", "Rock"]).equals(fresh.shares(["Play", "Rock"]))
