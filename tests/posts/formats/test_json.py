import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from boun_ti import json_text
from boun_ti.posts.formats import streams

AWKWARD = st.text('ab"\\{}[],: \n\t/é🙂\x01')
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | AWKWARD,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.just("text") | AWKWARD, inner, max_size=3),
    max_leaves=8,
)
RECORDS = st.lists(
    st.fixed_dictionaries(
        {"before": VALUES, "text": AWKWARD.map(lambda text: f"x{text}x")},
        optional={"id": st.integers(), "after": VALUES},
    ),
    min_size=1,
    max_size=20,
)


@given(RECORDS, st.booleans(), st.sampled_from([None, "array", "indented"]))
def test_fields_are_those_that_pythons_parser_gives(tmp_path_factory, read, records, escaped, layout):
    if layout == "array":
        content = json.dumps(records, ensure_ascii=escaped)
    else:
        content = "\n".join(json.dumps(record, ensure_ascii=escaped, indent=layout and 1) for record in records)
    path = tmp_path_factory.mktemp("json") / "posts"
    path.write_bytes(content.encode())
    result = read(path)
    assert result.texts == [record["text"] for record in records]
    assert result.ids == [str(record.get("id", "")) for record in records]


@given(RECORDS, st.integers(1, 60), st.sampled_from(["array", "arrays", "objects"]))
def test_a_document_may_be_cut_anywhere(records, size, layout):
    parts = {"array": [records], "arrays": [records[:1], [], records[1:]], "objects": records}[layout]
    data = "\n".join(json.dumps(part, indent=1) for part in parts).encode()
    chunks = (data[start : start + size] for start in range(0, len(data), size))
    values = [
        value
        for part in json_text.small_documents(chunks, "x", 1 << 20)
        for value in json_text.lenient_values(part.decode(), "x")
    ]
    found = [record for value in values for record in (value if isinstance(value, list) else [value])]
    assert found == json_text.lenient_values(json.dumps(records), "x")[0]


@pytest.mark.parametrize("broken", ["", '{"text": "cut\n'])
def test_large_records_keep_their_late_and_nested_fields(broken, saved, read, small_blocks):
    bulk = {"user": {"name": "ann", "description": "x" * 3_000, "text": "not this"}}
    records = [{"Text": "one"}, {"Text": "cut", "retweeted_status": bulk | {"note": 1, "full_text": "two"}}]
    records += [{"Text": "three", "retweeted_status": None, "lang": "tr"}, {"Text": "four", "retweeted_status": "odd"}]
    path = saved("".join(json.dumps(bulk | record) + "\n" + broken for record in records), "posts.jsonl")
    result = read(path, by="user.name")
    assert (result.texts, result.account.languages) == (["one", "two", "three", "four"], {"tr": 1})
    assert result.posts.groups.tolist() == ["ann"] * 4


def test_a_page_too_big_to_hold_is_streamed(saved, read, small_blocks, monkeypatch):
    monkeypatch.setattr(streams, "MAX_RECORD_BYTES", 3_000)
    page = {"@context": ["a", {"items": []}], "orderedItems": [{"text": str(n)} for n in range(400)], "last": [1]}
    assert read(saved(json.dumps(page, indent=1) * 2)).texts == [str(n) for n in range(400)] * 2


def test_the_parts_of_a_page_too_big_to_hold_keep_its_privacy(saved, read, small_blocks, monkeypatch):
    monkeypatch.setattr(streams, "MAX_RECORD_BYTES", 3_000)
    monkeypatch.setattr(json_text, "PIECE_BYTES", 300)
    messages = [{"date_unixtime": "1714989780", "text": ["a", {"text": str(n)}]} for n in range(200)]
    chats = [{"name": kind, "type": kind, "messages": messages} for kind in ("personal_chat", "public_channel") * 2]
    export = {"contacts": {"list": [{"a": 1}, {"a": 2}]}, "chats": {"list": chats}, "left_chats": {"list": chats[:1]}}
    result = read(saved(json.dumps(export, indent=1)), by="name")
    assert (result.texts, result.account.skipped) == ([f"a{n}" for n in range(200)] * 2, {"private": 600})
    assert {*result.posts.groups.tolist()} == {"public_channel"}


@pytest.mark.parametrize(
    "content",
    [
        '{"text": "one"}\r\n\r\n{"text": "two"}',
        '{"text": "one"}{"text": "two"}',
        '{"text": "one"},\n{"text": "two", "n": NaN,},\n',
        '\ufeff{"Text": "one"}\n\ufeff{"TEXT": "two"}\n',
        '// exported\n[{"text": "one"}, {"text": "two"},]',
        '```json\n[\n{"text": "one"},\n{"text": "two"}\n]\n```\n',
        '[\n{"text": "one"},\n{"text": "two"},\n',
        '["one", "two"]',
        '{"text": "one"}\n[{"text": "two"}]\n',
        '{"statuses": [\n{"text": "one"},\n{"text": "two"}\n]}',
        '{"t\\u0065xt": "one"}\n{"text": "two"}\n',
        '{"text": "one", "items": [{"text": "a"}, {"text": "b"}]}\n{"data": {"text": "two"}}\n',
    ],
)
def test_json_as_collectors_write_it_loses_nothing(content, saved, read):
    result = read(saved(content, "posts.json"))
    assert (result.texts, result.account.read) == (["one", "two"], 2)


@pytest.mark.parametrize(
    "broken",
    [b'{"text": "cut', b'{"text": "a", "user": {"id"', b'"text": "tag"}], "id": 1}', b"Rate limit", b'{"text": "a"b"}'],
)
def test_a_broken_line_costs_only_itself(broken, saved, read):
    good = [b'{"text": "one", "langs": ["en"]}', b'{"text": "two"}']
    for place in range(3):
        result = read(saved(b"\n".join([*good[:place], broken, *good[place:]]), "posts.jsonl"))
        assert (result.texts, result.account.skipped) == (["one", "two"], {"malformed": 1})
        assert "not JSON" in result.notes


def test_a_line_cut_within_a_character_is_only_malformed(saved, read):
    assert read(saved('{"text": "one"}\n{"text": "é'.encode()[:-1] + b"\n")).account.skipped == {"malformed": 1}


def test_half_an_emoji_is_replaced(saved, read):
    assert read(saved('{"text": "a\\ud83d and the rest"}')).texts == ["a\ufffd and the rest"]
    assert read(saved('{"text": "\\ud83d\\u2026 \\ude42 \\ud83d\\ude42"}')).texts == ["\ufffd… \ufffd 🙂"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('[{"text": "one"}, {"text": "tw', "cut off"),
        ('[{"text": "one"}, {"text": "two", {"text": "three"}]', "not valid JSON"),
        ('[{"text": "one"}, {"text": "6" tall"}, {"text": "two"}, {"text": "5" wide"}]', "not valid JSON"),
        ('[{"text": "one"}, {"text": "6" tall"}, {"text": "two"}]', "damaged"),
        ('{"text": {"0": "one", "1": "two"}}', 'orient="records"'),
        ('{"id": 1, "msg": "one"}\n', "has no text column. It has: id, msg."),
        ('{"text": "one", "body": "two"}\n', "several columns that could be the text"),
    ],
)
def test_a_document_that_would_lose_posts_is_refused(content, cause, saved, refusal):
    assert cause in refusal(saved(content, "posts.json"))


def test_options_name_nested_fields(saved, read):
    record = {"doc": {"words": "one", "at": 1351200846}, "user": {"screen_name": "ann"}}
    result = read(saved([record]), text_column="doc.words", time_column="doc.at", by="user.screen_name")
    assert (result.texts, result.times, result.posts.groups.tolist()) == (["one"], ["2012-10-25 21:34:06"], ["ann"])


def test_twitters_notices_are_counted_by_kind(saved, read, small_blocks):
    notices = [{"delete": {"status": {"id": 1}}}, {"limit": {"track": 5}}, {"errors": [{"title": "gone"}]}]
    notices += [{"error": 429, "message": "Too many requests"}] * 20
    result = read(saved([{"text": "one"}, *notices, {"data": [], "meta": {"result_count": 0}}, {"text": "two"}]))
    assert result.texts == ["one", "two"]
    assert result.account.skipped == {"delete notice": 1, "not a post": 2, "error notice": 21}


def test_x_gives_long_posts_and_originals_in_pages_streams_and_flat_lines(saved, read):
    def repost(**attached):
        quoted = {"type": "quoted", "id": "7", "text": "quoted"}
        return {"text": "RT @a: cut…", "referenced_tweets": [quoted, {"type": "retweeted", "id": "9", **attached}]}

    includes = {"tweets": [{"id": "7", "text": "quoted"}, {"id": "9", "text": "cut…", "note_tweet": {"text": "whole"}}]}
    long = {"text": "cut…", "note_tweet": {"text": "long"}}
    records = [{"data": [repost(), long], "includes": includes}, {"data": repost(), "includes": includes}]
    path = saved([*records, repost(text="attached"), long])
    assert read(path).texts == ["whole", "long", "whole", "attached", "long"]
    assert read(path, reposts="drop").texts == ["long", "long"]


def test_jetstream_gives_only_posts_and_the_servers_time(saved, read):
    def event(collection, **record):
        fields = {"did": "did:plc:a", "operation": "create", "collection": collection, "rkey": "1"}
        return {"payload": fields | {"time": "2025-01-02T03:04:05Z", "record": record}}

    post = event("app.bsky.feed.post", text="one", createdAt="1999-01-01T00:00:00Z", langs=["pt-BR", "en"])
    result = read(saved([post, event("app.bsky.feed.repost"), event("org.example.chat", text="two")]))
    assert (result.texts, result.times, result.account.languages) == (["one"], ["2025-01-02 03:04:05"], {"pt": 1})
    assert result.account.skipped == {"repost without text": 1, "not a post": 1}


def test_a_bluesky_feed_gives_a_repost_the_time_of_reposting(saved, read):
    view = {"record": {"text": "one", "createdAt": "2025-01-01T00:00:00Z"}}
    reason = {"$type": "app.bsky.feed.defs#reasonRepost", "indexedAt": "2025-02-02T00:00:00Z"}
    path = saved([{"feed": [{"post": view}, {"post": view, "reason": reason}]}, view])
    assert [time[:10] for time in read(path).times] == ["2025-01-01", "2025-02-02", "2025-01-01"]
    assert read(path, reposts="drop").posts.rows.tolist() == [0, 2]


def test_mastodons_inline_tags_do_not_split_words(saved, read):
    content = '<p>Big<br>Bird <a href="x">#<span>de</span>bate</a></p><p>3 &lt; 4</p>'
    boost = {"content": "", "spoiler_text": "", "reblog": {"content": content, "language": "de"}}
    announce = {"type": "Announce", "actor": "a", "object": "https://example.org/1"}
    result = read(saved([{"content": content}, boost, announce, {"content": "a < b > c"}]))
    assert result.texts == ["Big\nBird #debate\n3 &lt; 4"] * 2 + ["a < b > c"]
    assert (result.account.skipped, result.account.languages) == ({"repost without text": 1}, {"de": 1})


def test_lines_of_strings_and_records_encoded_twice_are_decoded(saved, read):
    assert read(saved(["é\none", "two"])).texts == ["é\none", "two"]
    assert read(saved(json.dumps(json.dumps({"text": "one"})), "posts")).texts == ["one"]


def test_a_short_file_that_starts_with_a_log_line_is_still_json(saved, read):
    result = read(saved('Connected\n{"text": "one"}\n', "posts.jsonl"))
    assert (result.texts, result.account.skipped) == (["one"], {"malformed": 1})


def test_an_option_that_names_an_object_is_told_to_name_a_field(saved, refusal):
    assert "--by one of its fields: user.name" in refusal(saved([{"text": "one", "user": {"name": "ann"}}]), by="user")


def test_joined_files_may_spell_their_names_differently(saved, read):
    first, second = {"text": "one", "date": "2012-10-25"}, {"Tweet Text": "two", "Date": "2012-10-26"}
    result = read(saved([first] * 50 + [second] * 2))
    assert (result.texts[50:], result.times[-1]) == (["two"] * 2, "2012-10-26 00:00:00")
