import copy
import pickle
import random

import polars as pl
import pytest

from boun_ti.corpus import postsets
from boun_ti.linking import table
from boun_ti.topics import timeline
from boun_ti.topics.evidence.sections import LEAD
from boun_ti.topics.options import METHODS, TopicOptions
from boun_ti.topics.timeline import rank_timeline
from boun_ti.topics.topic import rank_texts
from tests.topics.valley import event, posts_on


def timeline_of(index, posts, **options):
    return rank_timeline(index, posts, TopicOptions(**options))


@pytest.mark.parametrize("method", METHODS)
def test_shares_count_every_post_in_every_window_and_group_zeros_included(valley, method):
    posts = event({"Chess": 6, "Comet": 2}, {"Comet": 5}, side="a") + event({"Chess": 1}, side="b") * 3
    shares = timeline_of(valley, posts, window="1m", by="side", method=method).shares(["chess", "Comet"])
    assert shares.select("group", "title", "supporting", "total", "share").rows() == [
        ("a", "Chess", 6, 8, 0.75),
        ("a", "Comet", 2, 8, 0.25),
        ("b", "Chess", 3, 3, 1),
        ("b", "Comet", 0, 3, 0),
        ("a", "Chess", 0, 5, 0),
        ("a", "Comet", 5, 5, 1),
    ]


def test_shares_assignments_and_evidence_agree_however_the_posts_are_batched(valley, monkeypatch):
    posts = event({"Flood": 70, "Chess": 9}, {"Ferry": 3}, {"Flood": 4, "Ferry": 30})
    whole = timeline_of(valley, posts, window="1m").explained()
    monkeypatch.setattr(postsets, "POSTS_A_BATCH", 16)
    monkeypatch.setattr(table, "POSTS_A_STEP", 7)
    ranked = timeline_of(valley, random.Random(0).sample(posts, len(posts)), window="1m", threads=3)
    assert ranked.explained().equals(whole)

    columns, backed = ["window", "title", "supporting"], whole.filter(pl.col("supporting") > 0)
    expected = set(backed.select(columns).rows())
    assert set(ranked.assignments().drop_nulls("title").group_by("window", "title").len().rows()) == expected
    assert set(ranked.shares(whole["title"]).select(columns).rows()) >= expected
    columns += ["terms", "examples", "section"]
    evidence = backed.select("window", "title").join(
        ranked.evidence(whole["title"]), columns[:2], maintain_order="left"
    )
    assert evidence.select(columns).equals(backed.select(columns))


def test_assignments_keep_every_post_with_its_row_and_id(valley):
    texts = {"7": "chess and cheese", "8": "zzz", "9": "checkmate in chess"}
    ranked = timeline_of(valley, [{"id": number, "text": text} for number, text in texts.items()])
    first = ranked.corpus.rows[0]
    assert ranked.assignments(["Chess", "Cheese"]).select("row", "id", "title").rows() == [
        (first, "7", "Chess"),
        (first, "7", "Cheese"),
        (first + 1, "8", None),
        (first + 2, "9", "Chess"),
    ]


def test_assignments_show_the_text_and_the_words_that_matched(valley):
    posts = [*posts_on("Mara Quill", 5), "RT @fan: Café talk: Quill, yes #MaraQuill"]
    row = timeline_of(valley, posts).assignments("Mara Quill").row(-1, named=True)
    assert (row["text"], row["words"]) == (posts[-1], ["Quill", "#MaraQuill"])


@pytest.mark.parametrize(
    ("words", "section"), [("sandbags levee", "Defence"), ("claim carpet", "Insurance"), ("heavy rain", LEAD)]
)
def test_the_section_is_the_one_that_the_posts_match(valley, words, section):
    evidence = timeline_of(valley, [f"flood {words}", f"{words} floods"]).evidence("Flood").row(0, named=True)
    assert evidence["section"] == section
    assert set(words.split()) < set(evidence["terms"])


def test_examples_are_distinct_supporting_posts_in_their_first_wording(valley):
    strong = "chess: pawn takes rook, checkmate"
    posts = [f"RT @fan: {strong}"] * 9 + [strong, "chess tonight", "zzz"]
    topic = rank_texts(valley, posts, TopicOptions())[0]
    assert (topic.title, topic.examples, topic.share) == ("Chess", [strong, "chess tonight"], 11 / 12)
    assert topic.terms[0] == "chess"


def test_a_listed_title_that_no_single_post_links_still_has_its_terms_and_examples(valley):
    topic = rank_texts(valley, ["a new carpet"], TopicOptions())[0]
    assert (topic.terms, topic.share, topic.examples, topic.section) == (["carpet"], 0, ["a new carpet"], "Insurance")


def test_a_title_that_is_absent_from_a_window_has_no_evidence(valley):
    evidence = timeline_of(valley, ["zzz"]).evidence("Flood")
    assert evidence.select("supporting", "terms", "examples", "section").rows() == [(0, [], [], None)]
    assert timeline_of(valley, ["zzz"]).explained().is_empty()


def test_evidence_is_gathered_once_and_only_when_asked_for(valley, monkeypatch):
    calls, gather = [], timeline.gather_evidence
    monkeypatch.setattr(timeline, "gather_evidence", lambda *given: calls.append(given) or gather(*given))
    topics = rank_texts(valley, posts_on("Flood", 5), TopicOptions())
    assert not calls
    assert all(topic.terms for topic in topics)
    assert len(calls) == 1


def test_a_copied_topic_takes_its_evidence_along(valley):
    topic = rank_texts(valley, posts_on("Chess", 5), TopicOptions())[0]
    for other in pickle.loads(pickle.dumps(topic)), copy.deepcopy(topic):
        assert other == topic
        assert other.as_dict() == topic.as_dict()
