"""What the scanner reads ahead of its place: a character, an entity, a host, a tag, an ending or a topic."""

import numpy as np
from numpy.typing import NDArray

from boun_ti.text import characters as kinds
from boun_ti.text.jit import inlined

Bytes = NDArray[np.uint8]
Integers = NDArray[np.int64]

LONGEST_HOST = 80
LONGEST_ENTITY = 32
LONGEST_TOPIC, LONGEST_POST = 120, 420
REPLACEMENT, MUSICAL_SHARP = 0xFFFD, 0x266F
AMPERSAND, COLON, DOT, HASH, SEMICOLON, SLASH, AT, HYPHEN, LESS, GREATER, SPACE, DOLLAR, PLUS = b"&:.#;/@-<> $+"
NEWLINE, COMMA, TURKISH_I = b"\n,I"
WIDE_HASH = int.from_bytes("＃".encode())
HTTPS, HTTP, WWW, N, S, M, D, T, RE, VE, LL = (
    int.from_bytes(word) for word in b"https http www n s m d t re ve ll".split()
)


@inlined
def byte_at(data: Bytes, at: int, end: int) -> int:
    return np.int64(data[np.uint64(at)]) if at < end else 0  # type: ignore[return-value]


@inlined
def eight_bytes(data: Bytes, at: int) -> np.uint64:
    word = np.uint64(0)
    for step in range(8):
        word |= np.uint64(data[np.uint64(at) + np.uint64(step)]) << np.uint64(8 * step)
    return word


@inlined
def is_letter(byte: int) -> bool:
    return 97 <= (byte | 32) <= 122


@inlined
def is_alphanumeric(byte: int) -> bool:
    return is_letter(byte) or 48 <= byte <= 57


@inlined
def packed(term: Bytes, start: int, end: int) -> int:
    value = 0
    for at in range(start, end):
        value = value << 8 | term[at]
    return value


@inlined
def decode(data: Bytes, at: int, end: int) -> tuple[int, int]:
    """Return the code point that starts with a byte above ASCII, and where it ends."""
    lead = byte_at(data, at, end)
    length = 2 if lead < 0xE0 else 3 if lead < 0xF0 else 4
    code = lead & (0x7F >> length)
    for step in range(1, length):
        byte = byte_at(data, at + step, end)
        if lead < 0xC2 or byte & 0xC0 != 0x80:
            return REPLACEMENT, at + 1
        code = code << 6 | byte & 0x3F
    return code if code < kinds.CODE_POINTS else REPLACEMENT, at + length


@inlined
def entity(data: Bytes, start: int, end: int, entities: Integers) -> tuple[int, int]:
    """Return the character named just after an ampersand and where its name ends, or -1."""
    at, code = start, 0
    end = min(end, start + LONGEST_ENTITY)
    if byte_at(data, at, end) == HASH:
        base = 16 if byte_at(data, at + 1, end) | 32 == 120 else 10
        at = first = at + (2 if base == 16 else 1)
        while code < kinds.CODE_POINTS and is_alphanumeric(byte_at(data, at, end)):
            digit = data[at] - 48 if data[at] <= 57 else (data[at] | 32) - 87
            code = code * base + digit if digit < base else kinds.CODE_POINTS
            at += 1
        is_whole = at > first and code < kinds.CODE_POINTS and byte_at(data, at, end) == SEMICOLON
        return code if is_whole else -1, at + 1
    while is_alphanumeric(byte_at(data, at, end)):
        code = (code << 8 | data[at]) % kinds.ENTITY_MODULUS
        at += 1
    if byte_at(data, at, end) == SEMICOLON:
        code = (code << 8 | SEMICOLON) % kinds.ENTITY_MODULUS
        at += 1
    low, high = 0, len(entities) // 2 - 1
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if entities[2 * middle] < code else (low, middle)
    return entities[2 * low + 1] if entities[2 * low] == code else -1, at


@inlined
def end_of_host(data: Bytes, start: int, end: int) -> int:
    """Return where the rest of a host name such as `.bsky.social` ends, or `start` if there is none."""
    host_end, label_length = start, -1
    for at in range(start, start + LONGEST_HOST):
        byte = byte_at(data, at, end)
        if 97 <= byte <= 122:
            label_length += label_length >= 0
        elif is_alphanumeric(byte) or byte == HYPHEN or (byte == AT and at == start):
            label_length = -1
        else:
            if label_length >= 2:
                host_end = at
            if byte != DOT or label_length == 0:
                break
            label_length = 0
    return host_end


@inlined
def end_of_tag(data: Bytes, start: int, end: int) -> int:
    """Return where the rest of a tag such as `<b>`, `</em>` or `<br/>` ends, or `start` if there is none."""
    at = name = start + (byte_at(data, start, end) == SLASH)
    while at < name + 2 and 97 <= byte_at(data, at, end) <= 122:
        at += 1
    last = at + (byte_at(data, at, end) == SLASH)
    return last + 1 if at > name and byte_at(data, last, end) == GREATER else start


@inlined
def english_ending(data: Bytes, at: int, end: int) -> tuple[int, int]:
    """Return the one or two letters that end a word after an apostrophe, packed, and where they end."""
    first, second = byte_at(data, at, end), byte_at(data, at + 1, end)
    if not is_letter(first):
        return 0, at
    if not is_alphanumeric(second):
        return (first | 32 if second < 0xC3 or second > 0xC9 else 0), at + 1
    return (0 if is_alphanumeric(byte_at(data, at + 2, end)) else (first | 32) << 8 | second | 32), at + 2


@inlined
def end_of_topic(data: Bytes, start: int, end: int) -> int:
    """Return the place of the sign that closes Weibo's `#topic#`, or -1. Signs with no Chinese near are Twitter's."""
    is_chinese = False
    for at in range(start, min(end, start + LONGEST_TOPIC)):
        if data[at] == HASH or packed(data, at, min(at + 3, end)) == WIDE_HASH:
            is_chinese |= 0xE4 <= byte_at(data, at + 1, end) <= 0xE9
            return at if is_chinese and at > start and data[at - 1] != SPACE else -1
        if data[at] == NEWLINE or (data[at] == SPACE and at == start):
            break
        is_chinese |= 0xE4 <= data[at] <= 0xE9
    return -1


@inlined
def sharp_opens_topic(data: Bytes, start: int, end: int) -> bool:
    """Tell the first sign of `6 S#手机#` from that of C#: the next sign follows a Chinese character."""
    last = end_of_topic(data, start, end) - 3
    return last >= start and 0xE4 <= byte_at(data, last, end) <= 0xE9


@inlined
def has_kana(data: Bytes, start: int, near: int, end: int) -> bool:
    for at in range(max(start, near - LONGEST_POST), min(end - 1, near + LONGEST_POST)):
        if data[at] == 0xE3 and 0x81 <= data[at + 1] <= 0x83:
            return True
    return False
