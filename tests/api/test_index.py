import gzip
import json
import pickle
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import boun_ti


@pytest.fixture(scope="module")
def index(town):
    return boun_ti.open_index(str(town / "wiki"))


def test_every_public_name_loads():
    assert [getattr(boun_ti, name).__name__ for name in boun_ti.__all__] == boun_ti.__all__


def test_a_path_and_tables_give_the_same_timeline(index, town):
    path = town / "posts.csv"
    expected = index.timeline(path, window="5m").to_polars()
    for source in str(path), pd.read_csv(path), pl.read_csv(path), pl.read_csv(path).reverse():
        assert_frame_equal(index.timeline(source, window="5m").to_polars(), expected)


def test_pandas_gets_real_times_and_numbers(index, town):
    timeline = index.timeline(town / "posts.csv", window="5m", timezone="Europe/Rome")
    first = timeline.to_pandas().iloc[0]
    assert first.window_start == pd.Timestamp("2026-03-10 20:00", tz="Europe/Rome")
    assert (first.posts, first.title) == (8, "Flood")
    shares = timeline.shares(["Flood", "Hospital"]).pivot(index="window_start", columns="title", values="share")
    assert shares.shape == (4, 2)
    assert shares["Hospital"].tolist() == [0, 0, 0, 0]
    assert timeline.windows().posts.sum() == timeline.account.used == 32


def test_no_posts_give_empty_tables(index):
    timeline = index.timeline([], window="5m")
    tables = (
        timeline.to_pandas(explain=True),
        timeline.shares("Flood"),
        timeline.scores("Flood"),
        timeline.assignments(),
    )
    assert [len(table) for table in tables] == [0, 0, 0, 0]


def test_an_index_can_be_pickled_and_used_from_threads(index):
    copy, texts = pickle.loads(pickle.dumps(index)), ["solar panels", "bike lanes", "rent cap", "flood water"] * 4
    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(lambda text: copy.topics([text])[0].title, texts))
    assert found == ["Solar panel", "Cycle lane", "Rent control", "Flood"] * 4


def test_the_uk_debate_makes_36_windows_that_hold_every_post(sample_index, shared):
    path = shared / "posts" / "events" / "uk-election-2015.jsonl.gz"
    rows = boun_ti.open_index(sample_index).timeline(path, window="2m").to_pandas()
    assert (len(rows), rows[rows["rank"] == 1].posts.sum()) == (360, 20_000)
    with gzip.open(path) as lines:
        times = pd.to_datetime([json.loads(line)["created_at"] for line in lines], format="%a %b %d %H:%M:%S %z %Y")
    assert dict(zip(rows.window_start, rows.posts, strict=True)) == times.floor("2min").value_counts().to_dict()


@pytest.mark.parametrize("method", [None, "cosine", "paper"])
@pytest.mark.parametrize(
    ("posts", "word"),
    [
        (["My dad had a stroke last night", "know the signs of a stroke", "stroke recovery is slow"], "stroke"),
        (["Do you believe in God?", "God is everywhere", "there is no god"], "god"),
        (["Gay marriage is legal now!", "gay couples can marry at last", "court backs same-sex marriage"], "marriage"),
    ],
)
def test_words_on_popular_stop_lists_find_their_subjects(sample_index, posts, word, method):
    assert word in boun_ti.open_index(sample_index).topics(posts, method=method)[0].title.lower()


def test_a_notebook_shows_posts_and_titles_as_text(town, tmp_path):
    markup = "<img src=x onerror=alert(1)> costs $5 or $6"
    (tmp_path / "own.jsonl").write_text(json.dumps({"title": markup, "text": "A flood covers land with water."}))
    own = boun_ti.build_index([tmp_path / "own.jsonl", town / "articles.jsonl"], tmp_path / "own")
    posts = [f"{markup} flood water covers land #wet {word}" for word in "abcdefgh"]
    results = [
        own.topics(posts, method="cosine"),
        own.timeline(posts, method="cosine"),
        boun_ti.open_index([own]).timeline(posts, method="cosine"),
        own.hashtags(posts, "wet", method="cosine"),
        own.stories([*posts, *(town / "posts.csv").read_text().splitlines()], min_posts=1),
    ]
    for result in results:
        shown = result._repr_html_()
        assert "&lt;img src=x" in shown and "<img" not in shown
        assert shown.startswith('<div class="tex2jax_ignore mathjax_ignore">')


def test_hashtags_trending_and_search_are_reached(index, town):
    answers = index.hashtags(town / "posts.csv", "#RentCap")
    assert answers.to_pandas().title[0] == "Rent control"
    assert ">Rent control" in answers._repr_html_()
    assert boun_ti.trending(town / "posts.csv", tag="rentcap").posts.tolist() == [2]
    assert index.search("public LIBRARY").title[0] == "Public library"
