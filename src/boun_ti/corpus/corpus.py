"""All the posts of one input, tokenized under one vocabulary."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from boun_ti.corpus.groups import merge_spellings
from boun_ti.corpus.spill import RaggedColumn, Shelf
from boun_ti.posts.account import Account
from boun_ti.posts.batch import PostBatch
from boun_ti.text.languages import Language
from boun_ti.text.strings import Strings
from boun_ti.text.tokens import Tokens
from boun_ti.text.vocabulary import Vocabulary

if TYPE_CHECKING:
    from boun_ti.text.counting import Fingerprints

PostNumbers = NDArray[np.integer[Any]]


@dataclass(frozen=True, eq=False)
class Piece:
    """Some posts, tokenized under a vocabulary of their own so that pieces can be made in parallel."""

    posts: PostBatch
    tokens: Tokens
    fingerprints: Fingerprints

    @classmethod
    def of(cls, posts: PostBatch, language: Language) -> Piece:
        from boun_ti.text.counting import fingerprint_texts
        from boun_ti.text.tokenizer import tokenize

        tokens = tokenize(posts.texts, language)
        return cls(posts, tokens, fingerprint_texts(posts.texts, tokens))


class Corpus:
    """Posts are numbered from 0 in the order read. `groups` index `group_names`, which are sorted, or are None.

    Posts with one of the `fingerprints` have the same terms. Those with one of the `wordings` also write them alike,
    and those with one of the `voices` are near copies, which differ at most in mentions and numbers.
    """

    def __init__(
        self, pieces: Iterable[Piece], language: Language, account: Account, inputs: Sequence[Path] = ()
    ) -> None:
        self.language, self.account, self.inputs = language, account, inputs
        self.vocabulary = Vocabulary()
        shelf = Shelf()
        self._terms, self._flags = RaggedColumn(shelf, np.uint32), RaggedColumn(shelf, np.uint8)
        self._texts, self._ids = RaggedColumn(shelf, np.uint8), RaggedColumn(shelf, np.uint8)
        times, rows, fingerprints, groups, names = [], [], [], [], Vocabulary()
        for piece in pieces:
            posts, tokens = piece.posts, piece.tokens
            self._terms.append(self.vocabulary.add(tokens.vocabulary.strings).take(tokens.ids), tokens.offsets)
            self._flags.append(tokens.flags, tokens.offsets)
            self._texts.append(posts.texts.data, posts.texts.offsets)
            self._ids.append(posts.ids.data, posts.ids.offsets)
            times.append(posts.times)
            rows.append(posts.rows)
            fingerprints.append(piece.fingerprints)
            if posts.groups is not None:
                groups.append(names.add(posts.groups))
        self.times: NDArray[np.int64] = _joined(times, np.int64)
        self.rows: NDArray[np.int64] = _joined(rows, np.int64)
        self.wordings, self.fingerprints, self.voices = (
            _joined([piece[kind] for piece in fingerprints], np.uint64) for kind in range(3)
        )
        self.group_names, numbers = merge_spellings(names.strings.tolist(), _joined(groups, np.uint32))
        self.groups: NDArray[np.int32] | None = numbers if self.group_names else None

    def __len__(self) -> int:
        return len(self.times)

    def tokens(self, posts: PostNumbers) -> Tokens:
        terms, offsets = self._terms.take(posts)
        return Tokens(self.vocabulary, terms, self._flags.take(posts)[0], offsets)

    def texts(self, posts: PostNumbers) -> Strings:
        return Strings(*self._texts.take(posts))

    def ids(self, posts: PostNumbers) -> Strings:
        return Strings(*self._ids.take(posts))

    def chunks(self) -> Iterator[tuple[int, Tokens]]:
        """Yield all posts in order, a bounded number at a time, with the number of the first."""
        for number, first in enumerate(self._terms.firsts[:-1]):
            terms, offsets = self._terms.piece(number)
            yield first, Tokens(self.vocabulary, terms, self._flags.piece(number)[0], offsets)


def _joined(parts: list[NDArray[Any]], dtype: type[np.generic]) -> NDArray[Any]:
    joined = np.concatenate([np.empty(0, dtype), *parts])
    parts.clear()
    return joined
