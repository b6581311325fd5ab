"""Folders and archives, zipped or unpacked. All are made up."""

import io
import json
import shutil
import sys
import zipfile

import pytest

from tests.posts.platforms.test_makers import GARBLED, ISO, PUBLIC, TEXT, TWITTER, activity, message


def part(name, records):
    return f"window.YTD.{name}.part0 = {json.dumps(records, indent=2)}"


def tweet(text):
    return {"tweet": {"id_str": "1", "created_at": TWITTER, "full_text": text}}


def note(text):
    return {"noteTweet": {"noteTweetId": "2", "createdAt": "2024-05-06T10:02:59.000Z", "core": {"text": text}}}


DIRECT = {"dmConversation": {"messages": [{"messageCreate": {"text": "Between us", "createdAt": ISO}}]}}
ARCHIVES = {
    "X": (
        {
            "Your archive.html": "<html>",
            "assets/js/main.js": "var one = 1",
            "data/tweets.js": part(
                "tweets", [tweet("@bo Rain &amp; more… https://t.co/a"), tweet("Sun and… https://t.co/b")]
            ),
            "data/tweets-part1.js": part("tweets", [tweet("Sun")]),
            "data/community-tweet.js": part("community_tweet", []),
            "data/note-tweet.js": part("note_tweet", [note("Sun and a flood"), note("Rain & more rain")]),
            "data/deleted-tweets.js": part("deleted_tweets", [tweet("Taken back")]),
            "data/like.js": part("like", [{"like": {"fullText": "What someone else wrote"}}]),
            "data/direct-messages.js": part("direct_messages", [DIRECT]),
        },
        ["Sun", "Rain & more rain", "Sun and a flood"],
    ),
    "Mastodon": (
        {
            "actor.json": json.dumps({"type": "Person", "summary": "All about my own self"}),
            "likes.json": json.dumps({"orderedItems": ["https://example.org/1"]}),
            "outbox.json": json.dumps({"orderedItems": [activity([PUBLIC]), activity(["https://example.org/bo"])]}),
            "media_attachments/files/1.bin": "\0\0",
        },
        [TEXT],
    ),
    "Telegram": (
        {
            "result.json": json.dumps(
                {
                    "chats": {
                        "list": [
                            {"type": kind, "messages": [message()]} for kind in ("public_channel", "personal_chat")
                        ]
                    }
                }
            ),
            "chats/chat_1/files/sent.csv": "text\nA private attachment\n",
        },
        [TEXT],
    ),
    "Facebook": (
        {
            "your_facebook_activity/posts/your_posts__check_ins__photos_and_videos_1.json": json.dumps(
                [{"timestamp": 1714989780, "data": [{"post": GARBLED}]}]
            ),
            "your_facebook_activity/messages/inbox/bo_1/message_1.json": json.dumps(
                {"messages": [{"sender_name": "Bo", "timestamp_ms": 1714989780000, "content": "Between us"}]}
            ),
            "logged_information/search/your_search_history.json": json.dumps([{"text": "What I searched for"}]),
        },
        [TEXT],
    ),
}


def unpacked(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content, encoding="utf-8")
    return folder


@pytest.mark.parametrize("packing", [None, "zip", "gztar"])
@pytest.mark.parametrize("maker", ARCHIVES)
def test_an_archive_gives_its_public_posts_whole_and_nothing_else(maker, packing, tmp_path, read):
    files, texts = ARCHIVES[maker]
    folder = unpacked(tmp_path / "mine", files)
    result = read(shutil.make_archive(tmp_path / "packed", packing, folder) if packing else folder, window="1d")
    assert (result.texts, result.account.skipped) == (texts, {"private": 1})


def test_the_files_of_an_archive_may_be_named_one_by_one(tmp_path, read):
    files, texts = ARCHIVES["X"]
    data = unpacked(tmp_path, files) / "data"
    assert read(sorted(data.iterdir())).texts == texts
    assert read(data / "tweets.js").texts == texts[1:]


def test_other_posts_beside_an_archive_are_read(tmp_path, read):
    unpacked(tmp_path, ARCHIVES["X"][0] | {"data/more.csv": "text\nMore\n", "old/posts.csv": "text\nOld\n"})
    assert {"More", "Old"} < {*read(tmp_path).texts}


def test_any_zip_file_is_a_folder_even_on_standard_input(tmp_path, read, refusal, saved, monkeypatch):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("b/posts.csv", "text\n" + "two\n" * 99)
        archive.writestr("a.jsonl", '{"text": "one"}')
        archive.writestr("__MACOSX/b/posts.csv", "\0\5")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(packed.getvalue())))
    assert read("-").texts == ["one"] + ["two"] * 99
    assert "cut off" in refusal(saved(packed.getvalue()[:-30]))
    damaged = bytearray(packed.getvalue())
    damaged[45] ^= 0xFF
    assert "damaged" in refusal(saved(bytes(damaged)))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("tweets.log", "connecting\nconnected\n"),
        ("nohup.out", "Got 100 posts so far\n"),
        ("posts_output.txt", "2024-05-01 10:00:00,123 INFO connecting\n2024-05-01 10:00:01,456 ERROR lost it\n"),
        ("notes.txt", "Collected by me\n"),
        ("how we collected.txt", "We searched for floods, rain and rivers.\nThen we stopped.\n"),
        ("metadata.json", '{"description": "Posts on the floods of May"}'),
    ],
)
def test_a_log_or_a_note_in_a_folder_is_not_posts(name, content, tmp_path, read):
    result = read(unpacked(tmp_path, {"posts.csv": "text\none\n", name: content}))
    assert result.texts == ["one"] and f"{name} is left out" in result.notes


@pytest.mark.parametrize(
    ("name", "content"),
    [("stream.log", '{"text": "two"}\n'), ("z_tweets.txt", "two\n"), ("z.txt", "id\ttext\n1\ttwo\n")],
)
def test_posts_in_a_folder_are_read_whatever_their_files_are_called(name, content, tmp_path, read):
    assert read(unpacked(tmp_path, {"posts.csv": "text\none\n", name: content})).texts == ["one", "two"]
