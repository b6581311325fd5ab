import copy
import pickle
import random

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from boun_ti.corpus import postsets
from boun_ti.topics import support, timeline
from boun_ti.topics.evidence.sections import LEAD
from boun_ti.topics.forms import forms_of
from boun_ti.topics.namesakes import Rivals
from boun_ti.topics.options import METHODS, TopicOptions
from boun_ti.topics.signatures import signatures_of
from boun_ti.topics.timeline import rank_timeline
from boun_ti.topics.topic import rank_texts
from boun_ti.topics.words import read_words
from tests.index.wikis import Page, index_of
from tests.topics.valley import event, posts_on

WORDS = [
    "flood",
    "floods",
    "water",
    "rain",
    "the",
    "Mara",
    "Quill",
    "Tobias",
    "heron",
    "park",
    "#heronpark",
    "pond",
    "flu",
    "fever",
    "zzz",
    "it",
]
TITLES = ["Flood", "Mara Quill", "Tobias Quill", "Heron Park", "Influenza", "It"]


def timeline_of(index, posts, **options):
    return rank_timeline(index, posts, TopicOptions(**options))


def supporting(index, posts, title):
    return timeline_of(index, posts).shares(title)["supporting"].item()


@given(st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=6).map(" ".join), min_size=1, max_size=8))
@settings(max_examples=25)
def test_a_post_supports_an_article_when_its_cues_weigh_one(valley, posts):
    ranked = timeline_of(valley, posts, method="cosine")
    words = read_words(valley, ranked.corpus.tokens(np.arange(len(posts))), 1)
    signatures = signatures_of(
        valley,
        valley.find_titles(TITLES),
        Rivals(valley, words.take(np.unique(ranked.corpus.fingerprints, return_index=True)[1])),
    )
    cues = [f" {' '.join(map(str, cue))} " for cue in np.split(signatures.terms, signatures.offsets[1:-1])]
    expected = []
    for post, terms in enumerate(np.split(forms_of(valley).heads(words.ids), words.offsets[1:-1])):
        held = signatures.weights * [cue in f" {' '.join(map(str, terms))} " for cue in cues]
        weights = np.add.reduceat(held, signatures.articles[:-1])
        expected += [
            (ranked.corpus.rows[post], title) for title, weight in zip(TITLES, weights, strict=True) if weight >= 1
        ]
    assert ranked.assignments(TITLES).drop_nulls("title").select("row", "title").rows() == expected


@pytest.mark.parametrize(
    ("post", "title", "supports"),
    [
        ("so many floods", "Flood", True),
        ("#valleyflood", "Flood", True),
        ("sandbags on the levee", "Flood", True),
        ("a new carpet", "Flood", False),
        ("got the flu", "Influenza", True),
        ("la grippe", "Influenza", True),
        ("Quill is late", "Mara Quill", True),
        ("at heron park", "Heron Park", True),
        ("at the park", "Heron Park", False),
        ("it is what it is", "It", False),
    ],
)
def test_what_supports_an_article(valley, post, title, supports):
    assert supporting(valley, [post], title) == supports


def test_a_surname_goes_to_the_bearer_whom_the_posts_name(valley):
    posts = [f"{name} spoke {number}x" for number, name in enumerate(["Mara Quill", "Quill"] * 10)]
    assert [supporting(valley, posts, title) for title in ("Mara Quill", "Tobias Quill")] == [20, 0]
    assert supporting(valley, [*posts, "Tobias Quill too"], "Tobias Quill") > 0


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
    for module in postsets, support:
        monkeypatch.setattr(module, "POSTS_A_BATCH", 16)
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


def test_a_listed_title_that_no_single_post_supports_still_has_its_terms(valley):
    topic = rank_texts(valley, ["a new carpet"], TopicOptions())[0]
    assert (topic.terms, topic.share, topic.examples, topic.section) == (["carpet"], 0, [], "Insurance")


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


def test_a_common_word_that_an_article_opens_with_is_no_alias(tmp_path):
    pages = [Page(f"Shop {number}", f"wares{number} {'price' * (number < 5)}") for number in range(19)]
    pages.append(Page("Inflation", "Inflation, or dearness, lifts each price. Dearness is price after price."))
    timeline = rank_timeline(index_of(pages, tmp_path / "wiki"), ["what a price", "such dearness"], TopicOptions())
    assert timeline.assignments("Inflation")["title"].to_list() == [None, "Inflation"]
