"""Deriving the table of names, in bounded memory: senses are sorted in runs on disk, and merged by range of key."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from numpy.typing import NDArray

from boun_ti import _core
from boun_ti.columns.ragged import offsets_of, places_in_rows, row_maxima, row_of_each, row_sums, take_rows
from boun_ti.index.names.aliases import Aliases, Headings, initials, lead_aliases, signed_aliases, title_aliases
from boun_ti.index.names.facts import OPENING_TOKENS, Uses, count_uses, opening_facts
from boun_ti.index.names.inflections import find_inflections, inflected_aliases
from boun_ti.index.names.source import Source
from boun_ti.index.names.table import (
    ARTICLE_FACTS,
    FEWEST_LINKS,
    NAMES,
    NAMING,
    PHRASE_FACTS,
    TERM_FACTS,
    Facts,
    Keys,
    Kind,
    NameKeys,
    phrase_keys,
    tokens_of,
)
from boun_ti.index.storage.arrays import ArrayAppender, load_array, save_array
from boun_ti.index.storage.columns import OffsetsAppender
from boun_ti.index.storage.sorting import starts_of_runs
from boun_ti.jobs import Workers
from boun_ti.progress import progress

ARTICLES_A_STEP, PHRASES_A_STEP, SENSES_A_RANGE = 1 << 14, 1 << 18, 1 << 19
# A name keeps its best-known senses. The posts bring back another by using a longer name of it.
MOST_SENSES = 16
# A phrase that opens more articles than this, such as a month, is no alias of any. Outside English it
# stays with the best known, since a place's name in another tongue also opens the articles on all that is there.
MOST_LEADS = 8
# Initials alone name only an article whose title the wiki spells out this often.
FAMOUS = 4
MARK_BYTES_A_NAME = 2

_SENSE = np.dtype([("key", np.uint64), ("article", np.uint32), ("kinds", np.uint16), ("anchors", np.uint16)])
Run = NDArray[Any]


def write_names(source: Source, folder: Path, scratch: Path, threads: int | None) -> None:
    """Write the arrays that `Names` reads into `folder`."""
    with TemporaryDirectory(dir=scratch, ignore_cleanup_errors=True) as spill, Workers(threads) as workers:
        forms = workers.map(find_inflections, [source])
        articles = np.full((source.articles, len(ARTICLE_FACTS)), np.nan, np.float16)
        marks = np.zeros(1 << (MARK_BYTES_A_NAME * (len(source.lexicon) + source.articles)).bit_length(), np.uint8)
        runs = []
        for number, (senses, phrases, beginnings) in enumerate(_gather(source, articles, workers)):
            _core.mark_names(marks, phrases, beginnings)
            save_array(Path(spill), str(number), senses.view(np.uint64).reshape(-1, 2))
            runs.append(load_array(Path(spill), str(number), np.uint64).reshape(-1).view(_SENSE))
        ranges = _cut_into_ranges(runs)
        with ArrayAppender(folder, f"{NAMES}.keys", np.uint64) as keys:
            for distinct in workers.map(_distinct_keys, ranges):
                keys.append(distinct)
        table = NameKeys(load_array(folder, f"{NAMES}.keys", np.uint64), marks)
        uses = count_uses(source, table, workers)
        terms = uses.term_facts()
        _add_standing(source, table, uses, terms, articles, workers)
        merge = partial(_merge, fame=_column(articles, "fame"), spares_best_lead=source.language.code != "en")
        _write_senses(folder, workers.map(merge, ranges), uses)
        save_array(folder, f"{NAMES}.forms", next(forms))
    for name, array in ("marks", marks), ("articles", articles), ("terms", _table(terms, TERM_FACTS)):
        save_array(folder, f"{NAMES}.{name}", array)


def _gather(source: Source, facts: NDArray[np.float16], workers: Workers) -> Iterator[tuple[Run, Keys, Keys]]:
    """Yield every sense of every name, in runs, and note the facts of the articles that are read on the way."""

    def of_articles(articles: NDArray[np.int64]) -> tuple[Run, Keys, Keys]:
        headings = Headings.of(source, articles, OPENING_TOKENS)
        for name, values in opening_facts(source, headings).items():
            _column(facts, name)[articles] = values
        aliases = *title_aliases(source, headings), *lead_aliases(source, headings)
        return _run(source, [*aliases, initials(headings), signed_aliases(source, headings)])

    with progress("Finding names", source.articles, " articles") as bar:
        for run in workers.map(of_articles, _steps(source.articles, ARTICLES_A_STEP)):
            yield run
            bar.update(min(ARTICLES_A_STEP, source.articles))
    yield from workers.map(
        lambda some: _run(source, _listed(source, some)), _steps(len(source.lexicon), PHRASES_A_STEP)
    )
    if not source.language.is_paired:
        yield _run(source, inflected_aliases(source))


def _listed(source: Source, phrases: NDArray[np.int64]) -> list[Aliases]:
    """Return the senses that the lexicon has for some of its phrases."""
    words, senses = source.lexicon.tokens(phrases), source.lexicon.senses(phrases)
    terms, offsets = take_rows(words.ids, words.offsets, row_of_each(senses.offsets))
    articles, kinds = senses.articles.astype(np.int64), senses.kinds.astype(np.int64)
    return [Aliases(hashes[terms], offsets, articles, kinds, senses.counts) for hashes in source.spellings]


def _run(source: Source, all_aliases: Iterable[Aliases]) -> tuple[Run, Keys, Keys]:
    """Return senses in order of key, the keys of the names of several words, and the keys that begin those."""
    parts, phrases, beginnings = [], [], []
    for aliases in all_aliases:
        lengths, senses = np.diff(aliases.offsets), np.empty(len(aliases.articles), _SENSE)
        senses["key"], senses["article"] = phrase_keys(aliases.hashes, aliases.offsets), aliases.articles
        senses["kinds"], senses["anchors"] = aliases.kinds, np.minimum(aliases.anchors, np.iinfo(np.uint16).max)
        parts.append(senses[(lengths > 0) & (lengths <= source.longest_name)])
        phrases.append(senses["key"][lengths > 1])
        beginnings.append(
            np.delete(_core.running_keys(aliases.hashes, aliases.offsets), aliases.offsets[1:][lengths > 0] - 1)
        )
    senses = np.concatenate(parts)
    return senses[np.argsort(senses["key"])], np.concatenate(phrases), np.concatenate(beginnings)


def _cut_into_ranges(runs: list[Run]) -> list[list[Run]]:
    count = sum(map(len, runs)) // SENSES_A_RANGE + 1
    edges = np.arange(1, count, dtype=np.uint64) * np.uint64((1 << 64) // count - 1)
    pieces = [np.split(run, np.searchsorted(run["key"], edges)) for run in runs]
    return [list(parts) for parts in zip(*pieces, strict=True)]


def _distinct_keys(runs: list[Run]) -> Keys:
    keys = np.sort(np.concatenate([run["key"] for run in runs]))
    return keys[starts_of_runs(keys)]


def _add_standing(
    source: Source, table: NameKeys, uses: Uses, terms: Facts, facts: NDArray[np.float16], workers: Workers
) -> None:
    """Note how well known each article is, on scales that do not depend on the size of the wiki."""

    def spelt_out(phrases: NDArray[np.int64]) -> tuple[NDArray[Any], ...]:
        """Share each phrase's uses among the articles that it is the title of, mostly to one with no qualifier."""
        words, senses = source.lexicon.tokens(phrases), source.lexicon.senses(phrases)
        used = uses.phrase_facts(table.find(phrase_keys(source.hashes[words.ids], words.offsets)))
        is_word = np.diff(words.offsets) == 1
        alone = np.minimum(words.ids[words.offsets[:-1][is_word]], len(terms["rate"]) - 1)
        for name in PHRASE_FACTS:
            used[name][is_word] = terms[name][alone]
        used["rate"][row_maxima(words.ids, words.offsets) < source.stop_words] = 0
        owners = row_of_each(senses.offsets)
        capitals, proper = used["capitals"][owners], _column(facts, "proper")[senses.articles]
        fitting = np.nan_to_num(proper * capitals + (1 - proper) * (1 - capitals), nan=1)
        claims = np.where(senses.kinds & (Kind.TITLE | Kind.REDIRECT), 1, 0.02 * (senses.kinds & Kind.SHORT_TITLE > 0))
        shares = claims / np.maximum(row_sums(claims, senses.offsets), 1)[owners]
        # A common word that redirects to a name is seldom used for it.
        shares *= np.where(senses.kinds & Kind.TITLE, 1, np.where(is_word[owners], 0.1, 1))
        titled = np.where(senses.kinds & Kind.TITLE, capitals, np.nan)
        uses_of_sense, linking = np.expm1(used["rate"])[owners], row_sums(senses.counts, senses.offsets)[owners]
        linkable = uses_of_sense * np.where(linking > 0, senses.counts / np.maximum(linking, 1), shares)
        return senses.articles, uses_of_sense * fitting * shares, titled, linkable

    mentions, capitals = np.zeros(source.articles), np.full(source.articles, np.nan, np.float32)
    chances_to_link = np.zeros(source.articles)
    for articles, counts, titled, linkable in workers.map(spelt_out, _steps(len(source.lexicon), PHRASES_A_STEP)):
        np.add.at(mentions, articles, counts)
        np.add.at(chances_to_link, articles, linkable)
        np.fmax.at(capitals, articles, titled)
    _column(facts, "fame")[:] = np.log1p(mentions)
    # Where nothing tells, the title has a qualifier, as names mostly do.
    proper = _column(facts, "proper")
    proper[:] = np.where(np.isnan(proper), np.nan_to_num(capitals, nan=0.75 * (uses.scale > 0)), proper)
    _column(facts, "size")[:] = np.searchsorted(np.sort(source.lengths), source.lengths) / source.articles
    if (degrees := source.links.in_degrees(np.arange(source.articles))).any():
        _column(facts, "in_links")[:] = np.log1p(degrees / max(degrees.mean(), 1))
    if degrees.sum() >= FEWEST_LINKS:
        tokens = tokens_of(source.lengths, source.language).sum()
        _column(facts, "link_share")[:] = _core.links_per_use(degrees, chances_to_link, tokens)


def _merge(
    runs: list[Run], fame: NDArray[np.float16], spares_best_lead: bool
) -> tuple[NDArray[np.uint32], NDArray[np.int64]]:
    """Return the senses that each name of a range keeps, each once, and the names' offsets among them."""
    senses = np.concatenate(runs)
    senses = senses[np.argsort(senses["key"])]
    names = offsets_of(senses["key"][1:] != senses["key"][:-1])[: len(senses)]
    pairs, places = np.unique(names << 32 | senses["article"], return_inverse=True)
    names, articles, kinds = pairs >> 32, pairs.astype(np.uint32), np.zeros(len(pairs), np.uint16)
    np.bitwise_or.at(kinds, places, senses["kinds"])
    anchors = np.bincount(places, senses["anchors"], len(pairs)).astype(np.uint32)
    offsets = offsets_of(np.bincount(names))

    leads = Kind.LEAD | Kind.LATER_LEAD
    is_dropped = (row_sums(kinds & leads > 0, offsets) > MOST_LEADS)[names]
    if spares_best_lead:
        fames = np.where(kinds & leads > 0, fame[articles].astype(np.float32), np.float32(0))
        is_dropped &= ~((fames > FAMOUS) & (fames == row_maxima(fames, offsets)[names]))
    kinds[is_dropped] &= ~np.uint16(leads)
    is_live = (kinds & ~np.uint16(Kind.INITIALS) > 0) | (anchors > 0) | ((kinds > 0) & (fame[articles] > FAMOUS))
    claims = 8 * (kinds & (Kind.TITLE | Kind.REDIRECT) > 0) + 3 * (kinds & (NAMING | Kind.ACRONYM) > 0)
    merit = np.nan_to_num(fame[articles].astype(np.float64)) + claims + 2 * np.log1p(anchors) - 100 * ~is_live
    crowded = np.flatnonzero((np.diff(offsets) > MOST_SENSES)[names])
    order = np.arange(len(names))
    order[crowded] = crowded[np.lexsort((-merit[crowded], names[crowded]))]
    kept = np.sort(order[(places_in_rows(offsets) < MOST_SENSES) & is_live[order]])
    rows = np.column_stack([articles[kept], anchors[kept] << 16 | kinds[kept]])
    return rows, offsets_of(np.bincount(names[kept], minlength=len(offsets) - 1))


def _write_senses(folder: Path, ranges: Iterable[tuple[NDArray[np.uint32], NDArray[np.int64]]], uses: Uses) -> None:
    with (
        ArrayAppender(folder, f"{NAMES}.senses", np.uint32, (2,)) as senses,
        OffsetsAppender(folder, f"{NAMES}.senses") as sense_offsets,
        ArrayAppender(folder, f"{NAMES}.phrases", np.float16, (len(PHRASE_FACTS),)) as phrases,
    ):
        for rows, offsets in ranges:
            senses.append(rows)
            sense_offsets.extend(offsets)
            phrases.append(_table(uses.phrase_facts(len(phrases) + np.arange(len(offsets) - 1)), PHRASE_FACTS))


def _steps(count: int, length: int) -> Iterator[NDArray[np.int64]]:
    return (np.arange(start, end) for start, end in pairwise([*range(0, count, length), count]))


def _column(articles: NDArray[np.float16], fact: str) -> NDArray[np.float16]:
    return articles[:, ARTICLE_FACTS.index(fact)]


def _table(facts: Facts, columns: tuple[str, ...]) -> NDArray[np.float16]:
    return np.column_stack([facts[name] for name in columns]).astype(np.float16)
