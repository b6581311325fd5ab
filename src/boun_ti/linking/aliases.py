"""The names that only the posts teach: initials, clipped words and misspellings of what they talk about."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from boun_ti._core import RARE_RATE
from boun_ti.columns.ragged import renumbered
from boun_ti.index.names.table import Keys, Kind, word_keys
from boun_ti.linking.candidates import Candidates
from boun_ti.linking.model.forests import Integers
from boun_ti.linking.pool import Pool
from boun_ti.text.languages import Language
from boun_ti.text.strings import Strings

# Aliases are sought for this many articles, each with at least this many voices to be expected.
LEADING_ARTICLES, FEWEST_VOICES = 150, 2
SHORTEST_MISSPELT, CLIPPED_LETTERS = 5, 3
WORDS_FOR_THREADS = 5000
_WORD = re.compile(r"\w+")


def learnt_candidates(pool: Pool, candidates: Candidates, chances: NDArray[np.float32]) -> list[Candidates]:
    articles, places = renumbered(candidates.articles, len(pool.index))
    voices = np.bincount(places, chances * pool.mentions.name_voices[candidates.names], len(articles))
    if not len(leading := (voices >= FEWEST_VOICES).nonzero()[0]):
        return []
    leading = articles[leading[np.argsort(-voices[leading], kind="stable")[:LEADING_ARTICLES]]]
    leading = leading[pool.index.names.article_facts(leading)["proper"] > 0.5]
    if not len(leading):
        return []
    titles = [_Title.of(title, pool.index.language) for title in pool.index.titles.take(leading).tolist()]
    return [_abbreviated(pool, leading, titles), _misspelt(pool, leading, titles)]


class _Title(NamedTuple):
    abbreviations: Keys
    long_words: list[str]

    @staticmethod
    @lru_cache(4096)
    def of(title: str, language: Language) -> _Title:
        words = _WORD.findall(language.fold(re.sub(r"(.)(, .*| \(.*\))$", r"\1", title)))
        words = [word for word in words if not word.isdigit() and (len(word) == 1 or word not in language.stop_words)]
        abbreviations = word_keys(Strings.of(set(_abbreviations(words)) - set(words)))
        return _Title(abbreviations, [word for word in words if len(word) >= SHORTEST_MISSPELT])


def _abbreviations(words: list[str]) -> Iterator[str]:
    """Yield "cfc" for Chelsea F.C., "libdem" for Liberal Democrats, and "dems" for the Democratic Party."""
    if len(words) < 2:
        return
    clipped = [word[:CLIPPED_LETTERS] for word in words[:2]]
    yield "".join(word[0] for word in words)
    for spelling in clipped[0], "".join(clipped):
        yield from (spelling, spelling + "s")
    yield from ("".join(words[:2]), "".join(words[-2:]), "".join(words))


def _abbreviated(pool: Pool, articles: Integers, titles: list[_Title]) -> Candidates:
    names = pool.view.find_names(np.concatenate([title.abbreviations for title in titles]))
    used = (names >= 0).nonzero()[0]
    meant = articles.repeat([len(title.abbreviations) for title in titles])
    return Candidates.of(names[used], meant[used], Kind.INITIALS)


def _misspelt(pool: Pool, articles: Integers, titles: list[_Title]) -> Candidates:
    """Pair each word that the index lacks, or hardly has, with the titles that have a word one slip away."""
    from rapidfuzz.distance import OSA
    from rapidfuzz.process import cdist

    right = [word for title in titles for word in title.long_words]
    odd = pool.view.rare_words(RARE_RATE, SHORTEST_MISSPELT)
    scorer: Any = OSA.distance
    spelt = pool.mentions.words.strings.take(odd).tolist()
    workers = pool.threads if len(odd) >= WORDS_FOR_THREADS else 1
    distances = cdist(right, spelt, scorer=scorer, score_cutoff=1, dtype=np.uint8, workers=workers)
    words, typed = np.divmod(np.flatnonzero(distances == 1), len(odd))
    meant = articles.repeat([len(title.long_words) for title in titles])
    return Candidates.of(pool.word_names[odd[typed]], meant[words], Kind.RESPELT)
