import json

import pytest

from tests.wikipedia.dumps import dump, page, saved

ARTICLES = {"Otter": "The otter hunts fish.", "Heron": "A heron wades after fish.", "Barge": "A barge carries coal."}


def write_articles(path, articles):
    path.write_text("".join(json.dumps({"title": title, "text": text}) + "\n" for title, text in articles.items()))
    return path


@pytest.fixture
def articles(tmp_path):
    return write_articles(tmp_path / "articles.jsonl", ARTICLES)


def rows_of(result):
    status, out, err = result
    assert status == 0, err
    return list(map(json.loads, out.splitlines()))


def test_index_then_search_then_info(command, articles, tmp_path):
    assert command("index", articles, "--out", tmp_path / "wiki")[:2] == (0, "")
    found = rows_of(command("search", "wades", "fish", "--index", tmp_path / "wiki", "--format", "jsonl"))
    assert [(row["rank"], row["title"]) for row in found] == [(1, "Heron"), (2, "Otter")]
    (facts,) = rows_of(command("info", tmp_path / "wiki", "--verify", "--format", "jsonl"))
    assert (facts["articles"], facts["language"], facts["wordnet"]) == (3, "en", False)
    assert "articles        3\n" in command("info", tmp_path / "wiki")[1]


def test_an_index_may_lie_inside_its_folder_of_sources(command, articles, tmp_path):
    for _ in range(2):
        assert command("index", tmp_path, "--out", tmp_path / "wiki", "--overwrite")[::2] == (
            0,
            f"Indexed 3 articles in {tmp_path / 'wiki'}.\n",
        )


def test_commands_find_the_default_index(command, articles, tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_data_path", lambda *_, **__: tmp_path / "data")
    assert "boun-ti index --wiki simplewiki" in command("search", "coal")[2]
    assert command("index", articles)[0] == 0
    assert "Barge" in command("search", "coal")[1]


def test_many_small_files_give_the_same_articles_in_order(command, tmp_path):
    (tmp_path / "text").mkdir()
    for number in range(70):
        write_articles(tmp_path / "text" / f"wiki_{number:02}", {f"Page {number}": f"word{number} shared"})
    assert command("index", tmp_path / "text", "--out", tmp_path / "wiki")[0] == 0
    assert rows_of(command("info", tmp_path / "wiki", "--format", "jsonl"))[0]["articles"] == 70
    found = rows_of(command("search", "word69 word7", "--index", tmp_path / "wiki", "--format", "jsonl"))
    assert [row["title"] for row in found] == ["Page 7", "Page 69"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["index", "absent.xml", "--out", "wiki"], "absent.xml does not exist"),
        (["index", "empty.jsonl", "--out", "wiki"], "empty.jsonl is not a dump: it is empty"),
        (["index", "articles.jsonl", "clash.jsonl", "--out", "wiki"], "two pages are titled 'Otter'"),
        (["index", "articles.jsonl", "--out", ".", "--overwrite"], "is not an index"),
        (["index", "articles.jsonl", "--out", "wiki", "--threads", "0"], "--threads"),
        (["index", "articles.jsonl", "--out", "wiki", "--date", "2026-01-01"], "need --wiki"),
        (["index", "articles.jsonl", "--out", "wiki", "--language", "klingon"], "not a language code"),
        (["info", "articles.jsonl"], "articles.jsonl is not an index"),
        (["search", "otter", "--index", "wiki"], "wiki does not exist"),
    ],
)
def test_bad_input_gets_one_line(command, articles, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty.jsonl").touch()
    write_articles(tmp_path / "clash.jsonl", {"Otter": "A kind of boat."})
    status, out, err = command(*arguments)
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert cause in err
    assert not (tmp_path / "wiki" / "manifest.json").exists()


@pytest.mark.parametrize(
    ("dump", "post", "url"),
    [
        ("it-2013.xml.gz", "Stasera rivedo i drughi di Alex con la cura Ludovico", "Arancia_meccanica_(film)"),
        ("el-wikivoyage-2019.xml.bz2", "ΔΙΑΚΟΠΕΣ ΣΤΙΣ ΣΠΕΤΣΕΣ", "%CE%A3%CF%80%CE%AD%CF%84%CF%83%CE%B5%CF%82"),
        ("tr-2021.xml.bz2", "BERLİN'de SPREE kıyısındayım", "Berlin"),
    ],
)
def test_posts_in_other_languages_find_their_articles(command, shared, tmp_path, dump, post, url):
    assert command("index", shared / "wikipedia" / "dumps" / dump, "--out", tmp_path / "wiki")[0] == 0
    (tmp_path / "posts.txt").write_text(post, "utf-8")
    for method in "default", "cosine", "paper":
        options = "--index", tmp_path / "wiki", "--method", method, "--format", "jsonl"
        first = rows_of(command("topics", tmp_path / "posts.txt", *options))[0]
        assert first["url"].startswith(f"https://{dump[:2]}.")
        assert first["url"].endswith(f"/wiki/{url}")


def test_a_cut_off_dump_leaves_no_half_index(command, shared, tmp_path):
    dump = shared / "wikipedia" / "dumps" / "en-2022-cut-off.xml.bz2"
    status, _, err = command("index", dump, "--out", tmp_path / "wiki")
    assert status == 1
    assert f"{dump.name} is cut off" in err
    assert command("info", tmp_path / "wiki")[0] == 1


def test_indexes_among_the_sources_are_passed_over_but_sources_in_an_index_are_read(command, articles, tmp_path):
    for name in "first", "second":
        assert command("index", tmp_path, "--out", tmp_path / name)[0] == 0
    (tmp_path / "second" / "more").mkdir()
    write_articles(tmp_path / "second" / "more" / "eel.jsonl", {"Eel": "Eels hide."})
    status, _, notes = command("index", tmp_path, "--out", tmp_path / "second", "--overwrite")
    assert (status, notes.splitlines()) == (0, [f"Indexed 4 articles in {tmp_path / 'second'}."])


def test_articles_beside_a_dump_do_not_borrow_its_addresses(command, articles, tmp_path):
    wikipedia = saved(tmp_path, dump(page("Eel", "An eel is a fish."), page("List of fish", "Eel.")))
    travel = saved(tmp_path, dump(page("Oslo", "Fish markets."), base="https://en.wikivoyage.org/wiki/A"), "b.xml")
    talk = saved(tmp_path, dump(page("Talk:Eel", "Fish?", ns="<ns>1</ns>")), "talk.xml")
    notes = command("index", articles, wikipedia, travel, talk, "--out", tmp_path / "wiki")[2]
    assert "lists (1)" in notes
    assert f"no articles: 1, such as {talk}" in notes
    found = rows_of(command("search", "fish", "--index", tmp_path / "wiki", "--format", "jsonl"))
    assert {row["title"]: (row["url"], row["page_id"]) for row in found} == {
        "Eel": ("https://en.wikipedia.org/wiki/Eel", 1),
        **dict.fromkeys(["Otter", "Heron", "Oslo"], (None, None)),
    }


def test_rows_without_text_are_counted(command, tmp_path):
    source = write_articles(tmp_path / "articles.jsonl", ARTICLES | {"Eel": "", "Pike": None})
    assert "Left out 2 rows with no text." in command("index", source, "--out", tmp_path / "wiki")[2]
