"""How a mention is written. `cpp/linking` has the same values."""

from enum import IntEnum, IntFlag
from typing import Any

import numpy as np
from numpy.typing import NDArray

NO_WORD = np.uint32(0xFFFFFFFF)


class Form(IntEnum):
    PLAIN = 0
    HASHTAG = 1
    HASHTAG_PIECE = 2
    HANDLE = 3
    HANDLE_PIECE = 4
    CASHTAG = 5


class Case(IntEnum):
    """From the least sign of a name to the greatest."""

    LOWER = 0
    UNCASED = 1  # in a post, or a tag, that has no capitals
    OPENING = 2  # a capital that opens a sentence
    HEADLINE = 3  # a capital among capitals
    CAPITAL = 4
    UPPER = 5


class Setting(IntFlag):
    IN_NAME = 64  # within a longer name of the index
    IN_RUN = 128  # within a run of words that the posts write with capitals
    FOLLOWS = 256  # its neighbour in that name or run comes before it
    BROKEN = 512  # it runs across punctuation
    IN_FOREIGN_POST = 1024
    AFTER_BREAK = 1 << 14
    BEFORE_BREAK = 1 << 15


class Trait(IntFlag):
    """What is known of a word before any post is read."""

    STOP_WORD = 1
    NATIVE = 2  # a function word of the index's language alone
    FOREIGN = 4  # a function word of other languages alone
    NO_NAME = 8  # a number or a single letter
    YEAR = 16  # a number of four digits
    RARE = 32  # in the wiki
    COMMON = 64


def has_any(bits: NDArray[np.unsignedinteger[Any]], flags: IntFlag) -> NDArray[np.bool_]:
    """NumPy is slow to take in a member of an enum, and widens the other side to 64 bits for it."""
    return (bits & int(flags)).astype(np.bool_)


def forms_of(shapes: NDArray[np.uint16]) -> NDArray[np.uint16]:
    return shapes & np.uint16(7)


def cuts_of(shapes: NDArray[np.uint16]) -> NDArray[np.uint16]:
    return shapes >> np.uint16(11) & np.uint16(7)


def cases_of(shapes: NDArray[np.uint16]) -> NDArray[np.uint16]:
    return shapes >> np.uint16(3) & np.uint16(7)
