import bz2
import gzip
import lzma
import random
import re

import mwxml
import pytest
import pyzstd

from boun_ti.errors import InputError
from boun_ti.files import open_bytes
from boun_ti.index.build.pipeline import BuildOptions, build
from boun_ti.index.reader import open_stored
from boun_ti.text.strings import Strings
from boun_ti.wikipedia.dumps import export
from boun_ti.wikipedia.dumps.shards import plan_shards
from boun_ti.wikipedia.dumps.wikitext.markup import pages_of_texts
from boun_ti.wikipedia.pages import PageKind
from boun_ti.wikipedia.site import Site
from tests.wikipedia.dumps import FOOTER, dump, header, listed, page, pages_of, read, saved

TWO = page("Otter", "Otters swim."), page("Heron", "Herons wade.", number=2)


def texts(folder, content):
    return {found.title: found.text for found in read(saved(folder, content))}


@pytest.mark.parametrize("name", ["en-2021.xml.bz2", "el-wikivoyage-2019.xml.bz2", "it-2013.xml.gz"])
def test_real_dumps_give_the_pages_that_mwxml_reads(shared, name):
    path = shared / "wikipedia" / "dumps" / name
    with open_bytes(path) as file:
        reference = [(item, next(item)) for item in mwxml.Dump.from_file(file) if item.namespace == 0]
    site, shards = plan_shards([path])
    titles = Strings.of(item.title for item, _ in reference)
    expected = pages_of_texts(titles, site, wikitexts=Strings.of(revision.text or "" for _, revision in reference))
    for found, plain, (item, revision) in zip(pages_of(site, shards), listed(expected), reference, strict=True):
        assert (found.title, found.ids, found.target) == (item.title, (item.id, revision.id), item.redirect or "")
        assert item.redirect or (found.kind, found.sections, found.links) == (plain.kind, plain.sections, plain.links)


@pytest.mark.parametrize("pack", [bytes, bz2.compress, gzip.compress, lzma.compress, pyzstd.compress])
def test_every_stream_of_a_packed_file_is_read(tmp_path, pack):
    content = b"".join(pack(part.encode()) for part in [header(), TWO[0], "", TWO[1], FOOTER])
    assert texts(tmp_path, content) == {"Otter": "Otters swim.", "Heron": "Herons wade."}


def test_a_colon_is_not_a_namespace(tmp_path):
    pages = page("Otter: The Film", "A film."), page("Talk:Otter", "Chat.", ns="<ns>1</ns>")
    assert texts(tmp_path, dump(*pages)) == {"Otter: The Film": "A film."}


def test_before_schema_0_6_the_title_tells_the_namespace(tmp_path):
    pages = [page(title, "Text.", ns="") for title in ["Otter: The Film", "Talk:Otter", "Talk"]]
    assert list(texts(tmp_path, dump(*pages, version="0.4"))) == ["Otter: The Film", "Talk"]


def test_the_wikis_own_name_for_files_comes_from_its_header(tmp_path):
    content = dump(page("Saukko", "[[Tiedosto:A.djvu|thumb|200px|Saukko]]"), code="fi", files="Tiedosto")
    assert texts(tmp_path, content) == {"Saukko": "Saukko"}


@pytest.mark.parametrize("element", ['<text bytes="0" />', '<text deleted="deleted"/>', "<text></text>", "<minor/>"])
def test_an_empty_text_does_not_swallow_the_next_page(tmp_path, element):
    assert texts(tmp_path, dump(page("Blank", element=element), TWO[0])) == {"Blank": "", "Otter": "Otters swim."}


@pytest.mark.parametrize(
    ("inside", "text"),
    [
        ('<redirect title="After &amp; so" />', "Old prose."),
        ("<redirect />", "#RINVIA [[after_& so#Top]]"),
        ("", "#REDIRECT [[:After & so|label]]"),
    ],
)
def test_a_redirect_is_only_an_alias(tmp_path, inside, text):
    [found] = read(saved(tmp_path, dump(page("Before", text, inside=inside))))
    assert (found.kind, found.target, found.text, found.links) == (PageKind.REDIRECT, "After & so", "", [])


def test_new_elements_and_other_slots_are_skipped(tmp_path):
    slot = "<content><role>mediainfo</role><model>json</model><text>{}</text></content>"
    element = f"<future>1</future><model>wikitext</model><text>Otters.</text>{slot}<future><id>9</id></future>"
    script = page("Script", element="<model>javascript</model><text>let a</text>")
    [found] = read(saved(tmp_path, dump(page("Otter", element=element, inside="<pageant/>"), "<logitem/>", script)))
    assert (found.text, found.ids) == ("Otters.", (1, 1001))


def test_of_several_revisions_the_newest_is_read(tmp_path):
    newer = "<revision><id>5</id><timestamp>2020-01-02T00:00:00Z</timestamp><text>New.</text></revision>"
    older = "<timestamp>2020-01-01T00:00:00Z</timestamp><text>Old.</text>"
    assert texts(tmp_path, dump(page("Otter", inside=newer, element=older))) == {"Otter": "New."}


def test_xml_as_editors_save_it_reads_the_same(tmp_path):
    content = dump(page("Otter", element="<text><![CDATA[Otters<br>]]>swim.</text>"), "<!-- next -->", TWO[1])
    content = b'\xef\xbb\xbf<?xml version="1.0"?>\n<!-- saved -->\n' + content.replace(b"\n", b"\r\n") + b"\r\n"
    assert texts(tmp_path, content) == {"Otter": "Otters\nswim.", "Heron": "Herons wade."}


PLAIN = "".join(
    [
        page("Ötter & co", 'Otters <b>swim</b> in "rivers",\n\tεδώ 河 🦦, and sleep in holts.'),
        page("Lutra", "#REDIRECT [[Otter]]", number=2, inside='<redirect title="Otter&#039;s &quot;holt&quot;" />'),
        page("Talk:Otter", ns="<ns>1</ns>", element="<model>css</model><text/>"),
        page("Blank", element='<minor /><model>wikitext</model><text bytes="0" sha1="a" />'),
    ]
).encode()
SPOILERS = [
    *(bytes([byte]) for byte in b"<>&/\"' \r\n\t\0\x1f\x7f\x80\xc0\xe2\xff0:x"),
    *b"&lt; &#65; &nbsp; &amp ]]> <!--a--> <![CDATA[a]]> <a/> <a> </a> <id>3</id> <ns>4</ns> <redirect/>".split(),
    *b"<revision/> <model>css</model> <text>a</text> <title>B</title> <page/> <?a?> <a:b/>".split(),
    *[b' xmlns="a"', b' bytes="1"', b' title="A"', b' xml:space="a"', "\xa0".encode(), "\ufffe".encode()],
    *[b"\xed\xa0\x80", b"\xe0\x80\x80", b"\xf4\x90\x80\x80", b"\xc1\xbf"],
]


def columns_of(found):
    return [column.tolist() for column in found]


def test_what_is_read_without_lxml_is_what_lxml_reads():
    chance, taken = random.Random(0), 0
    for changes in [0, *[1, 1, 2] * 2000]:
        xml = bytearray(PLAIN)
        for _ in range(changes):
            at = chance.randrange(len(xml))
            at = max(xml.find(b">", at) + chance.randrange(2), 0) if chance.random() < 0.5 else at
            xml[at : at + chance.choice([0, 0, 1, 5])] = chance.choice([b"", *SPOILERS])
        found = export._read_plain(memoryview(xml))
        assert found or changes
        if found:
            taken += 1
            assert columns_of(found) == columns_of(export._read_any(memoryview(xml), Site(), "x")), xml
    assert taken > 300


def test_digits_stay_in_terms(tmp_path):
    source = saved(tmp_path, dump(page("Flight", "'''MH370''' and the [[G20]]."), *TWO))
    index = open_stored(build([source], tmp_path / "index", BuildOptions()))
    assert index.vocabulary.find(Strings.of(["mh370", "g20", "mh"])).clip(max=0).tolist() == [0, 0, -1]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"<html>301</html>", "is not a dump: it is a web page"),
        (bz2.compress(b"<!DOCTYPE html><title>502</title>"), "is not a dump: it is a web page"),
        (b"", "is not a dump: it is empty"),
        (b"7z\xbc\xaf\x27\x1c", "Unpack it first"),
        (dump(*TWO).decode().encode("utf-16"), "Save it as UTF-8"),
        (dump(*TWO)[: -len(FOOTER)], "is cut off"),
        (dump(*TWO)[:-60], "is cut off"),
        (dump(*TWO)[:100], "is cut off"),
        (bz2.compress(dump(*TWO))[:-30], "is cut off"),
        (bz2.compress(dump(*TWO))[:-2], "is cut off"),
        (gzip.compress(dump(*TWO), mtime=0)[:-30], "is cut off"),
        (pyzstd.compress(dump(*TWO))[:-30], "is cut off"),
        (dump(TWO[0], TWO[1].replace("</revision>", "")), "is damaged"),
        (dump(TWO[0].replace("</page>", ""), TWO[1]), "is damaged"),
        (dump(TWO[0].replace("<page>", ""), TWO[1]), "is damaged"),
        (dump(page("Otter", element="<text>&secret;</text>")), "is damaged"),
        (dump(page("", "Text.")), "a page has no title"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_with_the_cause(tmp_path, content, cause):
    with pytest.raises(InputError, match=rf"^\S*x\.xml\.bz2 .*{cause}.*\.$"):
        read(saved(tmp_path, content, "x.xml.bz2"))


def test_a_cut_off_download_leaves_no_half_index(shared, tmp_path):
    path = shared / "wikipedia" / "dumps" / "en-2022-cut-off.xml.bz2"
    with pytest.raises(InputError, match=re.escape(f"{path} is cut off")):
        build([path], tmp_path / "index", BuildOptions())
    assert not list(tmp_path.iterdir())
