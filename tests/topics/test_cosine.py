import json
import math
import random
from collections import Counter
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

import boun_ti
from boun_ti.index.vectors.reader import Vectors
from boun_ti.topics.cosine import search as cosine

WORDS = [f"w{number:02}" for number in range(60)] + ["shit"]
SEEDED = random.Random(5)
ARTICLES = {
    f"{SEEDED.choice(['Otter', 'Otters', 'Beaver'])} {number}": SEEDED.choices(
        WORDS, range(61, 0, -1), k=SEEDED.randint(1, 25)
    )
    for number in range(150)
}
FREQUENCIES = Counter(word for words in ARTICLES.values() for word in set(words))
BACKGROUND = [SEEDED.choices(WORDS[10:], k=6) for _ in range(40)]
POSTS = st.lists(st.lists(st.sampled_from([*WORDS, "unseen"]), min_size=1, max_size=6), min_size=1, max_size=6)


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    folder = tmp_path_factory.mktemp("random")
    lines = (json.dumps({"title": title, "text": " ".join(words)}) for title, words in ARTICLES.items())
    (folder / "articles.jsonl").write_text("\n".join(lines))
    return boun_ti.build_index([folder / "articles.jsonl"], folder / "wiki")


@pytest.fixture(scope="module")
def background(tmp_path_factory):
    path = tmp_path_factory.mktemp("background") / "stream.background"
    boun_ti.build_background(map(" ".join, BACKGROUND), path)
    return path


def weigh(words, frequencies=FREQUENCIES, documents=None):
    documents = documents or len(ARTICLES)
    return {word: count * math.log(documents / max(frequencies[word], 1)) for word, count in Counter(words).items()}


def plain_cosines(query, titles=ARTICLES):
    cosines = {}
    for title in titles:
        article = weigh(ARTICLES[title])
        if dot := sum(weight * article.get(word, 0) for word, weight in query.items()):
            cosines[title] = dot / math.hypot(*query.values()) / math.hypot(*article.values())
    return cosines


def assert_best_of(topics, cosines, top):
    assert [topic.score for topic in topics] == pytest.approx(sorted(cosines.values(), reverse=True)[:top], abs=1e-5)
    assert [topic.score for topic in topics] == pytest.approx([cosines[topic.title] for topic in topics], abs=1e-5)


def words_of(posts):
    return [word for post in posts for word in post]


@given(POSTS, st.sampled_from([1, 10, 1000]))
def test_cosine_is_the_exact_top_of_formula_5(index, posts, top):
    topics = index.topics(list(map(" ".join, posts)), top=top, method="cosine")
    assert_best_of(topics, plain_cosines(weigh(words_of(posts))), top)


@pytest.mark.parametrize("matches_a_leader", [-1, 1, 1000])
@given(POSTS, st.integers(1, 5), st.sampled_from([1, 10, 40]), st.sampled_from([None, "otter"]))
def test_paper_equals_filtering_first_by_either_route(index, matches_a_leader, posts, mu, top, exclude):
    query = weigh(word for word in words_of(posts) if word != "shit")
    heaviest = sorted(query, key=lambda word: (-query[word], word))[:mu]
    found = [title for title, words in ARTICLES.items() if set(words) & set(heaviest)]
    found = [title for title in found if not (exclude and title.startswith("Otter"))]
    with patch.object(cosine, "MATCHES_A_LEADER", matches_a_leader):
        topics = index.topics(list(map(" ".join, posts)), top=top, method="paper", mu=mu, exclude=exclude)
    assert_best_of(topics, plain_cosines(query, found), top)


@pytest.mark.parametrize("word", ["unseen", min(FREQUENCIES.keys() - {"shit"}, key=FREQUENCIES.get)])
def test_a_prefilter_that_finds_little_does_not_walk_down_the_whole_ranking(index, word):
    with patch.object(Vectors, "top", autospec=True, side_effect=Vectors.top) as top:
        topics = index.topics([f"{word} {word} w00 w01 w02"], method="paper", mu=1)
    assert len(topics) == FREQUENCIES[word] < 10
    assert not any(len(call.args[1]) for call in top.call_args_list)


@given(POSTS)
def test_a_background_gives_the_posts_idf(index, background, posts):
    frequencies = Counter(word for words in BACKGROUND for word in set(words))
    topics = index.topics(list(map(" ".join, posts)), method="cosine", background=background)
    assert_best_of(topics, plain_cosines(weigh(words_of(posts), frequencies, len(BACKGROUND))), 10)


@given(POSTS)
def test_excluded_titles_give_way_to_the_next_best(index, posts):
    beavers = [title for title in ARTICLES if title.startswith("Beaver")]
    topics = index.topics(list(map(" ".join, posts)), method="cosine", exclude="OTTER")
    assert_best_of(topics, plain_cosines(weigh(words_of(posts)), beavers), 10)


@pytest.mark.parametrize("method", [None, "cosine", "paper"])
@pytest.mark.parametrize("posts", [[], [""], ["the of http://a.b/c @ann"], ["unseen words"]])
def test_posts_that_share_no_term_get_no_title(index, posts, method):
    assert index.topics(posts, method=method) == []
