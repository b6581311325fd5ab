"""The online signals, against a stand-in for Wikimedia on loopback."""

import hashlib
import json
import threading
import time
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

import pytest

from boun_ti import build_index, open_index
from boun_ti.errors import DownloadError, InputError
from boun_ti.wikipedia.apis import SECONDS_A_CALL, Wikimedia, check_may_ask
from boun_ti.wikipedia.client import Client, Patience
from boun_ti.wikipedia.history.online import fetch_change
from boun_ti.wikipedia.history.revisions import Change
from boun_ti.wikipedia.pageviews.online import fetch_views
from boun_ti.wikipedia.pageviews.recordings import DAY
from boun_ti.wikipedia.site import Site
from tests.hashtags.harbour import START, STORM, annotate, posts


def moment(day):
    return int((START + timedelta(day)).timestamp()) * 1_000_000


SPAN = moment(30), moment(33)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.calls.append(self.path)
        url = urlsplit(self.path)
        if self.server.scripted:
            status, headers, reply = self.server.scripted.pop(0)
        else:
            reply = self.revisions(dict(parse_qsl(url.query))) if url.path == "/w/api.php" else self.views(url.path)
            status, headers = 200 if reply else 404, {}
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    def views(self, path):
        *_, project, _, _, title, granularity, first, last = map(unquote, path.split("/"))
        item = {"project": project, "article": title, "granularity": granularity}
        days = {f"{START + timedelta(day):%Y%m%d}00": views for day, views in self.server.views.get(title, {}).items()}
        items = [item | {"timestamp": day, "views": views} for day, views in days.items() if first <= day <= last]
        return items and {"items": items}

    def revisions(self, query):
        listed = [
            {
                "revid": number + 1,
                "parentid": number,
                "timestamp": f"{START + timedelta(day):%Y-%m-%dT%H:%M:%SZ}",
                "sha1": hashlib.sha1(text.encode()).hexdigest(),
                "size": len(text),
            }
            for number, (day, text) in enumerate(self.server.history)
        ]
        if "revids" in query:
            ids = map(int, query["revids"].split("|"))
            texts = [{"revid": at, "slots": {"main": {"content": self.server.history[at - 1][1]}}} for at in ids]
            return {"query": {"pages": [{"revisions": texts}]}}
        if query["titles"] != "South Pier":
            return {"query": {"pages": [{"missing": True}]}}
        if query["rvdir"] == "older":
            listed = [one for one in listed[::-1] if one["timestamp"] <= query["rvstart"]]
        else:
            listed = [one for one in listed if one["timestamp"] >= query["rvstart"]]
        first = int(query.get("rvcontinue", 0))
        last = first + (4 if query["rvlimit"] == "max" else int(query["rvlimit"]))
        more = {"continue": {"rvcontinue": str(last), "continue": "||"}} if last < len(listed) else {}
        return {"query": {"pages": [{"revisions": listed[first:last]}]}, **more}

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.calls, server.scripted, server.views, server.history = [], [], {}, []
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.fixture
def connect(server, tmp_path):
    with Client(Patience(attempts=3, first_wait=0)) as client:
        yield lambda pause=0: Wikimedia(client, Site(), tmp_path / "cache", pause, server.url)


@pytest.fixture
def waits(monkeypatch):
    asked = []
    monkeypatch.setattr(time, "sleep", asked.append)
    return asked


def test_days_left_out_are_zeros_but_a_404_is_unknown(server, connect):
    server.views["AC/DC_?"] = {31: 9}
    recording = fetch_views(connect(), "AC/DC ?", SPAN)
    assert recording.starts.tolist() == [moment(30), moment(31), moment(32)]
    assert recording.counts.rows() == [("AC/DC ?", moment(31), 9)]
    assert fetch_views(connect(), "Otter", SPAN) is None


def test_nothing_is_asked_about_days_before_the_api_began(server, connect):
    assert fetch_views(connect(), "Otter", (moment(-900), moment(-890))) is None
    assert not server.calls


def test_past_replies_are_kept_but_not_recent_or_damaged_ones(server, connect, tmp_path):
    now = int(datetime.now(UTC).timestamp()) * 1_000_000
    server.views["Otter"] = {31: 9}
    for span, calls in ((SPAN, 1), (SPAN, 1), ((now - DAY, now), 2), ((now - DAY, now), 3)):
        fetch_views(connect(), "Otter", span)
        assert len(server.calls) == calls
    next((tmp_path / "cache").iterdir()).write_text("{")
    assert fetch_views(connect(), "Otter", SPAN).counts["views"].sum() == 9


def test_paging_follows_the_edits_and_stops_soon_after_the_period(server, connect):
    within = [(30 + step / 10, f"good {step}") for step in range(10)]
    later = [(35 + day, f"later {day}") for day in range(200)]
    server.history = [(1, "first"), (29, "spam"), (30, "first"), *within, (32.9, "spam"), (34, "good 9"), *later]
    assert fetch_change(connect(), "South Pier", SPAN) == Change("first", "good 9")
    assert 4 < len(server.calls) < 12


def test_a_new_a_missing_and_an_idle_page(server, connect):
    server.history = [(31, "made")]
    assert fetch_change(connect(), "South Pier", SPAN) == Change("", "made")
    assert fetch_change(connect(), "North Pier", SPAN) is None
    assert fetch_change(connect(), "South Pier", (moment(50), moment(55))) is None


def test_it_waits_as_told_on_429_and_on_maxlag(server, connect, waits):
    server.scripted = [(429, {"Retry-After": "7"}, {}), (200, {"Retry-After": "5"}, {"error": {"code": "maxlag"}})]
    server.history = [(31, "made")]
    assert fetch_change(connect(), "South Pier", SPAN) == Change("", "made")
    assert [wait for wait in waits if wait] == [7, 5]
    assert all("maxlag=5" in call for call in server.calls)


def test_calls_are_paced(connect, waits):
    wikimedia = connect(20 * SECONDS_A_CALL)
    for title in "AB":
        fetch_views(wikimedia, title, SPAN)
    assert waits == [0, pytest.approx(6, abs=2)]


def test_a_contact_is_asked_for_before_any_post_is_read(tmp_path, monkeypatch):
    article = {"title": "Otter", "text": "Otters swim.", "url": "https://en.wikipedia.org/wiki/Otter"}
    (tmp_path / "articles.jsonl").write_text(json.dumps(article))
    index = build_index(tmp_path / "articles.jsonl", tmp_path / "wiki")
    monkeypatch.setattr("boun_ti.wikipedia.client.Client", None)
    unread = iter([{"text": "#otter"}])
    for contact in "", "Ada":
        monkeypatch.setenv("BOUN_TI_CONTACT", contact)
        with pytest.raises(InputError, match="BOUN_TI_CONTACT"):
            index.hashtags(unread, online=True)
    assert list(unread)
    for contact in "me@example.org", "https://example.org/me":
        monkeypatch.setenv("BOUN_TI_CONTACT", contact)
        check_may_ask(index.stored.site)


def test_a_users_own_titles_are_not_sent(town, monkeypatch):
    monkeypatch.setattr("boun_ti.wikipedia.client.Client", None)
    monkeypatch.setenv("BOUN_TI_CONTACT", "me@example.org")
    with pytest.raises(InputError, match="not an index of its wikis"):
        open_index(town / "wiki").hashtags([], online=True)


@pytest.mark.parametrize("reply", ["<html>", {"other": 1}, {"error": {"code": "badvalue"}}])
def test_a_wrong_reply_is_an_error_and_is_not_kept(server, connect, tmp_path, reply):
    server.scripted = [(200, {}, reply)]
    with pytest.raises(DownloadError, match=r"api\.php"):
        fetch_change(connect(), "South Pier", SPAN)
    assert not (tmp_path / "cache").exists()


def test_online_signals_reach_the_ranking_and_a_second_run_asks_nothing(wiki, server, tmp_path):
    server.views["South_Pier"] = {30: 40, 31: 200, 32: 60}
    server.history = [(1, "Old."), (31, "Old. The pier fell.")]
    options = {"tag": "piers", "online": True, "mirror": server.url, "cache": tmp_path}
    rows = annotate(wiki, **options).rows
    assert (rows["title"][0], rows["attention"][0]) == ("South Pier", pytest.approx(1))
    assert "context with edits" in rows["signals"][0]
    server.calls.clear()
    assert annotate(wiki, **options).rows.equals(rows)
    assert not server.calls


def test_daily_views_are_not_asked_for_an_archive_of_hours(wiki, server, tmp_path):
    source = posts(STORM, "#gale", 30, [1] * 20 + [40] + [1] * 20, timedelta(minutes=10))
    annotate(wiki, source, online=True, mirror=server.url, cache=tmp_path)
    assert {urlsplit(call).path for call in server.calls} == {"/w/api.php"}
