import json
import pickle
import random
from itertools import permutations

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import boun_ti
from boun_ti.corpus import periods, spill
from tests.topics.valley import posts_on

CHATTER = [f"{text} x{number}" for number in range(4) for text in ("what a night", "no way", "so late")]


def meanings(wiki, posts, **options):
    links = wiki.links(posts, **options)
    return {
        mention: None if pd.isna(title) else title
        for mention, title in zip(links["mention"], links["title"], strict=True)
    }


def many(*texts, copies=6):
    return [f"{text} x{number}" for number in range(copies) for text in texts]


def dated(texts, day):
    return [{"text": text, "created_at": f"{day}T12:00:00Z"} for text in texts]


def test_a_link_has_its_place_its_address_and_its_kind(wiki):
    links = wiki.links(["zzz", "RT @fan: 🌊 Café &amp; floods, says Mara Quill's aide"])
    assert links.drop(columns="confidence").to_numpy().tolist() == [
        [1, 22, 28, "floods", "Flood", "https://wiki.example/wiki/Flood", "concept"],
        [1, 35, 45, "Mara Quill", "Mara Quill", "https://wiki.example/wiki/Mara_Quill", "name"],
    ]
    assert links["confidence"].between(0.5, 1).all()


PARTS = [
    "RT @a:",
    "Mara",
    "Quill",
    "#flood",
    "@ferry",
    "ꜰʟᴏᴏᴅ",
    "é",
    "🌊",
    "&amp;",
    "C#",
    "$CAT",
    "http://a.b/c",
    ",",
    "\n",
    "#HeronPark",
]


@given(st.lists(st.lists(st.sampled_from(PARTS), min_size=1, max_size=7).map(" ".join), min_size=1, max_size=5))
@settings(max_examples=25)
def test_a_mention_is_the_text_between_its_start_and_its_end(wiki, posts):
    for link in wiki.links(posts).itertuples():
        assert posts[link.row][link.start : link.end] == link.mention == link.mention.strip()


def test_one_shouted_use_is_no_sign_of_a_proper_name(wiki):
    def confidence(second):
        posts = ["flooood on our street", second, "this floooood is unreal", "not another floodddd"]
        return wiki.links(posts).query("row == 0 and title == 'Flood'")["confidence"].item()

    assert confidence("FLOOOOD again") == pytest.approx(confidence("flooood again"), abs=0.1)


@pytest.mark.parametrize("final", ["the 2009 Valley Cup Final", "Valley Cup Final 2009", "#ValleyCupFinal2009"])
def test_a_year_that_a_post_states_rules_out_that_of_its_date(wiki, final):
    def titles(words):
        return set(wiki.links(dated(many(f"what a football match, {words}"), "2011-05-05"))["title"].dropna())

    assert "2011 Valley Cup Final" in titles(final.replace("2009", "2011"))
    assert "2011 Valley Cup Final" not in titles(final)


@pytest.mark.parametrize(("most", "few"), list(permutations(["Mara Quill", "Tobias Quill"])))
def test_near_copies_count_for_what_most_of_them_name(wiki, most, few):
    posts = [f"I thank @{name.replace(' ', '')}" for name in [most] * 30 + [few]]
    assert [topic.title for topic in wiki.topics(posts)] == [most]


def test_a_sign_tells_two_voices_apart(wiki):
    assert wiki.timeline(["I love C", "I love C#", "I love C++"]).windows()["distinct_posts"].item() == 3


def test_a_pickled_timeline_gives_the_same_links(wiki):
    timeline = wiki.timeline(many("the flood is here"))
    assert pickle.loads(pickle.dumps(timeline)).assignments("Flood").equals(timeline.assignments("Flood"))


def test_leading_space_does_not_shift_a_mention(wiki):
    (link,) = wiki.links(["  \tflood here"]).itertuples()
    assert (link.start, link.end) == (3, 8)


@pytest.mark.parametrize(
    ("bearer", "others"), [("Mara Quill", "the mayor won the election"), ("Tobias Quill", "the poet writes odes")]
)
def test_a_surname_goes_to_the_bearer_whom_the_other_posts_are_about(wiki, bearer, others):
    assert (
        meanings(wiki, [*many(f"so {bearer}, {others}", f"and Quill, {others}"), "and Quill is late"])["Quill"]
        == bearer
    )


@pytest.mark.parametrize(
    ("typed", "title", "company"),
    [
        ("#HTFC", "Harbour Town F.C.", "what a goal by the striker of Harbour Town FC in the cup"),
        ("VHO", "Valley Heritage Office", "a listed building and a monument"),
        ("Marowgate", "Ysolde Marrowgate", "a ballad by Ysolde Marrowgate at the concert"),
        ("@YsoldeMarrowgate", "Ysolde Marrowgate", "a ballad at the concert"),
        ("#SaveHeronPark", "Heron Park", "the bandstand and the pond"),
        ("flooood", "Flood", "heavy rain"),
        ("ꜰʟᴏᴏᴅ", "Flood", "heavy rain"),
        ("ⓕⓛⓞⓞⓓ", "Flood", "heavy rain"),
        ("C#", "C Sharp (programming language)", "the compiler"),
        ("C++", "C++", "the compiler"),
        ("WHO", "World Health Organization", "an outbreak of disease"),
        ("The Who", "The Who", "the concert tour"),
    ],
)
def test_a_name_is_known_however_it_is_typed(wiki, typed, title, company):
    assert meanings(wiki, many(f"yes, so {typed} and {company}") + CHATTER)[typed] == title


@pytest.mark.parametrize("text", ["sold my $CAT today", "and who is the who here", "plan C is off"])
def test_a_cashtag_a_function_word_and_a_letter_are_not_their_namesakes(wiki, text):
    assert wiki.links(many(text))["title"].isna().all()


def test_the_posts_dates_rule_out_a_later_storm_and_another_years_final(wiki):
    texts = many(
        "the wind of Storm Idris felled trees", "a football match, the Valley Cup Final", "the Cup Final match"
    )
    titles = set(wiki.links(dated(texts, "2011-05-05"))["title"].dropna())
    assert "Storm Idris (2011)" in titles
    assert not titles & {"Storm Idris (2031)", "1936 Valley Cup Final", "2012 Valley Cup Final"}


def test_each_period_of_a_long_archive_has_its_own_sense(wiki, monkeypatch):
    monkeypatch.setattr(periods, "FEWEST_POSTS", 10)
    march = dated(many("so Mara Quill, the mayor, won the election", "and Quill on the budget election"), "2026-03-01")
    june = dated(many("so Tobias Quill, the poet, writes odes", "and Quill writes odes alone"), "2026-06-01")
    links = wiki.links(march + june).query("mention == 'Quill'")
    assert links["title"].tolist() == ["Mara Quill"] * 6 + ["Tobias Quill"] * 6


def test_a_name_without_an_article_has_no_title_and_has_its_share(wiki, command, tmp_path):
    posts = many("what a goal by Zed Zorblax", "and Zorblax again", "go on #zorblax", "more chess") + CHATTER
    assert meanings(wiki, posts) == {"Zed Zorblax": None, "Zorblax": None, "#zorblax": None, "chess": "Chess"}
    (name,) = wiki.timeline(posts).unknown_names().itertuples()
    assert ("Zorblax" in name.name.title(), name.supporting, name.share) == (True, 18, 0.5)

    (tmp_path / "posts.txt").write_text("\n".join(posts))
    arguments = "topics", tmp_path / "posts.txt", "--index", wiki.stored.folder
    assert f"no_article: {name.name} 50%" in command(*arguments)[1]
    assert json.loads(command(*arguments, "--unknown", "--format", "jsonl")[1])["share"] == 0.5


def test_neither_order_nor_threads_nor_spilling_changes_a_link(wiki, monkeypatch):
    posts = [*posts_on("Flood", 400), *posts_on("Mara Quill", 400), *many("and Quill, #HeronPark", copies=400)]

    def links(texts, **options):
        rows = wiki.links(texts, **options).drop(columns="url")
        return sorted(map(str, rows.assign(row=[texts[row] for row in rows["row"]]).to_numpy().tolist()))

    expected = links(posts, threads=1)
    monkeypatch.setattr(spill, "MEMORY_BUDGET", 100)
    assert links(random.Random(0).sample(posts, len(posts)), threads=3) == expected


@pytest.mark.parametrize("posts", [[], ["🌊"], ["the of"], ["#_ @_ $"], ["flood " * 40_000]])
def test_odd_posts_give_the_same_columns(wiki, posts):
    assert list(wiki.links(posts)) == ["row", "start", "end", "mention", "title", "url", "confidence", "kind"]


def test_links_have_no_windows(wiki):
    with pytest.raises(boun_ti.InputError, match="window= does not apply"):
        wiki.links(["flood"], window="1m")


def test_the_command_prints_the_links(wiki, command, tmp_path):
    (tmp_path / "posts.txt").write_text("=chess tonight\nzzz\nthe flood")
    status, printed, _ = command("links", tmp_path / "posts.txt", "--index", wiki.stored.folder, "--format", "csv")
    rows = [line.split(",") for line in printed.splitlines()]
    assert (status, [row[:5] for row in rows[1:]]) == (
        0,
        [["0", "1", "6", "chess", "Chess"], ["2", "4", "9", "flood", "Flood"]],
    )
