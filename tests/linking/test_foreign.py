import pytest

from boun_ti import Index, open_index
from boun_ti._core import is_sure_in_foreign_post
from boun_ti.index.names import facts
from boun_ti.index.names.table import Kind
from boun_ti.linking.mentions.shapes import Case, Form
from tests.index.wikis import index_of
from tests.linking.conftest import PAGES
from tests.linking.test_links import many, meanings


@pytest.mark.parametrize(
    ("form", "case", "kind", "proper", "chance", "is_sure"),
    [
        (Form.PLAIN, Case.CAPITAL, Kind.REDIRECT, 1, 0.5, True),
        (Form.HASHTAG, Case.UNCASED, Kind.TITLE, 1, 0.5, True),
        (Form.PLAIN, Case.OPENING, Kind.TITLE, 1, 0.7, False),
        (Form.PLAIN, Case.CAPITAL, Kind.TITLE, 0, 0.85, False),
        (Form.PLAIN, Case.CAPITAL, Kind.LAST_WORD, 1, 0.85, False),
        (Form.PLAIN, Case.CAPITAL, Kind.LAST_WORD | Kind.LONGER_NAME, 1, 0.85, True),
        (Form.HANDLE_PIECE, Case.UNCASED, Kind.TITLE, 1, 0.85, False),
        (Form.HANDLE_PIECE, Case.UNCASED, Kind.RESPELT, 0, 0.95, True),
    ],
)
def test_the_less_a_name_is_the_articles_own_the_surer_it_must_be(form, case, kind, proper, chance, is_sure):
    assert is_sure_in_foreign_post(form | case << 3, kind, proper, chance) == is_sure


def test_a_language_with_no_list_of_function_words_is_known_by_words_that_the_wiki_lacks(tmp_path, monkeypatch):
    monkeypatch.setattr(facts, "FEWEST_TOKENS", 0)
    wiki = Index(index_of(PAGES, tmp_path / "wiki", shard_size=len(PAGES)))
    english = meanings(wiki, many("the small cat purrs and hunts mice"))
    indonesian = meanings(wiki, many("rumah baru Ysolde Marrowgate pakai cat warna biru"))
    assert english["cat"] == "Cat" and indonesian == {"Ysolde Marrowgate": "Ysolde Marrowgate"}


def test_spanish_posts_give_sure_names_and_no_false_friends(shared, sample_index):
    links = open_index(sample_index).links(shared / "posts/languages/es-catalonia-2019.jsonl.gz").dropna()
    assert len(links) > 100 and (links["kind"] == "name").mean() > 0.95
    assert not links["mention"].isin(["Hoy", "Dice", "Tienen", "Bueno"]).any()
