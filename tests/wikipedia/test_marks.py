"""Made-up wikis in a language that has no listed marks."""

import bz2
import gzip

import pytest

from boun_ti.wikipedia.dumps.shards import plan_shards
from boun_ti.wikipedia.dumps.wikitext import marks
from boun_ti.wikipedia.pages import PageKind
from boun_ti.wikipedia.site import Marks, Site
from tests.wikipedia.dumps import dump, page, pages_of, read, saved
from tests.wikipedia.test_markup import cleaned

NAMES = ["Saarmas", "Angerjas", "Haug", "Kobras", "Naarits"]
ROWS = "".join(f"\n* [[Küla {letter}]]" for letter in "abcdefghijkl")
ENDING = "\n[[Pilt:A.jpg|pisi|Loom]]\n[[Liik:Loomad]]"
PAGES = {
    **{f"{name} (täpsustus)": f"{name} võib olla:\n* {name}, loom\n* {name}, küla\n{{{{täps}}}}" for name in NAMES},
    **{f"{name}e külade loend": f"Külad.{ROWS}{ENDING}" for name in NAMES},
    **{f"{name}e vald": f"{{{{Vald\n| pindala = 9\n}}}}\nVald.{ROWS}{ENDING}" for name in NAMES},
    **{name: f"{{{{Takson\n| riik = loomad\n}}}}\nLiigid:\n* {name} a\n* {name} b\n{{{{nupp}}}}" for name in NAMES},
    "Tuhkur": "On mitu asja. Vaata [[Tuhkru]] ja [[Metstuhkur]]. {{Täps}}",
    "Nugis (täpsustus)": "On mitu asja.",
    "Lingitud loend": "Lingitud loend on andmestruktuur.\n[[pilt:B.pdf|Skeem|pisi]]\n[[Liik:Arvutid]]",
}
DUMP = dump(*(page(title, text) for title, text in PAGES.items()), code="et")


def test_marks_are_learnt_from_the_shape_of_some_pages_and_hold_for_all(tmp_path):
    site, shards = plan_shards([saved(tmp_path, DUMP)])
    assert site.marks == Marks("Täps", "* (täpsustus)", "", "", "* loend", "Pilt", "Liik", "pisi")
    assert Site.from_json(site.to_json()) == site
    pages = {own.title: own for own in pages_of(site, shards)}
    titles = {kind: {title for title, own in pages.items() if own.kind == kind} for kind in PageKind}
    assert titles[PageKind.DISAMBIGUATION] == {"Tuhkur", *(f"{name} (täpsustus)" for name in [*NAMES, "Nugis"])}
    assert titles[PageKind.LIST] == {f"{name}e külade loend" for name in NAMES}
    assert pages["Lingitud loend"].text == "Lingitud loend on andmestruktuur.\nSkeem"


def test_the_sample_is_bounded_and_the_same_in_any_packing(tmp_path, monkeypatch):
    monkeypatch.setattr(marks, "SAMPLED_CHARACTERS", sum(map(len, list(PAGES.values())[:7])))
    forms = {"a.xml": DUMP, "a.xml.bz2": bz2.compress(DUMP), "a.xml.gz": gzip.compress(DUMP)}
    (learnt,) = {plan_shards([saved(tmp_path, content, name)])[0].marks for name, content in forms.items()}
    assert learnt.disambiguation_templates == "Täps" and not learnt.likely_list_titles


def test_english_wikis_store_no_marks(tmp_path):
    site, _ = plan_shards([saved(tmp_path, dump(*(page(title, text) for title, text in PAGES.items())))], "en")
    assert "marks" not in site.to_json()


@pytest.mark.parametrize(
    ("wikitext", "text"),
    [
        ("在-{zh-tw:卡達;zh-cn:卡塔尔;}-的", "在卡達的"),
        ("南-{里}-和-{}-北", "南里和北"),
        ("-{H|zh-cn:鼠标;zh-tw:滑鼠}--{T|zh-cn:题}-文", "文"),
        ("-{A|zh-cn:鼠标;zh-tw:滑鼠}--{zh;zh-hans|图像}-", "鼠标图像"),
        ("-{[[水獭|獭]]}- -{Note: a}-", "獭 Note: a"),
        ("甲-{{lang|en|B}}-丙", "甲-B-丙"),
    ],
)
def test_words_given_for_each_script_are_kept_once(wikitext, text):
    assert cleaned(wikitext, code="zh").text == text


def test_the_real_veps_wiki_loses_its_disambiguation_pages_and_lists_of_towns(shared):
    kinds = {own.title: own.kind for own in read(*(shared / "wikipedia/languages").glob("vepwiki*"))}
    assert sum(kind == PageKind.DISAMBIGUATION for kind in kinds.values()) == 250
    assert kinds["Estinman lidnad"] == PageKind.LIST
    assert kinds["Rammstein"] == kinds["Sinine muju"] == PageKind.ARTICLE
