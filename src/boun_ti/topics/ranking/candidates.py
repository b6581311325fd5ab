"""The articles that may be subjects of each set: those that its posts link, and those that its words come nearest."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from boun_ti.columns.ragged import (
    Offsets,
    offsets_of,
    places_in_rows,
    renumbered,
    row_maxima,
    row_of_each,
    row_sums,
    run_offsets,
)
from boun_ti.columns.sparse import SparseRows
from boun_ti.index.names.table import word_keys
from boun_ti.index.reader import StoredIndex
from boun_ti.index.vectors.reader import Queries
from boun_ti.linking.candidates import YEARS_AHEAD
from boun_ti.linking.mentions.shapes import Form
from boun_ti.linking.model.everyday import everyday_of
from boun_ti.linking.model.forests import Floats, Integers
from boun_ti.linking.tally import VOICES_READ, Tally
from boun_ti.topics.exclusion import Exclusion

# These do not depend on --top, so a shorter list is the start of a longer one.
MOST_LINKED, MOST_NEAREST, QUERY_TERMS = 150, 30, 64
# An article that fewer of a set's voices link than this is no subject of it.
LEAST_SHARE = 0.001
# By `Form`. An event's own hashtag is in every post, whatever the post is about, and so are its pieces.
# A handle is mostly who is spoken to.
FORM_WEIGHTS = np.array([1, 0.5, 0.125, 0.35, 0.125, 1], np.float32)
UBIQUITY = 4


@dataclass(frozen=True, eq=False)
class Candidates:
    """Set i has the rows `offsets[i]:offsets[i + 1]`: first its linked articles, by weight, and then the nearest."""

    offsets: Offsets
    sets: Integers
    articles: Integers
    voices: Floats
    weights: Floats  # the sum over those voices of the confidence squared, less for tags
    plain_weights: Floats  # the part of that from plain words
    usages: Integers  # the usage that adds most to the weight, or -1
    cosines: Floats  # with the set's terms, for the nearest; otherwise NaN
    queries: SparseRows  # a unit vector of each set's terms


def find_candidates(tally: Tally, exclusion: Exclusion) -> Candidates:
    index, threads = tally.links.index, tally.threads
    pairs, counted, usages = _linked(tally)
    queries = _queries(index, tally, exclusion)
    asked = Queries(queries.offsets, queries.terms, queries.weights, np.ones(len(queries)))
    hits = index.vectors.top(asked, MOST_NEAREST, threads=threads)
    nearest = row_of_each(hits.offsets) << 32 | hits.articles
    is_later = index.names.article_facts(hits.articles)["title_year"] > tally.years[nearest >> 32] + YEARS_AHEAD
    nearest, near_cosines = nearest[~is_later], hits.scores[~is_later]
    cosine_of = np.full(len(pairs), np.nan, np.float32)
    _, linked_places, near_places = np.intersect1d(pairs, nearest, assume_unique=True, return_indices=True)
    cosine_of[linked_places] = near_cosines[near_places]
    pairs = np.append(pairs, np.delete(nearest, near_places))
    cosines = np.append(cosine_of, np.delete(near_cosines, near_places))
    order = np.argsort(pairs >> 32, kind="stable")
    if exclusion:
        articles, places = np.unique(pairs[order] & 0xFFFFFFFF, return_inverse=True)
        order = order[~exclusion.excludes(index.titles.take(articles))[places]]
    sets, linked = pairs[order] >> 32, np.minimum(order, len(usages))
    voices, weights, plain_weights = np.append(counted, np.zeros((3, 1), np.float32), axis=1).take(linked, axis=1)
    return Candidates(
        offsets=offsets_of(np.bincount(sets, minlength=len(tally.sets))),
        sets=sets,
        articles=pairs[order] & 0xFFFFFFFF,
        voices=voices,
        weights=weights,
        plain_weights=plain_weights,
        usages=np.append(usages, -1)[linked],
        cosines=cosines[order],
        queries=queries,
    )


def _linked(tally: Tally) -> tuple[Integers, Floats, Integers]:
    """Return set << 32 | article for each set's heaviest articles, with their voices, weights and leading usages."""
    links, counted = tally.links, tally.voices_by_usage
    counted = counted.where(links.targets[counted.terms] < len(links.index))
    pairs = row_of_each(counted.offsets) << 32 | links.targets[counted.terms]
    order = np.argsort(pairs, kind="stable")
    usages, voices, pairs = counted.terms[order].astype(np.int64), counted.weights[order], pairs[order]
    bounds = run_offsets(pairs)
    parts = voices * links.confidences[usages] ** 2 * FORM_WEIGHTS[links.forms[usages]]
    # A piece of a tag that nearly every post has tells what they were collected by.
    parts /= 1 + UBIQUITY * (links.forms[usages] == Form.HASHTAG_PIECE) * voices / tally.voices[pairs >> 32]
    leading = row_maxima(np.where(parts == row_maxima(parts, bounds)[row_of_each(bounds)], usages, -1), bounds)
    pairs, weights = pairs[bounds[:-1]], row_sums(parts, bounds)
    voices = row_sums(voices, bounds).astype(np.float32)
    kept = np.flatnonzero(voices >= LEAST_SHARE * tally.voices[pairs >> 32])
    kept = kept[_heaviest(pairs[kept] >> 32, weights[kept], MOST_LINKED)]
    plain = row_sums(parts * (links.forms[usages] == Form.PLAIN), bounds)
    return pairs[kept], np.array([voices[kept], weights[kept], plain[kept]], np.float32), leading[kept]


def _queries(index: StoredIndex, tally: Tally, exclusion: Exclusion) -> SparseRows:
    """Weigh each term by its idf, and by its voices beyond those that it has in posts at large."""
    counted, everyday = tally.voices_by_term, everyday_of(index.language)
    sets, sizes = row_of_each(counted.offsets), np.minimum(tally.voices, VOICES_READ)
    # In a large set, a term that one voice uses cannot be among the heaviest.
    repeated = np.flatnonzero(
        (counted.weights > 1) | (row_sums(counted.weights > 1, counted.offsets) < 4 * QUERY_TERMS)[sets]
    )
    sets, terms, voices = sets[repeated], counted.terms[repeated], counted.weights[repeated]
    distinct, places = renumbered(terms, len(index.vocabulary))
    words = index.vocabulary.strings.take(distinct)
    idf = np.where((index.document_frequencies[distinct] > 0) & ~exclusion.excludes(words), index.idf[distinct], 0)
    if everyday is not None:
        rates = everyday.look_up(word_keys(words))[0]
        idf, voices = np.minimum(idf, -rates), np.maximum(voices - sizes[sets] * np.exp(rates[places]), voices / 10)
    weights = (voices**0.75 * idf[places]).astype(np.float32)
    kept = _heaviest(sets, weights, QUERY_TERMS)
    kept = kept[weights[kept] > 0]
    offsets = offsets_of(np.bincount(sets[kept], minlength=len(sizes)))
    norms = np.sqrt(row_sums(weights[kept] ** 2, offsets))
    return SparseRows(offsets, terms[kept], (weights[kept] / norms[sets[kept]]).astype(np.float32))


def _heaviest(sets: Integers, weights: np.ndarray, most: int) -> Integers:
    """Return the places of each set's greatest weights, greatest first. Sets ascend, and ties keep their order."""
    order = np.argsort(sets << 32 | ~weights.astype(np.float32).view(np.uint32), kind="stable")
    return order[places_in_rows(offsets_of(np.bincount(sets))) < most]
