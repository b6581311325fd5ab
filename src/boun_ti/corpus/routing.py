"""One reading of an input, dealt out to a corpus for each of several languages."""

from collections.abc import Sequence
from typing import Any

from boun_ti.corpus.corpus import Corpus
from boun_ti.corpus.loading import check_has_posts, pieces_of
from boun_ti.corpus.spill import Shelf
from boun_ti.posts.account import Account
from boun_ti.posts.batch import PostBatch
from boun_ti.posts.languages import language_places
from boun_ti.posts.options import ReadOptions
from boun_ti.posts.reader import chosen_records
from boun_ti.posts.selection import to_batch
from boun_ti.posts.sources import files_of
from boun_ti.text.languages import Language
from boun_ti.text.strings import Strings


def read_corpora(source: Any, options: ReadOptions, languages: Sequence[Language], threads: int | None) -> list[Corpus]:
    """The first corpus also takes the posts in any other language. All share one account, and the input's rows."""
    account, files, shelf = Account(), files_of(source), Shelf()
    waiting: list[list[list[Any]]] = [[] for _ in languages]
    for records in chosen_records(source, options, account):
        places = language_places(records["text"], records["language"], [own.code for own in languages], threads)
        for place in places.unique():
            waiting[place].append(_shelved(to_batch(records.filter(places == place), options), shelf))
    check_has_posts(account, files)
    return [
        Corpus(pieces_of((_taken(kept, shelf) for kept in batches), language, threads), language, account, files)
        for language, batches in zip(languages, waiting, strict=True)
    ]


def _shelved(posts: PostBatch, shelf: Shelf) -> list[Any]:
    columns = (column for column in (posts.texts, posts.ids, posts.groups) if column is not None)
    parts = (part for column in columns for part in (column.data, column.offsets))
    return list(map(shelf.put, [posts.times, posts.rows, *parts]))


def _taken(kept: list[Any], shelf: Shelf) -> PostBatch:
    times, rows, *parts = map(shelf.get, kept)
    texts, ids, *groups = map(Strings, parts[::2], parts[1::2])
    return PostBatch(texts, times, rows, ids, *groups)
