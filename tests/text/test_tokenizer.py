import html
import re
import unicodedata
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from boun_ti.columns.ragged import offsets_of
from boun_ti.text import tokenizer
from boun_ti.text.counting import count_terms, fingerprint_texts
from boun_ti.text.languages import language, spell
from boun_ti.text.strings import Strings
from boun_ti.text.tokenizer import tokenize
from boun_ti.text.tokens import AFTER_BREAK, CAPITAL, CASHTAG, HASHTAG, MENTION, PLUSES, SHARP, SIGN, STOP, UPPER

ENGLISH = language("en")


def terms(text, code="en"):
    return [spell(term) for term in tokenize(Strings.of([text]), language(code)).terms(0)]


def counted(texts, boundaries=None):
    tokens = tokenize(Strings.of(texts), ENGLISH)
    counts, words = count_terms(tokens, boundaries), tokens.vocabulary.strings.tolist()
    return [
        {words[term]: count for term, count in zip(counts.terms[a:b], counts.counts[a:b], strict=True)}
        for a, b in zip(counts.offsets, counts.offsets[1:], strict=False)
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("MH370 and the G20", "mh370 and the g20"),
        ("STRASSE Straße ÉCOLE Café ﬁre ＴＶ", "strasse strasse ecole cafe fire tv"),
        ("fish &amp; chips &amp;amp; caf&eacute; &#79;tter &#x4f;tter&nbsp;x", "fish chips cafe otter otter x"),
        ("AT&T R&D", "at t r d"),
        ("Obama's Romney’s don't we'll O'Malley", "obama romney dont we o malley"),
        ("the U.S. and U.K.", "the us and uk"),
        ("see https://t.co/aB3?x=1 and HTTP://A.B/c, www.a.org pic.twitter.com/x now", "see and now"),
        ("wordhttp://t.co/x cut htt…", "word cut"),
        ("the end.Next one", "the end next one"),
        ("fire🔥works so\u00adft", "fire works soft"),
        ("<e>Obama</e> one<br/>two <Romney> a<b <3", "obama one two romney a b 3"),
        ("", ""),
    ],
)
def test_english_text_is_cut_and_folded(text, expected):
    assert terms(text) == expected.split()


@pytest.mark.parametrize(
    ("code", "text", "expected"),
    [
        ("tr", "ISPARTA İstanbul'da ılık", "ısparta istanbul ılık"),
        ("el", "ΑΘΗΝΑΣ Αθήνας", "αθηνασ αθηνασ"),
        ("it", "L'armonium CITTÀ", "l armonium citta"),
        ("de", "Schön schon", "schön schon"),
        ("hi", "हिन्दी भाषा", "हिन्दी भाषा"),
    ],
)
def test_each_language_has_its_own_folding(code, text, expected):
    assert terms(text, code) == expected.split()


def test_tokens_keep_their_order_and_flags():
    tokens = tokenize(Strings.of(["@ann_b likes the #BigBird, Ann #1"]), ENGLISH)
    assert tokens.terms(0) == ["ann_b", "likes", "the", "bigbird", "ann", "1"]
    assert tokens.flags.tolist() == [MENTION, 0, STOP, HASHTAG | CAPITAL, AFTER_BREAK | CAPITAL, 0]


def test_counting_leaves_out_links_mentions_rt_and_stop_words():
    assert counted(["RT @otter: the otter and an #Otter http://a.b/otter @ann.bsky.social"]) == [{"otter": 2}]


def test_subjects_are_neither_stop_words_nor_profanity():
    subjects = {"fire", "bill", "uk", "us", "stroke", "god", "gay", "hiv", "sex", "lesbian", "rape", "hell", "nazi"}
    assert not subjects & (ENGLISH.stop_words | ENGLISH.profanity)


def plain_terms(text):
    folded = unicodedata.normalize("NFKD", html.unescape(text).casefold())
    return re.findall(r"\w+", "".join(character for character in folded if not unicodedata.combining(character)))


PARTS = [*"abeZÉßñΣςЖ7 ,!\n-()🔥", "&amp;", "&eacute;", "&#233;", "the", " of "]
TEXTS = st.lists(st.lists(st.sampled_from(PARTS), max_size=30).map("".join), max_size=8)


@given(TEXTS)
def test_tokens_match_a_plain_reference_across_blocks(texts):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tokenizer, "BLOCK_BYTES", 16)
        tokens = tokenize(Strings.of(texts), ENGLISH)
    assert [tokens.terms(row) for row in range(len(texts))] == list(map(plain_terms, texts))


@pytest.mark.parametrize("code", ["en", "tr", "zh"])
def test_the_quick_loops_cut_as_the_one_that_notes_places_does(code):
    parts = [*"aIZ7é水#@$'.,&", " ", " ", ", ", ". ", "otter ", "Otter", "EEL", "abcdefgh", "www", "http:/", "&amp;"]
    texts = Strings.of(map("".join, np.random.default_rng(0).choice(parts, (4_000, 30)).tolist()))
    quick, slow = tokenize(texts, language(code)), tokenizer.locate_tokens(texts, language(code))[0]
    assert quick.vocabulary.strings.tolist() == slow.vocabulary.strings.tolist()
    for column in "ids", "flags", "offsets":
        np.testing.assert_array_equal(getattr(quick, column), getattr(slow, column))


def test_a_sharp_opens_no_chinese_topic():
    assert terms("C#和 Java, Go, F#", "zh") == ["c", "和", "java", "go", "f"]
    assert terms("C#难，#编程#", "zh") == ["c", "难", *terms("#编程#", "zh")]


def test_a_topic_that_follows_a_lone_letter_is_closed():
    assert terms("6 S#手机#很好用", "zh") == terms("6 S 手机 很好用", "zh")


@given(TEXTS)
def test_counts_match_a_plain_reference(texts):
    expected = [Counter(term for term in plain_terms(text) if term not in ENGLISH.stop_words) for text in texts]
    assert counted(texts) == expected
    assert counted(texts, offsets_of([len(texts)])) == [sum(expected, Counter())]


@given(st.lists(st.one_of(st.binary(max_size=40), st.text("a@#&;.:/'…ǆ㎒", max_size=40).map(str.encode)), max_size=5))
def test_a_text_is_cut_the_same_whatever_its_neighbours(texts):
    def cut(some):
        tokens = tokenize(Strings(np.frombuffer(b"".join(some), np.uint8), offsets_of(list(map(len, some)))), ENGLISH)
        return [tokens.terms(row) for row in range(len(some))]

    assert cut(texts) == [cut([text])[0] for text in texts]


def test_a_repost_has_the_fingerprint_of_its_original():
    texts = Strings.of(["Otters swim! http://a.b/1", "RT @ann: otters swim http://a.b/2", "swim otters", "🔥", "🌊"])
    original, repost, *others = fingerprint_texts(texts, tokenize(texts, ENGLISH)).texts.tolist()
    assert repost == original
    assert len({original, *others}) == 4


def test_near_copies_share_a_voice_and_only_equal_writing_a_wording():
    texts = Strings.of(
        [
            "@ann win 5 otters",
            "@bob win 70 otters http://a.b/2",
            "RT @cy: @ann win 5 otters",
            "@ann Win 5 otters",
            "7",
            "8",
        ]
    )
    wordings, _, voices = fingerprint_texts(texts, tokenize(texts, ENGLISH))
    assert [voices.tolist().index(voice) for voice in voices] == [0, 0, 0, 0, 4, 5]
    assert [wordings.tolist().index(wording) for wording in wordings] == [0, 1, 0, 3, 4, 5]


@pytest.mark.parametrize("text", ["ꜰʟᴏᴏᴅ", "ⓕⓛⓞⓞⓓ", "🅵🅻🅾🅾🅳", "ℹ️Flood", "Floodℹ", "🅿️Flood", "FloodⓂ️", "❤️flood"])
def test_ornamental_letters_and_joined_emoji_give_the_plain_word(text):
    assert terms(text) == ["flood"]


def test_signs_and_capitals_are_flagged_and_each_token_has_its_place():
    text = "C# c++ $CAT US$5 U.S. Ann's É #tag ΗΠΑ"
    tokens, spans = tokenizer.locate_tokens(Strings.of([text]), ENGLISH)
    assert [text.encode()[start:end].decode() for start, end in spans] == [
        "C#",
        "c++",
        "CAT",
        "US",
        "5",
        "U.S",
        "Ann",
        "É",
        "tag",
        "ΗΠΑ",
    ]
    assert (tokens.flags & SIGN).tolist() == [SHARP, PLUSES, CASHTAG, *[0] * 7]
    assert np.flatnonzero(tokens.flags & UPPER).tolist() == [2, 3, 5, 9]
