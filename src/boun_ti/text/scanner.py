"""The Numba kernel that cuts UTF-8 text into folded tokens."""

import numpy as np
from numpy.typing import NDArray

from boun_ti.text import characters as kinds
from boun_ti.text.jit import inlined
from boun_ti.text.languages import Apostrophe
from boun_ti.text.lookahead import (
    AMPERSAND,
    AT,
    COLON,
    COMMA,
    DOLLAR,
    DOT,
    HASH,
    HTTP,
    HTTPS,
    HYPHEN,
    LESS,
    LL,
    MUSICAL_SHARP,
    PLUS,
    RE,
    SLASH,
    SPACE,
    TURKISH_I,
    VE,
    WWW,
    Bytes,
    D,
    Integers,
    M,
    N,
    S,
    T,
    byte_at,
    decode,
    eight_bytes,
    end_of_host,
    end_of_tag,
    end_of_topic,
    english_ending,
    entity,
    has_kana,
    is_alphanumeric,
    is_letter,
    packed,
    sharp_opens_topic,
)
from boun_ti.text.standalone import standalone_kernel
from boun_ti.text.tokens import AFTER_BREAK, CAPITAL, CASHTAG, HASHTAG, MENTION, PLUSES, SHARP, SIGN, UPPER

LONGEST_TERM = 240  # bytes; the rest of a longer word is left out
# Until `pair_up` clears it, this flag marks a unit that forms a pair with the one before it.
PAIRED = 1
# What a second # does. Japanese writers chain tags as #a#b. Only in Chinese may a topic hold spaces and signs.
NO_TOPICS, CLOSED_TOPICS, WHOLE_TOPICS = range(3)
ENGLISH, STARTS_SUFFIX = int(Apostrophe.ENGLISH), int(Apostrophe.STARTS_SUFFIX)


@inlined
def _copy_small_letters(data: Bytes, at: int, terms: Bytes, written: int) -> int:
    """Copy eight bytes, and return how many of the first are a to z. A word's end cannot be predicted: no branches."""
    word, ones = eight_bytes(data, at), np.uint64(0x0101010101010101)
    for step in range(8):
        terms[np.uint64(written) + np.uint64(step)] = word >> np.uint64(8 * step)
    low = word & ones * np.uint64(127)
    others = (word | ~(low + ones * np.uint64(128 - 97)) | low + ones * np.uint64(127 - 122)) >> np.uint64(7) & ones
    return np.int64(((others - np.uint64(1)) & ~others & ones) * ones >> np.uint64(56))  # type: ignore[return-value]


@inlined
def _plain_words(
    data: Bytes, at: int, end: int, flag: int, terms: Bytes, term_offsets: Integers, flags: Bytes, count: int
) -> tuple[int, int, int]:
    """Write the words that are a letter and up to 16 small ones, before a space, or a comma or a stop and a space.

    Return the place, the flag and the count after them. So small a loop keeps all that it needs in registers.
    """
    written = term_offsets[np.uint64(count)]
    while at + 19 <= end:
        first = byte_at(data, at, end)
        if not is_letter(first) or first == TURKISH_I:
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
def _append_folded(entry: int, folded: Bytes, terms: Bytes, written: int) -> int:
    first, length = entry >> kinds.START_SHIFT & kinds.FOLDED_BYTES - 1, entry >> kinds.LENGTH_SHIFT & 15
    for step in range(length):
        terms[np.uint64(written + step)] = folded[np.uint64(first + step)]
    return written + length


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
        if at + 8 <= end and not eight_bytes(data, at) & np.uint64(0x8080808080808080):
            at += 8
        elif data[np.uint64(at)] < 128:
            at += 1
        else:
            code, at = decode(data, at, end)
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
            code = byte_at(data, at, end)
            kind = entries[np.uint64(code if code < 128 else 0)] & kinds.KIND_BITS
            if kind <= kinds.CAPITAL_LETTER and not (in_link or in_suffix or pending):
                # Most of the rest is runs of ASCII letters and digits.
                began, before_symbol = at if written == start else began, -1
                if kind == kinds.CAPITAL_LETTER:
                    flag |= CAPITAL if written == start else UPPER * is_acronym
                    flag |= UPPER * (written == start and 65 <= byte_at(data, at + 1, end) <= 90)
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
                    code = byte_at(data, at, end)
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
                    character, character_end = decode(data, at, end)
                    entry = entries[np.uint64(character)]
                    if entry >> kinds.JOINING_SHIFT != kinds.ALONE:
                        break
                    flags[np.uint64(count)] = flag
                    count += 1
                    term_offsets[np.uint64(count)] = start = before_symbol = written
                    written = _append_folded(entry, folded, terms, written)
                    at, flag = character_end, PAIRED
                    code = byte_at(data, at, end)

            here = at
            if code < 128:
                at += 1
            else:
                code, at = decode(data, at, end)
            while code == AMPERSAND:  # a loop, since exports often escape twice
                named, name_end = entity(data, at, end, entities)
                if named < 0:
                    break
                code, at = named, name_end
            if code == LESS:
                tag_end = end_of_tag(data, at, end)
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
                following = byte_at(data, at, end)
                if kind == kinds.EMOJI_STYLE and before_symbol >= start:
                    written = before_symbol  # that letter was an emoji, such as the P of a car park
                elif length == 1 and is_letter(terms[start]) and not flag & (HASHTAG | MENTION):
                    if code == PLUS and following == PLUS:
                        flag, here = flag | PLUSES, at + 1
                    elif code in (HASH, MUSICAL_SHARP) and not is_letter(following):
                        flag, here = flag & ~SIGN | SHARP, at
                if kind == kinds.UNDERSCORE and flag & (HASHTAG | MENTION):
                    terms[written] = 95
                    written += 1
                    continue
                if length and flag & MENTION:
                    if code in (DOT, AT, HYPHEN):
                        at = max(at, end_of_host(data, at - 1, end))
                elif length and code == DOT and is_alphanumeric(following):
                    host_end = end_of_host(data, at - 1, end)
                    if byte_at(data, host_end, end) == SLASH or (length == 3 and packed(terms, start, written) == WWW):
                        written, in_link = start, True
                    elif (length == 1 or is_acronym) and is_letter(terms[start]) and is_letter(following):
                        after = byte_at(data, at + 1, end)
                        if not is_alphanumeric(after) and not 0xC3 <= after <= 0xC9:
                            is_acronym = True
                            continue
                elif length >= 4 and code == COLON and following > 32 and not is_alphanumeric(following):
                    scheme = 5 if length >= 5 and packed(terms, written - 5, written) == HTTPS else 4
                    if scheme == 5 or packed(terms, written - 4, written) == HTTP:
                        written, in_link = written - scheme, True
                elif (
                    kind == kinds.ELLIPSIS and length <= 5 and packed(terms, start, written) == HTTPS >> 40 - 8 * length
                ):
                    written = start  # a link, cut short
                if length and kind == kinds.APOSTROPHE:
                    in_suffix = apostrophe == STARTS_SUFFIX
                    ending, ending_end = english_ending(data, at, end)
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
            if code == DOLLAR and not length and is_letter(byte_at(data, at, end)):
                flag |= CASHTAG
            if kind == kinds.HASH and here == topic_end:
                flag |= AFTER_BREAK
            elif kind == kinds.HASH and (here != at or sharp_opens_topic(data, at, end)):
                flag |= HASHTAG * (here != at)
                topic_end = end_of_topic(data, at, end) if topics != NO_TOPICS and here > topic_end else topic_end
                if topics == CLOSED_TOPICS and topic_end > at and has_kana(data, offsets[text], here, end):
                    topic_end = -1
            elif kind == kinds.AT and not length:
                flag |= MENTION
            elif kind == kinds.BREAK or kind >= kinds.ELLIPSIS or (kind == kinds.DOT and not is_acronym):
                flag |= AFTER_BREAK
            is_acronym, before_symbol = False, -1
        text_ends[text] = count
    return count
