"""Real exports, each against a plain reading that shares no code with ours."""

import csv
import json
import zipfile
from datetime import UTC, datetime

import pytest
from lxml import etree, html


def records(path):
    text = path.read_text(encoding="utf-8")
    if text.startswith("["):
        return json.loads(text)
    return [json.loads(line) for line in text.split("\n") if line.rstrip().endswith("}")]


def rows(path, encoding="utf-8", **dialect):
    with path.open(encoding=encoding, errors="replace") as file:
        return list(csv.reader(file, **dialect))


def twitter(path):
    for tweet in records(path):
        original = tweet.get("retweeted_status", tweet)
        text = original.get("extended_tweet", original).get("full_text") or original["text"]
        yield text, datetime.strptime(tweet["created_at"], "%a %b %d %H:%M:%S %z %Y")


def twarc(path):
    for record in records(path):
        data = record.get("data", record)
        included = {tweet["id"]: tweet for tweet in record.get("includes", {}).get("tweets", [])}
        for tweet in data if isinstance(data, list) else [data]:
            reposted = [other for other in tweet.get("referenced_tweets", []) if other["type"] == "retweeted"]
            original = included.get(reposted[0]["id"], reposted[0]) if reposted else tweet
            yield original.get("text", tweet["text"]), datetime.fromisoformat(tweet["created_at"])


def jetstream(path):
    for event in records(path):
        commit = event.get("commit", {})
        record = commit.get("record", {})
        text = record.get("text") or record.get("embed", {}).get("external", {}).get("title")
        if commit.get("collection") == "app.bsky.feed.post" and text:
            yield text, datetime.fromtimestamp(event["time_us"] / 1e6, UTC)


def bluesky(path):
    for item in records(path):
        record = item.get("post", item)["record"]
        time = item.get("reason", {}).get("indexedAt", record["createdAt"])
        yield record["text"], None if time.startswith("0000") else datetime.fromisoformat(time)


def mastodon(path):
    for status in records(path):
        yield html.fromstring(status["content"]).text_content(), datetime.fromisoformat(status["created_at"])


def twarc_csv(path):
    header, *body = rows(path)
    for row in body:
        yield row[header.index("text")].replace("\\n", "\n"), datetime.fromisoformat(row[header.index("created_at")])


def debate(path):
    body = [row for row in rows(path, delimiter="\t") if row and not row[0].startswith("#")][1:]
    return [(row[2], datetime.strptime(row[1], "%m/%d/%y %H:%M")) for row in body]


def excel_csv(path):
    return [(row[15], datetime.strptime(row[17], "%m/%d/%y %H:%M")) for row in rows(path, "mac-roman")[1:]]


def health_news(path):
    body = rows(path, "cp1252", delimiter="|", quoting=csv.QUOTE_NONE)
    return [(row[2], datetime.strptime(row[1], "%a %b %d %H:%M:%S %z %Y")) for row in body]


@pytest.mark.parametrize(
    ("name", "reference", "options"),
    [
        ("twitter-v1-array.json", twitter, {}),
        ("twitter-v1-extended.json", twitter, {}),
        ("twarc2-flat.jsonl", twarc, {}),
        ("twarc2-pages.jsonl", twarc, {}),
        ("twarc2-stream-with-error.jsonl", twarc, {}),
        ("twarc-csv.csv", twarc_csv, {}),
        ("bluesky-jetstream.jsonl", jetstream, {}),
        ("bluesky-posts.json", bluesky, {}),
        ("mastodon-timeline.json", mastodon, {}),
        ("debate-2008.tsv", debate, {}),
        ("gop-debate-2015-excel.csv", excel_csv, {"encoding": "mac-roman", "time_format": "month-first"}),
        ("health-news-no-header.txt", health_news, {"encoding": "cp1252"}),
    ],
)
def test_texts_and_times_equal_a_plain_reading(name, reference, options, shared, read):
    path = shared / "posts/forms" / name
    texts, times = zip(*reference(path), strict=True)
    result = read(path, **options)
    if reference is mastodon:
        assert ["".join(html.fromstring(text).text_content().split()) for text in result.texts] == [
            "".join(text.split()) for text in texts
        ]
    else:
        assert result.texts == [text.rstrip() for text in texts]
    in_utc = [time and (time.astimezone(UTC) if time.tzinfo else time).replace(tzinfo=None) for time in times]
    assert result.times == [time and str(time) for time in in_utc]


def test_real_ambiguities_are_named(shared, refusal):
    forms = shared / "posts/forms"
    assert "--encoding" in refusal(forms / "health-news-no-header.txt")
    assert "--encoding" in refusal(forms / "gop-debate-2015-excel.csv")
    assert "--time-format" in refusal(forms / "gop-debate-2015-excel.csv", encoding="mac-roman", window="1h")


def test_a_workbook_gives_every_filled_cell_under_its_text_headers(shared, read):
    path = shared / "posts/forms/obama-romney-2012.xlsx"
    with zipfile.ZipFile(path) as archive:
        sheets = [etree.fromstring(archive.read(f"xl/worksheets/sheet{number}.xml")) for number in (1, 2)]
    filled = [cell for sheet in sheets for cell in sheet.iter("{*}c") if cell.get("r")[0] == "D" and len(cell)]
    errors = [cell for cell in filled if cell.get("t") == "e"]
    assert read(path).account.used == len(filled) - len(errors) - len(sheets)
