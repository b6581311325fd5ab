"""From a source of posts to tokenized pieces, on threads or on a cluster."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

from boun_ti.corpus.corpus import Corpus, Piece
from boun_ti.errors import InputError
from boun_ti.jobs import Workers
from boun_ti.posts.account import Account
from boun_ti.posts.batch import PostBatch
from boun_ti.posts.options import ReadOptions
from boun_ti.posts.reader import read_posts
from boun_ti.posts.sources import STANDARD_INPUT, files_of
from boun_ti.posts.texts import read_few_texts
from boun_ti.text.languages import Language

# Small enough to keep every thread busy, and large enough that merging vocabularies costs little.
POSTS_A_PIECE = 1 << 15


def read_corpus(
    source: Any, options: ReadOptions, language: Language, threads: int | None = None, scheduler: str | None = None
) -> Corpus:
    account, files = Account(), files_of(source)
    if scheduler is None and (few := read_few_texts(source, options, account)) is not None:
        pieces: Iterable[Piece] = [Piece.of(few, language)] if len(few) else []
    elif scheduler is None:
        pieces = read_pieces(source, options, language, account, threads)
    else:
        pieces = _read_on_cluster(files, options, language, account, scheduler)
    corpus = Corpus(pieces, language, account, files)
    check_has_posts(account, files)
    return corpus


def check_has_posts(account: Account, files: list[Path]) -> None:
    if files and not account.used:
        named = "standard input" if files[0] == STANDARD_INPUT else str(files[0])
        others = f" or the {len(files) - 1:,} other files" * (len(files) > 1)
        raise InputError(f"there is no post to use in {named}{others}. {' '.join(account.lines())}")


def read_pieces(
    source: Any, options: ReadOptions, language: Language, account: Account, threads: int | None = None
) -> Iterator[Piece]:
    return pieces_of(read_posts(source, options, account), language, threads)


def pieces_of(batches: Iterable[PostBatch], language: Language, threads: int | None) -> Iterator[Piece]:
    parts = (part for posts in batches for part in _cut(posts))
    with Workers(threads) as workers:
        yield from workers.map(partial(Piece.of, language=language), parts)


def _cut(posts: PostBatch) -> Iterator[PostBatch]:
    pieces = -(-len(posts) // POSTS_A_PIECE)
    for start, stop in pairwise(len(posts) * piece // pieces for piece in range(pieces + 1)):
        yield posts.slice(start, stop)


def _read_on_cluster(
    files: list[Path], options: ReadOptions, language: Language, account: Account, scheduler: str
) -> Iterator[Piece]:
    if not files or not all(file.is_file() for file in files):
        raise InputError("--scheduler needs posts in files that its workers can open.")
    read_file = partial(_read_file, options=options, language=language)
    with Workers(scheduler=scheduler) as workers:
        for pieces, file_account in workers.map(read_file, [file.absolute() for file in files]):
            for piece in pieces:
                yield replace(piece, posts=replace(piece.posts, rows=piece.posts.rows + account.read))
            account.add(file_account)


def _read_file(file: Path, options: ReadOptions, language: Language) -> tuple[list[Piece], Account]:
    account = Account()
    return list(read_pieces(file, options, language, account, threads=1)), account
