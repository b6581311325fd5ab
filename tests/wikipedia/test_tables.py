import json
import math

import polars as pl
import pytest

from boun_ti.errors import InputError
from boun_ti.wikipedia.pages import NO_ADDRESS, PageKind
from tests.wikipedia.dumps import read, saved

ROWS = [{"id": "4", "title": "Otter", "text": "Otters {{swim}} 🦦."}, {"id": "9", "title": "1984", "text": "A year."}]
EXPECTED = [("Otter", "Otters {{swim}} 🦦.", 4), ("1984", "A year.", 9)]


def lines(rows, end="\n"):
    return "".join(json.dumps(row) + end for row in rows)


SPELLINGS = {
    "clean": lines(ROWS),
    "no last line break": lines(ROWS).strip(),
    "byte-order mark, CRLF and blank lines": "\ufeff\r\n" + lines(ROWS, "\r\n \r\n"),
    "CR alone": lines(ROWS, "\r"),
    "other key case": lines({f"{key.title()} ": value for key, value in row.items()} for row in ROWS),
    "key case that changes": lines([ROWS[0], {key.upper(): value for key, value in ROWS[1].items()}]),
    "numbers": lines([ROWS[0], ROWS[1] | {"id": 9, "title": 1984}]),
    "other fields": lines(row | {"tags": [{"title": n}]} for n, row in enumerate(ROWS)),
    "rows with no text": lines([{"title": "A"}, *ROWS, {"title": "C", "text": None}, {"title": "B", "text": ""}, {}]),
    "NaN, as Python writes a missing value": lines([ROWS[0] | {"score": math.nan}, {"text": math.nan}, ROWS[1]]),
    "joined files with byte-order marks": "".join("\ufeff" + lines([row]) for row in ROWS),
    "null fields left out": lines([*(row | {"by": "a b c d"} for row in ROWS), {"title": "A", "by": "e f g h"}]),
    "array": json.dumps(ROWS),
    "indented array": "\ufeff" + json.dumps(ROWS, indent=2, ensure_ascii=False).replace("\n", "\r\n"),
    "indented objects": "\n".join(json.dumps(row, indent=2) for row in ROWS),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_json_as_people_save_it_reads_the_same(tmp_path, spelling):
    pages = read(saved(tmp_path, SPELLINGS[spelling], "articles.json"))
    assert [(page.title, page.text, page.ids[0]) for page in pages] == EXPECTED


def test_half_an_emoji_does_not_stop_the_reading(tmp_path):
    [page] = read(saved(tmp_path, '{"title": "Otter", "text": "Swims \\ud83d well"}\n'))
    assert page.text.replace("\ufffd", "").split() == ["Swims", "well"]


def test_parquet_reads_like_json(tmp_path):
    pl.DataFrame(ROWS).rename(str.upper).write_parquet(tmp_path / "train-[0].parquet")
    assert [(page.title, page.text, page.ids[0]) for page in read(tmp_path)] == EXPECTED


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lines([{"name": "Otter", "text": "Swims."}]), "has no title field. It has: 'name', 'text'"),
        (lines([*ROWS, {"text": "Swims."}]), "has a text with no title: 'Swims.'"),
        (lines([*ROWS, {"title": "Eel", "body": "Eels swim in mud."}]), "no text field. It has: 'title', 'body'"),
        (lines([{"title": "Otter", "text": ["Swims."]}]), "text field is not text"),
        (lines(ROWS) + "oops\n" + lines(ROWS), "a line that is not a JSON object: 'oops'"),
        (lines(ROWS)[:-9], "is cut off"),
        (json.dumps(ROWS)[:-1], "is cut off"),
        (json.dumps(ROWS)[:-9], "is cut off"),
        ('{"title": "Café", "text": "Hot."}\n'.encode("latin-1"), "is not UTF-8"),
        ("[" + '{"title":' * 100_000, "nested beyond the limit"),
        (b"PAR1 and no more", "cannot be read as Parquet"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_table_is_named_with_the_cause(tmp_path, content, cause):
    with pytest.raises(InputError, match=rf"^\S*articles\.json .*{cause}.*\.$"):
        read(saved(tmp_path, content, "articles.json"))


def test_cirrus_documents_give_pages_with_their_aliases_and_links(tmp_path):
    redirects = [{"namespace": 0, "title": "Otters"}, {"namespace": 4, "title": "OTTER"}]
    otter = {"title": "Otter", "text": "Eats fish. Smith", "source_text": "Eats [[fish]].<ref>Smith</ref>"}
    documents = [
        otter | {"namespace": 0, "version": 77, "redirect": redirects, "outgoing_link": ["Fish", "From_a_navbox"]},
        {"namespace": 1, "title": "Otter", "text": "Chat."},
        {"namespace": 0, "title": "Heron", "text": "Herons wade.", "outgoing_link": ["Great_egret"], "redirect": []},
        {"namespace": 0, "title": "List of eels", "text": "Conger, moray.", "source_text": "{{Eels}}", "page_id": 3},
    ]
    rows = [row for n, document in enumerate(documents) for row in ({"index": {"_id": n or "10"}}, document)]
    assert [tuple(page) for page in read(saved(tmp_path, lines(rows)))] == [
        ("Otter", PageKind.ARTICLE, (10, 77), "", [("", "Eats fish.")], [("Fish", "fish")], ["Otters"]),
        ("Heron", PageKind.ARTICLE, (2, 0), "", [("", "Herons wade.")], [("Great egret", "")], []),
        ("List of eels", PageKind.LIST, (3, 0), "", [("", "Conger, moray.")], [], []),
    ]


def test_a_cirrus_redirect_is_known_whatever_word_the_wiki_has_for_it(tmp_path):
    redirect = {"namespace": 0, "page_type": "redirect", "source_text": "#WEITERLEITUNG [[Otter]]", "text": "Otter"}
    target = {"namespace": 0, "title": "Otter", "fragment": "Arten", "interwiki": "", "link": "Otter#Arten"}
    rows = [
        {"namespace": 0, "title": "Otter", "source_text": "Schwimmt.", "page_type": "primary", "redirect_target": None},
        redirect | {"title": "Lutrinae", "redirect_target": target},
        redirect | {"title": "Kaputt", "redirect_target": None},
    ]
    assert [(page[1], page[3]) for page in read(saved(tmp_path, lines(rows)))] == [
        (PageKind.ARTICLE, ""),
        (PageKind.REDIRECT, "Otter"),
        (PageKind.REDIRECT, ""),
    ]


def test_an_id_that_is_no_page_id_is_passed_over(tmp_path):
    pl.DataFrame(ROWS).with_columns(id=pl.struct("id")).write_parquet(tmp_path / "a.parquet")
    saved(tmp_path, lines([ROWS[0] | {"id": -1}]), "b.jsonl")
    assert [page.ids[0] for page in read(tmp_path)] == [0, 0, 0]


def test_cirrus_documents_need_neither_actions_nor_wikitext(tmp_path):
    rows = [ROWS[0] | {"namespace": 0, "redirect": [{"title": "Otters"}]}, ROWS[1] | {"namespace": 1}]
    assert [(page.title, page.aliases) for page in read(saved(tmp_path, lines(rows)))] == [("Otter", ["Otters"])]


@pytest.mark.parametrize("title", ["Café &amp; Bar", "Cafe\u0301 & Bar", " Café\u00a0&\nBar"])
def test_a_title_has_one_spelling(tmp_path, title):
    assert read(saved(tmp_path, lines([{"title": title, "text": "Open."}])))[0].title == "Café & Bar"


@pytest.mark.parametrize("site", ["https://en.wikipedia.org/wiki/", "https://kb.example/"])
def test_a_row_of_another_site_does_not_borrow_the_first_rows_address(tmp_path, site):
    rows = [ROWS[0] | {"url": site + "Otter"}, ROWS[1] | {"url": "https://other.example/1984"}]
    assert [page.ids[0] for page in read(saved(tmp_path, lines(rows)))] == [4, NO_ADDRESS]
