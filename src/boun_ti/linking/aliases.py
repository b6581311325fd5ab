"""The names that only the posts teach: initials, clipped words and misspellings of what they talk about."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from boun_ti.columns.ragged import lengths_of
from boun_ti.index.names.table import Kind, word_keys
from boun_ti.linking.candidates import Candidates, Integers
from boun_ti.linking.pool import Pool
from boun_ti.text.languages import Language
from boun_ti.text.strings import Strings

# Aliases are sought for this many articles, each with at least this many voices to be expected.
LEADING_ARTICLES, FEWEST_VOICES = 150, 2
SHORTEST_MISSPELT, CLIPPED_LETTERS = 5, 3
RARE_RATE = 4  # about 3 in a million tokens
_WORD = re.compile(r"\w+")


def learnt_candidates(pool: Pool, candidates: Candidates, chances: NDArray[np.float32]) -> Candidates:
    articles, places = candidates.numbered_articles
    voices = np.bincount(places, chances * pool.mentions.name_voices[candidates.names], len(articles))
    leading = np.argsort(-voices, kind="stable")[:LEADING_ARTICLES]
    leading = articles[leading[voices[leading] >= FEWEST_VOICES]]
    leading = leading[pool.index.names.article_facts(leading)["proper"] > 0.5]
    if not len(leading):
        return Candidates.of(leading, leading, Kind.INITIALS)
    titles = [_words_of(title, pool.index.language) for title in pool.index.titles.take(leading).tolist()]
    return Candidates.merged(_abbreviated(pool, leading, titles), _misspelt(pool, leading, titles))


@lru_cache(4096)
def _words_of(title: str, language: Language) -> tuple[str, ...]:
    words = _WORD.findall(language.fold(re.sub(r"(.)(, .*| \(.*\))$", r"\1", title)))
    return tuple(word for word in words if not word.isdigit() and (len(word) == 1 or word not in language.stop_words))


def _abbreviations(words: tuple[str, ...]) -> Iterator[str]:
    """Yield "cfc" for Chelsea F.C., "libdem" for Liberal Democrats, and "dems" for the Democratic Party."""
    if len(words) < 2:
        return
    clipped = [word[:CLIPPED_LETTERS] for word in words[:2]]
    yield "".join(word[0] for word in words)
    for spelling in clipped[0], "".join(clipped):
        yield from (spelling, spelling + "s")
    yield from ("".join(words[:2]), "".join(words[-2:]), "".join(words))


def _abbreviated(pool: Pool, articles: Integers, titles: list[tuple[str, ...]]) -> Candidates:
    pairs = [(row, alias) for row, words in enumerate(titles) for alias in set(_abbreviations(words)) - set(words)]
    keys, known = word_keys(Strings.of(alias for _, alias in pairs)), pool.mentions.names["key"]
    held = np.flatnonzero(np.isin(known, keys))
    name_of = dict(zip(known[held].tolist(), held.tolist(), strict=True))
    names = np.array([name_of.get(key, -1) for key in keys.tolist()], np.int64)
    return Candidates.of(names, articles[[row for row, _ in pairs]], Kind.INITIALS).take(names >= 0)


def _misspelt(pool: Pool, articles: Integers, titles: list[tuple[str, ...]]) -> Candidates:
    """Pair each word that the index lacks, or hardly has, with the titles that have a word one slip away."""
    from rapidfuzz.distance import OSA
    from rapidfuzz.process import cdist

    owners = defaultdict(list)
    for article, title in zip(articles.tolist(), titles, strict=True):
        for word in title:
            if len(word) >= SHORTEST_MISSPELT:
                owners[word].append(article)
    words, right = pool.mentions.words, list(owners)
    is_rare = ~(pool.index.names.term_facts(words.ids)["rate"] > RARE_RATE)
    is_long = lengths_of(words.strings.offsets) >= SHORTEST_MISSPELT
    odd = np.flatnonzero(is_rare & is_long & (pool.mentions.word_names >= 0) & bool(right))
    scorer: Any = OSA.distance
    near = np.argwhere(cdist(right, words.strings.take(odd).tolist(), scorer=scorer, score_cutoff=1) == 1)
    pairs = np.array([(odd[typed], article) for word, typed in near for article in owners[right[word]]], np.int64)
    pairs = pairs.reshape(-1, 2)
    return Candidates.of(pool.mentions.word_names[pairs[:, 0]], pairs[:, 1], Kind.RESPELT)
