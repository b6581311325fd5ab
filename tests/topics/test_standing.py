import polars as pl
import pytest

from boun_ti import Index
from boun_ti.errors import InputError
from boun_ti.topics.flags import standing
from boun_ti.topics.options import TopicOptions
from boun_ti.topics.timeline import rank_timeline
from tests.topics.valley import event

NEW = ["Chess", "Comet", "Cheese", "Ferry", "Influenza"]
DEBATE = [{"Flood": 60, "Mara Quill": 40, title: 12} for title in NEW]


def rows_of(index, posts, **options):
    return rank_timeline(index, posts, TopicOptions(**{"window": "1m", **options})).rows


def leaders(rows):
    return rows.filter(rank=1)["title"].to_list()


@pytest.mark.parametrize("top", [1, 2, 3, 8])
def test_what_has_come_up_leads_its_window(valley, top):
    assert not set(leaders(rows_of(valley, event(*DEBATE), top=top, standing=False))) & set(NEW)
    rows = rows_of(valley, event(*DEBATE), top=top)
    assert leaders(rows) == NEW
    assert rows["rank"].max() == min(top, 3)


def test_standing_subjects_stay_as_marked_rows_and_only_the_order_changes(valley):
    rows, plain = (rows_of(valley, event(*DEBATE), standing=is_on) for is_on in (True, False))
    assert rows.filter(pl.col("title").is_in(["Flood", "Mara Quill"]))["standing"].to_list() == [True] * 10
    assert not rows.filter(pl.col("title").is_in(NEW), "standing").height
    assert not plain["standing"].any()
    assert (
        rows.drop("rank", "standing")
        .sort("window", "title")
        .equals(plain.drop("rank", "standing").sort("window", "title"))
    )
    for window in rows.filter(~pl.col("standing")).partition_by("window"):
        assert window["score"].is_sorted(descending=True)


@pytest.mark.parametrize("method", ["cosine", "paper"])
def test_the_papers_methods_are_marked_and_keep_their_order(valley, method):
    rows, plain = (rows_of(valley, event(*DEBATE), method=method, standing=is_on) for is_on in (True, False))
    assert rows.drop("standing").equals(plain.drop("standing"))
    assert rows.filter(title="Mara Quill")["standing"].to_list() == [True] * 5


def test_a_standing_subject_leads_where_nothing_else_came_up(valley):
    assert leaders(rows_of(valley, event(*[{"Flood": 30}] * 4))) == ["Flood"] * 4


def test_a_surge_of_a_standing_subject_is_news(valley):
    windows = [{"Flood": 60, "Chess": chess} for chess in (6, 6, 40, 6, 6)]
    rows = rows_of(valley, event(*windows))
    assert rows.filter(title="Chess")["standing"].to_list() == [True, True, False, True, True]
    assert leaders(rows)[2] == "Chess"


def test_one_stray_post_is_no_news(valley):
    assert leaders(rows_of(valley, event({"Flood": 30}, {"Flood": 30, "Chess": 1}, {"Flood": 30}))) == ["Flood"] * 3


def test_nothing_stands_in_two_windows_or_in_groups_without_windows(valley):
    assert not rows_of(valley, event(*DEBATE[:2]))["standing"].any()
    groups = [row for side in "abcd" for row in event(DEBATE[0], side=side)]
    assert not rows_of(valley, groups, window=None, by="side")["standing"].any()
    assert not rows_of(valley, groups, by="side")["standing"].any()


def test_groups_share_one_baseline(valley):
    north = event(*[{"Flood": 40, "Ferry": 15}] * 4, side="north")
    south = event(*[{"Flood": 40, "Chess": 15}] * 4, side="south")
    rows = rows_of(valley, north + south, by="side")
    assert leaders(rows) == ["Ferry", "Chess"] * 4
    assert rows.filter(title="Flood")["standing"].all()


@pytest.mark.parametrize("tiny_groups", [1, 6])
def test_tiny_groups_do_not_outvote_the_one_with_most_posts(valley, tiny_groups):
    tiny = [post for side in range(tiny_groups) for post in event(*[{"Mara Quill": 1}] * 5, side=f"hamlet {side}")]
    town = event(*[{"Flood": 60, title: 12} for title in NEW], side="town")
    rows = rows_of(valley, town + tiny, by="side").filter(group="town")
    assert leaders(rows) == NEW
    assert rows.filter(title="Flood")["standing"].all()


@pytest.mark.parametrize("method", [None, "cosine", "paper"])
def test_a_list_of_any_length_can_be_asked_for(valley, method):
    longest, long = (rows_of(valley, event(*DEBATE), method=method, top=top) for top in (10**30, 1000))
    assert longest.equals(long)


def test_a_word_for_no_is_not_taken_for_yes():
    with pytest.raises(InputError, match="True or False"):
        TopicOptions(standing="no")


def test_a_sample_of_many_windows_gives_the_baseline(valley, monkeypatch):
    monkeypatch.setattr(standing, "WINDOWS_SAMPLED", 4)
    assert leaders(rows_of(valley, event(*DEBATE))) == NEW


def test_a_followed_stream_knows_only_its_past(valley):
    def followed(windows):
        return [timeline.tables.rows for timeline in Index(valley).follow(iter(event(*windows)), "1m")]

    windows = followed(DEBATE)
    assert [rows["standing"].any() for rows in windows] == [False, False, True, True, True]
    assert [rows["title"][0] for rows in windows[2:]] == NEW[2:]
    assert pl.concat(followed(DEBATE[:3] + [{"Cheese": 50}] * 5)[:3]).equals(pl.concat(windows[:3]))


def test_a_saved_baseline_opens_with_its_types_in_any_case():
    listed = [("article", [7], "UInt32"), ("votes", [720_720], "Int64")]
    shares = [("term", [7], "UInt32"), ("share", [0.5], "Float64"), ("votes", [720_720], "Int64")]
    (state,) = standing.Baseline.from_state([(1, [720_720], [listed], [shares])]).state()
    assert state[2:] == tuple([[(*column[:2], column[2].lower()) for column in table]] for table in (listed, shares))


def test_a_notebook_names_the_standing_subjects_that_its_table_cuts_off(valley):
    assert "throughout: Mara Quill, Flood" in Index(valley).timeline(event(*DEBATE), "1m")._repr_html_()
