"""The C++ kernels. Arrays must be contiguous and of exactly these types. An ArrayLike is converted without loss."""

from collections.abc import Sequence
from enum import Enum, IntEnum
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from boun_ti.index.vectors.format import Articles, Bounds
from boun_ti.index.vectors.reader import Queries
from boun_ti.text.counts import Counts
from boun_ti.text.strings import Strings

# cpp/text

TOKEN_FLAGS: tuple[int, ...]

def hash_strings(data: NDArray[np.uint8], offsets: NDArray[np.int64]) -> NDArray[np.uint64]: ...
def find_strings(
    slots: NDArray[np.uint64],
    data: NDArray[np.uint8],
    offsets: NDArray[np.int64],
    key_data: NDArray[np.uint8],
    key_offsets: NDArray[np.int64],
) -> NDArray[np.int64]: ...
def add_strings(
    slots: NDArray[np.uint64],
    data: NDArray[np.uint8],
    offsets: NDArray[np.int64],
    size: int,
    key_data: NDArray[np.uint8],
    key_offsets: NDArray[np.int64],
    ids: NDArray[np.uint32],
) -> int: ...
def rehash(source: NDArray[np.uint64], target: NDArray[np.uint64]) -> None: ...
def address_of(array: NDArray[Any]) -> int: ...
def copy_rows(
    source: NDArray[np.uint8],
    starts: NDArray[np.int64],
    lengths: NDArray[np.int64],
    target: NDArray[np.uint8],
    target_starts: NDArray[np.int64],
    width: int,
) -> None: ...
def offsets_of(lengths: ArrayLike) -> NDArray[np.int64]: ...
def take_spans(
    values: NDArray[Any], starts: ArrayLike, lengths: ArrayLike
) -> tuple[NDArray[Any], NDArray[np.int64]]: ...
def row_of_each(offsets: ArrayLike) -> NDArray[np.int64]: ...
def spans_of(starts: ArrayLike, lengths: ArrayLike) -> tuple[NDArray[np.int64], NDArray[np.int64]]: ...
def run_offsets(keys: ArrayLike) -> NDArray[np.int64]: ...
def row_sums(values: ArrayLike, offsets: ArrayLike) -> NDArray[np.float64]: ...
def row_maxima(values: ArrayLike, offsets: ArrayLike, empty: float) -> NDArray[Any]: ...
def row_rivals(values: NDArray[np.float32], offsets: ArrayLike) -> NDArray[np.float32]: ...

# cpp/index

def pack_tokens(tokens: object) -> tuple[NDArray[np.uint8], NDArray[np.int64]]: ...
def count_symbols(part: object, term_ids: NDArray[np.uint32], pages: NDArray[np.int64]) -> NDArray[np.int64]: ...

class TokenCode:
    def __init__(self, lengths: NDArray[np.uint8]) -> None: ...
    @staticmethod
    def fit(uses: NDArray[np.int64]) -> NDArray[np.uint8]: ...
    def encode(
        self, part: object, term_ids: NDArray[np.uint32], pages: NDArray[np.int64]
    ) -> tuple[NDArray[np.uint8], NDArray[np.int64]]: ...

def read_openings(
    passages: object, articles: NDArray[np.int64], most: int
) -> tuple[NDArray[np.uint32], NDArray[np.uint8], NDArray[np.int64], NDArray[np.int64]]: ...
def weigh_openings(
    passages: object, articles: NDArray[np.int64], most: int, weighing: object, threads: int
) -> _Sparse: ...
def wait_for_cut_mappings(seconds: int) -> None: ...
def spell_terms(
    terms: NDArray[np.uint32], offsets: NDArray[np.int64], first_term: int, digits: int
) -> tuple[NDArray[np.uint8], NDArray[np.int64]]: ...

# cpp/wikitext

def read_plain_export(
    xml: NDArray[np.uint8],
) -> tuple[tuple[Any, Any], tuple[Any, Any], NDArray[np.int64], NDArray[np.int64]] | None: ...

class Dialect:
    def __init__(
        self,
        *,
        namespaces: dict[str, int],
        templates: dict[str, str],
        entities: dict[str, str],
        capitals: dict[str, str],
        image_options: dict[str, bool],
        list_titles: list[str],
        disambiguation_titles: list[str],
        disambiguation_leads: list[str],
    ) -> None: ...
    def read_texts(self, titles: Strings, wikitexts: Strings, plain_texts: Strings) -> dict[str, Any]: ...

# cpp/index/openings and cpp/sparse

_Sparse = tuple[NDArray[np.int64], NDArray[np.uint32], NDArray[np.float32]]

def sum_vectors(
    vectors: object,
    members: NDArray[np.int64],
    groups: NDArray[np.int64],
    dropped: object,
    idf: NDArray[np.float32],
    threads: int,
) -> _Sparse: ...
def dot_vectors(
    left: object, right: object, lefts: NDArray[np.int64], rights: NDArray[np.int64], threads: int
) -> NDArray[np.float32]: ...
def dot_with_leaders(
    vectors: object, members: NDArray[np.int64], groups: NDArray[np.int64], most: int, threads: int
) -> NDArray[np.float32]: ...
def shared_terms(
    queries: object, cells: object, counts: object, most: int, threads: int
) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.uint32]]: ...

# cpp/index/names and cpp/linking

_Rows = tuple[NDArray[Any], NDArray[np.int64]]

def running_keys(hashes: NDArray[np.uint64], offsets: NDArray[np.int64]) -> NDArray[np.uint64]: ...
def mark_names(marks: NDArray[np.uint8], names: NDArray[np.uint64], beginnings: NDArray[np.uint64]) -> None: ...
def find_names(table: object, keys: NDArray[np.uint64]) -> NDArray[np.int64]: ...
def match_names(
    table: object, tokens: object, hashes: NDArray[np.uint64]
) -> tuple[NDArray[np.int64], NDArray[np.uint8], NDArray[np.int64]]: ...
def split_tags(
    tags: Strings, dictionaries: Sequence[object], letter_cost: float, threads: int
) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.int64]]: ...
def find_mentions(
    reading: object, table: object, most_witnesses: int, threads: int
) -> tuple[_Rows, _Rows, NDArray[Any], NDArray[Any], _Rows, _Rows]: ...
def choose_mentions(
    mentions: NDArray[Any],
    offsets: NDArray[np.int64],
    targets: NDArray[np.int64],
    confidences: NDArray[np.float32],
    threads: int,
) -> tuple[NDArray[np.int64], NDArray[np.bool_], NDArray[np.int64]]: ...
def score_rows(
    questions: object,
    leaves: NDArray[np.float32],
    columns: list[tuple[NDArray[np.float32], NDArray[np.int64] | None]],
    rows: int,
    threads: int,
) -> NDArray[np.float32]: ...

# cpp/scoring

BANDS: int
COMMON_TERMS: int
TILE_ARTICLES: int

class DamagedVectors(Exception): ...

class Route(Enum):
    CHEAPEST = 0
    PRUNED = 1
    FULL_PASS = 2

class Width(IntEnum):
    SCALAR = 0
    AVX2 = 1
    AVX512 = 2

def widest_width() -> Width: ...
def top_articles(
    articles: Articles, bounds: Bounds, queries: Queries, k: int, route: Route, width: Width, threads: int
) -> tuple[tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.float32]], int]: ...
def article_cosines(
    articles: Articles, queries: Queries, chosen: NDArray[np.int64], threads: int
) -> NDArray[np.float32]: ...
def article_counts(
    articles: Articles, chosen: NDArray[np.int64]
) -> tuple[NDArray[np.int64], NDArray[np.uint32], NDArray[np.uint32]]: ...
def encode_counts(
    piece: Counts, idf: NDArray[np.float32]
) -> tuple[
    tuple[NDArray[np.int64], NDArray[np.uint16], NDArray[np.uint8]],
    tuple[NDArray[np.int64], NDArray[np.uint32], NDArray[np.uint8]],
    NDArray[np.float32],
]: ...
def invert_articles(
    articles: Articles, first: int, last: int
) -> tuple[NDArray[np.uint32], NDArray[np.uint32], NDArray[np.uint32]]: ...
def narrow_postings(
    postings: NDArray[np.uint32], offsets: NDArray[np.int64], articles: int
) -> tuple[NDArray[np.uint16], NDArray[np.int64]]: ...
def band_norms(articles: Articles, term_bands: NDArray[np.uint8], first: int, last: int) -> NDArray[np.uint8]: ...
