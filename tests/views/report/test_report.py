import base64
import gzip
import json
import re
from itertools import product

import pytest

from boun_ti.cli.main import run
from boun_ti.errors import InputError
from boun_ti.views.options import PageOptions
from boun_ti.views.report import event as event_module
from boun_ti.views.report.event import event_data
from boun_ti.views.report.writing import write_report


def test_the_command_writes_a_report_that_names_no_folder(event, tmp_path):
    out = tmp_path / "report.html"
    assert run(["report", str(event.posts), "--index", str(event.index), "--window", "2m", "--out", str(out)]) == 0
    page = out.read_text("utf-8")
    data = json.loads(re.search('id="data">(.*?)</script>', page)[1])
    assert data["summary"] == "240 posts · 1 May 2024, 20:00–20:08 UTC · 2-minute windows"
    assert ["Options", "--window 2m"] in data["method"]["facts"]
    assert data["texts"]
    assert set(data["texts"]) <= set(event.texts)
    assert "private-folder" not in page


def test_without_text_no_post_id_account_or_path_is_in_the_file(event, rank, tmp_path):
    posts = [
        {"id": f"9090{number}", "text": f"@secretfriend {text}", "user": f"secretuser{number % 3 // 2}"}
        for number, text in enumerate(event.texts)
    ]
    (tmp_path / "secretfile.jsonl").write_text("\n".join([*map(json.dumps, posts), "{secretline"]))
    timeline = rank(tmp_path / "secretfile.jsonl", by="user", match="@secretfriend", exclude="secretword")

    def told(**options):
        page = write_report(timeline, tmp_path / "report.html", PageOptions(**options)).read_text("utf-8")
        data = json.loads(re.search('id="data">(.*?)</script>', page)[1])
        page = page.replace(data["csv"], gzip.decompress(base64.b64decode(data["csv"])).decode())
        return set(re.findall(rf"secret[a-z]+|said(?=\d)|\"9090|{tmp_path.name}|private-folder|Group \d", page))

    names = {"secretfile", "secretuser", "secretfriend", "secretword"}
    assert told() >= {"said", *names}
    assert told(texts=False) == {"Group 1", "Group 2"}
    assert told(texts=False, names=True) == names


def test_a_hashtag_that_bursts_twice_is_shown_once(rank):
    said = [("river", minute) for minute in range(240)] * 4 + [("#otter", 30)] * 40 + [("#otter", 200)] * 60
    posts = [
        {"text": f"{word} said{number}", "timestamp": 1714593600 + 60 * minute}
        for number, (word, minute) in enumerate(said)
    ]
    shown = event_data(rank(posts), PageOptions())["hashtags"]["shown"]
    assert [(card["hashtag"], card["posts"]) for card in shown] == [("otter", 60)]


def test_hashtags_have_titles_and_count_copies_once_when_asked(rank):
    said = [("river", minute) for minute in range(240)] * 4 + [("#otter", 30)] * 20
    words = map("".join, product("bcdfghjklm", repeat=3))
    posts = [{"text": f"{word} {next(words)}", "timestamp": 1714593600 + 60 * minute} for word, minute in said]
    posts += posts[-1:] * 30
    for reposts, count in ("keep", 50), ("once", 20):
        (card,) = event_data(rank(posts, reposts=reposts), PageOptions())["hashtags"]["shown"]
        assert (card["posts"], card["titles"][0]["title"]) == (count, "Otter")


def test_the_readers_notes_lose_their_folders(rank, tmp_path):
    (tmp_path / "posts.csv").write_text("Otters\nid,message\n1,an otter in the river\n")
    notes = event_data(rank(tmp_path / "posts.csv"), PageOptions())["account"]["notes"]
    assert notes[1].startswith("posts.csv has 1 row above")


def test_a_report_opens_on_its_leading_title_though_another_peaked_first(rank, event):
    records = [json.loads(line) for line in event.posts.read_text("utf-8").splitlines()]
    data = event_data(rank(records[50:120], window="2m"), PageOptions())
    assert data["titles"][0]["title"] != data["titles"][data["leader"]]["title"] == "Otter"


def test_every_cell_with_a_share_has_its_evidence(timeline):
    data = event_data(timeline, PageOptions())
    for title, shares in enumerate(data["values"]["share"]["cells"]):
        expected = timeline.shares(data["titles"][title]["title"])["share"].to_list()
        assert shares == pytest.approx(expected, abs=1e-4)
        for share, evidence in zip(shares, data["evidence"], strict=True):
            assert evidence.get(title, {}).get("share", 0) == pytest.approx(share, abs=1e-4)
            assert not share or (evidence[title]["terms"] and evidence[title]["examples"])


@pytest.mark.parametrize(
    ("command", "option", "name", "cause"),
    [
        ("report", "--out", "posts.jsonl", "must end in .html"),
        ("report", "--out", "posts.html", "is one of the inputs"),
        ("topics", "--plot", "posts.svg", "is one of the inputs"),
        ("hashtags", "--plot", "posts.svg", "is one of the inputs"),
        ("serve", "--labels", "posts.jsonl", "cannot be used for labels"),
    ],
)
def test_no_view_replaces_the_posts(event, tmp_path, capsys, command, option, name, cause):
    posts = tmp_path / name
    posts.write_bytes(event.posts.read_bytes())
    assert run([command, str(posts), "--index", str(event.index), option, str(posts)]) == 1
    assert cause in capsys.readouterr().err
    assert posts.read_bytes() == event.posts.read_bytes()


def test_the_library_writes_no_report_over_the_posts(event, rank, tmp_path):
    (tmp_path / "posts.html").write_bytes(event.posts.read_bytes())
    with pytest.raises(InputError, match="is one of the inputs"):
        write_report(rank(tmp_path / "posts.html"), tmp_path / "posts.html")


def test_too_many_windows_are_refused(timeline, monkeypatch):
    monkeypatch.setattr(event_module, "MAX_WINDOWS", 3)
    with pytest.raises(InputError, match="up to 3 windows, and these posts make 4"):
        event_data(timeline, PageOptions())
