"""The Numba kernel that cuts UTF-8 text into folded tokens."""

import numpy as np
from numpy.typing import NDArray

from boun_ti.text import characters as kinds
from boun_ti.text.jit import inlined
from boun_ti.text.languages import Apostrophe
from boun_ti.text.standalone import standalone_kernel
from boun_ti.text.tokens import AFTER_BREAK, CAPITAL, CASHTAG, HASHTAG, MENTION, PLUSES, SHARP, SIGN, UPPER

Bytes = NDArray[np.uint8]
Integers = NDArray[np.int64]

LONGEST_TERM = 240  # bytes; the rest of a longer word is left out
LONGEST_HOST = 80
LONGEST_ENTITY = 32
LONGEST_TOPIC, LONGEST_POST = 120, 420
# Until `pair_up` clears it, this flag marks a unit that forms a pair with the one before it.
PAIRED = 1
# What a second # does. Japanese writers chain tags as #a#b. Only in Chinese may a topic hold spaces and signs.
NO_TOPICS, CLOSED_TOPICS, WHOLE_TOPICS = range(3)
REPLACEMENT, MUSICAL_SHARP = 0xFFFD, 0x266F
ENGLISH, STARTS_SUFFIX = int(Apostrophe.ENGLISH), int(Apostrophe.STARTS_SUFFIX)
AMPERSAND, COLON, DOT, HASH, SEMICOLON, SLASH, AT, HYPHEN, LESS, GREATER, SPACE, DOLLAR, PLUS = b"&:.#;/@-<> $+"
NEWLINE, COMMA, TURKISH_I = b"\n,I"
WIDE_HASH = int.from_bytes("＃".encode())
HTTPS, HTTP, WWW, N, S, M, D, T, RE, VE, LL = (
    int.from_bytes(word) for word in b"https http www n s m d t re ve ll".split()
)


@inlined
def _byte(data: Bytes, at: int, end: int) -> int:
    return np.int64(data[np.uint64(at)]) if at < end else 0  # type: ignore[return-value]


@inlined
def _eight_bytes(data: Bytes, at: int) -> np.uint64:
    word = np.uint64(0)
    for step in range(8):
        word |= np.uint64(data[np.uint64(at) + np.uint64(step)]) << np.uint64(8 * step)
    return word


@inlined
def _copy_small_letters(data: Bytes, at: int, terms: Bytes, written: int) -> int:
    """Copy eight bytes, and return how many of the first are a to z. A word's end cannot be predicted: no branches."""
    word, ones = _eight_bytes(data, at), np.uint64(0x0101010101010101)
    for step in range(8):
        terms[np.uint64(written) + np.uint64(step)] = word >> np.uint64(8 * step)
    low = word & ones * np.uint64(127)
    others = (word | ~(low + ones * np.uint64(128 - 97)) | low + ones * np.uint64(127 - 122)) >> np.uint64(7) & ones
    return np.int64(((others - np.uint64(1)) & ~others & ones) * ones >> np.uint64(56))  # type: ignore[return-value]


@inlined
def _is_letter(byte: int) -> bool:
    return 97 <= (byte | 32) <= 122


@inlined
def _plain_words(
    data: Bytes, at: int, end: int, flag: int, terms: Bytes, term_offsets: Integers, flags: Bytes, count: int
) -> tuple[int, int, int]:
    """Write the words that are a letter and up to 16 small ones, before a space, or a comma or a stop and a space.

    Return the place, the flag and the count after them. So small a loop keeps all that it needs in registers.
    """
    written = term_offsets[np.uint64(count)]
    while at + 19 <= end:
        first = _byte(data, at, end)
        if not _is_letter(first) or first == TURKISH_I:
            break
        terms[np.uint64(written)] = first | 32
        length = 1 + _copy_small_letters(data, at + 1, terms, written + 1)
        if length == 9:
            length += _copy_small_letters(data, at + 9, terms, written + 9)
        flags[np.uint64(count)] = flag | CAPITAL * (first < 97)
        following = data[np.uint64(at + length)]
        if following == SPACE:
            at, flag = at + length + 1, 0
        elif following in (COMMA, DOT) and data[np.uint64(at + length + 1)] == SPACE:
            at, flag = at + length + 2, AFTER_BREAK
        else:
            break
        count, written = count + 1, written + length
        term_offsets[np.uint64(count)] = written
    return at, flag, count


@inlined
def _is_alphanumeric(byte: int) -> bool:
    return _is_letter(byte) or 48 <= byte <= 57


@inlined
def _packed(term: Bytes, start: int, end: int) -> int:
    value = 0
    for at in range(start, end):
        value = value << 8 | term[at]
    return value


@inlined
def _decode(data: Bytes, at: int, end: int) -> tuple[int, int]:
    """Return the code point that starts with a byte above ASCII, and where it ends."""
    lead = _byte(data, at, end)
    length = 2 if lead < 0xE0 else 3 if lead < 0xF0 else 4
    code = lead & (0x7F >> length)
    for step in range(1, length):
        byte = _byte(data, at + step, end)
        if lead < 0xC2 or byte & 0xC0 != 0x80:
            return REPLACEMENT, at + 1
        code = code << 6 | byte & 0x3F
    return code if code < kinds.CODE_POINTS else REPLACEMENT, at + length


@inlined
def _entity(data: Bytes, start: int, end: int, entities: Integers) -> tuple[int, int]:
    """Return the character named just after an ampersand and where its name ends, or -1."""
    at, code = start, 0
    end = min(end, start + LONGEST_ENTITY)
    if _byte(data, at, end) == HASH:
        base = 16 if _byte(data, at + 1, end) | 32 == 120 else 10
        at = first = at + (2 if base == 16 else 1)
        while code < kinds.CODE_POINTS and _is_alphanumeric(_byte(data, at, end)):
            digit = data[at] - 48 if data[at] <= 57 else (data[at] | 32) - 87
            code = code * base + digit if digit < base else kinds.CODE_POINTS
            at += 1
        is_whole = at > first and code < kinds.CODE_POINTS and _byte(data, at, end) == SEMICOLON
        return code if is_whole else -1, at + 1
    while _is_alphanumeric(_byte(data, at, end)):
        code = (code << 8 | data[at]) % kinds.ENTITY_MODULUS
        at += 1
    if _byte(data, at, end) == SEMICOLON:
        code = (code << 8 | SEMICOLON) % kinds.ENTITY_MODULUS
        at += 1
    low, high = 0, len(entities) // 2 - 1
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if entities[2 * middle] < code else (low, middle)
    return entities[2 * low + 1] if entities[2 * low] == code else -1, at


@inlined
def _host_end(data: Bytes, start: int, end: int) -> int:
    """Return where the rest of a host name such as `.bsky.social` ends, or `start` if there is none."""
    host_end, label_length = start, -1
    for at in range(start, start + LONGEST_HOST):
        byte = _byte(data, at, end)
        if 97 <= byte <= 122:
            label_length += label_length >= 0
        elif _is_alphanumeric(byte) or byte == HYPHEN or (byte == AT and at == start):
            label_length = -1
        else:
            if label_length >= 2:
                host_end = at
            if byte != DOT or label_length == 0:
                break
            label_length = 0
    return host_end


@inlined
def _tag_end(data: Bytes, start: int, end: int) -> int:
    """Return where the rest of a tag such as `<b>`, `</em>` or `<br/>` ends, or `start` if there is none."""
    at = name = start + (_byte(data, start, end) == SLASH)
    while at < name + 2 and 97 <= _byte(data, at, end) <= 122:
        at += 1
    last = at + (_byte(data, at, end) == SLASH)
    return last + 1 if at > name and _byte(data, last, end) == GREATER else start


@inlined
def _english_ending(data: Bytes, at: int, end: int) -> tuple[int, int]:
    """Return the one or two letters that end a word after an apostrophe, packed, and where they end."""
    first, second = _byte(data, at, end), _byte(data, at + 1, end)
    if not _is_letter(first):
        return 0, at
    if not _is_alphanumeric(second):
        return (first | 32 if second < 0xC3 or second > 0xC9 else 0), at + 1
    return (0 if _is_alphanumeric(_byte(data, at + 2, end)) else (first | 32) << 8 | second | 32), at + 2


@inlined
def _append_folded(entry: int, folded: Bytes, terms: Bytes, written: int) -> int:
    first, length = entry >> kinds.START_SHIFT & kinds.FOLDED_BYTES - 1, entry >> kinds.LENGTH_SHIFT & 15
    for step in range(length):
        terms[np.uint64(written + step)] = folded[np.uint64(first + step)]
    return written + length


@inlined
def _topic_end(data: Bytes, start: int, end: int) -> int:
    """Return the place of the sign that closes Weibo's `#topic#`, or -1. Signs with no Chinese near are Twitter's."""
    is_chinese = False
    for at in range(start, min(end, start + LONGEST_TOPIC)):
        if data[at] == HASH or _packed(data, at, min(at + 3, end)) == WIDE_HASH:
            is_chinese |= 0xE4 <= _byte(data, at + 1, end) <= 0xE9
            return at if is_chinese and at > start and data[at - 1] != SPACE else -1
        if data[at] == NEWLINE or (data[at] == SPACE and at == start):
            break
        is_chinese |= 0xE4 <= data[at] <= 0xE9
    return -1


@inlined
def _sharp_opens_topic(data: Bytes, start: int, end: int) -> bool:
    """Tell the first sign of `6 S#手机#` from that of C#: the next sign follows a Chinese character."""
    last = _topic_end(data, start, end) - 3
    return last >= start and 0xE4 <= _byte(data, last, end) <= 0xE9


@inlined
def _has_kana(data: Bytes, start: int, near: int, end: int) -> bool:
    for at in range(max(start, near - LONGEST_POST), min(end - 1, near + LONGEST_POST)):
        if data[at] == 0xE3 and 0x81 <= data[at + 1] <= 0x83:
            return True
    return False


@inlined
def _opens_unit(pending: int, joining: int) -> bool:
    """Tell whether a letter starts a token, given how it joins and how the token before it ends."""
    if joining >= kinds.TRAILING or (pending == kinds.LEADING and joining == kinds.ALONE):
        return False
    return not (pending == joining and (joining == kinds.SPACED or joining == kinds.KATAKANA))


@inlined
def _forms_pair(pending: int, joining: int) -> bool:
    if pending == kinds.HIRAGANA or joining == kinds.HIRAGANA:
        return pending == joining
    return kinds.ALONE <= pending <= kinds.LEADING and kinds.ALONE <= joining <= kinds.LEADING


@standalone_kernel
def mark_unknown(data: Bytes, entries: NDArray[np.uint32], unknown_pages: Bytes) -> None:
    """Mark the pages that `scan` would, but for those of HTML's named characters."""
    at, end = 0, len(data)
    while at < end:
        if at + 8 <= end and not _eight_bytes(data, at) & np.uint64(0x8080808080808080):
            at += 8
        elif data[np.uint64(at)] < 128:
            at += 1
        else:
            code, at = _decode(data, at, end)
            if not entries[np.uint64(code)]:
                unknown_pages[code >> kinds.PAGE_SHIFT] = 1


@standalone_kernel
def pair_up(units: Bytes, offsets: Integers, flags: Bytes, pairs: Bytes, pair_offsets: Integers) -> None:
    """Write each unit together with the next, where the two form a pair."""
    count, written = len(offsets) - 1, 0
    pair_offsets[0] = 0
    for token in range(count):
        for at in range(offsets[token], offsets[token + 1 + (token + 1 < count and flags[token + 1] & PAIRED)]):
            pairs[np.uint64(written)] = units[np.uint64(at)]
            written += 1
        pair_offsets[token + 1] = written


@standalone_kernel
def scan(
    data: Bytes,
    offsets: Integers,
    entries: NDArray[np.uint32],
    folded: Bytes,
    entities: Integers,
    apostrophe: int,
    topics: int,
    terms: Bytes,
    term_offsets: Integers,
    flags: Bytes,
    text_ends: Integers,
    unknown_pages: Bytes,
    spans: Integers,
) -> int:
    """Write each text's tokens to the last six arrays, and return how many there are.

    `spans`, unless it is empty, gets the place in `data` of each token's first byte, and that after its last.

    Where it marks a page of characters as unknown, the caller must fill that page and scan again.
    """
    count = written = 0
    term_offsets[0] = 0
    for text in range(len(offsets) - 1):
        at, end = offsets[text], offsets[text + 1]
        start, flag, began, before_symbol = written, 0, at, -1
        in_link = in_suffix = is_acronym = False
        pending, topic_end = kinds.SPACED, -1  # how the token so far joins, and where an open topic ends
        while at <= end:
            if written == start and not (in_link or in_suffix or pending or flag & HASHTAG or len(spans)):
                at, flag, count = _plain_words(data, at, end, flag, terms, term_offsets, flags, count)
                start = written = term_offsets[np.uint64(count)]
            code = _byte(data, at, end)
            kind = entries[np.uint64(code if code < 128 else 0)] & kinds.KIND_BITS
            if kind <= kinds.CAPITAL_LETTER and not (in_link or in_suffix or pending):
                # Most of the rest is runs of ASCII letters and digits.
                began, before_symbol = at if written == start else began, -1
                if kind == kinds.CAPITAL_LETTER:
                    flag |= CAPITAL if written == start else UPPER * is_acronym
                    flag |= UPPER * (written == start and 65 <= _byte(data, at + 1, end) <= 90)
                while kind <= kinds.CAPITAL_LETTER:
                    entry = entries[np.uint64(code)]
                    terms[np.uint64(written)] = folded[np.uint64(entry >> kinds.START_SHIFT)]
                    written += 1
                    if entry >> kinds.LENGTH_SHIFT & 2:  # the Turkish I folds to two bytes
                        terms[written] = folded[(entry >> kinds.START_SHIFT) + 1]
                        written += 1
                    at += 1
                    if at + 8 <= end:
                        small = _copy_small_letters(data, at, terms, written)
                        written, at = written + small, at + small
                    code = _byte(data, at, end)
                    kind = entries[np.uint64(code if code < 128 else 0)] & kinds.KIND_BITS
                if code == SPACE and written - start <= LONGEST_TERM and not flag & HASHTAG and not len(spans):
                    flags[np.uint64(count)] = flag
                    count += 1
                    term_offsets[np.uint64(count)] = start = written
                    at, flag, is_acronym = at + 1, 0, False
                    continue
            elif in_link and 32 < code < 128:
                at += 1
                continue
            elif pending == kinds.ALONE and not flag & MENTION and not len(spans):
                # Chinese is mostly runs of characters, which need few of the checks below.
                while 0xE4 <= code <= 0xE9 and written - start <= LONGEST_TERM:
                    character, character_end = _decode(data, at, end)
                    entry = entries[np.uint64(character)]
                    if entry >> kinds.JOINING_SHIFT != kinds.ALONE:
                        break
                    flags[np.uint64(count)] = flag
                    count += 1
                    term_offsets[np.uint64(count)] = start = before_symbol = written
                    written = _append_folded(entry, folded, terms, written)
                    at, flag = character_end, PAIRED
                    code = _byte(data, at, end)

            here = at
            if code < 128:
                at += 1
            else:
                code, at = _decode(data, at, end)
            while code == AMPERSAND:  # a loop, since exports often escape twice
                named, name_end = _entity(data, at, end, entities)
                if named < 0:
                    break
                code, at = named, name_end
            if code == LESS:
                tag_end = _tag_end(data, at, end)
                code, at = SPACE if tag_end > at else LESS, tag_end
            entry = entries[np.uint64(code)]
            kind = entry & kinds.KIND_BITS
            joining: int = np.int64(entry >> kinds.JOINING_SHIFT)  # type: ignore[assignment]
            length, pairs = written - start, False

            if kind == kinds.UNKNOWN:
                unknown_pages[code >> kinds.PAGE_SHIFT] = 1
            if in_link:
                in_link = kind != kinds.SPACE and kind != kinds.BREAK and not joining
                at = here if joining else at
                continue
            if here < topic_end and kind > kinds.IGNORED and topics == WHOLE_TOPICS:
                continue
            if (joining or pending) and kind < kinds.IGNORED:
                is_whole = flag & HASHTAG or (flag & MENTION and pending)
                if length and not is_whole and (joining or kind != kinds.MARK) and _opens_unit(pending, joining):
                    at, kind, pairs = here, kinds.SPACE, _forms_pair(pending, joining)
                elif joining == kinds.STACKING:
                    pending = kinds.LEADING
                elif kinds.SPACED < joining < kinds.TRAILING and not flag & HASHTAG:
                    pending = joining
            if kind <= kinds.IGNORED:
                if not in_suffix and (length or kind != kinds.MARK):
                    began, before_symbol = began if length else here, written if code >= 0x2460 else -1
                    if kind == kinds.CAPITAL_LETTER:
                        flag |= UPPER * (length == 2 and flag & CAPITAL > 0) if length else CAPITAL
                    written = _append_folded(entry, folded, terms, written)
                continue
            in_suffix = False
            if pending and not flag & MENTION:
                length = 0  # what follows a unit stands as if after a space

            if kind != kinds.SPACE:
                following = _byte(data, at, end)
                if kind == kinds.EMOJI_STYLE and before_symbol >= start:
                    written = before_symbol  # that letter was an emoji, such as the P of a car park
                elif length == 1 and _is_letter(terms[start]) and not flag & (HASHTAG | MENTION):
                    if code == PLUS and following == PLUS:
                        flag, here = flag | PLUSES, at + 1
                    elif code in (HASH, MUSICAL_SHARP) and not _is_letter(following):
                        flag, here = flag & ~SIGN | SHARP, at
                if kind == kinds.UNDERSCORE and flag & (HASHTAG | MENTION):
                    terms[written] = 95
                    written += 1
                    continue
                if length and flag & MENTION:
                    if code in (DOT, AT, HYPHEN):
                        at = max(at, _host_end(data, at - 1, end))
                elif length and code == DOT and _is_alphanumeric(following):
                    host_end = _host_end(data, at - 1, end)
                    if _byte(data, host_end, end) == SLASH or (length == 3 and _packed(terms, start, written) == WWW):
                        written, in_link = start, True
                    elif (length == 1 or is_acronym) and _is_letter(terms[start]) and _is_letter(following):
                        after = _byte(data, at + 1, end)
                        if not _is_alphanumeric(after) and not 0xC3 <= after <= 0xC9:
                            is_acronym = True
                            continue
                elif length >= 4 and code == COLON and following > 32 and not _is_alphanumeric(following):
                    scheme = 5 if length >= 5 and _packed(terms, written - 5, written) == HTTPS else 4
                    if scheme == 5 or _packed(terms, written - 4, written) == HTTP:
                        written, in_link = written - scheme, True
                elif (
                    kind == kinds.ELLIPSIS
                    and length <= 5
                    and _packed(terms, start, written) == HTTPS >> 40 - 8 * length
                ):
                    written = start  # a link, cut short
                if length and kind == kinds.APOSTROPHE:
                    in_suffix = apostrophe == STARTS_SUFFIX
                    ending, ending_end = _english_ending(data, at, end)
                    if apostrophe == ENGLISH and ending == T and terms[written - 1] == N:
                        continue
                    if apostrophe == ENGLISH and ending in (S, M, D, RE, VE, LL):
                        at = ending_end

            if written > start:
                if written - start > LONGEST_TERM:
                    written = start + LONGEST_TERM
                    while terms[written] & 0xC0 == 0x80:
                        written -= 1
                if flag & HASHTAG:  # "#1" is a number
                    digits = start
                    while digits < written and 48 <= terms[digits] <= 57:
                        digits += 1
                    flag &= ~HASHTAG if digits == written else flag
                flags[np.uint64(count)] = flag
                if len(spans):
                    spans[2 * count], spans[2 * count + 1] = began, here
                count += 1
                term_offsets[np.uint64(count)] = start = written
                flag = 0
            flag, pending = flag & AFTER_BREAK | PAIRED * pairs, kinds.SPACED
            if code == DOLLAR and not length and _is_letter(_byte(data, at, end)):
                flag |= CASHTAG
            if kind == kinds.HASH and here == topic_end:
                flag |= AFTER_BREAK
            elif kind == kinds.HASH and (here != at or _sharp_opens_topic(data, at, end)):
                flag |= HASHTAG * (here != at)
                topic_end = _topic_end(data, at, end) if topics != NO_TOPICS and here > topic_end else topic_end
                if topics == CLOSED_TOPICS and topic_end > at and _has_kana(data, offsets[text], here, end):
                    topic_end = -1
            elif kind == kinds.AT and not length:
                flag |= MENTION
            elif kind == kinds.BREAK or kind >= kinds.ELLIPSIS or (kind == kinds.DOT and not is_acronym):
                flag |= AFTER_BREAK
            is_acronym, before_symbol = False, -1
        text_ends[text] = count
    return count
