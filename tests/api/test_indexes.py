"""The made-up town's wiki in English, beside a made-up one in Spanish."""

import io
import json
import pickle
import sys

import pandas as pd
import pytest

import boun_ti
from boun_ti.corpus import spill
from boun_ti.topics import wikis

ARTICLES = {
    "Inundación": "Una inundación cubre de agua las calles cuando el río crece tras la lluvia.",
    "Bicicleta": "La bicicleta es un vehículo de dos ruedas con pedales.",
    "Hospital": "Un hospital es un edificio donde los médicos atienden a los enfermos.",
}
ENGLISH = ["The flood came up to our door after the rain", "They took her to the hospital with the other patients"]
SPANISH = ["La inundación cubre las calles de nuestro barrio", "Los médicos del hospital no atienden a los enfermos"]
TEXTS = [f"{text} x{number}" for number in range(6) for pair in zip(ENGLISH, SPANISH, strict=True) for text in pair]
POSTS = [
    {"text": text, "created_at": f"2026-03-10T19:{row:02}:00Z", "side": "ab"[row % 3 > 0]}
    for row, text in enumerate(TEXTS)
]


@pytest.fixture(scope="module")
def folders(town, tmp_path_factory):
    folder = tmp_path_factory.mktemp("spanish")
    lines = [json.dumps({"title": title, "text": text}) for title, text in ARTICLES.items()]
    (folder / "articles.jsonl").write_text("\n".join(lines))
    boun_ti.build_index([folder / "articles.jsonl"], folder / "wiki", language="es")
    return [town / "wiki", folder / "wiki"]


@pytest.fixture(scope="module")
def both(folders):
    return boun_ti.open_index(folders)


def own_rows(table, wiki):
    return table[table["wiki"] == wiki].drop(columns="wiki").reset_index(drop=True)


def test_links_are_those_of_each_index_on_its_own_posts_in_the_order_of_the_input(both, monkeypatch):
    monkeypatch.setattr(wikis, "POSTS_A_STEP", 5)
    monkeypatch.setattr(spill, "MEMORY_BUDGET", 0)
    links = both.links(iter(TEXTS))
    assert links["row"].is_monotonic_increasing and {"Flood", "Inundación"} <= {*links["title"]}
    for first, wiki in enumerate(both):
        alone = both[wiki].links(TEXTS[first::2])
        pd.testing.assert_frame_equal(own_rows(links, wiki), alone.assign(row=2 * alone["row"] + first))


@pytest.mark.parametrize("options", [{}, {"window": "10m"}, {"window": "10m", "by": "side", "timezone": "+05:30"}])
def test_tables_are_those_of_each_index_on_its_own_posts(both, options):
    timelines = both.timeline(POSTS, **options)
    for first, wiki in enumerate(both):
        alone = both[wiki].timeline(POSTS[first::2], **options)
        for table, *arguments in ("to_pandas", True), ("windows",), ("shares", "Hospital"), ("scores", "Hospital"):
            ours = getattr(timelines, table)(*arguments)
            pd.testing.assert_frame_equal(own_rows(ours, wiki), getattr(alone, table)(*arguments), check_dtype=False)
    assert timelines.account.used == len(POSTS)
    assert sorted(timelines.assignments()["row"].unique()) == list(range(len(POSTS)))


def test_a_declared_language_is_believed_and_any_other_goes_to_the_first_index(both):
    posts = [
        {"text": ENGLISH[0], "lang": "es-MX"},
        {"text": SPANISH[0], "lang": "und"},
        {"text": SPANISH[0], "lang": "ca"},
        {"text": "Вода поднялась до самых окон нашего дома"},
        {"text": "#1"},
        {"text": "Drogba!"},
    ]
    assert both.timeline(posts).assignments().groupby("row")["wiki"].first().tolist() == ["es"] * 2 + ["en"] * 4


def test_topics_name_their_wiki_and_an_index_may_get_no_post(both):
    assert {(topic.wiki, topic.title) for topic in both.topics(TEXTS)} >= {("en", "Flood"), ("es", "Inundación")}
    assert {topic.wiki for topic in pickle.loads(pickle.dumps(both)).topics(TEXTS[1::2])} == {"es"}
    assert both.timeline(POSTS[::2], "10m").shares("Inundación").empty and both.links([]).empty


def test_a_title_need_be_in_only_one_wiki(both):
    timelines = both.timeline(TEXTS)
    shares = timelines.shares(["Inundación", "Flood"])
    assert shares[["wiki", "title", "share"]].to_numpy().tolist() == [["en", "Flood", 0.5], ["es", "Inundación", 0.5]]
    with pytest.raises(boun_ti.InputError, match="no article named 'Zeppelin'"):
        timelines.shares(["Inundación", "Zeppelin"])


def test_what_takes_one_index_says_so(both, folders):
    for call in (
        lambda: both.stories(TEXTS),
        lambda: both.timeline(TEXTS).heatmap(),
        lambda: both.links(TEXTS, background="posts.background"),
        lambda: boun_ti.trending(POSTS, both),
    ):
        with pytest.raises(boun_ti.InputError, match="takes one index"):
            call()
    assert not hasattr(both, "search") and both["es"].language == "es"
    for listed, message in ([], "is empty"), (folders[:1] * 2, "one for each language"):
        with pytest.raises(boun_ti.InputError, match=message):
            boun_ti.open_index(listed)


def test_the_command_reads_its_input_once_for_all_indexes(folders, command, monkeypatch):
    indexes = [part for folder in folders for part in ("--index", folder)]

    def run(name, *options):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("\n".join(map(json.dumps, POSTS)).encode())))
        return command(name, "-", *indexes, *options)

    status, table, notes = run("topics")
    assert status == 0 and "wiki: es" in table and "Inundación" in table and "en: 12, es: 12" in notes
    assert run("topics", "--shares", "Inundación", "--format", "csv")[1].count("es,12,") == 1
    assert "\n1,es,3,13,inundación,Inundación" in run("links", "--format", "csv")[1]
    for refused in ["topics", "--plot", "plot.png"], ["stories"], ["report", "--out", "report.html"]:
        status, _, notes = run(*refused)
        assert status and "takes one" in notes
