import json

import pytest

from boun_ti.errors import InputError
from boun_ti.wikipedia.dumps.shards import plan_shards
from boun_ti.wikipedia.site import Site
from tests.wikipedia.dumps import dump, page, saved

OTTER = page("Otter", "Otters swim.")


def row(**fields):
    return json.dumps({"title": "Sea otter", "text": "Otters swim."} | fields)


@pytest.mark.parametrize(
    ("content", "language", "name", "code", "start"),
    [
        (dump(OTTER, code="it"), None, "itwiki", "it", "https://it.wikipedia.org/wiki/"),
        (dump(OTTER), "tr", "trwiki", "tr", "https://tr.wikipedia.org/wiki/"),
        (dump(OTTER, base="http://simple.wikipedia.org/wiki/A"), "EN", "simplewiki", "en", "https://simple.wikipedia"),
        (
            dump(OTTER, database="devwiki", base="https://example.org/w/A"),
            None,
            "devwiki",
            "en",
            "https://example.org/w/",
        ),
        (dump(OTTER, base="javascript:alert(1)/A"), None, "enwiki", "en", None),
        (row(), None, "", "en", None),
        (row(), "de", "", "de", None),
        (dump(OTTER, database="devwiki", base=" "), None, "devwiki", "en", None),
        (row(url="https://fr.wikipedia.org/wiki?curid=3"), None, "frwiki", "fr", "https://fr.wikipedia.org/wiki/"),
        (row(url="https://example.org/kb/Sea_otter"), None, "", "en", "https://example.org/kb/"),
        (row(url="https://example.org/kb/17"), None, "", "en", None),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_a_source_tells_its_wiki_language_and_addresses(tmp_path, content, language, name, code, start):
    site, _ = plan_shards([saved(tmp_path, content)], language)
    assert (site.name, site.language.code) == (name, code)
    assert site.url("Otter").startswith(start) if start else site.url("Otter") == ""
    assert Site.from_json(json.loads(json.dumps(site.to_json()))) == site


@pytest.mark.parametrize(
    ("name", "address"),
    [
        ("el-wikivoyage-2019.xml.bz2", "https://el.wikivoyage.org/wiki/A"),
        ("it-2013.xml.gz", "https://it.wikipedia.org/wiki/A"),
        ("tr-2021.xml.bz2", "https://tr.wikipedia.org/wiki/A"),  # its header is English Wikipedia's
        ("en-tables.xml.bz2", ""),  # it has no header
    ],
)
def test_real_dumps_link_to_their_own_wiki(shared, name, address):
    site, _ = plan_shards([shared / "wikipedia" / "dumps" / name])
    assert (site.url("A"), site.language.code) == (address, name[:2])


def test_the_text_settles_a_language_that_is_not_given(tmp_path):
    text = "La lontra vive nei fiumi e si nutre di pesci che cattura con le zampe, ma non per il gusto della caccia. "
    path = saved(tmp_path, "\n".join(row(title=str(number), text=text) for number in range(30)))
    assert [plan_shards([path], given)[0].language.code for given in [None, "en"]] == ["it", "en"]


def test_codes_that_spell_a_few_stop_words_do_not_change_the_language(tmp_path):
    path = saved(tmp_path, "\n".join(row(title=str(n), text=f"part{n}a part{n}e LA DI UN valve") for n in range(90)))
    assert plan_shards([path])[0].language.code == "en"


@pytest.mark.parametrize(("name", "is_kept"), [("zh_min_nanwiki", True), ("", False), ("devwiki", False)])
def test_a_stored_address_that_no_source_named_is_not_given(name, is_kept):
    stored = Site(name, article_path="https://zh-min-nan.wikipedia.org/wiki/").to_json()
    assert bool(Site.from_json(stored).url("Merger plans")) == is_kept


def test_a_dumps_date_comes_from_its_name(tmp_path):
    assert plan_shards([saved(tmp_path, dump(OTTER), "enwiki-20260120-pages.xml")])[0].dump_date == "2026-01-20"


def test_titles_become_addresses_as_mediawiki_spells_them():
    site = Site(article_path="https://en.wikipedia.org/wiki/")
    assert site.url("AC/DC: 100% é? (a&b)") == "https://en.wikipedia.org/wiki/AC/DC:_100%25_%C3%A9%3F_(a%26b)"


def test_wikis_of_two_languages_are_not_mixed(tmp_path):
    paths = [saved(tmp_path, dump(OTTER, code=code), f"{code}.xml") for code in ["en", "it"]]
    with pytest.raises(InputError, match=r"it\.xml is itwiki, but .*en\.xml is enwiki"):
        plan_shards(paths)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("水獭是生活在河流中的哺乳动物。", "zh"),
        ("川獺は河川に生息する動物。", "ja"),
        ("นากเป็นสัตว์ที่อาศัยอยู่ในน้ำ", "th"),
        ("Выдра живёт в реке и ловит рыбу.", "ru"),
        ("ثعلب الماء حيوان يعيش في الأنهار ويأكل السمك", "ar"),
        ("수달은 강에 사는 동물이다.", "ko"),
    ],
)
def test_undeclared_text_is_known_by_its_script_but_not_by_a_quotation(tmp_path, text, code):
    assert plan_shards([saved(tmp_path, row(text=text))])[0].language.code == code
    quoting = row(text=f"An old book on all the animals that live in rivers and lakes says: {text}")
    assert plan_shards([saved(tmp_path, quoting)])[0].language.code == "en"
