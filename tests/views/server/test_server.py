import http.client
import json
import os
import shutil
import socket
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import httpx
import pytest

import boun_ti
from boun_ti.cli.main import run
from boun_ti.errors import InputError
from boun_ti.measurement.judges.store import LabelStore
from boun_ti.views.server.app import ServeOptions, create_app, listen
from boun_ti.views.server.guards import MAX_REQUEST_BYTES, Access
from boun_ti.views.server.judging import parse_pool

POOL = "default,cosine,paper:1"


@pytest.fixture
def client_of(tmp_path):
    options = ServeOptions(labels=LabelStore(tmp_path / "labels.sqlite"), pool=parse_pool(POOL))
    return lambda timeline: create_app(timeline, options).test_client()


@pytest.fixture
def client(client_of, timeline):
    return client_of(timeline)


def set_of(client, window):
    sets = client.get("/api/sets?judge=ada").json["sets"]
    return "/api/sets/" + next(one["post_set"] for one in sets if one["window"] == window)


def test_the_api_gives_the_librarys_topics(client, rank):
    texts = ["an otter in the river", "otter whiskers"]
    topics = client.post("/api/topics", json={"texts": texts, "top": 2, "method": "cosine"}).json["topics"]
    expected = rank(texts, top=2, method="cosine").rows.select("rank", "title", "score").rows()
    assert [(topic["rank"], topic["title"], topic["score"]) for topic in topics] == expected
    assert topics[0]["title"] == "Otter"


def test_posted_text_is_never_taken_for_a_path(client, event):
    assert client.post("/api/topics", json={"texts": str(event.posts)}).status_code == 400
    assert client.post("/api/topics", json={"texts": [str(event.posts)]}).json["topics"] == []


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("{", "not a JSON object"),
        pytest.param("[" * 100_000, "not a JSON object", id="deep"),
        ('{"texts": []}', "texts takes a list"),
        ('{"texts": [1]}', "texts takes a list"),
        ('{"texts": ["a"], "top": true}', "top takes a whole number"),
        ('{"texts": ["a"], "method": "best"}', "default, cosine or paper"),
        ('{"texts": ["a"], "exclude": [1]}', "exclude takes a string"),
        ('{"texts": ["a"], "background": "x"}', "'background' is not a field"),
    ],
)
def test_a_bad_request_names_its_cause(client, body, cause):
    reply = client.post("/api/topics", data=body, content_type="application/json")
    assert reply.status_code == 400
    assert cause in reply.json["error"]


def test_a_form_from_another_page_cannot_post(client):
    assert client.post("/api/topics", data='{"texts": ["otter"]}', content_type="text/plain").status_code == 415
    assert client.get("/", headers={"Host": "other.example"}).status_code == 403


def test_search_finds_a_windows_posts_that_hold_every_word(client, event):
    found = client.get(f"{set_of(client, 1)}/posts?q=WHISKERS+fur&limit=200").json
    expected = [text for text in event.texts[60:120] if "whiskers" in text and "fur" in text]
    assert [post["text"] for post in found["posts"]] == expected
    assert found["matching"] == len(expected) > 0
    counts = [client.get(f"{set_of(client, 1)}/posts?q={query}").json["matching"] for query in ("ott", "tter", ".*")]
    assert counts == [60, 0, 0]


def test_search_finds_a_word_within_a_run_of_chinese(client_of, tmp_path):
    (tmp_path / "zh.jsonl").write_text(json.dumps({"title": "熊貓", "text": "熊貓吃竹子。"}))
    index = boun_ti.build_index(tmp_path / "zh.jsonl", tmp_path / "zh")
    client = client_of(index.timeline(["我爱熊猫", "用iPhone拍熊貓", "竹子很高"]).tables)
    counts = [client.get(f"{set_of(client, 0)}/posts?q={query}").json["matching"] for query in ("熊猫", "iphone")]
    assert counts == [2, 1]


def test_the_cloud_leaves_out_excluded_keywords_and_their_plurals(client_of, rank):
    client = client_of(rank(window="2m", exclude="otter,paw"))
    words = [word["word"] for word in client.get(f"{set_of(client, 1)}?judge=ada").json["words"]]
    assert set(words[:4]) == {"river", "fur", "whiskers", "holt"}
    assert not {"otter", "paws"} & set(words)


def test_the_pool_has_every_methods_titles_and_tells_nothing_of_them(client, timeline):
    orders = [client.get(f"{set_of(client, 1)}?judge=j{number}").json["titles"] for number in range(12)]
    rankings = [
        timeline.reranked(replace(timeline.options, method=name, mu=mu or 1)).rows for name, mu in parse_pool(POOL)
    ]
    pooled = {title for rows in rankings for title in rows.filter(window=1)["title"]}
    assert sorted(item["title"] for item in orders[0]) == sorted(pooled)
    assert {order[0]["title"] for order in orders} == pooled
    assert set(orders[0][0]) == {"title", "url", "relevant"}
    assert "Otter" not in client.get("/judge").text


def test_labels_become_the_papers_table(client, timeline, tmp_path, capsys):
    for judge, title, relevant in (("Ada", "Otter", True), ("ada", "River", False), ("bo", "Otter", True)):
        client.put(f"{set_of(client, 1)}/labels", json={"judge": judge, "title": title, "relevant": relevant})
    assert run(["evaluate", str(tmp_path / "labels.sqlite")]) == 0
    lines = [line.split() for line in capsys.readouterr().out.splitlines()]
    lists_river = "River" in timeline.rows.filter(window=1)["title"].head(5)
    assert lines[1:4] == [
        ["cosine", "default", "paper", "μ=1"],
        ["top", "1", *["1.00"] * 3],
        ["top", "5", "0.75", "0.75" if lists_river else "1.00", "1.00"],
    ]
    assert run(["evaluate", str(tmp_path / "labels.sqlite"), "--format", "jsonl"]) == 0
    assert json.loads(capsys.readouterr().out.splitlines()[0])["f1"] == 1


@pytest.mark.parametrize("change", [{"title": "Chess"}, {"judge": " "}, {"relevant": "yes"}, {"title": None}])
def test_a_bad_label_is_not_stored(client, tmp_path, change):
    label = {"judge": "ada", "title": "Otter", "relevant": True} | change
    assert client.put(f"{set_of(client, 1)}/labels", json=label).status_code == 400
    assert not (tmp_path / "labels.sqlite").exists()


def test_a_judge_resumes_however_their_keyboard_spells_their_name(client):
    path = set_of(client, 1)
    client.put(f"{path}/labels", json={"judge": "Zoe\u0308\u200c", "title": "Otter", "relevant": True})
    titles = client.get(path, query_string={"judge": " ZOË"}).json["titles"]
    assert [item["title"] for item in titles if item["relevant"]] == ["Otter"]


def test_a_restart_with_other_options_cannot_mix_up_labels(client, client_of, rank):
    labels, label = f"{set_of(client, 1)}/labels", {"judge": "ada", "title": "Otter", "relevant": True}
    assert client.put(labels, json=label).status_code == 200
    assert client_of(rank(window="1m")).put(labels, json=label).status_code == 404
    refusal = client_of(rank(window="2m", exclude="river")).get("/api/sets?judge=ada")
    assert "made with another --exclude" in refusal.json["error"]


@pytest.mark.parametrize("window", [1, 2])
def test_two_running_servers_with_other_options_cannot_share_labels(client, client_of, rank, tmp_path, window):
    other = client_of(rank(window="2m", exclude="river"))
    first, second = set_of(client, 1), set_of(other, window)
    title = other.get(f"{second}?judge=bo").json["titles"][0]["title"]
    assert client.put(f"{first}/labels", json={"judge": "ada", "title": "Otter", "relevant": True}).status_code == 200
    before = (tmp_path / "labels.sqlite").read_bytes()
    refusal = other.put(f"{second}/labels", json={"judge": "bo", "title": title, "relevant": True})
    assert "made with another --exclude" in refusal.json["error"]
    assert (tmp_path / "labels.sqlite").read_bytes() == before


@pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="needs root, to act as another account")
def test_another_account_of_the_machine_is_refused(serving):
    with serving() as address:
        os.seteuid(65534)
        try:
            connection = socket.socket()
        finally:
            os.seteuid(0)
        with connection:
            connection.connect(("127.0.0.1", httpx.URL(address).port))
            for _ in range(2):
                connection.sendall(b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n")
                with http.client.HTTPResponse(connection) as reply:
                    reply.begin()
                    assert (reply.status, b"account" in reply.read()) == (403, True)
        assert httpx.get(address, trust_env=False).status_code == 200


def test_a_server_outlasts_copies_over_its_index(serving, event, tmp_path):
    def ask():
        return client.post("api/topics", json={"texts": event.texts[:60], "method": "paper"})

    def copy_again_and_again():
        for _ in range(40):
            shutil.copytree(event.index, index, dirs_exist_ok=True)
            time.sleep(0.02)

    index = shutil.copytree(event.index, tmp_path / "index")
    with serving(index) as address, httpx.Client(base_url=address, timeout=300, trust_env=False) as client:
        expected = ask().json()
        next(index.rglob("vectors.postings.npy")).write_bytes(b"")
        assert (ask().status_code, client.get("").status_code) == (503, 200)
        with ThreadPoolExecutor(1) as pool:
            copying = pool.submit(copy_again_and_again)
            while not copying.done():
                assert (reply := ask()).status_code == 503 or reply.json() == expected
        assert ask().json() == expected


def test_a_port_in_use_gives_a_message():
    with listen(Access(port=0)) as taken, pytest.raises(InputError, match="Try another --port"):
        listen(Access(port=taken.getsockname()[1]))


def test_eight_clients_at_once_get_right_answers_and_lose_no_label(serving, event, rank, tmp_path):
    def work(address, number):
        given, window, judge = set(), number % 4, f"judge {number}"
        with httpx.Client(base_url=address, timeout=60, trust_env=False) as client:
            for one in client.get("api/sets", params={"judge": judge}).json()["sets"]:
                path = f"api/sets/{one['post_set']}"
                topics = client.post("api/topics", json={"texts": event.texts[60 * window : 60 * window + 60]}).json()
                assert [(topic["title"], topic["score"]) for topic in topics["topics"]] == expected[window]
                found = client.get(f"{path}/posts", params={"limit": 1, "offset": number}).json()["posts"]
                assert found[0]["text"] == event.texts[60 * one["window"] + number]
                for place, item in enumerate(client.get(path, params={"judge": judge}).json()["titles"]):
                    label = {"title": item["title"], "judge": judge, "relevant": (place + number) % 2 == 0}
                    client.put(f"{path}/labels", json=label).raise_for_status()
                    given.add((one["post_set"], *label.values()))
        return given

    expected = [
        rank(event.texts[start : start + 60]).rows.select("title", "score").rows() for start in range(0, 240, 60)
    ]
    with serving() as address, ThreadPoolExecutor(8) as clients:
        given = set().union(*clients.map(work, [address] * 8, range(8)))
        with socket.create_connection(("127.0.0.1", httpx.URL(address).port), timeout=30) as connection:
            length = f"Content-Length: {2 * MAX_REQUEST_BYTES}"
            connection.sendall(f"POST /api/topics HTTP/1.1\r\nHost: localhost\r\n{length}\r\n\r\n".encode())
            assert b" 413 " in connection.recv(100)
    assert len(given) >= 8 * 4 * 2
    assert set(LabelStore(tmp_path / "labels.sqlite").read().labels.rows()) == given
