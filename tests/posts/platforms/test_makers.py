"""A made-up file in the shape of each maker."""

import csv
import io
import json

import pytest

from boun_ti.posts.formats import streams
from boun_ti.posts.platforms import mending
from boun_ti.posts.platforms.makers import MAKERS

TEXT, CUT = "The river flood reached our café", "The river fl…"
TIME, ISO, EPOCH = "2024-05-06 10:03:00", "2024-05-06T10:03:00.000Z", 1714989780
TWITTER, OTHER_DAY = "Mon May 06 10:03:00 +0000 2024", "Mon Jan 01 00:00:00 +0000 2018"
BIO = "Writes about rivers and rain"
PUBLIC = "https://www.w3.org/ns/activitystreams#Public"
GARBLED = TEXT.encode().decode("latin-1")


def table(*rows, above=""):
    file = io.StringIO()
    writer = csv.DictWriter(file, list(rows[0]))
    writer.writeheader()
    writer.writerows(rows)
    return above + file.getvalue()


def captured(platform, data):
    return {"item_id": "7", "timestamp_collected": 1715853600000, "source_platform": platform, "data": data}


def graphql(text, **more):
    user = {"user_results": {"result": {"legacy": {"screen_name": "ann", "created_at": OTHER_DAY, "description": BIO}}}}
    return {"rest_id": "7", "core": user, "legacy": {"created_at": TWITTER, "full_text": text} | more}


def activity(to, cc=(), **note):
    audience = {"published": ISO, "to": to, "cc": list(cc)}
    note = {"id": "7", "type": "Note", "summary": None, "content": f"<p>{TEXT}</p>"} | audience | note
    return {"type": "Create", "actor": "ann", **audience, "object": note}


def status(**fields):
    usual = {"created_at": ISO, "spoiler_text": "", "content": f"<p>{TEXT}</p>", "visibility": "public"}
    return usual | {"account": {"acct": "ann", "note": BIO}} | fields


def message(text=TEXT, **fields):
    usual = {"id": 7, "type": "message", "date": "2024-05-06T13:03:00", "date_unixtime": str(EPOCH), "from": "ann"}
    return usual | {"text": text} | fields


def skeet(**record):
    return {"$type": "app.bsky.feed.post", "createdAt": ISO, "text": TEXT} | record


COMMIT = {"did": "ann", "collection": "app.bsky.feed.post", "rkey": "7"}
X_POST = {"id": "7", "created_at": ISO, "author_id": "ann", "text": CUT}
GNIP = {"verb": "post", "postedTime": ISO, "actor": {"preferredUsername": "ann"}, "body": CUT}
CHAT_ITEM = {
    "message": {"runs": [{"text": TEXT[:9]}, {"emoji": {"shortcuts": [":yt:"]}}, {"text": TEXT[9:]}]},
    "authorName": {"simpleText": "ann"},
    "timestampUsec": str(EPOCH * 10**6),
}
EXPORTS = [
    ("Instagram download", {"string_map_data": {"Comment": {"value": GARBLED}, "Time": {"timestamp": EPOCH}}}),
    ("X API", {"data": [X_POST | {"note_post": {"text": TEXT}}], "meta": {"result_count": 1}}),
    (
        "X API",
        {
            "data": [X_POST | {"referenced_posts": [{"type": "reposted", "id": "9"}]}],
            "includes": {"posts": [{"id": "9", "text": CUT, "note_post": {"text": TEXT}}]},
        },
    ),
    (
        "twarc-csv",
        table(X_POST | {"text": TEXT, "conversation_id": "7", "referenced_tweets.retweeted.id": "", "author.bio": BIO}),
    ),
    (
        "Twitter v1.1 or X archive",
        {"id_str": "7", "created_at": TWITTER, "text": CUT, "extended_tweet": {"full_text": TEXT}},
    ),
    (
        "X archive's long texts",
        {"noteTweet": {"noteTweetId": "8", "createdAt": ISO, "core": {"text": TEXT}}},
    ),
    ("Mastodon", status()),
    ("Mastodon", status(visibility="unlisted", spoiler_text=TEXT, content="")),
    ("Mastodon archive", {"id": "outbox.json", "orderedItems": [activity([PUBLIC])]}),
    (
        "Mastodon archive",
        {"orderedItems": [activity(["https://a.example/followers"], [PUBLIC], summary=TEXT, content="")]},
    ),
    ("Bluesky", {"id": 1, "type": "record", "record": COMMIT | {"action": "create", "record": skeet()}}),
    ("Bluesky", {"uri": "at://7", "record": skeet(text="", embed={"external": {"title": TEXT, "description": BIO}})}),
    ("X's web pages", captured("twitter.com", graphql(TEXT))),
    (
        "X's web pages",
        captured("x.com", graphql(CUT) | {"note_tweet": {"note_tweet_results": {"result": {"text": TEXT}}}}),
    ),
    (
        "X's web pages",
        captured("x.com", graphql("RT @b: …", retweeted_status_result={"result": {"tweet": graphql(TEXT)}})),
    ),
    (
        "TikTok's web pages",
        captured("tiktok.com", {"desc": TEXT, "createTime": EPOCH, "author": {"uniqueId": "ann", "signature": BIO}}),
    ),
    (
        "Instagram's or Threads' web pages",
        captured(
            "threads.net", {"taken_at": EPOCH, "caption": {"text": TEXT, "created_at": 1}, "items": [{"text": BIO}]}
        ),
    ),
    (
        "Instagram's or Threads' web pages",
        captured(
            "instagram.com",
            {"taken_at_timestamp": EPOCH, "edge_media_to_caption": {"edges": [{"node": {"text": TEXT}}]}},
        ),
    ),
    ("Zeeschuimer", captured("9gag.com", {"title": TEXT, "timestamp": EPOCH, "creator": {"name": "ann"}})),
    ("Reddit", {"title": TEXT, "selftext": "[removed]", "created_utc": EPOCH, "can_mod_post": False}),
    (
        "Reddit",
        {"kind": "Listing", "data": {"children": [{"data": {"subreddit": "a", "body": TEXT, "created_utc": EPOCH}}]}},
    ),
    ("Reddit", table({"title": TEXT, "score": 1, "comms_num": 0, "created": f"{EPOCH}.0", "body": "[deleted]"})),
    (
        "Telegram Desktop",
        {"type": "public_channel", "messages": [message([{"type": "bold", "text": TEXT[:6]}, TEXT[6:]])]},
    ),
    (
        "Telegram Desktop",
        {"about": BIO, "chats": {"about": BIO, "list": [{"type": "public_supergroup", "messages": [message()]}]}},
    ),
    (
        "TikTok Research API",
        {
            "data": {"videos": [{"create_time": EPOCH, "video_description": TEXT}]},
            "error": {"code": "ok", "message": ""},
        },
    ),
    ("TikTok Research API", table({"create_time": EPOCH, "video_description": TEXT, "voice_to_text": BIO})),
    ("Apify's TikTok scraper", table({"text": TEXT, "createTimeISO": ISO, "authorMeta/signature": BIO})),
    (
        "Facebook download",
        {"timestamp": EPOCH, "data": [{"update_timestamp": 1}, {"post": GARBLED}], "title": "Ann updated her status."},
    ),
    ("Facebook download", {"comments_v2": [{"timestamp": EPOCH, "data": [{"comment": {"comment": GARBLED}}]}]}),
    ("Instagram download", {"media": [{"uri": "media/1.jpg", "creation_timestamp": EPOCH, "title": GARBLED}]}),
    (
        "Instagram download",
        {"media": [{"creation_timestamp": 1, "title": ""}], "title": GARBLED, "creation_timestamp": EPOCH},
    ),
    (
        "CrowdTangle",
        table(
            {"Page Description": BIO, "Page Created": "2010-01-01 00:00:00", "Post Created": "2024-05-06 06:03:00 EDT"}
            | {"Post Created Date": "2024-05-06", "Post Created Time": "06:03:00", "Message": TEXT}
            | {"Image Text": BIO, "Link Text": BIO, "Description": BIO}
        ),
    ),
    (
        "CrowdTangle for Instagram",
        table({"Post Created": "2024-05-06 12:03:00 CEST", "Photo": "", "Description": TEXT, "Image Text": BIO}),
    ),
    (
        "Meta Content Library",
        table({"creation_time": ISO, "modified_time": "2024-06-01", "text": TEXT, "post_owner.name": "ann"}),
    ),
    ("Gnip", GNIP | {"long_object": {"body": TEXT}, "object": {"summary": CUT, "postedTime": OTHER_DAY}}),
    ("Gnip", GNIP | {"verb": "share", "object": GNIP | {"postedTime": OTHER_DAY, "long_object": {"body": TEXT}}}),
    (
        "snscrape",
        {"date": ISO, "rawContent": "RT @b: …", "renderedContent": CUT, "retweetedTweet": {"rawContent": TEXT}},
    ),
    (
        "NodeXL",
        table(
            *({"Vertex 1": "ann", "Vertex 2": to, "Tweet": TEXT, "Tweet Date (UTC)": TIME} for to in ("bo", "cy")),
            above=",,Other Columns,\n",
        ),
    ),
    (
        "twint",
        table(
            {
                "created_at": "2024-05-06 12:03:00 CEST",
                "date": "2024-05-06",
                "time": "12:03:00",
                "timezone": "+0100",
                "tweet": TEXT,
            }
        ),
    ),
    (
        "twint",
        table(
            {
                "created_at": "2024-05-06 15:33:00 India Standard Time",
                "date": "2024-05-06",
                "timezone": "+0530",
                "tweet": TEXT,
            }
        ),
    ),
    (
        "Meltwater",
        table(
            {
                "Date": "06-May-2024 10:03AM",
                "Headline": "",
                "Opening Text": "",
                "Hit Sentence": TEXT,
                "Twitter Bio": BIO,
                "Time": "10:03 AM",
            }
        ),
    ),
    ("Meltwater", table({"Date": "2024-05-06", "Time": "10:03", "Title": BIO, "Hit Sentence": TEXT})),
    (
        "Brandwatch",
        table(
            {
                "Query Id": 1,
                "Date": f"{TIME}.0",
                "Title": CUT,
                "Snippet": CUT,
                "Full Text": TEXT,
                "Added": "2024-06-01",
            },
            above='"Report:","Bulk Mentions Download"\n"Brand:","Rivers"\n"From:","Wed May 01 00:00:00 UTC 2024"\n\n',
        ),
    ),
    (
        "Talkwalker",
        table(
            {"indexed": "2024-05-07 01:00:00", "published": TIME, "title": CUT, "content": TEXT, "content_snippet": CUT}
        ),
    ),
    (
        "minet",
        table(
            {"timestamp_utc": EPOCH, "local_time": "2024-05-06T12:03:00", "text": TEXT, "user_created_at": "2018-01-01"}
        ),
    ),
    (
        "DMI-TCAT",
        table(
            {
                "time": EPOCH,
                "created_at": TIME,
                "from_user_name": "ann",
                "text": TEXT,
                "from_user_created_at": "2018-01-01",
            }
        ),
    ),
    (
        "rtweet",
        table(
            {
                "created_at": TIME,
                "text": TEXT,
                "retweet_text": "NA",
                "quoted_text": BIO,
                "retweet_created_at": "NA",
                "protected": "FALSE",
            }
        ),
    ),
    ("Tweepy script", table({"created_at": TIME, "text": repr(TEXT.encode())})),
    ("HTML", table({"date": TIME, "content": f"<p>{TEXT}</p>"})),
    (
        "YouTube live chat",
        {
            "replayChatItemAction": {
                "actions": [{"addChatItemAction": {"item": {"liveChatTextMessageRenderer": CHAT_ITEM}}}]
            }
        },
    ),
    ("YouTube live chat", {"items": [{"snippet": {"publishedAt": ISO, "displayMessage": TEXT}}]}),
]
PRIVATE = [
    ("Reddit's messages", table({"date": f"{TIME} UTC", "from": "ann", "to": "bo", "subject": "", "body": TEXT})),
    ("Reddit's messages", {"created_utc": EPOCH, "dest": "bo", "subject": None, "body": TEXT}),
    ("Mastodon", status(visibility="direct")),
    ("Mastodon", status(visibility="private")),
    ("Mastodon", status(content="", reblog=status(visibility="private"))),
    ("Mastodon", {"id": "1", "type": "mention", "created_at": ISO, "status": status(visibility="direct")}),
    ("Mastodon", {"ancestors": [status(visibility="direct")], "descendants": []}),
    (None, table({"toot_date": ISO, "toot_text": TEXT, "toot_visibility": "direct"})),
    (None, table({"date": ISO, "text": TEXT, "is_private": "True"})),
    ("Mastodon", table({"created_at": ISO, "spoiler_text": "", "content": TEXT, "visibility": "direct"})),
    ("Mastodon archive", {"orderedItems": [activity(["https://a.example/users/Public/followers"])]}),
    ("Mastodon archive", {"orderedItems": [activity([])]}),
    ("Telegram Desktop", {"name": "Bo", "type": "personal_chat", "messages": [message()]}),
    ("Telegram Desktop", {"left_chats": {"list": [{"type": "private_channel", "messages": [message()]}]}}),
    (None, {"type": "saved_messages", "messages": [{"date": ISO, "text": [TEXT[:6], {"text": TEXT[6:]}]}]}),
    ("X direct messages", {"dmConversation": {"messages": [{"messageCreate": {"text": TEXT, "createdAt": ISO}}]}}),
    ("X direct messages", {"data": [{"dm_conversation_id": "1-2", "text": TEXT, "created_at": ISO}]}),
    ("Twitter v1.1 or X archive", {"id_str": "7", "created_at": ISO, "text": TEXT, "user": {"protected": True}}),
    (
        "Messenger or Instagram messages",
        {"title": "Bo", "messages": [{"sender_name": "Bo", "timestamp_ms": EPOCH * 1_000, "content": GARBLED}]},
    ),
    (
        "Instagram's or Threads' web pages",
        captured("instagram.com", {"taken_at": EPOCH, "caption": {"text": TEXT}, "user": {"is_private": True}}),
    ),
    (None, {"createdAt": ISO, "text": TEXT, "visibility": "followers"}),
    (None, {"messages": [{"text": TEXT, "sender": {"did": "did:plc:a"}, "sentAt": ISO}]}),
    (None, {"channel": {"type": "DirectTextChat"}, "messages": [{"timestamp": ISO, "content": TEXT}]}),
]


def forms_of(export):
    if isinstance(export, str):
        return [(export, "posts.csv")]
    return [
        (json.dumps(export), "posts.jsonl"),
        (json.dumps(export, indent=1), "posts"),
        (json.dumps([export]), "posts"),
    ]


def makers(result):
    return [name for reading in result.account.readings.values() for name in (reading.maker or "").split(", ")]


@pytest.mark.parametrize(("maker", "export"), EXPORTS, ids=[maker for maker, _ in EXPORTS])
def test_each_maker_gives_the_whole_text_and_the_time(maker, export, saved, read):
    for content, name in forms_of(export):
        result = read(saved(content, name), window="1m")
        assert (result.texts, result.times) == ([TEXT], [TIME])
        assert maker in makers(result)


@pytest.mark.parametrize(
    ("maker", "export"), [one for one in EXPORTS if isinstance(one[1], dict) and one[0] != "Zeeschuimer"]
)
def test_a_long_file_of_large_records_is_read_like_its_first(maker, export, saved, read):
    result = read(saved([export | {"padding": "x" * 20_000}] * 80), window="1m")
    assert (result.texts, result.times) == ([TEXT] * 80, [TIME] * 80)


@pytest.mark.parametrize(("maker", "export"), PRIVATE, ids=[str(maker) for maker, _ in PRIVATE])
def test_a_private_post_is_counted_and_left_out_unless_it_is_asked_for(maker, export, saved, read):
    for content, name in forms_of(export):
        result, asked = read(path := saved(content, name)), read(path, private=True)
        assert (result.texts, result.account.skipped) == ([], {"private": 1})
        assert "--private" in result.account.lines()[0]
        assert (asked.texts, asked.times) == ([TEXT], [TIME])
        assert (maker or "") in makers(asked)


@pytest.mark.parametrize("export", [export for _, export in PRIVATE if isinstance(export, dict)])
def test_one_private_post_far_into_a_file_of_another_maker_stays_private(export, saved, read):
    public = {"id_str": "1", "text": "one", "user": {"description": "x" * 20_000}}
    assert read(saved([public] * 60 + [export] + [public] * 60)).texts == ["one"] * 120


def test_naming_the_text_does_not_make_a_post_public(saved, read):
    assert read(saved([status(visibility="direct"), status()]), text_column="content").posts.rows.tolist() == [1]
    assert read(saved([{"orderedItems": [activity([])]}]), text_column="orderedItems.object.content").texts == []


def test_every_profile_is_tried_and_mends_with_what_exists():
    tried = {maker for maker, _ in EXPORTS + PRIVATE} | {"WebVTT or SRT", "Emoji by name"}
    assert {maker.name for maker in MAKERS if maker.marks or maker.looks} <= tried
    assert all(callable(getattr(mending, maker.mend)) for maker in MAKERS if maker.mend)


@pytest.mark.parametrize(
    "export",
    [
        X_POST | {"referenced_posts": [{"type": "reposted", "id": "9"}]},
        GNIP | {"verb": "share"},
        status(reblog=status()),
        message(forwarded_from="Bo"),
        {"Vertex 1": "ann", "Vertex 2": "bo", "Relationship": "Retweet", "Tweet": TEXT},
        {"Query Id": 1, "Date": TIME, "Full Text": TEXT, "Twitter Retweet of": "https://example.org/1"},
        {"text": repr(b"RT @bo: one")},
    ],
)
def test_each_makers_reposts_are_known(export, read):
    assert read([export], reposts="drop").account.skipped == {"repost": 1}


@pytest.mark.parametrize(
    "export", [X_POST | {"note_post": {}}, status(), GNIP, message(), {"text": "a", "user": "ann"}]
)
def test_posts_can_be_grouped_by_their_author(export, read):
    assert read([export], by="author").posts.groups.tolist() == ["ann"]


def test_a_table_that_shares_some_names_with_a_maker_is_not_taken_for_its(saved, read):
    assert makers(read(saved(table({"type": "a", "uri": "b", "created_at": ISO, "text": TEXT})))) == [""]


def test_the_replies_in_a_thread_are_posts_at_any_depth(saved, read):
    def listing(text, replies=""):
        comment = {"body": text, "subreddit": "a", "padding": "x" * 20_000, "replies": replies}
        return {"kind": "Listing", "data": {"children": [{"kind": "t1", "data": comment}]}}

    threads = [listing("one")] * 80 + [listing("one", listing("two", listing("three")))] * 80
    assert sorted(read(saved(threads)).texts) == ["one"] * 160 + ["three"] * 80 + ["two"] * 80


def test_a_submission_is_its_title_and_its_body(read):
    posts = [
        {"title": "Flood", "selftext": "Photos"},
        {"subreddit": "a", "body": "[deleted]"},
        {"subreddit": "a", "body": "Wet"},
    ]
    result = read(posts)
    assert (result.texts, result.account.skipped) == (["Flood\nPhotos", "Wet"], {"no text": 1})
    assert read(posts[:1], text_column="selftext").texts == ["Photos"]


def test_a_content_warning_is_part_of_the_text(read):
    assert read([status(spoiler_text="Weather")]).texts == [f"Weather\n{TEXT}"]


def test_an_empty_page_that_says_ok_is_no_error(read):
    pages = [{"data": {"videos": videos}, "error": {"code": code}} for videos, code in (([], "ok"), ([], "rate_limit"))]
    result = read([{"data": {"videos": [{"video_description": TEXT}]}}, *pages])
    assert result.account.skipped == {"not a post": 1, "error notice": 1}


def test_printed_bytes_keep_their_quotes_and_lines(read):
    texts = ['it\'s "so"\nwet 🌧', "it's a \\ wet", "b'"]
    assert read([{"text": repr(text.encode())} for text in texts] + [{"text": "b4 noon"}]).texts == [*texts, "b4 noon"]


def test_the_names_of_a_live_chats_emoji_are_not_words(read):
    texts = ["wet :face-green-smiling::_ourOwn:", ":yt:", "at 10:30:00"]
    assert read([{"message": text} for text in texts]).texts == ["wet \ufffc\ufffc", "\ufffc", "at 10:30:00"]


@pytest.mark.parametrize(
    "content",
    [
        "WEBVTT - A talk\n\nNOTE by hand\n\nfirst\n00:01.000 --> 00:02.000 align:start\n<v Ann>One\n<i>two</i>\n\n"
        "01:00:02.500 --> 01:00:03.000\ntwo\n<01:00:02.600><c>three</c>\n",
        "\ufeff1\r\n00:00:01,000 --> 00:00:02,000\r\n{\\an8}One\r\ntwo\r\n \r\n"
        "2\r\n01:00:02,500 --> 01:00:03,000\r\nthree",
    ],
)
def test_a_cue_of_captions_is_a_post_timed_from_the_start(content, saved, read):
    result = read(saved(content, "captions"), window="1m")
    assert (result.texts, result.times) == (["One two", "three"], ["1970-01-01 00:00:01", "1970-01-01 01:00:02.500000"])
    assert makers(result) == ["WebVTT or SRT"]


@pytest.mark.parametrize(
    "content",
    [
        "text,private\nopen,False\nsecret,True\n",
        "text,Message Type\nopen,Tweet\nsecret,Direct Message\n",
        "text,post_type\nopen,directory\nsecret,private_message\n",
    ],
)
def test_a_table_may_mark_private_posts_in_its_own_way(content, saved, read):
    result = read(saved(content))
    assert (result.texts, result.account.skipped) == (["open"], {"private": 1})


def test_a_long_chat_is_private_to_its_end(saved, read, monkeypatch, small_blocks):
    monkeypatch.setattr(streams, "MAX_RECORD_BYTES", 20_000)
    chat = {"channel": {"type": "DirectTextChat"}, "messages": [{"content": "a secret of ours"}] * 3_000}
    assert read(saved(json.dumps(chat, indent=1), "chat.json")).account.skipped == {"private": 3_000}


def test_a_deleted_comment_has_no_text_in_any_table(saved, read):
    assert read(saved("author,body\nann,The river rose\nbob,[deleted]\n")).texts == ["The river rose"]


def test_twarc_csv_is_known_by_a_few_of_its_columns(saved, read):
    post = {"conversation_id": "1", "author_id": "1", "text": "one\\ntwo"}
    assert (read(saved(table(post))).texts, read(saved([post])).texts) == (["one\ntwo"], ["one\\ntwo"])


@pytest.mark.parametrize(
    "export",
    [
        {"Direct Messages": {"ChatHistory": {"With bo": [{"Date": TIME, "From": "ann", "Content": TEXT}]}}},
        {"dmConversation": {"messages": [{"welcomeMessageCreate": {"text": TEXT, "createdAt": ISO}}]}},
        {"private_messages": [{"text": TEXT}]},
    ],
)
def test_posts_under_a_key_that_calls_them_direct_are_private(export, saved, read):
    assert read(saved([export])).account.skipped == {"private": 1}
    assert read(saved([export]), private=True).texts == [TEXT]


@pytest.mark.parametrize("own", [{"tweets": [{"text": "one"}]}, {"post": {"text": "one"}}, {"text": "one"}])
def test_a_second_list_of_posts_is_named(own, saved, read):
    path = saved([own | {"answers": [{"text": "two", "date": TIME}], "tags": [{"text": "flood"}]}])
    assert read(path).texts == ["one"] and "'answers'" in read(path).notes and "'tags'" not in read(path).notes
    assert read(path, text_column="answers.text").texts == ["two"]
