"""The other names that titles and first sentences give articles: surnames, acronyms and "also known as"."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from boun_ti.columns.ragged import Offsets, offsets_of, places_in_rows, row_maxima, row_of_each, spans_of
from boun_ti.index.names.source import Source
from boun_ti.index.names.table import Keys, Kind
from boun_ti.text.strings import Strings
from boun_ti.text.tokens import AFTER_BREAK, CAPITAL, STOP, Tokens
from boun_ti.text.vocabulary import hash_strings

Integers = NDArray[np.int64]

LONGEST_ALIAS = 4
# An alias with capitals comes before this many plain words, and a plain one within this many tokens of the title.
PLAIN_WORDS_BEFORE, ASIDE_TOKENS = 6, 5
LEAD_TOKENS = 32


@dataclass(frozen=True, eq=False)
class Aliases:
    """Alias i has the words `hashes[offsets[i]:offsets[i + 1]]`."""

    hashes: Keys
    offsets: Offsets
    articles: Integers
    kinds: Integers | int
    anchors: NDArray[np.uint32] | int = 0


@dataclass(frozen=True, eq=False)
class Headings:
    """Some articles' titles, without what follows a comma or stands in brackets, and their first tokens."""

    articles: Integers
    titles: pl.Series
    words: Tokens  # in a vocabulary of their own
    terms: Integers  # of `words`, in the index
    openings: Tokens

    @classmethod
    def of(cls, source: Source, articles: Integers, tokens_read: int) -> Headings:
        from boun_ti.text.tokenizer import tokenize

        titles = pl.Series(source.titles.articles.take(articles).tolist(), dtype=pl.String)
        words = tokenize(Strings.of_series(titles.str.replace(r"(.)(, .*| \(.*\))$", "$1")), source.language)
        return cls(articles, titles, words, source.terms.ids_of(words), source.passages.openings(articles, tokens_read))


def title_aliases(source: Source, headings: Headings) -> Iterator[Aliases]:
    for starts, lengths, rows, kind in _title_parts(source, headings):
        places, offsets = spans_of(starts.ravel(), lengths.ravel())
        terms, offsets = headings.terms[places], offsets[:: starts.shape[1]].copy()
        for hashes in source.spellings:
            yield Aliases(hashes[terms], offsets, headings.articles[rows], kind)


def _title_parts(source: Source, headings: Headings) -> Iterator[tuple[Integers, Integers, Integers, Kind]]:
    """Yield rows of one or two stretches of tokens, and each row's title. A run of units counts as one word."""
    tokens, terms = headings.words, headings.terms
    cut = np.flatnonzero(headings.titles.str.contains(", ", literal=True).to_numpy())
    yield tokens.offsets[cut, None], np.diff(tokens.offsets)[cut, None], cut, Kind.SHORT_TITLE

    is_first = ~np.roll(source.is_pair[terms], 1)
    edges, lengths = np.append(np.flatnonzero(is_first), len(terms)), np.diff(offsets_of(is_first)[tokens.offsets])
    is_word = is_first & (tokens.flags & STOP == 0) & (terms >= 0) & ~source.is_wordless[terms]
    starts, sizes, bounds = (
        np.flatnonzero(is_word),
        np.diff(edges)[is_word[is_first]],
        offsets_of(is_word)[tokens.offsets],
    )
    first, last = bounds[:-1], bounds[1:] - 1
    for kind, picks in (
        (Kind.FIRST_WORD, [first]),
        (Kind.LAST_WORD, [last]),
        (Kind.TWO_WORDS, [first, first + 1]),
        (Kind.TWO_WORDS, [last - 1, last]),
        (Kind.TWO_WORDS, [first, last]),
        # Many wikis put the surname first.
        *[(Kind.TWO_WORDS, [first + 1, first])] * (source.language.code != "en"),
    ):
        rows = np.flatnonzero((np.diff(bounds) >= len(picks)) & ((lengths > len(picks)) | (picks[0] > picks[-1])))
        chosen = np.column_stack(picks)[rows]
        yield starts[chosen], sizes[chosen], rows, kind
    # A dot parts a foreign name, in scripts that have no capitals to mark it. The last part is the surname.
    rows = np.flatnonzero(
        headings.titles.str.contains(r"^\w+([·•・]\w{2,})+( \(.*\))?$").to_numpy()
        & (first < last)
        & source.language.is_paired
    )
    yield starts[last[rows], None], sizes[last[rows], None], rows, Kind.SHORT_TITLE
    # The last unit or two of a run are often a word such as "city" or "company".
    runs = np.flatnonzero((np.diff(bounds) == 1) & (lengths == 1))
    for dropped in 1, 2:
        rows = runs[sizes[first[runs]] >= dropped + 2]
        yield starts[first[rows], None], sizes[first[rows], None] - dropped, rows, Kind.ROOT


def initials(headings: Headings) -> Aliases:
    """Return the initials of the words that have capitals, in the titles that have several."""
    words = headings.words
    spelt = words.vocabulary.strings
    is_counted = words.flags & (CAPITAL | STOP) == CAPITAL
    letters = Strings(spelt.data[spelt.offsets[words.ids[is_counted]]], offsets_of(is_counted)[words.offsets])
    rows = np.flatnonzero(np.diff(letters.offsets) > 1)
    return Aliases(hash_strings(letters.take(rows)), np.arange(len(rows) + 1), headings.articles[rows], Kind.INITIALS)


def signed_aliases(source: Source, headings: Headings) -> Aliases:
    """Return "c++" and "c#", which the tokenizer cuts down to "c". No title may hold a #, so it is spelt out."""
    parts = headings.titles.str.extract_groups(r"^([A-Za-z])(\+\+|[#♯]|[ -][Ss]harp)(?: \(.*\))?$").struct.unnest()
    found = [(row, *parts.row(row)) for row in parts["1"].is_not_null().arg_true()]
    words = Strings.of(source.language.fold(letter) + ("++" if sign == "++" else "#") for _, letter, sign in found)
    articles = headings.articles[[row for row, *_ in found]]
    return Aliases(hash_strings(words), np.arange(len(found) + 1), articles, Kind.REDIRECT)


def lead_aliases(source: Source, headings: Headings) -> Iterator[Aliases]:
    """Yield the runs of capitals that come early in an opening, and the plain words of an aside after the title."""
    openings = headings.openings
    read, offsets = spans_of(openings.offsets[:-1], np.minimum(np.diff(openings.offsets), LEAD_TOKENS))
    terms, flags, owners, places = (
        openings.ids[read],
        openings.flags[read],
        row_of_each(offsets),
        places_in_rows(offsets),
    )
    is_word, is_capital = (flags & STOP == 0) & ~source.is_wordless[terms], flags & CAPITAL > 0
    is_apart = (flags & AFTER_BREAK > 0) | (places == 0)
    plain = offsets_of(~is_capital & ~source.is_wordless[terms])
    plain_before = plain[:-1] - plain[offsets[owners]]

    def aliases(starts: Integers, lengths: Integers, kinds: Integers | int) -> Aliases:
        held, bounds = spans_of(starts, lengths)
        return Aliases(source.hashes[terms[held]], bounds, headings.articles[owners[starts]], kinds)

    starts, lengths = _runs(is_word & is_capital, is_apart)
    is_early = plain_before[starts] < PLAIN_WORDS_BEFORE
    kinds = np.where(plain_before[starts] <= 1, Kind.LEAD, Kind.LATER_LEAD)
    yield aliases(starts[is_early], lengths[is_early], kinds[is_early])

    # An acronym may spell a function word, as WHO does.
    starts = np.append(starts[lengths == 1], np.flatnonzero((flags & STOP > 0) & is_capital & is_apart & (places > 0)))
    starts = starts[_are_acronyms(source, terms[starts], headings.words, owners[starts])]
    yield aliases(starts, np.ones_like(starts), Kind.ACRONYM)

    starts, lengths = _runs(is_word & ~is_capital, is_apart)
    first_breaks = -row_maxima(np.where(is_apart & (places > 0), -places, -LEAD_TOKENS), offsets)[owners[starts]]
    is_alias = np.append(is_apart & ~is_capital, False)[starts + lengths] & (first_breaks <= places[starts])
    is_alias &= (first_breaks <= np.diff(headings.words.offsets)[owners[starts]] + 1) & (
        places[starts] < first_breaks + ASIDE_TOKENS
    )
    yield aliases(starts[is_alias], lengths[is_alias], Kind.LATER_LEAD)


def _runs(is_held: NDArray[np.bool_], is_apart: NDArray[np.bool_]) -> tuple[Integers, Integers]:
    """Return the start and length of each run of marked tokens that is short enough for an alias."""
    continues = np.append(is_held & ~is_apart & np.roll(is_held, 1), False)
    starts, ends = np.flatnonzero(is_held & ~continues[:-1]), np.flatnonzero(is_held & ~continues[1:]) + 1
    is_short = ends - starts <= LONGEST_ALIAS
    return starts[is_short], (ends - starts)[is_short]


def _are_acronyms(source: Source, terms: NDArray[np.uint32], titles: Tokens, owners: Integers) -> NDArray[np.bool_]:
    """Mark the short terms that begin with the initials of their title's first two words."""
    is_word = titles.flags & STOP == 0
    own, spelt = titles.vocabulary.strings, source.vocabulary.strings
    initials = np.append(own.data[own.offsets[titles.ids[is_word]]], [0, 0])
    bounds = offsets_of(is_word)[titles.offsets]
    first, words, starts = bounds[owners], np.diff(bounds)[owners], spelt.offsets[terms]
    second, third = (spelt.data.take(starts + step, mode="clip") == initials[first + 1] for step in (1, 2))
    fits = (words >= 2) & (spelt.offsets[terms + 1] - starts <= np.diff(titles.offsets)[owners] + 1)
    return fits & (spelt.data[starts] == initials[first]) & (second | third)
