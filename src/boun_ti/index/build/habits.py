"""What a wiki's own text tells of a language that has no word list or no stemmer here."""

from collections import Counter
from dataclasses import replace

import numpy as np

from boun_ti.columns.ragged import row_of_each
from boun_ti.index.names.facts import FEWEST_TOKENS
from boun_ti.index.names.inflections import COMMON_TERMS
from boun_ti.index.names.source import Source
from boun_ti.text.languages import SHORTEST_STEM, Language, spell
from boun_ti.text.tokens import AFTER_BREAK, CAPITAL

SAMPLE_TOKENS = 1 << 20
# A function word is common and seldom has a capital. It ends phrases far less often than other words do, and it is
# in nearly as many articles as if its uses were scattered at random.
LEAST_RATE, MOST_CAPITALS, MOST_ENDINGS, LEAST_SPREAD = 1 / 2000, 0.1, 0.45, 0.75
LONGEST_FUNCTION_WORD = 5
# An ending leaves another word when it is taken from this share of all words, and of those that end so.
LEAST_OF_ALL, LEAST_OF_ITS_OWN = 0.0005, 0.08
LONGEST_ENDING, MOST_LEARNT_ENDINGS, FEWEST_WORDS = 6, 120, 5


def with_habits(source: Source) -> Language:
    """Return the wiki's language, with what it lacks filled in."""
    language = source.language
    if language.is_paired:
        return language
    function_words = frozenset() if language.is_listed else _function_words(source)
    return replace(language, function_words=function_words, endings=() if language.has_stemmer else _endings(source))


def _function_words(source: Source) -> frozenset[str]:
    tokens = source.passages.tokens(np.arange(0, source.articles, int(source.lengths.sum()) // SAMPLE_TOKENS + 1))
    if len(tokens.ids) < FEWEST_TOKENS:
        return frozenset()
    uses, follows_break, found = np.bincount(tokens.ids), tokens.flags & AFTER_BREAK > 0, set()
    endings = np.bincount(tokens.ids, np.roll(follows_break, -1)) / follows_break.mean()
    capitals = np.bincount(tokens.ids, tokens.flags & (CAPITAL | AFTER_BREAK) == CAPITAL)
    is_likely = (uses >= LEAST_RATE * uses.sum()) & (endings < MOST_ENDINGS * uses) & (capitals < MOST_CAPITALS * uses)
    held = np.flatnonzero(is_likely[tokens.ids])
    articles = np.bincount(np.unique(row_of_each(tokens.offsets)[held] << 32 | tokens.ids[held]) & 0xFFFFFFFF)
    for term in np.flatnonzero(is_likely).tolist():
        word, at_random = source.vocabulary.strings[term], -np.expm1(-np.diff(tokens.offsets) * uses[term] / uses.sum())
        if articles[term] >= LEAST_SPREAD * at_random.sum() and len(spell(word)) <= LONGEST_FUNCTION_WORD:
            found.add(word)
    return frozenset(word for word in found if not word.isdigit())


def _endings(source: Source) -> tuple[str, ...]:
    common = source.vocabulary.strings.take(np.arange(min(len(source.vocabulary), COMMON_TERMS)))
    words = {word for word in map(spell, common.tolist()) if not word[0].isdigit()}
    cuts = [(word, cut) for word in words for cut in range(max(len(word) - LONGEST_ENDING, SHORTEST_STEM), len(word))]
    ending_so = Counter(word[cut:] for word, cut in cuts)
    leaving_word = Counter(word[cut:] for word, cut in cuts if word[:cut] in words)
    least = max(LEAST_OF_ALL * len(words), FEWEST_WORDS)
    found = [
        (-count, end) for end, count in leaving_word.items() if count >= max(least, LEAST_OF_ITS_OWN * ending_so[end])
    ]
    return tuple(ending for _, ending in sorted(found)[:MOST_LEARNT_ENDINGS])
