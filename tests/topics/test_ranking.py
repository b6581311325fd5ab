import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import boun_ti
from boun_ti.corpus import postsets
from boun_ti.corpus.loading import read_corpus
from boun_ti.corpus.sample import sample_posts
from boun_ti.linking import tally
from boun_ti.topics.options import TopicOptions
from boun_ti.topics.timeline import rank_timeline
from boun_ti.topics.topic import rank_texts
from tests.index.wikis import Page, index_of
from tests.topics.valley import PAGES, SUBJECTS, event, posts_on


def titles(index, posts, **options):
    return [topic.title for topic in rank_texts(index, posts, TopicOptions(**options))]


def scored(index, posts, **options):
    return [(topic.title, topic.score) for topic in rank_texts(index, posts, TopicOptions(**options))]


@pytest.mark.parametrize("title", SUBJECTS)
def test_the_general_article_beats_its_near_copies_and_namesakes(valley, title):
    assert titles(valley, posts_on(title, 20))[0] == title


def test_an_article_that_no_post_names_can_win(valley):
    assert titles(valley, ["the hive is full of honey", "saw the queen", "wax and honey for sale"])[0] == "Beekeeping"


def test_function_words_of_another_language_name_no_article(tmp_path):
    pages = [Page("De La", "De La is a band. De La sang en los clubs."), Page("War", "A war has an army."), *PAGES]
    index = index_of(pages, tmp_path / "wiki", len(pages))
    spanish = [f"el #ferry de la isla y los barcos que en {number} dias de la semana" for number in range(9)]
    assert titles(index, spanish, method="cosine")[0] == "De La"
    assert titles(index, spanish) == ["Ferry"]
    assert titles(index, [f"war again {number}" for number in range(9)]) == ["War"]


def test_hashtags_alone_find_their_subject(valley):
    assert titles(valley, ["#saveheronpark", "#heronpark now"])[0] == "Heron Park"


def test_each_subject_is_listed_before_near_copies_of_the_largest(valley):
    posts = posts_on("Flood", 120) + posts_on("Chess", 25) + posts_on("Comet", 25)
    assert not {"Chess", "Comet"} & set(titles(valley, posts, top=3, method="cosine"))
    assert set(titles(valley, posts, top=3)) == {"Flood", "Chess", "Comet"}


def test_repeats_count_once(valley):
    posts = posts_on("Chess", 10) + posts_on("Comet", 1)
    assert scored(valley, posts + [f"RT @fan: {posts[-1]}"] * 200) == scored(valley, posts)


def test_the_order_of_posts_and_the_threads_change_nothing(valley, monkeypatch):
    monkeypatch.setattr(tally, "VOICES_READ", 30)
    posts = posts_on("Flood", 40) + posts_on("Ferry", 40)
    posts += [post.replace("flood", "#flood").replace(" and", ", and") for post in posts]
    expected = scored(valley, posts, threads=1)
    for seed in range(5):
        assert scored(valley, random.Random(seed).sample(posts, len(posts)), threads=seed + 1) == expected


def test_near_copies_are_one_voice(valley):
    spam = [f"@fan{number} win {number} wheels of cheese https://t.co/{number}" for number in range(50)]
    assert titles(valley, posts_on("Comet", 5) + spam)[0] == "Comet"
    rows = rank_timeline(valley, posts_on("Comet", 5) + spam, TopicOptions(reposts="once")).shares("Cheese")
    assert rows.select("supporting", "total").row(0) == (1, 6)


def test_windows_are_ranked_alike_in_any_batches(valley, monkeypatch):
    posts, options = event(*({title: 6, "Flood": 3} for title in SUBJECTS)), TopicOptions(window="1m")
    together = rank_timeline(valley, posts, options).rows
    monkeypatch.setattr(postsets, "SETS_A_BATCH", 2)
    assert rank_timeline(valley, posts, options).rows.equals(together)


@pytest.mark.parametrize("top", [1, 2, 3])
def test_a_shorter_list_is_the_start_of_a_longer_one(valley, top):
    posts = event(
        *({"Flood": 40, "Mara Quill": 30, "Ferry": 20, title: 10} for title in ("Chess", "Comet", "Influenza"))
    )
    short, long = (rank_timeline(valley, posts, TopicOptions(window="1m", top=most)).rows for most in (top, 10**12))
    assert long["rank"].max() > top
    assert short.equals(long.filter(long["rank"] <= top))


def test_the_list_stops_where_the_evidence_does(valley):
    topics = rank_texts(valley, posts_on("Flood", 30), TopicOptions())
    assert [(topic.title, topic.share) for topic in topics] == [("Flood", 1)]
    assert topics[0].confidence > 0.8
    (guess,) = rank_texts(valley, ["a new carpet"], TopicOptions())
    assert guess.confidence < 0.5


def test_one_subject_gets_one_row(tmp_path):
    text = "The police keep order, patrol the streets and arrest criminals."
    pages = [*PAGES, Page("Police", text), Page("Police officer", f"A police officer serves. {text}")]
    posts = [f"the {'police officer' if number % 3 else 'police'} on patrol x{number}" for number in range(60)]
    timeline = rank_timeline(index_of(pages, tmp_path / "wiki", len(pages)), posts, TopicOptions())
    assert timeline.shares(["Police", "Police officer"])["supporting"].to_list() == [20, 40]
    assert timeline.rows["title"].to_list() == ["Police officer"]


@pytest.mark.parametrize("posts", [["zzqx"], ["the and of"], ["#zzqx @qqq"], ["\N{GRINNING FACE}"]])
def test_posts_that_share_nothing_with_any_article_list_nothing(valley, posts):
    assert titles(valley, posts) == []


def test_an_excluded_keyword_neither_is_listed_nor_brings_in_its_neighbours(valley):
    posts = [f"{post} floods" for post in posts_on("Ferry", 10)] + posts_on("Flood", 30)
    assert titles(valley, posts)[0] == "Flood"
    listed = titles(valley, posts, exclude="flood")
    assert listed[0] == "Ferry"
    assert not any("Flood" in title for title in listed)


def test_a_background_plays_down_what_is_always_said(valley, tmp_path):
    boun_ti.build_background(posts_on("Chess", 99) + posts_on("Ferry", 1), tmp_path / "background")
    posts = posts_on("Chess", 14, 1) + posts_on("Comet", 10, 1)
    assert titles(valley, posts)[0] == "Chess"
    assert titles(valley, posts, background=tmp_path / "background")[0] == "Comet"


@given(
    st.lists(st.sampled_from(["a b", "A #b", "RT @c: a b", "a, b", "b", "c", "d e", "e d"]), min_size=1), st.randoms()
)
@settings(max_examples=20)
def test_a_sample_is_the_same_distinct_posts_in_any_order(valley, posts, seeded):
    def sample(texts):
        corpus = read_corpus(texts, TopicOptions(), valley.language)
        chosen = sample_posts(corpus, np.arange(len(corpus)), 3)
        assert corpus.voices[chosen].tolist() == sorted(set(corpus.voices.tolist()))[:3]
        return corpus.texts(chosen).tolist()

    assert sample(posts) == sample(seeded.sample(posts, len(posts)))
