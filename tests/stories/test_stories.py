import gzip
import json
import random
from collections import Counter

import pandas as pd
import pytest

import boun_ti
from boun_ti.stories.describing import whole_names


def makeup(stories, posts):
    """Return the kinds of the posts in each story, and under None those in no story."""
    kinds = {}
    for row, story in stories.tables.assignments().select("row", "story").iter_rows():
        kinds.setdefault(story, Counter())[posts[row]["kind"]] += 1
    return kinds


@pytest.fixture(scope="module")
def found(index, news):
    return index.stories(news, by="side", window="10m")


def test_each_happening_is_one_story_and_chatter_is_none(found, news):
    kinds = makeup(found, news)
    assert [kinds[story].most_common(1) for story in range(1, len(found) + 1)] == [
        [("flood", 90)],
        [("library", 60)],
        [("solar", 30)],
        [("template", 20)],
    ]
    assert kinds[None]["chatter"] >= 145


def test_a_story_is_described_by_its_own_posts(found, news):
    flood, members = found.to_pandas().iloc[0], found.assignments().query("story == 1")["row"]
    times = pd.to_datetime([news[row]["created_at"] for row in members], format="ISO8601")
    assert flood["headline"] in [news[row]["text"] for row in members]
    assert (flood["titles"][0], flood["hashtags"]) == ("Flood", ["floodwatch"])
    assert "Eastwick" in flood["names"]
    assert len(flood["confidences"]) == len(flood["titles"])
    assert flood["posts"] == sum(flood["curve"]) == len(members)
    assert times.min() == flood["start"] < flood["peak"] < flood["end"] == times.max()


def test_a_template_is_marked(found):
    rows = found.to_pandas()
    assert rows["template"].tolist() == [False, False, False, True]
    assert rows.iloc[3][["posts", "voices"]].tolist() == [20, 1]


def test_the_post_that_most_of_a_story_repeats_is_its_headline(index, news):
    copied = next(post for post in news if post["kind"] == "flood")
    stories = index.stories(news + [copied] * 400).to_polars()
    assert stories["voices"][0] > 50
    assert stories["template", "headline"].row(0) == (True, copied["text"])


def test_pieces_of_a_name_are_not_listed_beside_it():
    assert whole_names(["Gox", "Ann", "Mt", "MtGox", "Anne Lee", "Mt Gox", "Ann"]) == ["Mt Gox", "Ann", "Anne Lee"]


def test_exact_copies_are_a_template_unless_they_are_a_greeting(index):
    rows = index.stories(["Buy cheap Zorblax watches at our harbour store"] * 30 + ["Good morning"] * 40).to_polars()
    assert rows["posts", "voices", "template"].rows() == [(30, 1, True)]


@pytest.mark.parametrize(("later", "floods"), [("2026-03-11", [180]), ("2027-03-10", [90, 90])])
def test_a_story_lasts_over_days_and_not_over_a_long_pause(index, news, later, floods):
    again = [post | {"created_at": post["created_at"].replace("2026-03-10", later)} for post in news]
    kinds = makeup(index.stories(news + again), news + again)
    assert [kinds[story]["flood"] for story in kinds if kinds[story]["flood"]] == floods


def test_windows_and_groups_divide_stories_and_change_none(found, index, news):
    assert found.assignments().equals(index.stories(news).assignments())
    sizes = found.to_pandas().set_index("story")["posts"]
    assert found.curves().groupby("story")["posts"].sum().equals(sizes)
    assert found.parts().groupby("story")["posts"].sum().equals(sizes)
    south = found.parts().query("group == 'south'")
    assert south[["story", "posts", "share_of_group"]].to_numpy().tolist() == [[2, 20, 1]]


def test_goals_told_in_the_same_words_are_two_moments(index, match):
    kinds = makeup(index.stories(match), match)
    goals = dict(kinds[story].most_common(1)[0] for story in (1, 2))
    assert goals.keys() == {"Okonkwo", "Lindqvist"}
    assert min(goals.values()) >= 180
    assert kinds[None]["talk"] >= 600


def test_one_steady_subject_stays_a_story(index, match):
    talk = [post for post in match if post["kind"] == "talk"]
    assert index.stories(talk).to_pandas()["posts"].sum() >= 600


def test_posts_without_times_have_stories_without_times(index, news):
    rows = index.stories([post["text"] for post in news]).to_polars()
    assert rows["titles"][0][0] == "Flood"
    assert rows["start"].null_count() == rows["curve"].null_count() == len(rows)


@pytest.mark.parametrize("posts", [[], [""], ["the"] * 30, ["one post"], ["🙂", "http://a.b/c"]], ids=repr)
def test_posts_that_say_nothing_have_no_story(index, posts):
    stories = index.stories(posts)
    assert stories.to_pandas().empty
    assert stories.assignments()["story"].isna().all()


@pytest.mark.parametrize(
    "options", [{"min_posts": 0}, {"method": "paper"}, {"embeddings": 3}, {"embeddings": "/no/where"}]
)
def test_bad_options_are_refused(index, options):
    with pytest.raises(boun_ti.InputError):
        index.stories(["a post"], **options)


def test_the_command_prints_each_table(command, town, news, tmp_path):
    (path := tmp_path / "news.jsonl").write_text("".join(json.dumps(post) + "\n" for post in news))

    def printed(*more):
        status, output, _ = command("stories", path, "--index", town / "wiki", *more)
        assert status == 0
        return output

    assert "south 33%" in printed("--by", "side")
    assert len(printed("--format", "jsonl", "--limit", 2).splitlines()) == 2
    assert len(printed("--assignments", "--format", "csv").splitlines()) == 1 + len(news)
    assert printed("--curves", "--window", "1h", "--format", "csv").startswith("story,window_start,window_end,posts")
    assert "Eastwick" in printed()
    assert "Eastwick" not in printed("--no-text") + printed("--no-text", "--format", "csv")
    assert command("stories", path, "--parts")[::2] == (2, "error: --parts needs --by.\n")


@pytest.fixture(scope="module")
def real(sample_index, shared):
    return boun_ti.open_index(sample_index), shared / "posts" / "events"


def test_neither_order_nor_threads_change_real_stories(real):
    index, events = real
    posts = list(map(json.loads, gzip.decompress((events / "fa-cup-2012.jsonl.gz").read_bytes()).splitlines()))
    rows = index.stories(posts, threads=1).to_polars()
    assert len(rows) > 10
    assert rows.equals(index.stories(random.Random(0).sample(posts, len(posts)), threads=3).to_polars())


def test_two_explosions_of_one_week_are_two_stories(real):
    index, events = real
    path = events / "crises-2012-2013.jsonl.gz"
    stories, texts = index.stories(path), pd.read_json(path, lines=True)["text"]
    of_posts, titles = stories.assignments().set_index("row")["story"], stories.to_pandas().set_index("story")["titles"]
    boston, texas = (
        of_posts[texts.str.contains(word)].value_counts(normalize=True) for word in ("Marathon", "fertilizer")
    )
    assert min(boston.iloc[0], texas.iloc[0]) > 0.5
    assert boston.index[0] != texas.index[0]
    assert "Boston" in titles[boston.index[0]]
    assert "Texas" in titles[texas.index[0]]


def test_a_story_of_posts_with_dates_alone_ends_on_its_last_day(index, news, town, command, tmp_path):
    dated = pd.DataFrame(news).assign(created_at=["2026-03-10", "2026-03-11"] * (len(news) // 2))
    dated.to_csv(tmp_path / "dated.csv", index=False)
    for shown in (
        index.stories(dated)._repr_html_(),
        command("stories", tmp_path / "dated.csv", "--index", town / "wiki")[1],
    ):
        assert "10 Mar 2026, 00:00 – 11 Mar 2026, 00:00" in shown
