import pytest

from boun_ti import InputError
from boun_ti.text.languages import language
from boun_ti.text.strings import Strings
from boun_ti.topics.exclusion import Exclusion


@pytest.mark.parametrize(
    ("code", "keyword", "excluded", "kept"),
    [
        ("en", "Obama", ["Barack Obama", "The Obamas", "Obama's dog", "Obama–Biden"], ["Obamacare"]),
        ("en", "#tax", ["Taxes", "Flat tax (law)"], ["Taxi"]),
        ("en", "party", ["Political parties"], ["Part", "Partying"]),
        ("en", "woman", ["Women's rights"], ["Man"]),
        ("en", "big bird", ["Big Bird", "Big birds"], ["Bird big", "Big", "Bird"]),
        ("en", "university", ["Universities"], ["Universe"]),
        ("en", "new", ["New York"], ["BBC News"]),
        ("en", "news", ["BBC News"], ["New York"]),
        ("en", "mar", ["Mar del Plata"], ["Mars"]),
        ("en", "aid", ["First aid", "Hearing aids"], ["HIV/AIDS"]),
        ("en", "aids", ["HIV/AIDS"], ["First aid"]),
        ("en", "ngo", ["NGO", "List of NGOs"], []),
        ("en", "cafe", ["Cafes"], ["Caves"]),
        ("en", "wolf", ["Wolves"], []),
        ("en", "oman", ["Oman"], ["The Omen"]),
        ("en", "indium", ["Indium"], ["India"]),
        ("en", "referendum", ["Referenda", "Referendums"], []),
        ("it", "gatto", ["Gatti neri"], ["Cane"]),
    ],
)
def test_titles_with_a_keyword_or_its_plural_are_excluded(code, keyword, excluded, kept):
    marks = Exclusion([keyword], language(code)).excludes(Strings.of(excluded + kept))
    assert marks.tolist() == [True] * len(excluded) + [False] * len(kept)


def test_a_keyword_needs_a_word():
    with pytest.raises(InputError, match="holds no word"):
        Exclusion(["!!"], language("en"))
