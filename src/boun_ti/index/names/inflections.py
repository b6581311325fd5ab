"""The forms of the wiki's commonest words."""

from collections.abc import Iterator

import numpy as np
import polars as pl
from numpy.typing import NDArray

from boun_ti.columns.ragged import row_of_each
from boun_ti.index.lexicon.phrases import REDIRECT, TITLE
from boun_ti.index.names.aliases import Aliases
from boun_ti.index.names.source import Source
from boun_ti.index.names.table import Kind, final_stems
from boun_ti.text.languages import Language
from boun_ti.text.strings import Strings
from boun_ti.text.tokens import Tokens
from boun_ti.text.vocabulary import Vocabulary

# An index numbers its terms from the commonest down. Only this many have other forms.
COMMON_TERMS = 1 << 16
# Two words share a root of at least this many letters, after which a title and the other word have at most these.
SHORTEST_ROOT, TITLE_ENDING, OTHER_ENDING = 4, 1, 3


def find_inflections(source: Source) -> NDArray[np.uint32]:
    """Return two rows, with the commonest and the shortest form of the word that each common term is a form of."""
    common = Vocabulary()
    common.add(source.vocabulary.strings.take(np.arange(min(len(source.vocabulary), COMMON_TERMS))))
    words = np.arange(source.stop_words, len(common))
    keys = (_singulars if source.language.code == "en" else _stems)(common, words, source.language)
    inflections = np.tile(np.arange(len(common), dtype=np.uint32), (2, 1))
    by_length = np.argsort(np.diff(common.strings.offsets)[words], kind="stable")
    for row, order in enumerate((np.arange(len(words)), by_length)):
        _, firsts, places = np.unique(keys[order], return_index=True, return_inverse=True)
        inflections[row, words[order]] = words[order][firsts][places]
    return inflections


def inflected_aliases(source: Source) -> Iterator[Aliases]:
    """Yield each common word as a name of the articles that a word with its stem, or its root, is the title of."""
    terms = np.arange(source.stop_words, min(len(source.vocabulary), COMMON_TERMS), dtype=np.uint32)
    terms = terms[~source.is_wordless[terms]]
    spelt = source.vocabulary.strings.take(terms).tolist()
    words = pl.DataFrame(
        [terms, spelt, source.language.stem(spelt)], {"term": pl.UInt32, "word": pl.String, "key": pl.String}
    )
    phrases = source.lexicon.find(
        Tokens(source.vocabulary, terms, np.zeros(len(terms), np.uint8), np.arange(len(terms) + 1))
    )
    senses = source.lexicon.senses(phrases[phrases >= 0])
    named = words[np.flatnonzero(phrases >= 0)[row_of_each(senses.offsets)]].with_columns(article=senses.articles)
    for kind, inflections, titles in (
        (Kind.STEM, words, named.filter(senses.kinds & (TITLE | REDIRECT) > 0)),
        (Kind.ROOT, _roots(words, OTHER_ENDING), _roots(named.filter(senses.kinds & TITLE > 0), TITLE_ENDING)),
    ):
        pairs = inflections.join(titles, "key").filter(pl.col("term") != pl.col("term_right"))
        articles = pairs["article"].to_numpy().astype(np.int64)
        yield Aliases(source.hashes[pairs["term"].to_numpy()], np.arange(len(pairs) + 1), articles, kind)


def _roots(words: pl.DataFrame, longest_ending: int) -> pl.DataFrame:
    word = pl.col("word")
    cut = [words.with_columns(key=word.str.head(-ending) if ending else word) for ending in range(longest_ending + 1)]
    letters = pl.col("key").str.len_chars()
    return pl.concat(cut).filter(letters >= SHORTEST_ROOT + (letters < word.str.len_chars()))


def _stems(common: Vocabulary, words: NDArray[np.int64], language: Language) -> NDArray[np.int64]:
    return Vocabulary().add(final_stems(common.strings.take(words), language, common)).astype(np.int64)


def _singulars(common: Vocabulary, words: NDArray[np.int64], language: Language) -> NDArray[np.int64]:
    """English stems join too much, such as "community" and "communism". Here they only confirm a plural."""
    strings, singulars = common.strings, words.copy()
    places = np.flatnonzero(
        (strings.data[strings.offsets[words + 1] - 1] == ord("s")) & (np.diff(strings.offsets)[words] > 3)
    )
    plurals = strings.take(words[places]).tolist()
    stems = language.stem(plurals)
    for ending, singular in ("ies", "y"), ("es", ""), ("s", ""):
        rows = [row for row, plural in enumerate(plurals) if plural.endswith(ending)]
        guesses = [plurals[row].removesuffix(ending) + singular for row in rows]
        found = common.find(Strings.of(guesses))
        fits = np.array([stems[row] == stem for row, stem in zip(rows, language.stem(guesses), strict=True)], np.bool_)
        singulars[places[rows][fits & (found >= 0)]] = found[fits & (found >= 0)]
    return singulars
