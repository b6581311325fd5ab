import gzip
import json
import random

import pytest

from boun_ti.index.reader import open_stored
from boun_ti.topics.options import METHODS, TopicOptions
from boun_ti.topics.timeline import rank_timeline
from boun_ti.topics.topic import rank_texts
from tests.topics.valley import event, posts_on

ELSEWHERE = ["striker", "penalty", "keeper", "referee", "stadium", "goal", "league", "derby", "offside", "whistle"]


@pytest.fixture(scope="module")
def judged(shared):
    with gzip.open(shared / "judged" / "post-sets.jsonl.gz") as file:
        return list(map(json.loads, file))


def by_set(index, sets, method=None):
    rows = [{"text": text, "set": f"{number:03}"} for number, texts in enumerate(sets) for text in texts]
    return rank_timeline(index, rows, TopicOptions(by="set", method=method))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("size", [1, 5, 300])
def test_a_subject_is_clear_unless_the_index_lacks_it_and_the_rows_stay(valley, method, size):
    seeded = random.Random(size)
    football = [" ".join(seeded.sample(ELSEWHERE, 6)) + " rain" * (post % 5 == 0) for post in range(size)]
    ranked = by_set(valley, [posts_on("Chess", size), football, ["zzz"]], method)
    assert ranked.windows["clear"].to_list() == [True, False, False]
    assert set(ranked.rows.select("window", "clear").rows()) == {(0, True), (1, False)}


def test_the_length_of_the_list_does_not_decide(valley):
    posts = event({"Flood": 9, "Chess": 3})
    assert all(rank_timeline(valley, posts, TopicOptions(top=top)).rows["clear"].all() for top in (1, 50))


@pytest.mark.parametrize("method", [None, "cosine"])
def test_real_posts_on_no_subject_are_not_clear(shared, sample_index, method):
    posts, seeded = (
        gzip.decompress((shared / "posts" / "background.txt.gz").read_bytes()).decode().split("\n"),
        random.Random(1),
    )
    for size, sets in (10, 40), (100, 20), (2000, 3):
        drawn = [seeded.sample(posts, size) for _ in range(sets)]
        assert by_set(open_stored(sample_index), drawn, method).windows["clear"].mean() <= 0.1


def test_real_sets_are_clear_and_get_an_accepted_title_but_not_from_an_index_that_lacks_them(
    judged, sample_index, valley
):
    index = open_stored(sample_index)
    leaders = [rank_texts(index, one["posts"], TopicOptions(top=1))[0] for one in judged]
    assert sum(topic.clear for topic in leaders) >= 0.95 * len(judged)
    assert sum(topic.title in one["accepted"] for topic, one in zip(leaders, judged, strict=True)) >= 0.88 * len(judged)
    assert (
        by_set(valley, [one["posts"][:200] for one in judged if "flood" not in one["name"]]).windows["clear"].mean()
        <= 0.1
    )


@pytest.mark.parametrize(("named", "is_clear"), [(3, False), (30, True)])
def test_posts_that_turn_on_a_name_without_an_article_are_not_clear(valley, named, is_clear):
    posts = [f"what a goal by Zorblax, {'chess' * (post < named)} x{post}" for post in range(30)]
    assert rank_timeline(valley, posts, TopicOptions()).rows["clear"].to_list() == [is_clear]
