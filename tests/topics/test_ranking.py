import json
import math
import random
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import boun_ti
from boun_ti.corpus.loading import read_corpus
from boun_ti.corpus.postsets import PostSets
from boun_ti.corpus.sample import sample_posts
from boun_ti.index.reader import open_stored
from boun_ti.topics import rank
from boun_ti.topics.options import TopicOptions
from boun_ti.topics.ranking.contest import prepare_contest
from boun_ti.topics.ranking.model import FITTED, SIGNALS
from boun_ti.topics.timeline import rank_timeline
from boun_ti.topics.topic import rank_texts
from tests.index.wikis import Page, index_of, redirect
from tests.topics.valley import PAGES, SUBJECTS, event, posts_on

WORDS = [f"w{number:02}" for number in range(30)]
SEEDED = random.Random(3)
ARTICLES = {
    f"{one} {other}": SEEDED.choices(WORDS, range(30, 0, -1), k=SEEDED.randint(3, 200))
    for one, other in zip(WORDS, SEEDED.sample(WORDS, 30), strict=True)
}


def titles(index, posts, **options):
    return [topic.title for topic in rank_texts(index, posts, TopicOptions(**options))]


def scored(index, posts, **options):
    return [(topic.title, topic.score) for topic in rank_texts(index, posts, TopicOptions(**options))]


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    """An index with no links, redirects or sections."""
    folder = tmp_path_factory.mktemp("plain")
    lines = (json.dumps({"title": title, "text": " ".join(words)}) for title, words in ARTICLES.items())
    (folder / "articles.jsonl").write_text("\n".join(lines))
    boun_ti.build_index([folder / "articles.jsonl"], folder / "wiki")
    return open_stored(folder / "wiki")


def plain_signals(posts, title):
    """The formulas of docs/ranking.md, written out."""
    frequencies = Counter(word for words in ARTICLES.values() for word in set(words))
    idf = {word: math.log(len(ARTICLES) / frequencies[word]) for word in WORDS}
    holders = Counter(word for post in posts for word in set(post))
    pairs = Counter(pair for post in posts for pair in set(pairwise(post)))
    weights = {word: count * math.sqrt(idf[word]) for word, count in holders.items()}
    text, total = ARTICLES[title], sum(weights.values())
    counts, length = Counter(text), len(text) + 1
    shared = {word: weight for word, weight in weights.items() if word in counts}
    norm = math.hypot(*(count * idf[word] for word, count in counts.items()))
    in_pairs = sum(pairs[pair] * (idf[pair[0]] + idf[pair[1]]) for pair in pairwise(text))
    naming = sum(set(title.split()) <= set(post) for post in posts)
    naming *= min(sum(map(idf.get, title.split())) / (0.25 * math.log(len(ARTICLES) + 1)), 1)
    return (
        sum(weight * counts[word] * idf[word] for word, weight in shared.items())
        / norm
        / math.hypot(*weights.values()),
        sum(weight * counts[word] / (counts[word] + 0.01 * length) for word, weight in shared.items()) / total,
        0.01 + sum(weight / (1 + (text.index(word) / 120) ** 3) for word, weight in shared.items()) / total,
        0.1 + (in_pairs and in_pairs / math.hypot(*pairs.values()) / math.sqrt(length)),
        0.3 + naming / (max(holders[word] for word in title.split()) + 1),
        length / (length + 6000),
    )


@given(st.sets(st.lists(st.sampled_from(WORDS), min_size=1, max_size=6).map(tuple), min_size=1, max_size=8))
def test_the_signals_and_the_first_score_follow_the_formulas(plain, posts):
    corpus = read_corpus(list(map(" ".join, posts)), TopicOptions(), plain.language)
    contest = prepare_contest(plain, PostSets.of(corpus, [np.arange(len(corpus))]), TopicOptions(), 30)
    rows = contest.choose(FITTED, 30, 1)
    expected = {title: plain_signals(posts, title) for title in ARTICLES}
    scores = {title: np.prod(np.power(signals, FITTED.exponents)) for title, signals in expected.items()}
    assert {plain.titles[article] for article in rows["article"]} == {title for title in scores if scores[title]}
    for article, *signals in rows.select("article", *SIGNALS).iter_rows():
        assert signals == pytest.approx(expected[plain.titles[article]], rel=1e-4)
    assert rows["score"][0] == pytest.approx(max(scores.values()), rel=1e-4)
    assert rows["score"].is_sorted(descending=True)


@pytest.mark.parametrize("title", SUBJECTS)
def test_the_general_article_beats_its_near_copies_and_namesakes(valley, title):
    assert titles(valley, posts_on(title, 20))[0] == title


def test_an_article_that_no_post_names_can_win(valley):
    assert titles(valley, ["the hive is full of honey", "saw the queen", "wax and honey for sale"])[0] == "Beekeeping"


def test_a_redirect_counts_as_a_name(valley, tmp_path):
    posts = ["flu", "flu again", "the flu"]
    renamed = index_of([*PAGES, redirect("Flu", "Influenza")], tmp_path / "wiki", len(PAGES) + 1)
    (title, score), (same_title, lower) = (scored(index, posts)[0] for index in (renamed, valley))
    assert title == same_title == "Influenza"
    assert score > 1.5 * lower


def test_function_words_of_another_language_name_no_article(tmp_path):
    pages = [Page("De La", "De La is a band. De La sang en los clubs."), Page("War", "A war has an army."), *PAGES]
    index = index_of(pages, tmp_path / "wiki", len(pages))
    spanish = [f"el ferry de la isla y los barcos que en {number} dias de la semana" for number in range(9)]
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
    monkeypatch.setattr(rank, "SAMPLE", 30)
    posts = posts_on("Flood", 40) + posts_on("Ferry", 40)
    posts += [post.replace("flood", "#flood").replace(" and", ", and") for post in posts]
    expected = scored(valley, posts, threads=1)
    for seed in range(5):
        assert scored(valley, random.Random(seed).sample(posts, len(posts)), threads=seed + 1) == expected


def test_a_window_is_ranked_alike_alone_and_in_any_batch(valley, monkeypatch):
    windows = [{title: 6, "Flood": 3} for title in SUBJECTS]
    monkeypatch.setattr(rank, "CANDIDATES_A_BATCH", 300)
    rows = rank_timeline(valley, event(*windows), TopicOptions(window="1m", standing=False)).rows
    for minute in range(len(windows)):
        posts = [row["text"] for row in event(*windows) if row["created_at"].endswith(f":{minute:02}:00+00:00")]
        assert rows.filter(window=minute).select("title", "score").rows() == scored(valley, posts)


def test_a_shorter_list_is_the_start_of_a_longer_one(valley):
    posts = posts_on("Flood", 20) + posts_on("Cheese", 9)
    assert scored(valley, posts, top=2) == scored(valley, posts, top=10**12)[:2]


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
        assert corpus.fingerprints[chosen].tolist() == sorted(set(corpus.fingerprints.tolist()))[:3]
        return corpus.texts(chosen).tolist()

    assert sample(posts) == sample(seeded.sample(posts, len(posts)))
