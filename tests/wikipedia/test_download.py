import bz2
import hashlib
import json
import logging
import random
import shutil
import threading
from collections import defaultdict
from concurrent.futures import wait
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from filelock import FileLock

from boun_ti.errors import DownloadError, InputError, StoreError
from boun_ti.index.build import early_reading
from boun_ti.index.build.pipeline import BuildOptions, build
from boun_ti.index.build.shard_jobs import ShardStore
from boun_ti.index.reader import open_stored
from boun_ti.wikipedia import client
from boun_ti.wikipedia.download.fetching import fetch_dump, finish_dump
from boun_ti.wikipedia.dumps import shards
from tests.wikipedia.dumps import FOOTER, dump, header, page

NOISE = random.Random(1).randbytes(20_000).hex()
DUMP = bz2.compress(dump(page("Otter", "Otters swim."), page("Noise", NOISE, number=2)))
NAME = "simplewiki-20260101-pages-articles-multistream.xml.bz2"
FILE, STATUS = f"/simplewiki/20260101/{NAME}", "/simplewiki/20260101/dumpstatus.json"
EXPORTS = "/other/mediawiki_content_current/simplewiki/"
ERROR_PAGE = b"<html>Our servers are under maintenance.</html>"


class Handler(BaseHTTPRequestHandler):
    """Serves `server.files`. Each of a path's `server.faults` spoils one reply."""

    def do_GET(self):
        self.server.requests.append((self.path, self.headers))
        faults, body = self.server.faults[self.path], self.server.files.get(self.path)
        fault = faults.pop(0) if faults else None
        if body is None or isinstance(fault, int):
            return self.reply(fault or 404, ERROR_PAGE, {"Retry-After": "7"} if fault == 429 else {})
        if fault in ("page", "untyped page"):
            return self.reply(200, ERROR_PAGE, {"Content-Type": "text/html"} if fault == "page" else {})
        if fault == "flip":
            body = body[:-1] + bytes([body[-1] ^ 1])
        if "Range" not in self.headers or fault == "no ranges":
            return self.reply(200, body, {}, fault)
        start = int(self.headers["Range"].removeprefix("bytes=").rstrip("-"))
        return self.reply(206, body[start:], {"Content-Range": f"bytes {start}-{len(body) - 1}/{len(body)}"}, fault)

    do_HEAD = do_GET

    def reply(self, status, body, headers, fault=None):
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(body)}).items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            sent = body[:1000] if fault == "drop" else body
            self.server.dump_bytes += len(sent) * (status < 300 and self.path.endswith(".bz2"))
            self.wfile.write(sent)

    def log_message(self, *arguments):
        pass


def listing(*names):
    return "".join(f'<a href="{name}/">{name}/</a>' for name in ["..", *names, "latest"]).encode()


def status(state, *names, job="articlesmultistreamdump"):
    files = {name: {"size": len(DUMP), "sha1": hashlib.sha1(DUMP).hexdigest()} for name in names}
    return json.dumps({"jobs": {job: {"status": state, "files": files}}}).encode()


@pytest.fixture
def site(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.faults, server.waits, server.dump_bytes = [], defaultdict(list), [], 0
        server.files = {
            "/simplewiki/": listing("20251220", "20260101", "20260120"),
            "/simplewiki/20260120/dumpstatus.json": status("in-progress", NAME),
            STATUS: status("done", NAME, NAME.replace(".xml", "-index.txt")),
            FILE: DUMP,
        }
        server.url = f"http://127.0.0.1:{server.server_port}/"
        server.fetch = lambda wiki="simplewiki", date=None: fetch_dump(wiki, date, server.url, tmp_path)
        server.ranges = lambda: [headers["Range"] for path, headers in server.requests if path == FILE]
        monkeypatch.setattr("platformdirs.user_cache_path", lambda *_, **__: tmp_path / "cache")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(client, "time", SimpleNamespace(sleep=server.waits.append, time=lambda: 0))
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_the_newest_complete_dump_is_fetched_once_after_its_size_is_stated(site, caplog, monkeypatch):
    monkeypatch.setenv("BOUN_TI_CONTACT", "me@example.org\r\n")
    with caplog.at_level(logging.INFO, "boun_ti"):
        [path] = site.fetch()
    assert (path.name, path.read_bytes()) == (NAME, DUMP)
    assert f"with {len(DUMP) / 1000:.1f} kB to download" in caplog.text
    assert "more disk space" in caplog.text
    assert (site.fetch(), site.ranges()) == ([path], [None])
    assert all(
        h["User-Agent"].startswith("boun-ti/") and "me@example.org)" in h["User-Agent"] for _, h in site.requests
    )


@pytest.mark.parametrize(("wiki", "date"), [("Simple", "2026-01-01"), ("simple.wikipedia.org", "20260101")])
def test_wikis_and_dates_are_taken_as_people_type_them(site, wiki, date):
    assert [path.name for path in site.fetch(wiki, date)] == [NAME]


def test_a_newer_export_is_taken_once_its_checksums_are_there(site):
    names = [f"simplewiki-2026-02-01-{pages}.xml.bz2" for pages in ["p9p99", "p100p200"]]
    folder = f"{EXPORTS}2026-02-01/xml/bzip2/"
    sums = "".join(f"{hashlib.sha256(DUMP).hexdigest()}  {name}\n" for name in sorted(names))
    site.files |= {EXPORTS: listing("2026-02-01", "2026-03-01"), folder + "SHA256SUMS": sums.encode()}
    site.files |= {folder + name: DUMP for name in names}
    assert [path.name for path in site.fetch()] == names


def test_a_download_goes_on_through_dropped_connections_and_error_pages(site):
    site.faults[STATUS] += ["page", 503]
    site.faults[FILE] += ["drop", "page", 429, "untyped page", *["drop"] * 8, "no ranges"]
    assert site.fetch()[0].read_bytes() == DUMP
    assert site.ranges() == [None, *["bytes=1000-"] * 4, *(f"bytes={start}000-" for start in range(2, 10))]
    assert site.waits[:6] == [1, 2, 1, 2, 7, 8]


def test_the_same_command_goes_on_after_a_failure(site, tmp_path):
    site.faults[FILE] += ["drop", *[500] * 5]
    with pytest.raises(DownloadError, match=f"{NAME} cannot be fetched, after 6 tries: HTTP 500"):
        site.fetch()
    assert not list(tmp_path.rglob(NAME))
    assert (site.fetch()[0].read_bytes(), site.ranges()[-1]) == (DUMP, "bytes=1000-")


def publish_export(site, day):
    name, folder = f"simplewiki-{day}-p1p9.xml.bz2", f"{EXPORTS}{day}/xml/bzip2/"
    sums = f"{hashlib.sha256(DUMP).hexdigest()}  {name}\n".encode()
    site.files |= {EXPORTS: listing(day), folder + "SHA256SUMS": sums, folder + name: DUMP}


def finish_job(site, job, name):
    jobs = json.loads(site.files.get(STATUS, b'{"jobs": {}}'))["jobs"]
    jobs |= json.loads(status("done", name, job=job))["jobs"]
    site.files |= {STATUS: json.dumps({"jobs": jobs}).encode(), FILE.replace(NAME, name): DUMP}


@pytest.mark.parametrize("date", [[], ["--date", "2026-01-01"]])
def test_each_byte_is_downloaded_once_though_jobs_finish_between_runs(site, command, tmp_path, date):
    del site.files[STATUS]
    arguments = "index", "--wiki", "simplewiki", "--mirror", site.url, *date, "--overwrite", "--out", tmp_path / "index"
    events = [
        lambda: publish_export(site, "2026-01-01"),
        lambda: finish_job(site, "articlesdump", NAME.replace("-multistream", "")),
        lambda: finish_job(site, "articlesmultistreamdump", NAME),
    ]
    for event in events:
        event()
        # The first reply to a request for an export's file is about its size.
        site.faults |= {path: [None] * ("other" in path) + ["drop", 403] for path in site.files if ".bz2" in path}
        assert "HTTP 403" in command(*arguments)[2]
    assert site.dump_bytes == 3000
    site.faults.clear()
    assert [command(*arguments)[0] for _ in range(2)] == [0, 0]
    assert site.dump_bytes == len(DUMP)


def test_a_newer_month_is_taken_only_once_the_begun_one_is_indexed(site, tmp_path):
    site.faults[FILE] += ["drop", 403]
    with pytest.raises(DownloadError):
        site.fetch()
    publish_export(site, "2026-02-01")
    assert [site.fetch()[0].name for _ in range(2)] == [NAME, NAME]
    assert site.dump_bytes == len(DUMP)
    finish_dump("simplewiki", None, tmp_path)
    assert "2026-02-01" in site.fetch()[0].name


@pytest.mark.parametrize("date", [None, "2026-01-01"])
@pytest.mark.parametrize("has_an_older_one", [False, True])
def test_a_whole_dump_serves_after_the_site_has_dropped_it(site, tmp_path, date, has_an_older_one):
    paths = site.fetch()
    finish_dump("simplewiki", None, tmp_path)
    site.files.clear()
    if has_an_older_one:
        publish_export(site, "2025-12-01")
    assert (site.fetch(date=date), site.dump_bytes) == (paths, len(DUMP))


def test_a_begun_dump_that_the_site_has_dropped_gives_way(site, caplog):
    site.faults[FILE] += ["drop", 403]
    with pytest.raises(DownloadError):
        site.fetch()
    site.files.clear()
    publish_export(site, "2026-02-01")
    assert site.fetch()[0].read_bytes() == DUMP
    assert "no longer has the files that were begun" in caplog.text


def test_a_file_that_fails_its_checksum_is_never_kept(site, tmp_path):
    site.faults[FILE] += ["flip"] * 3
    with pytest.raises(DownloadError, match="failed its sha1 checksum twice"):
        site.fetch()
    assert not list(tmp_path.rglob("*.bz2*"))
    [path] = site.fetch()
    path.write_bytes(bytes(len(DUMP)))
    assert site.fetch()[0].read_bytes() == DUMP


@pytest.mark.parametrize(
    ("wiki", "date", "cause"),
    [
        ("nosuchwiki", None, "has no dumps of nosuchwiki"),
        ("simplewiki", "20260120", "no complete dump of simplewiki from 2026-01-20. It lists: 2025-12-20, 2026-01-01"),
        ("simplewiki", "01/02/2026", "is not the date of a dump"),
        ("../wiki", None, "is not the name of a wiki"),
    ],
)
def test_what_cannot_be_fetched_is_explained(site, wiki, date, cause):
    with pytest.raises((DownloadError, InputError), match=cause):
        site.fetch(wiki, date)


def test_a_refusal_is_not_retried(site):
    site.faults[FILE] += [403]
    with pytest.raises(DownloadError, match="HTTP 403"):
        site.fetch()
    assert site.ranges() == [None]


def test_a_listed_name_cannot_leave_the_folder(site):
    site.files[STATUS] = status("done", "../" + NAME)
    with pytest.raises(DownloadError, match="not the name of a dump file"):
        site.fetch()


def test_a_download_that_cannot_fit_does_not_start(site, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))
    with pytest.raises(StoreError, match=r"has 1\.00 kB free"):
        site.fetch()
    assert not site.ranges()


def test_two_commands_do_not_write_one_download(site):
    with FileLock(site.fetch()[0].with_name(".lock")), pytest.raises(StoreError, match="another command"):
        site.fetch()


def test_retry_after_may_be_a_date(site):
    assert client.retry_after(SimpleNamespace(headers={"Retry-After": "Thu, 01 Jan 1970 00:01:30 GMT"})) == 90


def test_one_command_goes_from_a_wikis_name_to_an_index(site, command, tmp_path):
    assert command("index", "--wiki", "simplewiki", "--mirror", site.url, "--out", tmp_path / "index")[0] == 0
    assert "Otter" in command("search", "swim", "--index", tmp_path / "index")[1]


def long_dump(animal):
    noise = random.Random(2)
    pages = [page(f"{animal} {number}", noise.randbytes(3000).hex(), number=number) for number in range(1, 201)]
    return b"".join(bz2.compress(text.encode()) for text in [header("en", "simplewiki"), *pages, FOOTER])


@pytest.fixture
def long_site(site, monkeypatch):
    """Serves a dump of several shards. `readings` has the path of each shard's file, whenever one is read."""
    monkeypatch.setattr(shards, "SHARD_BYTES", 600_000)
    monkeypatch.setattr(early_reading, "OVERRUN_BYTES", 10_000)
    monkeypatch.setattr(early_reading, "HEAD_BYTES", (1000, 200_000))
    site.readings, read, begin = [], shards.Shard.read, ShardStore.begin

    def noted(shard, *arguments):
        site.readings += [shard.source.path] * bool(shard.name)
        return read(shard, *arguments)

    def serve(content, listed):
        files = {NAME: {"size": len(listed), "sha1": hashlib.sha1(listed).hexdigest()}}
        site.files[STATUS] = json.dumps({"jobs": {"articlesdump": {"status": "done", "files": files}}}).encode()
        site.files[FILE] = content

    # As if the download were slower than the reading.
    def awaited(store, *arguments):
        wait([job := begin(store, *arguments)])
        return job

    monkeypatch.setattr(shards.Shard, "read", noted)
    monkeypatch.setattr(ShardStore, "begin", awaited)
    site.serve = serve
    site.build = lambda out: open_stored(build([], out, BuildOptions(wiki="simplewiki", mirror=site.url, threads=8)))
    return site


@pytest.mark.parametrize("overrun", [10_000, 100])
def test_shards_are_read_as_they_arrive_and_give_the_same_index(long_site, tmp_path, monkeypatch, caplog, overrun):
    monkeypatch.setattr(early_reading, "OVERRUN_BYTES", overrun)
    content = long_dump("Otter")
    long_site.serve(content, content)
    with caplog.at_level(logging.INFO, "boun_ti"):
        index = long_site.build(tmp_path / "early")
    [path] = tmp_path.rglob(NAME)
    planned = len(shards.plan_shards([path])[1])
    assert len(long_site.readings) - long_site.readings.count(path) == planned > 3
    assert (path in long_site.readings) == (overrun == 100)
    assert index.fingerprint == open_stored(build([path], tmp_path / "late", BuildOptions())).fingerprint
    assert long_site.dump_bytes == len(content)
    assert "unfinished build" not in caplog.text


def test_what_was_read_from_bytes_that_fail_their_checksum_is_never_published(long_site, tmp_path):
    true, false = long_dump("Otter"), long_dump("Heron")
    true, false = (content.ljust(max(len(true), len(false)), b"\0") for content in (true, false))
    long_site.serve(false, true)
    with pytest.raises(DownloadError, match="checksum twice"):
        long_site.build(tmp_path / "index")
    assert list(tmp_path.glob("index/unfinished-build/shards/*"))
    long_site.serve(true, true)
    assert long_site.build(tmp_path / "index").titles.tolist() == [f"Otter {number}" for number in range(1, 201)]


def test_shards_that_were_read_before_a_download_broke_are_kept(long_site, tmp_path):
    content = long_dump("Otter")
    long_site.serve(content, content)
    long_site.faults[FILE] += ["flip", 403]
    with pytest.raises(DownloadError, match="HTTP 403"):
        long_site.build(tmp_path / "index")
    long_site.readings.clear()
    assert len(long_site.build(tmp_path / "index")) == 200
    assert len(long_site.readings) == 1  # the last, which held the flipped byte
