"""The entities that a burst may be about: those that its posts name, and their neighbours along links."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, pairwise

import numpy as np
from numpy.typing import NDArray

from boun_ti.columns.ragged import offsets_of, row_of_each
from boun_ti.columns.tables import Columns
from boun_ti.corpus.corpus import Corpus
from boun_ti.corpus.foreign import ForeignWords
from boun_ti.corpus.postsets import PostSets, in_batches
from boun_ti.corpus.sample import sample_posts
from boun_ti.hashtags.bursts.trending import Burst
from boun_ti.hashtags.signals.context import Words
from boun_ti.hashtags.signals.mentions import Phrases, Scored, find_phrases, mention_similarity
from boun_ti.index.links import graph
from boun_ti.index.reader import StoredIndex
from boun_ti.linking.links import Links
from boun_ti.linking.mentions.spelling import common_words, split_tags
from boun_ti.text.counting import count_terms
from boun_ti.text.strings import Strings
from boun_ti.text.tokenizer import tokenize
from boun_ti.text.tokens import CAPITAL, HASHTAG, STOP, Tokens

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

MOST_POSTS = 5000
NAMED = 40
SEEDS = 10
NEIGHBOURS = 20
MOST_LINKS = 5000  # that a page links to the United States says nothing about it
OWN_WORDS_SHARE = 0.15
SHORTEST_OWN_WORD = 3  # bytes. A word that the index lacks is split into scraps, and "na" names sodium.


@dataclass(frozen=True, eq=False)
class Candidates:
    """Entities in ascending order, with their mention similarity, and the words of the burst's posts."""

    entities: Integers
    mentions: Floats
    words: Words


def linked_candidates(links: Links, bursts: list[Burst], listed: list[Columns]) -> Iterator[Candidates]:
    """Yield the rows that the default ranking lists for each burst. Their mention similarity is their share."""
    samples = (sample_posts(links.corpus, burst.posts, MOST_POSTS) for burst in bursts)
    words = chain.from_iterable(_words_of(links, batch) for batch in in_batches(links.corpus, samples))
    for burst, rows, said in zip(bursts, listed, words, strict=True):
        order = rows["article"].argsort()
        yield Candidates(rows["article"][order].astype(np.int64), rows["supporting"][order] / len(burst.posts), said)


def _words_of(links: Links, sets: PostSets) -> Iterator[Words]:
    counts = links.terms(links.wordings[sets.posts]).sums(np.arange(len(sets.posts)), sets.offsets, threads=1)
    for start, end in pairwise(counts.offsets.tolist()):
        yield Words.of(links.index, counts.terms[start:end].astype(np.int64), counts.weights[start:end])


class CandidateFinder:
    """Finds candidates as the slides do, by commonness. At least `top` entities are sought."""

    def __init__(self, index: StoredIndex, corpus: Corpus, top: int) -> None:
        self._index, self._corpus, self._top = index, corpus, top
        self._terms = index.term_ids(corpus.vocabulary)
        self._foreign = ForeignWords(corpus.vocabulary, corpus.language)

    def find(self, burst: Burst, others: Integers) -> Candidates:
        """Return a burst's candidates, with `others` among them."""
        as_read = self._corpus.tokens(sample_posts(self._corpus, burst.posts, MOST_POSTS))
        tokens = self._foreign.stopped(as_read)
        # The other language prevails where it has more stop words in the posts than the index's own.
        is_foreign = bool(np.count_nonzero(tokens.flags & STOP) > 2 * np.count_nonzero(as_read.flags & STOP))
        mentions = self._mentions(self._corpus.vocabulary.strings[burst.term], tokens, is_foreign)
        named = mentions.best(max(NAMED, self._top))
        neighbours = _neighbours(self._index.links, named[:SEEDS], mentions.of(named[:SEEDS]), named)
        entities = np.unique(np.concatenate([named, neighbours, others]))
        counts = count_terms(tokens, offsets_of([len(tokens)]))
        return Candidates(
            entities, mentions.of(entities), Words.of(self._index, self._terms[counts.terms], counts.counts)
        )

    def _mentions(self, hashtag: str, tokens: Tokens, is_foreign: bool) -> Scored:
        index, may_stand_alone = self._index, _sizes(tokens) > 1
        if is_foreign:  # A word in small letters that matches a title is a false friend, as the Spanish "dice" is.
            may_stand_alone &= tokens.flags & (CAPITAL | HASHTAG) > 0
        found = find_phrases(index.lexicon, tokens, may_stand_alone), _own_phrases(index, hashtag)
        ids, shares = (
            np.concatenate([phrases.ids for phrases in found]),
            np.concatenate([phrases.shares for phrases in found]),
        )
        return mention_similarity(index.lexicon, ids, shares)


def _own_phrases(index: StoredIndex, hashtag: str) -> Phrases:
    """Return the phrases that a hashtag spells.

    A hashtag that spells one name, as #BostonMarathon does, names it in every post. Other words count for less.
    """
    pieces, _ = split_tags(Strings.of([hashtag]), [common_words(index)], threads=1)
    own = tokenize(Strings.of([" ".join(pieces.tolist()), hashtag]), index.language)
    spelt, joined = index.lexicon.find(own)
    own = own.take(np.array([0] * bool(joined < 0), np.int64))  # The posts' own phrases cover a one-word name.
    parts = find_phrases(index.lexicon, own, _sizes(own) >= SHORTEST_OWN_WORD)
    return replace(parts, shares=np.where(parts.ids == spelt, 1, OWN_WORDS_SHARE))


def _neighbours(links: graph.Links, seeds: Integers, weights: Floats, known: Integers) -> Integers:
    """Return the new articles that the seeds link with most. A seed's weight is thinned by its number of links."""
    is_specific = links.in_degrees(seeds) <= MOST_LINKS
    articles, votes = [], []
    for (offsets, linked), voters in (
        (links.outgoing(seeds), weights),
        (links.incoming(seeds[is_specific]), weights[is_specific]),
    ):
        articles.append(linked)
        votes.append((voters / np.log(2 + np.diff(offsets)))[row_of_each(offsets)])
    ranked = Scored.summed(np.concatenate(articles), np.concatenate(votes)).best(len(known) + NEIGHBOURS)
    return ranked[~np.isin(ranked, known)][:NEIGHBOURS]


def _sizes(tokens: Tokens) -> Integers:
    """Return each token's length in bytes."""
    offsets = tokens.vocabulary.strings.offsets
    return offsets[tokens.ids + 1] - offsets[tokens.ids]
