import pickle
import subprocess
import sys

import numpy as np
import pytest

from boun_ti.index.lexicon.phrases import DISAMBIGUATION, REDIRECT, SHORT_TITLE, TITLE
from boun_ti.text.strings import Strings
from boun_ti.text.tokenizer import tokenize
from boun_ti.text.tokens import AFTER_BREAK, CAPITAL, STOP
from boun_ti.topics.search import search_articles
from tests.index.wikis import RIVER, Page, index_of

OTTER, EEL, PIKE_FISH, PIKE_WEAPON, LEAGUE = range(5)


@pytest.fixture(scope="module")
def river(tmp_path_factory):
    return index_of(RIVER, tmp_path_factory.mktemp("river"))


def tokens_of(index, *texts):
    return tokenize(Strings.of(texts), index.language)


def test_only_articles_can_be_topics(river):
    assert river.titles.tolist() == ["Otter", "Eel", "Pike (fish)", "Pike (weapon)", "EEL"]
    assert river.revision_ids.tolist() == [11, 12, 15, 16, 19]
    assert river.page_ids.tolist() == [110, 120, 150, 160, 190]
    assert river.url(PIKE_FISH) == "https://wiki.example/wiki/Pike_(fish)"
    assert river.vocabulary.find(Strings.of(["gudgeon", "glossary"])).tolist() == [-1, -1]


def test_a_vector_comes_from_the_text_alone(river):
    terms = river.vocabulary.find(Strings.of(["anguilla", "weapon", "the", "diet", "fish"]))
    assert river.document_frequencies[terms].tolist() == [0, 0, 0, 1, 3]
    assert river.idf[terms] == pytest.approx(np.log([5, 5, 5, 5, 5 / 3]))


@pytest.mark.parametrize(
    ("typed", "article"),
    [
        ("Eel", EEL),
        ("eel", EEL),
        ("EEL", LEAGUE),
        (" pike_(FISH) ", PIKE_FISH),
        ("freshwater EEL", EEL),
        ("Yellow eel (stage)", EEL),
        ("anguilla", EEL),
        ("Pike", -1),
        ("List of fish", -1),
        ("Loop one", -1),
        ("", -1),
    ],
)
def test_titles_are_found_as_people_type_them(river, typed, article):
    assert river.find_titles([typed]).tolist() == [article]


def test_titles_are_found_whatever_their_case_or_composition(tmp_path):
    index = index_of([Page("İzmir", "port"), Page("Straße", "road"), Page("Café", "coffee")], tmp_path)
    assert index.find_titles(["izmir", "IZMIR", "STRASSE", "cafe\u0301"]).tolist() == [0, 0, 1, 2]


def test_redirects_keep_their_exact_titles(river):
    offsets, titles = river.redirects([EEL, OTTER])
    assert offsets.tolist() == [0, 3, 3]
    assert set(titles.tolist()) == {"Anguilla", "Freshwater eel", "Yellow eel (stage)"}


def test_passages_keep_order_sections_and_flags(river):
    sections = river.passages.sections([OTTER, EEL])
    assert sections.offsets.tolist() == [0, 3, 4]
    assert sections.headings.tolist() == ["", "Diet", "Range", ""]
    assert sections.tokens.terms(1) == ["diet", "it", "eats", "eel", "and", "crayfish"]
    flags = sections.tokens.take(np.array([1])).flags
    assert flags.tolist() == [CAPITAL, STOP | CAPITAL | AFTER_BREAK, 0, 0, STOP | AFTER_BREAK, 0]
    assert river.passages.tokens([EEL, OTTER]).terms(1)[-2:] == ["elver", "bridge"]


def test_links_follow_redirects_and_leave_out_the_rest(river):
    assert [column.tolist() for column in river.links.outgoing([OTTER, LEAGUE])] == [[0, 1, 1], [EEL]]
    assert river.links.incoming([EEL])[1].tolist() == [OTTER, PIKE_FISH]
    assert river.links.in_degrees([EEL, PIKE_WEAPON]).tolist() == [2, 0]


def test_a_phrase_knows_how_it_names_each_article(river):
    phrases = river.lexicon.find(tokens_of(river, "PIKE", "eel", "yellow eel", "holts", "unheard of", "!"))
    assert (phrases >= 0).tolist() == [True, True, True, False, False, False]
    senses = river.lexicon.senses(phrases[:3])
    both = SHORT_TITLE | DISAMBIGUATION
    assert senses.offsets.tolist() == [0, 2, 4, 5]
    assert senses.articles.tolist() == [PIKE_FISH, PIKE_WEAPON, EEL, LEAGUE, EEL]
    assert senses.kinds.tolist() == [both, both, TITLE, TITLE, REDIRECT]
    assert senses.counts.tolist() == [0, 0, 2, 0, 0]


def test_phrases_are_matched_within_each_text(river):
    matches = river.lexicon.match(tokens_of(river, "zzz river otter ate a yellow", "", "eel"))
    assert list(zip(matches.starts.tolist(), matches.lengths.tolist(), strict=True)) == [(1, 2), (2, 1), (6, 1)]
    assert river.lexicon.tokens(matches.phrases).terms(0) == ["river", "otter"]


def test_asking_about_nothing_gives_nothing(river):
    none = np.zeros(0, np.int64)
    assert len(river.passages.tokens(none)) == len(river.lexicon.tokens(none)) == len(river.find_titles([])) == 0
    assert len(river.lexicon.senses(none).phrases) == len(river.lexicon.match(tokens_of(river)).starts) == 0
    assert river.fulltext.matching(none, [OTTER]).tolist() == [False]
    assert river.fulltext.matching([200], none).tolist() == []


def test_search_lists_the_title_then_names_then_texts(river):
    rows = search_articles(river, "eel", 10).select("title", "match").rows()
    assert rows == [("Eel", "title"), ("EEL", "name"), ("Otter", "text")]
    assert search_articles(river, 'spear AND ("', 10)["title"].to_list() == ["Pike (weapon)"]
    assert search_articles(river, "zzz", 10).is_empty()


def test_an_index_can_be_sent_to_another_process(river):
    copy = pickle.loads(pickle.dumps(river))
    assert (copy.fingerprint, copy.titles[EEL]) == (river.fingerprint, "Eel")


def test_opening_loads_no_heavy_library(river):
    code = (
        "import sys; from boun_ti.index.reader import open_stored; open_stored(sys.argv[1]).find_titles(['eel']);"
        "print({'numba', 'tantivy', 'scipy', 'nltk', 'distributed'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code, river.folder], text=True).strip() == "set()"
