"""Tables and JSON of no known maker, judged by what they hold."""

import json

import pytest

TEXTS = ["The flood has reached our street", "Sandbags held the river back", "The bridge is closed again"]
TIMES = [f"2024-05-0{day} 10:00:00" for day in (1, 2, 3)]


def table(**columns):
    return "\n".join(map(",".join, [columns, *zip(*columns.values(), strict=True)]))


@pytest.mark.parametrize(
    "decoy",
    [
        {"text": ["true", "false", "false"]},
        {"text": ["", "", "one stray cell"]},
        {"text": ["yes", "no", "no"]},
        {"body": ["1", "2", "3"]},
        {"content": ["photo", "video", "photo"]},
        {"image_text": ["", "", "words in a picture"]},
        {"user_bio": TEXTS[::-1]},
        {"tags": ["['a b' 'c d']", "['e f' 'g h']", "['i j' 'k l']"]},
    ],
)
@pytest.mark.parametrize("name", ["message", "Beitrag"])
def test_prose_is_chosen_over_a_column_that_is_only_named_like_text(decoy, name, saved, read):
    columns = decoy | {name: TEXTS, "wann": TIMES}
    records = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    for source in (saved(table(**columns)), records):
        result = read(source, window="1d")
        assert (result.texts, result.times) == (TEXTS, TIMES)
        assert f"The text is from '{name}' and the time from 'wann'." in result.account.lines()


def test_two_columns_of_prose_are_named_and_can_be_joined(saved, read, refusal):
    path = saved(table(headline=TEXTS, summary=TEXTS[::-1]))
    assert "could be the text: headline, summary" in refusal(path)
    assert read(path, text_column="Headline+summary").texts[0] == f"{TEXTS[0]}\n{TEXTS[2]}"
    assert read(saved(table(headline=TEXTS, copy=TEXTS))).texts == TEXTS


def test_labels_alone_are_not_posts(saved, refusal):
    assert "no text column" in refusal(saved(table(tweet_id=["1", "2", "3"], label=["positive", "very negative", "x"])))


def test_a_first_row_of_prose_is_a_post(saved, read):
    assert read(saved("".join(f"ann,{text}\n" for text in TEXTS))).texts == TEXTS


POSTS = [{"msg": text, "sent": time, "by": {"bio": "Writes on rain"}} for text, time in zip(TEXTS, TIMES, strict=True)]


@pytest.mark.parametrize(
    ("document", "path"),
    [
        ({"query": "floods in the valley", "time": "2020-01-01", "response": {"docs": POSTS}}, "response.docs.msg"),
        ({"hits": {"hits": [{"_id": 1, "_source": post} for post in POSTS]}}, "hits.hits._source.msg"),
        ([{"day": 1, "threads": [{"replies": POSTS[:2]}, {"replies": POSTS[2:]}]}], "threads.replies.msg"),
        ({"data": {"comments": POSTS}, "error": {"code": "ok"}}, "data.comments.msg"),
        ([{"doc": {"inner": post}} for post in POSTS], "doc.inner.msg"),
        ([post | {"videos": [{"url": "a"}, {"url": "b"}]} for post in POSTS], "msg"),
        ([post | {"replies": [{"text": "What a pity it is"}] * 4} for post in POSTS], "msg"),
    ],
)
def test_posts_are_found_at_any_depth_and_named_by_the_path_in_the_file(document, path, saved, read):
    file = saved(json.dumps(document, indent=1), "posts.json")
    for options in ({}, {"text_column": path, "time_column": path.replace("msg", "sent")}):
        result = read(file, window="1d", **options)
        assert (result.texts, result.times) == (TEXTS, TIMES)


def test_a_path_may_lead_to_the_replies_of_a_post_or_to_its_page(saved, read):
    path = saved([{"text": "one", "thread": "rain", "replies": [{"text": "two"}, {"text": "three"}]}])
    result = read(path, text_column="replies.text", by="thread")
    assert (result.texts, result.posts.groups.tolist()) == (["two", "three"], ["rain"] * 2)


def test_two_lists_of_prose_are_named(saved, refusal):
    page = {"news": [{"line": text} for text in TEXTS], "blogs": [{"line": text} for text in TEXTS[::-1]]}
    assert "news.line, blogs.line" in refusal(saved([page]))


def test_errors_before_the_first_post_are_not_taken_for_posts(saved, read):
    errors = [{"errors": [{"detail": f"Could not find post {number}"}]} for number in range(3)]
    assert read(saved(errors)).account.skipped == {"error notice": 3}


@pytest.mark.parametrize("first", ["ann,2024-05-01T10:00:00Z", "ann,Wed May 01 10:00:00 +0000 2024", "ann,north"])
def test_two_stray_quotes_swallow_no_rows(first, saved, read):
    texts = ['"Never seen such a flood', "Earthquake in town", 'snow is now 12"', "flood again"]
    assert read(saved("user,about,text\n" + "".join(f"{first},{text}\n" for text in texts))).texts == texts


def test_a_text_with_commas_on_every_line_is_one_post(saved, read):
    text = "rain, wind and hail\nflood, mud and ruin\nsun, at long last"
    assert read(saved(f'user,text\nann,"{text}"\n')).texts == [text]


def test_a_file_that_quotes_its_other_fields_has_no_stray_quotes(saved, read):
    texts = ["wet, again", "the rain came\nflood,mud and ruin"]
    assert read(saved("user,text\n" + "".join(f'ann,"{text}"\n' for text in texts))).texts == texts


def test_a_list_of_strings_is_not_one_text(saved, refusal):
    assert "no text column" in refusal(saved([{"name": "rain", "posts": TEXTS}, {"name": "sun", "posts": TEXTS[1:]}]))


def test_a_list_of_file_names_is_not_ranked_as_texts(saved, read, refusal):
    names = [str(saved("text\none\n", name)) for name in ("a.csv", "b.csv")]
    assert "pathlib.Path" in refusal(names)
    assert read([names[0], "one", "two" * 2_000]).texts[0] == names[0]


def test_a_list_of_strings_is_not_one_post(saved, refusal):
    assert "no text column" in refusal(saved([{"name": "a", "posts": ["The river is up", "So is the lake"]}]))
