"""How many posts of a collection on no subject hold each term."""

from __future__ import annotations

import zipfile
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from boun_ti.corpus.corpus import Piece
from boun_ti.corpus.loading import read_pieces
from boun_ti.errors import InputError, StoreError
from boun_ti.files import PathLike
from boun_ti.posts.account import Account
from boun_ti.posts.options import ReadOptions
from boun_ti.text import languages
from boun_ti.text.languages import Language
from boun_ti.text.strings import Strings
from boun_ti.text.vocabulary import Vocabulary
from boun_ti.writing import check_output, replacing

FORMAT_VERSION = 1
_VERSION_KEY = "boun_ti_background"


@dataclass(frozen=True, eq=False)
class Background:
    language: Language
    posts: int
    vocabulary: Vocabulary
    frequencies: NDArray[np.int64]

    def frequencies_of(self, terms: Strings) -> NDArray[np.int64]:
        return np.append(self.frequencies, 0)[self.vocabulary.find(terms)]


def write_background(source: Any, path: PathLike, options: ReadOptions, index_language: Language | None) -> Account:
    """Words are cut as in the index's language, or else as in the one that the posts are chosen by, or in English."""
    _check_replaceable(path)
    account = Account()
    language = index_language or languages.language((options.languages or ["en"])[0])
    _save(_count(read_pieces(source, options, language, account), language), path)
    return account


def _count(pieces: Iterable[Piece], language: Language) -> Background:
    from boun_ti.text.counting import count_terms

    vocabulary, frequencies, posts = Vocabulary(), np.zeros(0, np.int64), 0
    for piece in pieces:
        counted = np.bincount(count_terms(piece.tokens).terms)
        # Accounts that are only mentioned stay out of the file.
        held = np.flatnonzero(counted)
        terms = vocabulary.add(piece.tokens.vocabulary.strings.take(held))
        if len(vocabulary) > len(frequencies):
            frequencies = np.pad(frequencies, (0, len(vocabulary)))
        frequencies[terms] += counted[held]
        posts += len(piece.posts)
    if posts < 2:
        raise InputError(f"a background needs at least 2 posts, and these are {posts}.")
    return Background(language, posts, vocabulary, frequencies[: len(vocabulary)])


def _check_replaceable(path: PathLike) -> None:
    """Refuse a path that holds anything but an earlier background."""
    check_output(path)
    if (target := Path(path).expanduser()).exists() and target.stat().st_size:
        try:
            load_background(path)
        except StoreError:
            raise InputError(f"{path} exists and is not a background that this version reads. Name another.") from None


def _save(background: Background, path: PathLike) -> None:
    terms = background.vocabulary.strings
    with replacing(path) as file:
        np.savez_compressed(
            file,
            boun_ti_background=FORMAT_VERSION,
            language=background.language.code,
            pairs=background.language.is_paired,
            posts=background.posts,
            terms=terms.data,
            term_offsets=terms.offsets,
            frequencies=background.frequencies,
        )


def background_for(language: Language, path: PathLike) -> Background:
    """Load a background to use with an index in this language."""
    background = load_background(path)
    if background.language != language:
        own = background.language.code
        cause = f"as in {own}, but the index is in {language.code}" if own != language.code else "unlike the index"
        raise InputError(f"{path} counts words {cause}. Make it again with --index.")
    return background


def load_background(path: PathLike) -> Background:
    try:
        status = Path(path).expanduser().stat()
    except OSError as error:
        raise StoreError(f"{path} cannot be read: {error.strerror}.") from error
    return _load(Path(path).expanduser(), status.st_ino, status.st_mtime_ns)


@lru_cache(1)
def _load(path: Path, *_identity: int) -> Background:
    """Cached, since a server or a followed stream ranks many times against one background."""
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file) as stored:
            if (version := int(stored[_VERSION_KEY])) > FORMAT_VERSION:
                raise StoreError(
                    f"{path} is a background of format {version}, and this boun-ti reads up to {FORMAT_VERSION}. "
                    "Upgrade boun-ti."
                )
            vocabulary = Vocabulary()
            vocabulary.add(Strings(stored["terms"], stored["term_offsets"]))
            frequencies = stored["frequencies"].reshape(len(vocabulary))
            language = Language.stored(str(stored["language"]), bool(stored.get("pairs", False)))
            return Background(language, int(stored["posts"]), vocabulary, frequencies)
    except (zipfile.BadZipFile, zlib.error, OSError, EOFError, LookupError, ValueError, TypeError, RuntimeError):
        raise StoreError(
            f"{path} is not a background, or is damaged. Make one with: boun-ti background POSTS --out FILE"
        ) from None
