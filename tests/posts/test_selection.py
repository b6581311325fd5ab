import pytest

from boun_ti.errors import InputError
from boun_ti.posts.account import Account
from boun_ti.posts.options import SECOND, ReadOptions, parse_duration

POSTS = [
    {"text": "The debate about AT&amp;T starts tonight", "date": "2012-10-25 10:00", "lang": "en-GB", "side": "a"},
    {"text": "RT @x: the debate", "date": "2012-10-25 11:00", "lang": "en", "side": "b"},
    {"text": "El debate de esta noche ha sido muy aburrido", "date": "2012-10-25 12:00", "lang": "und"},
    {"text": "Bu akşam İstanbul'da hava çok güzel, cafe\u0301", "date": "2012-10-25 13:00", "lang": "tr", "side": "a"},
    {"text": "@ann https://t.co/x #tag", "date": "2012-10-25 14:00"},
]


@pytest.mark.parametrize(
    ("options", "rows", "reason"),
    [
        ({"since": "2012-10-25T11:00", "until": "2012-10-25 13:00"}, [1, 2], "outside the period"),
        ({"since": "2012-10-25T11:00Z", "timezone": "+02:00"}, [3, 4], "outside the period"),
        ({"match": r"\bDEBATE\b"}, [0, 1, 2], "no match"),
        ({"match": "at&t|café"}, [0, 3], "no match"),
        ({"language": "en"}, [0, 1, 4], "other language"),
        ({"language": "ES, tr"}, [2, 3, 4], "other language"),
        ({"reposts": "drop"}, [0, 2, 3, 4], "repost"),
    ],
)
def test_each_choice_counts_what_it_leaves_out(options, rows, reason, read):
    result = read(POSTS, **options)
    assert (result.posts.rows.tolist(), result.account.skipped) == (rows, {reason: len(POSTS) - len(rows)})


def test_groups_come_from_a_column_or_the_language(read):
    assert read(POSTS, by="side").posts.groups.tolist() == ["a", "b", "", "a", ""]
    assert read(POSTS, by="language").posts.groups.tolist() == ["en", "en", "es", "tr", "und"]


def test_a_column_may_mark_reposts(saved, read):
    assert read(saved("text,is_retweet\none,False\ntwo,TRUE\nthree,\n"), reposts="drop").texts == ["one", "three"]


def test_other_declared_languages_are_kept_and_get_their_wiki(read):
    lines = read(POSTS).account.lines("en")
    assert lines[0] == "Read 5 records, used 5."
    assert "1 (tr: 1)" in lines[-1] and "--wiki=trwiki" in lines[-1]


def test_accounts_add_up(read):
    total = Account()
    total.add(read(POSTS, reposts="drop").account)
    total.add(read(POSTS, match="debate").account)
    assert total.lines() == [
        "Read 10 records, used 7, skipped 3 (no match: 2, repost: 1).",
        "The text is from 'text' and the time from 'date'.",
    ]


def test_many_notes_of_one_kind_hide_none_of_another(tmp_path, saved, read):
    for number in range(9):
        saved("", f"chart{number}.png")
    saved("date,text\nsoon,one\n", "posts.csv")
    lines = "\n".join(read(tmp_path).account.lines())
    assert lines.count("left out") == 3 and "6 more like that" in lines and "cannot be read, such as 'soon'" in lines


def test_a_post_is_dropped_only_when_it_is_surely_in_another_language(read):
    unsure = ["Obama wins Ohio", "Drogbaaaaaaa", "Gooooooal Ramires", "Tornado in Oklahoma"]
    foreign = ["El partido de esta noche ha sido muy aburrido", "今天的比赛很精彩", "Какой прекрасный гол"]
    assert read(unsure + foreign, language="en").texts == unsure


def test_the_text_after_a_weibo_topic_tells_its_language(read):
    posts = ["#叙利亚内战#希望那里的难民都能平安回到自己的国家", "#iPhone SE#这款手机的屏幕太小了"]
    assert read(posts, by="language").posts.groups.tolist() == ["zh", "zh"]


def test_a_language_may_be_declared_by_any_code_or_by_name(read):
    posts = [{"text": "a", "language": name} for name in ("English", "eng", "en_US", "German", "ger", "iw")]
    assert read(posts).account.languages == {"en": 3, "de": 2, "he": 1}


@pytest.mark.parametrize(("text", "seconds"), [("90s", 90), ("2m", 120), ("1h30m", 5_400), ("1.5 Hours", 5_400)])
def test_durations_are_read_as_people_type_them(text, seconds):
    assert parse_duration(text, "--window") == seconds * SECOND


@pytest.mark.parametrize(
    "options",
    [
        *({"window": window} for window in ("", "2", "1M", "-1m", "0s", "2 fortnights", "1.5mo", "1mo 1d")),
        {"window": "1mo", "step": "1d"},
        {"step": "1m"},
        {"window": "1m", "step": "2m"},
        {"window": "1d", "step": "1s"},
        {"since": "25/10/2012"},
        {"since": "2012-10-25", "until": "2012-10-25"},
        {"match": "(open"},
        {"match": "(?<=a)b"},
        {"language": "english"},
        {"timezone": "Mars/Olympus"},
        {"encoding": "klingon"},
        {"time_format": "dd/mm"},
        {"reposts": "twice"},
    ],
)
def test_a_bad_option_is_named(options):
    with pytest.raises(InputError, match=f"--{list(options)[-1].replace('_', '-')}"):
        ReadOptions(**options)
