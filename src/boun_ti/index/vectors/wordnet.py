"""WordNet 3.1 through nltk, fetched on first use."""

import io
import warnings
import zipfile
from typing import Any

import nltk
from nltk.corpus.reader import WordNetCorpusReader

from boun_ti.errors import DownloadError, InputError
from boun_ti.progress import log
from boun_ti.text.languages import Language

PACKAGE = "wordnet31"
ARCHIVE_URL = f"https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora/{PACKAGE}.zip"
HOW_TO_SUPPLY = f"Save {ARCHIVE_URL} as DIR/corpora/{PACKAGE}.zip, and set NLTK_DATA to DIR."


class _EnglishWordNet(WordNetCorpusReader):  # type: ignore[misc]
    def map_wn(self, version: str = "wordnet") -> None:
        """nltk maps synsets to those of WordNet 3.0 for other languages, which would need a second download."""


def load_wordnet(language: Language) -> Any:
    if language.code != "en":
        raise InputError(f"WordNet is English, and these articles are in {language.code!r}. Leave out --wordnet.")
    try:
        root = _installed() or _fetched()
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The multilingual functions")
            return _EnglishWordNet(root, None)
    except (OSError, ValueError, zipfile.BadZipFile) as error:
        raise InputError(f"nltk cannot read its copy of WordNet ({error}). {HOW_TO_SUPPLY}") from error


def _installed() -> Any:
    for name in f"corpora/{PACKAGE}/", f"corpora/{PACKAGE}.zip/{PACKAGE}/":
        try:
            return nltk.data.find(name)
        except LookupError:
            continue
    return None


def _fetched() -> Any:
    log.info("Fetching WordNet 3.1 (11 MB).")
    try:
        nltk.download(PACKAGE, quiet=True, raise_on_error=True, print_error_to=io.StringIO())
    except (OSError, ValueError, SyntaxError) as error:  # An error page in place of the list fails to parse.
        raise DownloadError(f"WordNet could not be fetched ({error}). {HOW_TO_SUPPLY}") from error
    if (root := _installed()) is None:
        raise DownloadError(f"WordNet was fetched, but nltk does not find it. {HOW_TO_SUPPLY}")
    return root
