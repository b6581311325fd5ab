import bz2
import re
from collections import Counter

import mwparserfromhell
import mwxml
import pytest
from hypothesis import given
from hypothesis import strategies as st

from boun_ti.text.languages import Language
from boun_ti.text.strings import Strings
from boun_ti.wikipedia.dumps.wikitext.markup import clean_wikitext, pages_of_texts
from boun_ti.wikipedia.pages import PageKind
from boun_ti.wikipedia.site import Marks, Site
from tests.wikipedia.dumps import listed

LEARNT = {
    "tr": Marks(files="Dosya", categories="Kategori", image_options="küçükresim|sağ"),
    "el": Marks(files="Αρχείο", image_options="μικρογραφία"),
}


def cleaned(wikitext, title="Otter", code="en"):
    site = Site(language=Language(code), marks=LEARNT.get(code, Marks()))
    return listed(pages_of_texts(Strings.of([title]), site, wikitexts=Strings.of([wikitext])))[0]


@pytest.mark.parametrize(
    ("wikitext", "text"),
    [
        ("near {{lang|tr|Bebek}}", "near Bebek"),
        ("near {{Lang-tr|Bebek}}, {{lang|tr|text=Ortaköy|italic=no}}", "near Bebek, Ortaköy"),
        ("{{nowrap|1=a {{small|big}} [[otter]]}} swims {{convert|5|km|mi}}", "a big otter swims 5 km"),
        ("the {{never heard of|de|Bosphorus|size=2}} strait", "the Bosphorus strait"),
        ("{{Quote|text=Fish first.|author=An otter}}", "Fish first."),
        ("{{Cleanup|section}}\n{{Infobox otter\n| size = large\n}}\nOtters.{{citation needed|date=May}}", "Otters."),
        ("x{{sfn|Smith|2001}} y{{cite web|title=Z}}{{#if:a|b}}{{DEFAULTSORT:Otter}}", "x y"),
        ("{{formatnum:1200}} otters", "1200 otters"),
    ],
)
def test_inline_templates_keep_their_words_and_others_leave_none(wikitext, text):
    assert cleaned(wikitext).text == text


@pytest.mark.parametrize(
    ("wikitext", "code"),
    [
        ("[[File:A.jpg|thumb|200px|An otter]]", "en"),
        ("[[image : A.jpg|An otter|thumb|upright=1.2|alt=Wet fur|x20px]]", "en"),
        ("[[File:A.jpg|thumb|An [[otter]]]]", "en"),
        ("[[File:A.jpg|thumb|An [https://example.org otter]]]", "en"),
        ("[[File:A.jpg|thumb|200px|An otter", "en"),
        ("<gallery mode=packed>\nFile:A.jpg|An otter\nB.jpg\n</gallery>", "en"),
        ("[[Dosya:A.pdf|An otter|küçükresim|sağ]][[Kategori:Samurlar]]", "tr"),
        ("[[αρχείο:A.pdf|μικρογραφία|An otter]]", "el"),
        ("[[Tiedosto:A.JPG|pienoiskuva|An otter]]", "fi"),
    ],
)
def test_an_image_leaves_only_its_caption(wikitext, code):
    assert cleaned(wikitext, code=code).text == "An otter"


@pytest.mark.parametrize(
    ("wikitext", "text"),
    [
        ("x<ref>Smith 2001</ref><!-- note -->&nbsp;y", "x y"),
        ('x<ref name="a/b" /> y<REF group=n>{{cite|\n\n[[Z]]}}</ref >', "x y"),
        ("&eacute;&#233;&#xE9; R&D &amp; &nosuch; co&shy;op", "ééé R&D & &nosuch; coop"),
        ("H<sub>2</sub>O<br/>ice <math>x^{{2}}</math>if a < b", "H2O\nice if a < b"),
        ("<nowiki>{{a}} [[b]] &lt;</nowiki>", "{{a}} [[b]] <"),
        ("'''''Otter''''' l'''amour'' ''Jaws'''s '''B'''ig", "Otter l'amour Jaws's Big"),
        ("__NOTOC__\n* [https://example.org/a_b?c=d a site]\n----\n#: snake_case", "a site\nsnake_case"),
        ("a[[Category:Otters|Sea]][[de:Otter]] [[:Category:Fish]] [[wikt:holt|den]]", "a Fish den"),
    ],
)
def test_references_comments_entities_and_tags_do_not_leak(wikitext, text):
    assert (cleaned(wikitext).text, cleaned(wikitext).links) == (text, [])


def test_an_anchor_takes_in_the_rest_of_its_word_unless_the_script_has_no_spaces():
    text = "[[Piter]]išpäi, [[город]]ах «[[Ока]]» [[भारत]]ीय। [[中国]]人 [[Oka]]×2"
    pages = pages_of_texts(Strings.of(["Page"]), Site(), wikitexts=Strings.of([text]))
    assert pages.link_anchors.tolist() == ["Piterišpäi", "городах", "Ока", "भारतीय", "中国", "Oka"]


def test_a_table_gives_each_distinct_cell_that_has_words():
    table = (
        '{| class="wikitable"\n|+ Pups\n! scope="col" | Name !! Sex\n|- align=left\n| Ada || style="x" | female || 12'
    )
    assert (
        cleaned(table + "\n|-\n| [[Bea|Bee]]\n| female\n|}\nAfter.").text == "Pups\nName\nSex\nAda\nfemale\nBee\nAfter."
    )


OPENERS = [
    "{{Infobox otter|size=",
    "{|\n| cell",
    "[[Sea",
    "[[Sea|salt",
    "[[File:A.jpg|thumb|",
    "<!-- note",
    "<ref>Smith",
]


@pytest.mark.parametrize("opener", [*OPENERS, "<nowiki>", "<gallery>", "<math>", "[https://example.org", "== Diet"])
def test_unclosed_markup_does_not_eat_later_paragraphs(opener):
    later = "\n\nThey eat [[fish]].<ref>Jones</ref>{{cn}}<!-- check -->\n\n== Range ==\nMost {{nowrap|coasts}}."
    page = cleaned("Otters swim.\n" + opener + later)
    assert page.sections[0][1].startswith("Otters swim.")
    assert page.sections[0][1].endswith("\nThey eat fish.")
    assert (page.sections[1:], page.links) == ([("Range", "Most coasts.")], [("Fish", "fish")])


@pytest.mark.parametrize(
    "opener", [*OPENERS, "{{", "{{nowrap|a", "<ref ", "<b", "a'''", "&", "__A", "&nbsp;{{\n}}", "="]
)
def test_megabytes_of_broken_markup_are_read_to_their_end(opener):
    """In quadratic time, any of these would take hours."""
    assert cleaned(opener * (2_000_000 // len(opener)) + "\n\nLast words.").text.endswith("Last words.")


def test_sections_and_links_come_with_their_names():
    page = cleaned(
        "{{Infobox|home=[[river_bank#Mud|banks]]}}\n[[sea  otter]]s and [[Otter: The Film|a ''film'']].\n"
        "==Diet== <!-- short -->\r\n[[#Range|Below]], [[éclair]].\n=== ''Wild'' [[fish]] ===\n"
    )
    assert page.sections == [("", "sea otters and a film."), ("Diet", "Below, éclair."), ("Wild fish", "")]
    assert page.links == [
        ("River bank", "banks"),
        ("Sea otter", "sea otters"),
        ("Otter: The Film", "a film"),
        ("Éclair", "éclair"),
        ("Fish", "fish"),
    ]


@given(st.text("aiıßéЖжǆ1 _\u00a0", min_size=1, max_size=8), st.sampled_from(["en", "tr"]))
def test_link_targets_are_spelled_as_the_site_spells_titles(title, code):
    expected = Site(language=Language(code)).normalise(title)
    assert [target for target, _ in cleaned(f"[[{title}]]", code=code).links] == [expected] * bool(expected)


@pytest.mark.parametrize(
    ("title", "wikitext", "code", "kind"),
    [
        ("Holt", "* [[A]]\n{{Disambiguation|geo}}", "en", PageKind.DISAMBIGUATION),
        ("Holt", "__DISAMBIG__", "en", PageKind.DISAMBIGUATION),
        ("Holt", "'''Holt''' may refer to:\n* [[A]]", "en", PageKind.DISAMBIGUATION),
        ("Holt (disambiguation)", "* [[A]]", "en", PageKind.DISAMBIGUATION),
        ("Holt", "{{Other uses|Holt (disambiguation)}}A den.{{disambiguation needed}}", "en", PageKind.ARTICLE),
        ("Holt", "'''Holt''' (also Holte) could mean:\n* [[A]]", "en", PageKind.DISAMBIGUATION),
        ("Holt", "A holt is a den. The word may refer to:\n* a burrow", "en", PageKind.ARTICLE),
        ("List of otters", "* [[A]]", "en", PageKind.LIST),
        ("Listeria", "A germ.", "en", PageKind.ARTICLE),
        ("Lontra", "{{disambigua}}", "it", PageKind.DISAMBIGUATION),
        ("Lontra", "{{nota disambigua}}Un animale.", "it", PageKind.ARTICLE),
        ("Βίδρα", "{{αποσαφήνιση}}", "el", PageKind.DISAMBIGUATION),
        ("Samur", "{{anlam ayrımı}}", "tr", PageKind.DISAMBIGUATION),
        ("Samurlar listesi", "* [[A]]", "tr", PageKind.LIST),
        ("Otters", " #Redirect: [[otter#Diet]]", "en", PageKind.REDIRECT),
    ],
)
def test_pages_are_told_apart_in_each_language(title, wikitext, code, kind):
    assert cleaned(wikitext, title, code).kind == kind


def test_pieces_of_wikitext_give_one_text_each():
    texts = clean_wikitext(Strings.of(["a\n==B==\nc\n==D==\n", "", "[[e]]"]), Site())
    assert texts.tolist() == ["a\nc\n", "", "e"]


def test_the_words_of_real_articles_agree_with_mwparserfromhell(shared):
    def words(text):
        return Counter(re.findall(r"[^\W\d_]+", text))

    ours, theirs = Counter(), Counter()
    with bz2.open(shared / "wikipedia" / "dumps" / "en-2021.xml.bz2") as file:
        for page, _ in zip(mwxml.Dump.from_file(file), range(8), strict=False):
            wikitext = next(page).text
            ours += words(" ".join(" ".join(section) for section in cleaned(wikitext).sections))
            theirs += words(mwparserfromhell.parse(re.sub(r"(?s)<ref[^>/]*>.*?</ref>", "", wikitext)).strip_code())
    # It keeps categories, image options and repeated cells, and drops the words of templates.
    assert (ours & theirs).total() > 0.95 * max(ours.total(), theirs.total()) > 10_000


@pytest.mark.parametrize(
    ("code", "title", "wikitext", "kind"),
    [
        ("et", "Saarmas", "Saarmas võib olla:\n* [[Saarmas (loom)]]\n* [[Saarmas, Harju]]", PageKind.DISAMBIGUATION),
        ("et", "Saarmas", "Saarmas on vald. Seal on [[Saarmas (küla)]] ja [[Saarmas (järv)]].", PageKind.ARTICLE),
        ("et", "Saarmas", "Saarmas on loom. Ta sööb:\n* [[Kala]]\n* [[Konn]]", PageKind.ARTICLE),
        ("cs", "Vydra", "Vydra má více významů. {{Rozcestník}}", PageKind.DISAMBIGUATION),
        ("cs", "Seznam vyder", "Vydra říční, vydra mořská.", PageKind.LIST),
    ],
)
def test_further_languages_have_their_disambiguation_pages_and_lists(code, title, wikitext, kind):
    pages = pages_of_texts(Strings.of([title]), Site(language=Language(code)), wikitexts=Strings.of([wikitext]))
    assert pages.kinds.tolist() == [kind]
