"""Writes the same posts in each form that the reader takes. Accounts and all other fields are made up."""

import csv
import json
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl


class Post(NamedTuple):
    id: str
    time: datetime
    text: str


Posts = Sequence[Post]
_PAGE = 100
_USER = {
    "id": 1,
    "screen_name": "someone",
    "description": "Made up, and about as long as a real account's description of itself. " * 2,
    "created_at": "Mon Jan 02 03:04:05 +0000 2012",
    "lang": "fr",
    **{f"profile_image_url_{number}": f"https://example.org/images/{number}/1234567890.jpg" for number in range(8)},
    **{f"setting_{number}_count": number * 1_000 for number in range(12)},
    **{f"default_setting_{number}": number % 2 == 0 for number in range(12)},
}
_ENTITIES = {"hashtags": [{"text": "tag", "indices": [0, 4]}], "urls": [], "user_mentions": [], "symbols": []}


def iso(post: Post) -> str:
    return post.time.strftime("%Y-%m-%dT%H:%M:%SZ")


def flat(post: Post) -> dict[str, Any]:
    return {"id": post.id, "created_at": iso(post), "text": post.text}


def lean_tweet(post: Post) -> dict[str, Any]:
    created = post.time.strftime("%a %b %d %H:%M:%S +0000 %Y")
    tweet = {"created_at": created, "id": int(post.id), "id_str": post.id, "text": post.text[:140], "lang": "en"}
    return tweet | ({"extended_tweet": {"full_text": post.text}} if len(post.text) > 140 else {})


def tweet(post: Post) -> dict[str, Any]:
    """Every third is a repost, whose own text is cut short."""
    whole = lean_tweet(post) | {"user": _USER, "entities": _ENTITIES, "retweet_count": 3, "truncated": False}
    if int(post.id) % 3:
        return whole
    repost = lean_tweet(post._replace(text=f"RT @someone: {post.text[:20]}…"))
    return repost | {"user": _USER, "retweeted_status": whole | {"id_str": "1", "created_at": _USER["created_at"]}}


def x_page(posts: Posts) -> dict[str, Any]:
    data, originals = [], []
    for post in posts:
        data.append(flat(post) | {"author_id": "1", "lang": "en", "public_metrics": {"like_count": 1}})
        if int(post.id) % 3 == 0:
            originals.append({"id": f"9{post.id}", "text": post.text})
            data[-1] |= {"text": "RT @someone: …", "referenced_tweets": [{"type": "retweeted", "id": f"9{post.id}"}]}
    return {"data": data, "includes": {"tweets": originals}, "meta": {"result_count": len(posts)}}


def bluesky_record(post: Post, created: str) -> dict[str, Any]:
    return {"$type": "app.bsky.feed.post", "createdAt": created, "langs": ["en"], "text": post.text}


def jetstream_event(post: Post) -> dict[str, Any]:
    commit = {"operation": "create", "collection": "app.bsky.feed.post", "rkey": post.id}
    commit |= {"record": bluesky_record(post, "1999-01-01T00:00:00Z")}
    return {"did": "did:plc:someone", "time_us": int(post.time.timestamp()) * 10**6, "kind": "commit", "commit": commit}


def html(post: Post) -> str:
    return "<p>" + post.text.replace("<", "&lt;").replace("\n", "<br />") + "</p>"


def status(post: Post) -> dict[str, Any]:
    fields = {"id": post.id, "created_at": iso(post), "content": html(post), "spoiler_text": "", "reblog": None}
    return fields | {"language": "en", "account": {"acct": "someone", "created_at": "2017-01-01T00:00:00Z"}}


def activity(post: Post) -> dict[str, Any]:
    note = {"id": post.id, "type": "Note", "published": iso(post), "content": html(post)}
    return {"id": f"{post.id}/activity", "type": "Create", "actor": "someone", "published": iso(post), "object": note}


def submission(post: Post) -> dict[str, Any]:
    fields = {"id": post.id, "created_utc": int(post.time.timestamp()), "title": post.text, "selftext": "[removed]"}
    return fields | {"author": "someone", "subreddit": "news", "score": 1, "is_self": True, "link_flair_text": None}


def telegram_message(post: Post) -> dict[str, Any]:
    """The text starts in bold."""
    parts = [{"type": "bold", "text": post.text[:3]}, post.text[3:]]
    times = {"date": iso(post)[:-1], "date_unixtime": str(int(post.time.timestamp()))}
    return {"id": int(post.id), "type": "message", **times, "from": "someone", "text": parts}


def write_lines(path: Path, records: Iterable[Any]) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def write_document(path: Path, document: Any, prefix: str = "", indent: int | None = None) -> None:
    path.write_text(prefix + json.dumps(document, ensure_ascii=False, indent=indent), encoding="utf-8")


def write_table(
    path: Path, posts: Posts, pattern: str = "%Y-%m-%dT%H:%M:%SZ", separator: str = ",", encoding: str = "utf-8"
) -> None:
    with path.open("w", encoding=encoding, newline="") as file:
        writer = csv.writer(file, delimiter=separator)
        writer.writerow(["id", "created_at", "user", "text", "likes"])
        rows = zip(posts, count())
        writer.writerows((post.id, post.time.strftime(pattern), "someone", post.text, likes) for post, likes in rows)


def table(posts: Posts) -> pl.DataFrame:
    frame = pl.DataFrame(list(posts), ["id", "created_at", "text"], orient="row")
    return frame.with_columns(pl.col("created_at").dt.replace_time_zone(None))


def write_workbook(path: Path, posts: Posts) -> None:
    import xlsxwriter

    with xlsxwriter.Workbook(path, {"strings_to_urls": False, "strings_to_formulas": False}) as workbook:
        table(posts).write_excel(workbook)


FORMS: dict[str, Callable[[Path, Posts], None]] = {
    "flat.jsonl": lambda path, posts: write_lines(path, map(flat, posts)),
    "flat-array.json": lambda path, posts: write_document(path, [*map(flat, posts)], indent=2),
    "twitter-lean.jsonl": lambda path, posts: write_lines(path, map(lean_tweet, posts)),
    "twitter.jsonl": lambda path, posts: write_lines(path, map(tweet, posts)),
    "x-pages.jsonl": lambda path, posts: write_lines(
        path, (x_page(posts[start : start + _PAGE]) for start in range(0, len(posts), _PAGE))
    ),
    "tweets.js": lambda path, posts: write_document(
        path,
        [{"tweet": lean_tweet(post) | {"full_text": post.text}} for post in posts],
        "window.YTD.tweets.part0 = ",
        indent=2,
    ),
    "jetstream.jsonl": lambda path, posts: write_lines(path, map(jetstream_event, posts)),
    "bluesky.json": lambda path, posts: write_document(
        path, [{"uri": post.id, "record": bluesky_record(post, iso(post))} for post in posts]
    ),
    "mastodon.json": lambda path, posts: write_document(path, [*map(status, posts)]),
    "outbox.json": lambda path, posts: write_document(path, {"id": "outbox", "orderedItems": [*map(activity, posts)]}),
    "reddit.jsonl": lambda path, posts: write_lines(path, map(submission, posts)),
    "telegram.json": lambda path, posts: write_document(
        path, {"type": "public_channel", "messages": [*map(telegram_message, posts)]}, indent=1
    ),
    "posts.csv": write_table,
    "excel-utf16.tsv": lambda path, posts: write_table(path, posts, "%d %b %Y %I:%M:%S %p", "\t", "utf-16"),
    "posts.parquet": lambda path, posts: table(posts).write_parquet(path),
    "posts.xlsx": write_workbook,
}
