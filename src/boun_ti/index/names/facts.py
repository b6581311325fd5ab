"""What the wiki's own text says of its terms, phrases and articles."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial, reduce
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from boun_ti import _core
from boun_ti.columns.ragged import offsets_of, places_in_rows, row_maxima, row_of_each, row_sums
from boun_ti.index.names.aliases import Headings
from boun_ti.index.names.source import FIRST_YEAR, LAST_YEAR, Source
from boun_ti.index.names.table import USUAL_TOKENS, Facts, Keys, NameKeys, tokens_of
from boun_ti.index.storage.sorting import starts_of_runs
from boun_ti.jobs import Workers
from boun_ti.text.counting import Ids, tally
from boun_ti.text.tokens import AFTER_BREAK, CAPITAL, STOP

Integers = NDArray[np.int64]
Floats = NDArray[np.float32]

# Rarer terms are in too few sentences of the sample to say anything.
LISTED_TERMS = 1 << 19
# A wiki that is shorter than this cannot tell how common a word is.
FEWEST_TOKENS = 200_000
TOKENS_A_STEP = 1 << 20
# Years are sought in the first, capitals in the second, and the dates of a life in the last of these many tokens.
YEAR_TOKENS, OPENING_TOKENS, DATES_TOKENS = 500, 96, 24


@dataclass(frozen=True, eq=False)
class Uses:
    """How a sample of the wiki, of about USUAL_TOKENS tokens however large the wiki is, writes terms and phrases."""

    scale: float  # from uses in the sample to uses in USUAL_TOKENS, or NaN
    terms: Ids  # by term, then by 4 if it follows a break + 2 if it has a capital + 1 if it ends a phrase
    names: Integers  # those of several words that occur, ascending
    phrases: Integers  # for each of those, by whether its first and last words have capitals

    def term_facts(self) -> Facts:
        manners = list(self.terms.T)  # NumPy is slow to sum short rows
        uses, inside, capitals, endings = (
            reduce(np.add, some) for some in (manners, manners[:4], manners[2:4], manners[1::2])
        )
        return {
            "rate": np.log1p(uses * self.scale).astype(np.float32),
            "capitals": _share(capitals, inside),
            "endings": _share(endings, uses),
        }

    def phrase_facts(self, names: Integers) -> Facts:
        places = np.searchsorted(self.names, names)
        phrases = np.append(self.phrases, [[0, 0]], axis=0)[
            np.where(np.append(self.names, -1)[places] == names, places, -1)
        ]
        uses = phrases.sum(axis=1)
        return {"rate": np.log1p(uses * self.scale).astype(np.float32), "capitals": _share(phrases[:, 1], uses)}


def count_uses(source: Source, table: NameKeys, workers: Workers) -> Uses:
    lengths = tokens_of(source.lengths, source.language)
    # Matching takes twice as long for a unit as for a word, so half as many are read.
    lengths *= 1 + source.language.is_paired
    articles = np.arange(0, source.articles, int(lengths.sum()) // USUAL_TOKENS + 1)
    steps = np.split(articles, np.flatnonzero(np.diff(np.cumsum(lengths[articles]) // TOKENS_A_STEP)) + 1)
    listed = min(len(source.vocabulary), LISTED_TERMS)
    terms, phrases = np.zeros(8 * (listed + 1), np.uint32), []
    for term_uses, phrase_uses in workers.map(partial(_uses_in, source, table, listed), steps):
        tally(term_uses, terms)
        phrases.append(phrase_uses)
    tokens = int(source.lengths[articles].sum() if source.language.is_paired else terms.sum())
    terms[-8:] = 0
    plain, capitalised = (_counted_names(table, keys) for keys in zip(*phrases, strict=True))
    names = np.sort(np.concatenate([plain[0], capitalised[0]]))
    names = names[starts_of_runs(names)]
    by_name = np.zeros((len(names), 2), np.int64)
    for column, (some, counts) in enumerate((plain, capitalised)):
        by_name[np.searchsorted(names, some), column] = counts
    return Uses(USUAL_TOKENS / tokens if tokens >= FEWEST_TOKENS else np.nan, terms.reshape(-1, 8), names, by_name)


def _counted_names(table: NameKeys, keys: Sequence[Keys]) -> tuple[Integers, Integers]:
    """Sorted first, each key is looked up once, and the table is read in order."""
    distinct, counts = np.unique(np.concatenate(keys), return_counts=True)
    names = table.find(distinct)
    return names[names >= 0], counts[names >= 0]


def _uses_in(source: Source, table: NameKeys, listed: int, articles: Integers) -> tuple[Ids, tuple[Keys, Keys]]:
    """Return a place in `Uses.terms` for each use of a term, and the keys of phrases without and with capitals."""
    tokens = source.passages.tokens(articles)
    flags = tokens.flags
    flags[tokens.offsets[:-1][np.diff(tokens.offsets) > 0]] |= AFTER_BREAK
    # AFTER_BREAK and CAPITAL are the bits 16 and 8.
    manner = flags >> 2 & 6 | (np.roll(flags, -1) & (AFTER_BREAK | STOP) > 0)
    terms: NDArray[Any] = np.minimum(tokens.ids, listed) << 3 | manner
    if source.language.is_paired:
        # A pair is also a use of its first unit.
        pairs = np.flatnonzero(source.is_pair[tokens.ids])
        units = np.minimum(source.word_ids[tokens.ids[pairs]], listed)
        terms = np.append(terms, units << 3 | manner[pairs])
    return terms, _core.likely_names(table, tokens, source.hashes)


def _share(some: NDArray[Any], whole: NDArray[Any]) -> Floats:
    """Pull a share of few uses towards a half."""
    return np.where(whole > 0, (some + 0.25) / (whole + 0.5), np.nan).astype(np.float32)


def opening_facts(source: Source, headings: Headings) -> Facts:
    """Return what each article's title and opening tell. `proper` is NaN where they leave it open."""
    openings = source.passages.openings(headings.articles, YEAR_TOKENS)
    dated = np.flatnonzero(source.years[openings.ids])
    years, offsets = source.years[openings.ids[dated]].astype(np.float32), np.searchsorted(dated, openings.offsets)
    early = np.where(dated - openings.offsets[row_of_each(offsets)] < DATES_TOKENS, years, np.nan)
    born, died = -row_maxima(-early, offsets, np.nan), row_maxima(early, offsets, np.nan)
    title_year = (
        headings.titles.str.extract(r"(?-u:\b)(?:born |b\. )?([0-9]{4})(?-u:\b)", 0)
        .cast(pl.Float32, strict=False)
        .to_numpy()
    )
    letters = "A-Za-z0-9" if source.language.code == "en" else r"\w·•・＝"
    ornate = f"^[^ ,(]*[^{letters} ,()'’–-]|^\\w[·•・]\\w$"
    return {
        "proper": _are_proper(source, headings),
        "ornate": headings.titles.str.contains(ornate).to_numpy().astype(np.float32),
        "words": np.diff(headings.words.offsets).astype(np.float32),
        "title_year": np.where((title_year >= FIRST_YEAR) & (title_year <= LAST_YEAR), title_year, np.nan),
        "first_year": -row_maxima(-years, offsets, np.nan),
        "last_year": row_maxima(years, offsets, np.nan),
        "born": born,
        "died": np.where(died > born, died, np.nan),
    }


def _are_proper(source: Source, headings: Headings) -> Floats:
    """Every title begins with a capital, so its later words tell. For a title of one word, its own article does."""
    words, openings = headings.words, headings.openings
    is_later = (places_in_rows(words.offsets) > 0) & (words.flags & STOP == 0) & ~source.is_wordless[headings.terms]
    last_later = row_maxima(np.where(is_later, np.arange(len(is_later)), -1), words.offsets, -1)
    by_title = np.append(words.flags & CAPITAL > 0, np.nan)[last_later]

    first = np.append(headings.terms, -1)[words.offsets[:-1]]
    is_own = openings.ids == first[row_of_each(openings.offsets)]
    is_inside = is_own & (openings.flags & AFTER_BREAK == 0) & (places_in_rows(openings.offsets) > 0)
    capitals = row_sums(is_inside & (openings.flags & CAPITAL > 0), openings.offsets)
    plain = np.diff(offsets_of(is_own & (openings.flags & CAPITAL == 0))[openings.offsets])
    by_text = np.where(capitals + plain > 0, capitals / np.maximum(capitals + plain, 1), np.nan)
    return np.where(last_later >= 0, by_title, by_text).astype(np.float32)
