"""Themes and corrections, on the demo's made-up town."""

import json

import pytest

import boun_ti
from boun_ti import InputError

WATER = '[themes.Water]\ntitles = ["Flood", "River"]\n'


@pytest.fixture(scope="module")
def index(town):
    return boun_ti.open_index(town / "wiki")


@pytest.fixture
def book(tmp_path):
    def write(text):
        (tmp_path / "book.toml").write_text(text, "utf-8")
        return tmp_path / "book.toml"

    return write


def matched(index, posts, codebook, theme="T"):
    rows = index.timeline(posts, codebook=codebook).assignments(theme).dropna(subset="title")
    return dict(zip(rows["row"], rows["words"], strict=True))


def test_a_theme_counts_each_post_of_its_titles_once(index, town, book):
    timeline = index.timeline(town / "posts.csv", "5m", codebook=book(WATER + "related = false"))
    linking = timeline.assignments(["Flood", "River"]).dropna(subset="title")
    shares = timeline.shares(["water", "Flood"])
    assert shares["title"].tolist()[:2] == ["Water", "Flood"]
    assert shares.query("title == 'Water'")["supporting"].sum() == linking["row"].nunique() > 0
    greatest = timeline.scores(["Flood", "River"]).groupby("window_start")["score"].max()
    assert timeline.scores("Water")["score"].tolist() == greatest.tolist()


def test_words_patterns_and_exclusions(index, book):
    posts = [
        *("High RENTS again", "#RentCap now", "the rent-cap vote", "a current affair", "for £950 a month"),
        *("rents at the car hire", "RT @rents: hello", "evicted today", "the vote", "#vote", "rents see x.example/ad"),
    ]
    theme = r"""[themes.T]
        words = ["rents", "rent cap", "evict*", "#vote"]
        patterns = ['£\d+']
        exclude = ["car hire"]
        exclude_patterns = ['/ad$']"""
    found = {0: ["RENTS"], 1: ["#RentCap"], 2: ["rent-cap"], 4: ["£950"], 7: ["evicted"], 9: ["#vote"]}
    assert matched(index, posts, book(theme)) == found


def test_a_theme_takes_in_words_of_its_articles_that_its_posts_use(index, book):
    posts = [f"Rent control stops my landlord {word}" for word in ("today", "again", "finally", "here", "tonight")]
    posts += ["Ask the landlord", *(f"The bus was late {'x' * length}" for length in range(2, 60))]
    theme = '[themes.T]\ntitles = ["Rent control"]\n'
    assert matched(index, posts, book(theme)).keys() == set(range(6))
    assert matched(index, posts, book(theme + "related = false")).keys() == set(range(5))


def test_a_piece_of_a_title_is_not_taken_for_it(index, book):
    posts = [f"Rent control {word}" for word in ("today", "again", "finally", "here", "tonight", "works", "fails")]
    posts += ["Out of control", *(f"The bus was late {'x' * length}" for length in range(2, 60))]
    assert matched(index, posts, book('[themes.T]\ntitles = ["Rent control"]')).keys() == set(range(7))


def test_words_match_in_scripts_without_spaces(index, book):
    posts = ["我支持二胎政策", "春节放鞭炮", "#二胎# 来了", "胎二"]
    assert matched(index, posts, book('[themes.T]\nwords = ["二胎", "放鞭炮"]')).keys() == {0, 1, 2}


def test_a_name_is_fixed_banned_or_made_a_subject(index, town, book):
    def titles(codebook, mention):
        links = index.links(town / "posts.csv", codebook=codebook and book(codebook))
        return set(links[links["mention"].str.lower() == mention]["title"].fillna("no article"))

    assert titles(None, "flood") == {"Flood"}
    assert titles('[names]\nflood = "Drought"', "flood") == {"Drought"}
    assert titles("[names]\nflood = false", "flood") == set()
    assert titles('[names]\nflood = { not = ["Flood"] }', "flood") == set()
    assert titles('[names]\nflood = { not = ["River"] }', "flood") == {"Flood"}
    assert titles('[names]\n"the branch" = "Public library"', "the branch") == {"Public library"}
    assert titles('[subjects."Flood barrier"]', "flood barrier") == {"no article"}
    subject = book('[subjects.Barrier]\nnames = ["flood barrier"]\n[themes.T]\ntitles = ["Barrier"]')
    assert matched(index, town / "posts.csv", subject).keys() == {2, 5}


def test_a_banned_name_matches_no_theme_by_another_way(index, book):
    posts = ["The flood rose over the river bank", "A flood of letters", "Flood water again", "Late bus"]
    assert matched(index, posts, book('[themes.T]\ntitles = ["Flood"]')).keys() == {0, 1, 2}
    assert not matched(index, posts, book('[themes.T]\ntitles = ["Flood"]\n[names]\nflood = false'))


def test_a_fixed_name_is_listed(index, book):
    posts = [
        f"I borrow at the Reading Room {word}" for word in ("now", "please", "today", "council", "forever", "again")
    ]
    assert index.topics(posts, codebook=book('[names]\n"Reading Room" = "Public library"'))[0].title == "Public library"


@pytest.mark.parametrize("method", ["default", "cosine"])
def test_a_blocked_title_is_never_listed(index, town, book, method):
    def listed(**options):
        return set(index.timeline(town / "posts.csv", "5m", method=method, **options).to_pandas()["title"])

    assert "Flood" in listed() - listed(codebook=book('block = ["Flood"]'))


def test_hashtags_follow_the_codebook(index, town, book):
    def titles(**options):
        return set(index.hashtags(town / "posts.csv", "flooding", **options).to_pandas()["title"])

    assert "Flood" in titles() - titles(codebook=book('block = ["Flood"]'))


def test_stories_and_streams_follow_the_codebook(town, book, command):
    posts = town / "posts.csv", "--index", town / "wiki", "--format", "csv"
    for asked in ("stories", *posts), ("topics", *posts, "--window", "5m", "--follow", "--finish"):
        assert "Flood" in command(*asked)[1]
        status, printed, _ = command(*asked, "--codebook", book('block = ["Flood"]'))
        assert status == 0
        assert "Flood" not in printed


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (WATER + '# "Flod"\n[themes.B]\ntitles = [\n"Bus",\n"Flod"]', r"line 7: .* 'Flod'. The nearest: 'Flood'"),
        (WATER + 'title = ["Bus"]', "line 3: 'title' is unknown"),
        (WATER + 'block = ["Bus"]', "line 3: .*goes first"),
        (WATER + "patterns = ['(?=a)']", "line 3: .*regular expression"),
        (WATER + 'patterns = ["\\bx"]', "line 3: .*backspace"),
        (WATER + 'words = ["rain, wet"]', "line 3: .*own quotes"),
        (WATER + '[themes.water]\nwords = ["rain"]', "line 3: .*no other theme"),
        ('block = ["Flood"]\n' + WATER, "line 3: 'Flood' is also blocked"),
        ("[themes.Empty]", "line 1: .*needs titles"),
        ("[names]\nlane = 3", "line 2: a name takes"),
        ("[themes.Two words]", "line 1.*straight quotes"),
        ("#" * 200_001, "too many"),
    ],
    ids=range(12),
)
def test_a_mistake_gets_its_line(index, book, text, message):
    with pytest.raises(InputError, match=message):
        index.timeline(["flood"], codebook=book(text))


def test_the_record_holds_the_codebook_and_cannot_replace_it(town, book, command, tmp_path):
    asked = "topics", town / "posts.csv", "--index", town / "wiki", "--codebook", book(WATER), "--shares", "Water"
    assert command(*asked, "--record", tmp_path / "record.json")[0] == 0
    assert json.loads((tmp_path / "record.json").read_text())["codebook"]["text"] == WATER
    assert "one of the inputs" in command(*asked, "--record", tmp_path / "book.toml")[2]


def test_a_suggestion_adds_the_posts_that_it_says(index, book):
    posts = [f"The flood ruined sandbags {word} #wetfeet" for word in ("here", "there", "again", "twice", "today")]
    posts += ["Need sandbags", "More sandbags, more!", "Oh #wetfeet", *(f"Late bus {'x' * n}" for n in range(2, 60))]
    theme = '[themes.T]\nwords = ["flood"]\n'
    rows = index.timeline(posts, codebook=book(theme)).suggest("T").set_index("suggestion")
    assert rows.loc["#wetfeet", ["kind", "adds", "examples"]].tolist() == ["hashtag", 1, ["Oh #wetfeet"]]
    assert "bus" not in rows.index
    for word, adds in rows.query("kind != 'title'")["adds"].items():
        assert len(matched(index, posts, book(f'[themes.T]\nwords = ["flood", "{word}"]'))) == 5 + adds


def test_themes_that_go_together(index, book):
    themes = book('[themes.A]\nwords = ["rain"]\n[themes.B]\nwords = ["mud"]')
    rows = index.timeline(["rain mud", "rain and mud too", "rain", "sun", "bus", "cat"], codebook=themes).together()
    assert rows.iloc[0].tolist() == ["A", "B", 2, pytest.approx(2)]


def test_a_theme_that_matches_nothing_is_told_so_by_suggest(town, book, command):
    asked = "suggest", town / "posts.csv", "--index", town / "wiki", "--theme", "T"
    status, printed, notes = command(*asked, "--codebook", book('[themes.T]\nwords = ["zorblax"]'))
    assert (status, printed) == (0, "")
    assert "Posts that T matches: 0. There is nothing to suggest." in notes


def test_a_namesake_of_what_the_posts_mean_is_pointed_out(town, book, command, caplog, tmp_path):
    film = {"title": "Flood (film)", "text": "Flood is a silent comedy of 1927 about a butler."}
    (tmp_path / "film.jsonl").write_text(json.dumps(film))
    index = boun_ti.build_index([town / "articles.jsonl", tmp_path / "film.jsonl"], tmp_path / "wiki")
    codebook = book('[themes]\nT.titles = ["Flood (film)", "Hospital"]\nBoth.titles = ["Flood (film)", "Flood"]')
    warning = "No post links the article 'Flood (film)'. In these posts, that name is 'Flood'. Did you mean it?"
    timeline = index.timeline(town / "posts.csv", codebook=codebook)
    timeline.shares(["Both", "Hospital", "Flood"])
    assert not caplog.messages
    assert len(timeline.shares(iter(["T", "flood (film)"]))) == 2
    timeline.sample("T")
    assert caplog.messages == [warning] * 3
    given = town / "posts.csv", "--index", tmp_path / "wiki", "--codebook", codebook
    assert warning in command("topics", *given, "--shares", "T")[2]
    assert warning in command("sample", *given, "--theme", "T")[2]
