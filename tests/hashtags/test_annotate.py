import csv
import io
import json
import random
from datetime import timedelta

import polars as pl
import pytest

from boun_ti.hashtags.annotate import annotate_hashtags
from boun_ti.hashtags.options import HashtagOptions
from boun_ti.index.reader import open_stored
from tests.hashtags.harbour import ARCHIVE, START, STORM, annotate, corpus_of, posts

PIER_POSTS = {30: 4, 31: 20, 32: 6}


def firsts(annotations):
    return annotations.rows.filter(rank=1)["title"].to_list()


def write_views(folder, views, days=range(20, 45)):
    for day in days:
        lines = [f"en.wikipedia {title} 1 desktop {count(day)} M{count(day)}\n" for title, count in views.items()]
        (folder / f"pageviews-{START + timedelta(day):%Y%m%d}-user").write_text("".join(lines))
    return folder


def test_one_hashtag_used_for_two_events_gets_two_answers(wiki):
    rows = annotate(wiki, tag="MARLOW").rows.filter(
        pl.col("title").is_in(["Winter storm", "Regatta"]), pl.col("rank") <= 2
    )
    assert rows.select("burst_start", "title").rows() == [
        (START + timedelta(10), "Winter storm"),
        (START + timedelta(50), "Regatta"),
    ]


@pytest.mark.parametrize("method", [None, "slides", "M", "c", "cosine"])
def test_each_method_ranks_every_burst_and_names_its_weights(wiki, method):
    annotations = annotate(wiki, method=method, top=3)
    assert annotations.rows.filter(rank=1)["posts"].to_list() == [50, 34, 30]
    assert "Winter storm" in annotations.rows.filter(posts=50)["title"]
    for rows in annotations.rows.partition_by("burst_start"):
        assert rows["score"].is_sorted(descending=True)
    weights = annotations.weights.select("mentions", "context", "attention", "topic")
    assert weights.sum_horizontal().to_list() == pytest.approx([1, 1, 1])
    assert weights["attention"].null_count() == 3
    assert "attention" not in annotations.rows["signals"][0]


def test_the_order_of_the_posts_does_not_show(wiki):
    shuffled = random.Random(0).sample(ARCHIVE, len(ARCHIVE))
    assert annotate(wiki, shuffled).rows["title"].equals(annotate(wiki).rows["title"])


def test_links_bring_in_what_is_not_named_but_only_if_it_shares_a_term(wiki):
    titles = annotate(wiki, posts(STORM, "#x", 0, [9]), tag="x", method="C", top=50).rows["title"]
    assert "Lifeboat" in titles
    assert "Barometer" not in titles


def test_a_hashtag_that_spells_a_name_names_it(wiki):
    for side in ("North", "South"):
        source = [f"Fog in the harbour #{side}Pier"]
        assert firsts(annotate(wiki, source, tag=f"{side}pier", method="M")) == [f"{side} Pier"]


@pytest.mark.parametrize(("text", "tag"), [("Y? #fog", "fog"), ("Fog #regattay", "regattay")])
def test_a_lone_letter_or_a_scrap_of_a_hashtag_names_nothing(wiki, text, tag):
    assert "Y" not in annotate(wiki, [f"{text} letter"], tag=tag, method="M").rows["title"]


def test_a_minority_language_leaves_every_signal_in_use(wiki):
    source = [f"{text} #hoy" for text in [*STORM, "It is all over the town", "Viento y nieve en la casa de los dos"]]
    assert "topic" in annotate(wiki, source, tag="hoy").rows["signals"][0]


def test_in_another_language_only_words_written_as_names_name_anything(wiki):
    source = ["Viento y nieve y lluvia en la Regatta de los dos #hoy", "Sol y mar con el blizzard #hoy"]
    assert annotate(wiki, source, tag="hoy", method="M").rows["title"].to_list() == ["Regatta"]
    source = [text.replace("Regatta", "Regatta de North Pier") for text in source]
    assert annotate(wiki, source, tag="hoy").rows.select("title", "signals").rows() == [("North Pier", "topic 1.00")]


@pytest.mark.parametrize("method", [None, "slides", "M", "C", "cosine"])
@pytest.mark.parametrize("text", ["#qwzx", "the #qwzx of zzyzx", "#qwzx #_"])
def test_posts_that_match_nothing_give_no_rows_and_a_note(wiki, method, text):
    annotations = annotate(wiki, [text], tag=text.split("#")[-1].split()[0], method=method)
    assert annotations.rows.is_empty()
    assert annotations.notes == ["Bursts with no title: 1 of 1."]


def test_no_bursts_give_the_same_columns(wiki):
    quiet, busy = annotate(wiki, ARCHIVE[:80]), annotate(wiki)
    assert quiet.rows.schema == busy.rows.schema
    assert quiet.attention().schema == busy.attention().schema


@pytest.mark.parametrize("method", [None, "T"])
@pytest.mark.parametrize(("busy", "idle"), [("North", "South"), ("South", "North")])
def test_page_views_tell_twins_apart(wiki, tmp_path, method, busy, idle):
    write_views(tmp_path, {f"{busy}_Pier": lambda day: 5 + 100 * PIER_POSTS.get(day, 0), f"{idle}_Pier": lambda _: 900})
    annotations = annotate(wiki, tag="piers", pageviews=tmp_path, method=method)
    assert firsts(annotations) == [f"{busy} Pier"]
    assert "attention" in annotations.rows["signals"][0]


def test_a_page_with_no_views_scores_as_a_steady_one_and_not_as_zero(wiki, tmp_path):
    def north(views):
        write_views(tmp_path, views | {"South_Pier": lambda day: 5 + PIER_POSTS.get(day, 0)})
        return annotate(wiki, tag="piers", pageviews=tmp_path).rows.filter(title="North Pier").row(0, named=True)

    missing, steady = north({}), north({"North_Pier": lambda _: 900})
    assert missing["attention"] is None
    assert missing["score"] == pytest.approx(steady["score"])
    assert north({"North_Pier": lambda _: 0})["score"] < missing["score"]


def test_redirects_views_count_and_missing_days_stay_missing(wiki, tmp_path):
    write_views(tmp_path, {"Winter_storm": lambda _: 7, "Blizzard": lambda day: day}, [8, 9, 10, 11, 13])
    annotations = annotate(wiki, tag="marlow", pageviews=tmp_path)
    series = annotations.attention("#Marlow").filter(title="Winter storm")[5:11]
    assert series.select("posts", "views").rows() == [(0, 15), (0, 16), (8, 17), (30, 18), (12, None), (0, 20)]
    assert annotations.notes == ["Bursts with no page views that cover the period: 1 of 2."]


def test_a_gap_in_collection_is_not_held_against_a_page(wiki, tmp_path):
    source = posts(["Coffee"], "", 0, [12] * 31 + [0] + [12] * 30) + posts(STORM, "#gale", 30, [20, 0, 30])
    write_views(tmp_path, {"Winter_storm": lambda day: {30: 200, 31: 900, 32: 300}.get(day, 0)})
    annotations = annotate(wiki, source, tag="gale", pageviews=tmp_path, method="T")
    assert annotations.rows["attention"].to_list() == [pytest.approx(1)]
    assert annotations.attention()["posts"][7:10].to_list() == [20, None, 30]


def test_daily_views_are_compared_with_daily_posts_whatever_the_bins(wiki, tmp_path):
    (tmp_path / "pageviews-201603-user").write_text("en.wikipedia Winter_storm 1 desktop 500 K80L300M120\n")
    rows = annotate(wiki, tag="marlow", window="12h", pageviews=tmp_path, method="T").rows
    assert rows.select("title", "attention").rows() == [("Winter storm", pytest.approx(1))]


@pytest.mark.parametrize("reverted", [False, True])
def test_text_added_in_the_burst_raises_an_article_unless_reverted(wiki, tmp_path, reverted):
    states = [(0, "Old."), (31, "Old. " + "Pier harbour. " * 40), (40, "Old." if reverted else "Newer.")]
    revisions = "".join(
        f"<revision><id>{day + 1}</id><timestamp>{START + timedelta(day):%Y-%m-%dT%H:%M:%SZ}</timestamp>"
        f"<text>{text}</text></revision>"
        for day, text in states
    )
    path = tmp_path / "history.xml"
    path.write_text(f"<mediawiki><siteinfo/><page><title>South Pier</title><id>1</id>{revisions}</page></mediawiki>")
    north, south = annotate(wiki, tag="piers", edits=path).rows[:2].sort("title").to_dicts()
    assert (south["context"] > north["context"]) == ("context with edits" in south["signals"]) == (not reverted)


def test_the_commands_print_each_format(wiki, tmp_path, command):
    path = tmp_path / "posts.jsonl"
    path.write_text("\n".join(map(json.dumps, ARCHIVE)))
    status, out, _ = command("trending", path, "--format", "csv")
    assert (status, [row["posts"] for row in csv.DictReader(io.StringIO(out))]) == (0, ["50", "34", "30"])
    assert "hashtag: piers" in command("trending", path, "--counts")[1]
    out = command("hashtags", path, "--index", wiki.folder, "--tag", "#Piers", "--format", "jsonl", "--method", "m")[1]
    row = json.loads(out.splitlines()[0])
    assert (row["hashtag"], row["rank"], row["burst_start"]) == ("piers", 1, "2016-03-31T00:00:00+00:00")
    assert row["url"].endswith("_Pier")
    assert "signals: topic" in command("hashtags", path, "--index", wiki.folder)[1]


@pytest.fixture(scope="module")
def crises(shared):
    return corpus_of(shared / "posts/events/crises-2012-2013.jsonl.gz", HashtagOptions())


def test_most_judged_hashtags_get_an_accepted_title_first(shared, sample_index, crises):
    judged = map(json.loads, (shared / "judged/hashtags.jsonl").read_text().splitlines())
    accepted = {one["hashtag"]: one["accepted"] for one in judged}
    rows = annotate_hashtags(open_stored(sample_index), crises, HashtagOptions(tag=list(accepted))).rows
    found = rows.unique("hashtag", keep="first").select("hashtag", "title").rows()
    assert sum(title in accepted[hashtag] for hashtag, title in found) >= 20


@pytest.mark.parametrize("with_views", [False, True])
def test_sandy_and_frankenstorm_are_the_hurricane(shared, sample_index, crises, with_views):
    options = HashtagOptions(tag="Sandy,frankenstorm", pageviews=[shared / "wikipedia/pageviews"] * with_views)
    rows = annotate_hashtags(open_stored(sample_index), crises, options).rows.filter(rank=1)
    assert rows.select("title", pl.col("attention").is_not_null()).rows() == [("Hurricane Sandy", with_views)] * 2
