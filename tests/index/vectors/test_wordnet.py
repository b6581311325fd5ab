import math
import shutil
from collections import Counter
from urllib.error import URLError

import nltk
import numpy as np
import pytest

from boun_ti.errors import DownloadError, InputError
from boun_ti.index.vectors import wordnet
from boun_ti.index.vectors.reader import Queries
from boun_ti.index.vectors.wordnet import load_wordnet
from boun_ti.text.languages import Language
from boun_ti.text.strings import Strings
from tests.index.wikis import Page, index_of

PAGES = [
    Page("Car", "A car has wheels. The car is an auto, and the car has a motor."),
    Page("Car (lift)", "The car of an elevator rises. Each elevator car hangs from a cable."),
    Page("Doctor and physician", "doctor physician physician physician doc"),
    Page("Sofa", "Its title is not in its text."),
    Page("Zzyzx", "zzyzx has wheels"),
]


@pytest.fixture(scope="module")
def real_wordnet(shared):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(nltk.data, "path", [str(shared / "nltk_data")])
        loaded = wordnet.load_wordnet(Language("en"))
        patch.setattr(wordnet, "load_wordnet", lambda _: loaded)
        yield loaded


@pytest.fixture(scope="module")
def index(real_wordnet, tmp_path_factory):
    return index_of(PAGES, tmp_path_factory.mktemp("synonyms"), shard_size=2, wordnet=True)


def scores_of(index, words, synonyms):
    terms = index.vocabulary.find(Strings.of(words))
    assert (terms >= 0).all()
    queries = Queries(np.arange(len(words) + 1), terms, np.ones(len(words)), np.ones(len(words)))
    return index.vectors.scores(queries, np.arange(len(index)), synonyms)


def test_the_synset_that_fits_the_article_is_added_and_the_cosine_never_sees_it(index, tmp_path):
    assert (scores_of(index, ["automobile"], True) > 0).tolist() == [[True, False, False, False, False]]
    assert not scores_of(index, ["automobile"], False).any()
    plain = index_of(PAGES, tmp_path)
    assert (index.has_synonyms, plain.has_synonyms) == (True, False)
    assert scores_of(index, ["car", "wheels"], False).tolist() == scores_of(plain, ["car", "wheels"], False).tolist()


def test_weights_equal_a_plain_reading_of_the_paper(index, real_wordnet):
    def words(text):
        spaced = "".join(character if character.isalnum() else " " for character in text.lower())
        return [word for word in spaced.split() if word not in index.language.stop_words]

    counts = [Counter(words(page.lead)) for page in PAGES]
    for article, (page, own) in enumerate(zip(PAGES, counts, strict=True)):
        vector = Counter({word: n * math.log(len(PAGES) / sum(word in c for c in counts)) for word, n in own.items()})
        gained = Counter()
        for word in words(page.title):
            synsets = [set(words(" ".join(synset.lemma_names()))) for synset in real_wordnet.synsets(word)]
            fits = [sum(vector[member] for member in synset) / math.sqrt(len(synset)) for synset in synsets]
            best = synsets[fits.index(max(fits))] if synsets else set()
            gained |= dict.fromkeys(best - set(vector), vector[word])
        vector += gained
        expected = np.array(list(vector.values())) / math.hypot(*vector.values())
        assert scores_of(index, list(vector), True)[:, article] == pytest.approx(expected, abs=1e-6)


def test_other_languages_are_refused():
    with pytest.raises(InputError, match="WordNet is English"):
        load_wordnet(Language("tr"))


@pytest.fixture
def nltk_folder(tmp_path, monkeypatch):
    (tmp_path / "corpora").mkdir()
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    return tmp_path / "corpora"


def test_wordnet_is_fetched_on_first_use(shared, nltk_folder, monkeypatch):
    def download(package, **_):
        shutil.copy(shared / "nltk_data" / "corpora" / f"{package}.zip", nltk_folder)

    monkeypatch.setattr(nltk, "download", download)
    monkeypatch.setattr(wordnet, "_EnglishWordNet", lambda root, _: root)
    assert b"WordNet" in load_wordnet(Language("en")).join("LICENSE").open().read()


def test_a_failed_fetch_says_how_to_supply_it(nltk_folder, monkeypatch):
    def unreachable(*_, **__):
        raise URLError("no route")

    monkeypatch.setattr("nltk.downloader.urlopen", unreachable)
    with pytest.raises(DownloadError, match=r"no route.*wordnet31.zip, and set NLTK_DATA"):
        load_wordnet(Language("en"))


def test_a_damaged_copy_says_how_to_replace_it(nltk_folder):
    (nltk_folder / "wordnet31.zip").write_text("<html>301</html>")
    with pytest.raises(InputError, match="set NLTK_DATA"):
        load_wordnet(Language("en"))
