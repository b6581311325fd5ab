"""What is grouped: the distinct texts of each day, in order of time, and their terms."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from boun_ti.columns.ragged import offsets_of, renumbered
from boun_ti.columns.sparse import SparseRows
from boun_ti.corpus.background import Background
from boun_ti.index.names.table import word_keys
from boun_ti.linking.links import Links
from boun_ti.linking.model.everyday import everyday_of
from boun_ti.linking.model.forests import Floats, Integers
from boun_ti.posts.batch import NO_TIME
from boun_ti.posts.options import DAY
from boun_ti.stories.grouping.spaces import steps
from boun_ti.text.strings import Strings
from boun_ti.text.tokens import UNCOUNTED
from boun_ti.text.vocabulary import hash_strings

MESSAGES_A_STEP = 50_000
LEAST_LINK_CONFIDENCE = 0.3
# Floods in one city a year apart are told in the same words.
LONGEST_PAUSE = 14 * DAY


@dataclass(frozen=True, eq=False)
class Messages:
    """Message i was first posted as `firsts[i]`. Post `posts[j]` is a copy of message `of_posts[j]`."""

    links: Links
    posts: Integers
    of_posts: Integers
    firsts: Integers
    copies: Integers

    @classmethod
    def of(cls, links: Links, posts: Integers) -> Messages:
        corpus = links.corpus
        posts = posts[np.lexsort((corpus.wordings[posts], corpus.times[posts]))]
        keys = corpus.fingerprints[posts] + (corpus.times[posts] // DAY).view(np.uint64)
        _, places, inverse, copies = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
        order = np.argsort(places)
        return cls(links, posts, np.argsort(order)[inverse], posts[places[order]], copies[order])

    def __len__(self) -> int:
        return len(self.firsts)

    def are_near(self, ones: tuple[Integers, ...], others: tuple[Integers, ...]) -> NDArray[np.bool_]:
        """Tell whether periods, each given by its first and last message, can be of one happening."""
        earlier_end = self.times[np.minimum(ones[-1], others[-1])]
        return (earlier_end == NO_TIME) | (self.times[np.maximum(ones[0], others[0])] <= earlier_end + LONGEST_PAUSE)

    @cached_property
    def times(self) -> Integers:
        return self.links.corpus.times[self.firsts]

    @property
    def voices(self) -> NDArray[np.uint64]:
        return self.links.corpus.voices[self.firsts]


@dataclass(frozen=True, eq=False)
class Terms:
    """A term is a stem, or what a link points to. Their numbers do not depend on the order of the posts."""

    rows: SparseRows  # of each message
    is_link: NDArray[np.bool_]
    usual_rates: Floats  # the logarithm of the share of posts on no subject that use each, or NaN
    wiki_rates: Floats
    capitals: Floats  # how often the wiki writes each with a capital

    @classmethod
    def of(cls, messages: Messages, background: Background | None, threads: int | None) -> Terms:
        links = messages.links
        index, vocabulary = links.index, links.corpus.vocabulary
        # Until they are renumbered, terms are words of the posts, then words of the index, then targets.
        first_piece, first_target = len(vocabulary), len(vocabulary) + len(index.vocabulary)
        parts = [
            _raw_terms(links, messages.firsts[step], first_piece, first_target, threads)
            for step in steps(len(messages), MESSAGES_A_STEP)
        ]
        offsets = offsets_of(np.concatenate([np.diff(part.offsets) for part in parts]))
        raw, places = renumbered(
            np.concatenate([part.terms for part in parts]), first_target + len(index) + len(links.unknown)
        )
        del parts
        own, pieces, targets = np.split(raw, np.searchsorted(raw, [first_piece, first_target]))
        words = Strings.concatenate([vocabulary.strings.take(own), index.vocabulary.strings.take(pieces - first_piece)])
        _, stems = np.unique(hash_strings(Strings.of(index.language.stem(words.tolist()))), return_inverse=True)
        stem_count = int(stems.max(initial=-1)) + 1
        numbers = np.append(stems, stem_count + np.arange(len(targets))).astype(np.uint32)
        each = np.arange(len(messages) + 1)
        rows = SparseRows(offsets, numbers[places]).sums(each[:-1], each, threads)

        def by_term(of_words: Floats, signal: str) -> Floats:
            """The greatest value among a stem's words, or among the names of a target."""
            values = np.full(stem_count + len(targets), np.nan, np.float32)
            np.fmax.at(values, stems, of_words)
            is_used = np.isin(links.targets, targets - first_target)
            used = stem_count + np.searchsorted(targets, first_target + links.targets[is_used])
            np.fmax.at(values, used, links.signal(signal)[is_used])
            return values

        facts = index.names.term_facts(index.vocabulary.find(words))
        return cls(
            SparseRows(rows.offsets, rows.terms),
            np.arange(stem_count + len(targets)) >= stem_count,
            by_term(_usual_rates(words, links, background), "everyday_rate"),
            by_term(facts["rate"], "wiki_rate"),
            by_term(facts["capitals"], "wiki_capitals"),
        )

    def __len__(self) -> int:
        return len(self.is_link)


def _raw_terms(links: Links, posts: Integers, first_piece: int, first_target: int, threads: int | None) -> SparseRows:
    tokens = links.corpus.tokens(posts)
    words = SparseRows(tokens.offsets, tokens.ids).where(tokens.flags & UNCOUNTED == 0)
    spelt = links.terms(links.wordings[posts])
    pieces = SparseRows(spelt.offsets, spelt.terms + np.uint32(first_piece)).where(spelt.weights < 1)
    found, offsets = links.of_posts(posts)
    targets = SparseRows(offsets, (links.targets[found["usage"]] + first_target).astype(np.uint32))
    targets = targets.where(found["is_best"] & (links.confidences[found["usage"]] >= LEAST_LINK_CONFIDENCE))
    members = np.arange(3 * len(posts)).reshape(3, -1).T.ravel()
    return words.followed_by(pieces).followed_by(targets).sums(members, 3 * np.arange(len(posts) + 1), threads)


def _usual_rates(words: Strings, links: Links, background: Background | None) -> Floats:
    everyday = everyday_of(links.index.language)
    rates = np.full(len(words), np.nan, np.float32) if everyday is None else everyday.look_up(word_keys(words))[0]
    if background is None:
        return rates
    # A small background cannot tell how rare a word is that it lacks.
    posts = background.frequencies_of(words)
    return np.where(posts > 1, np.log(np.maximum(posts, 1) / background.posts), rates).astype(np.float32)
