import re

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from boun_ti.text.languages import Language, language, spell
from boun_ti.text.phrases import Phrases
from boun_ti.text.strings import Strings
from boun_ti.text.tokenizer import locate_tokens, tokenize, units_of, words_of
from boun_ti.text.tokens import HASHTAG, MENTION
from boun_ti.topics.exclusion import Exclusion


def terms(text, code, flag=0):
    tokens = tokenize(Strings.of([text]), language(code))
    return [spell(term) for term, flags in zip(tokens.terms(0), tokens.flags, strict=True) if flags & flag == flag]


@pytest.mark.parametrize(
    ("code", "text", "expected"),
    [
        ("zh", "新款iPhone手机，2016年", "新款 款 iphone 手机 机 2016 年"),
        ("ja", "猫がガンダムを見た", "猫 が ガンダム を 見 た"),
        ("ja", "バラク・オバマ大統領", "バラク オバマ 大統 統領 領"),
        ("ja", "地震ってラーメンっぽい", "地震 震 って て ラーメン っぽ ぽい い"),
        ("ko", "지진ㅠㅠ 서울ㆍ부산", "지진 진 서울 울 부산 산"),
        ("ko", "서울에서 BTS는", "서울 울에 에서 서 bts 는"),
        ("th", "เมืองไทย", "เมือ อง งไท ไทย ย"),
        ("km", "ភ្នំ\u200bពេញ", "ភ្នំពេ ពេញ ញ"),
        ("lo", "ວຽງຈັນ", "ວຽງ ງຈັ ຈັນ ນ"),
        ("my", "မန္တလေး", "မန္တ န္တလေး လေး"),
        ("zh", "看http://t.cn/abc你好", "看 你好 好"),
    ],
)
def test_each_unit_is_a_term_with_the_next(code, text, expected):
    assert terms(text, code) == expected.split()


@pytest.mark.parametrize(
    ("code", "first", "second"),
    [
        ("zh", "敘利亞內戰裡的衞星", "叙利亚内战里的卫星"),
        ("zh", "為什麼以後", "为什么以后"),
        ("gan", "江西贛語", "江西赣语"),
        ("zh", "ＮＢＡ２０１６", "nba2016"),
        ("ja", "ｶﾞﾝﾀﾞﾑとｻｯｶｰ", "ガンダムとサッカー"),
        ("ko", "\u1109\u1165\u110b\u116e\u11af", "서울"),
        ("zh", "&#x4E2D;&#22269;人", "中国人"),
    ],
)
def test_forms_of_one_text_give_the_same_terms(code, first, second):
    assert terms(first, code) == terms(second, code)


@pytest.mark.parametrize(
    ("code", "text", "tags"),
    [
        ("zh", "#开放二胎#很好#春节#", ["开放二胎", "春节"]),
        ("zh", "＃熊猫＃在四川", ["熊猫"]),
        ("zh", "#iPhone SE#不错", ["iphonese"]),
        ("zh", "#你好，明天#早", ["你好明天"]),
        ("zh", "好 #春节 #鞭炮", ["春节", "鞭炮"]),
        ("en", "#开放二胎#很好", ["开放二胎"]),
        ("th", "#น้ำท่วม #ນ້ຳຖ້ວມ", ["น้ำท่วม", "ນ້ຳຖ້ວມ"]),
        ("en", "かわいい #猫#犬#旅行", ["猫", "犬", "旅行"]),
        ("en", "#cats#dogs", ["cats", "dogs"]),
        ("ja", "#猫#犬#旅行", ["猫", "犬", "旅行"]),
    ],
)
def test_a_second_sign_closes_a_chinese_topic(code, text, tags):
    assert terms(text, code, HASHTAG) == tags


def test_simplified_characters_fold_to_themselves():
    fold = language("zh").fold
    folded = fold("".join(map(chr, range(0x4E00, 0xA000))))
    assert fold(folded) == folded
    assert fold("什么著名") == "什么著名"


def test_a_handle_ends_where_its_script_does():
    assert terms("你好@小明:看 @userさん", "zh", MENTION) == ["小明", "user"]


def test_other_languages_and_stored_korean_keep_whole_words():
    assert terms("中国人", "en") == ["中国人"]
    stored = Language.stored("ko", is_paired=False)
    assert list(map(spell, tokenize(Strings.of(["서울에서"]), stored).terms(0))) == ["서울에서"]


def plain_pairs(text):
    for run in re.findall("[一-鿿]+|[ぁ-ゖ]+|[ァ-ヺ]+|[a-z]+", text):
        if re.match("[ァ-ヺa-z]", run):
            yield run, run
        else:
            yield from ((run[at : at + 2], run[at]) for at in range(len(run)))


@given(st.lists(st.text("中国人猫のはカタab 、。", max_size=30), max_size=5))
def test_pairs_their_places_and_their_words_are_those_of_a_plain_reference(texts):
    japanese, column = language("ja"), Strings.of(texts)
    tokens, spans = locate_tokens(column, japanese)
    expected = [pair for text in texts for pair in plain_pairs(text)]
    pairs, units = tokens.vocabulary.strings.take(tokens.ids), units_of(column, japanese)
    assert pairs.tolist() == [pair for pair, _ in expected]
    assert [column.data[start:end].tobytes().decode() for start, end in spans] == [unit for _, unit in expected]
    assert words_of(pairs, japanese).tolist() == units.vocabulary.strings.take(units.ids).tolist()


@given(st.text("中國人猫の#@a1 。\u0301\ufe0f&;", max_size=40), st.sampled_from(["zh", "ja"]))
def test_the_quick_path_for_runs_gives_what_locating_does(text, code):
    quick, located = tokenize(Strings.of([text]), language(code)), locate_tokens(Strings.of([text]), language(code))[0]
    assert (quick.terms(0), quick.flags.tolist()) == (located.terms(0), located.flags.tolist())


@given(st.sampled_from(["en", "ja", "zh"]), st.text("中国のカaB1 #＃@.", max_size=20))
@example("en", "we are #1 fans")
def test_the_short_cuts_taken_when_no_place_is_asked_for_change_no_token(code, text):
    quick, (located, _) = (cut(Strings.of([text]), language(code)) for cut in (tokenize, locate_tokens))
    assert (quick.terms(0), quick.flags.tolist()) == (located.terms(0), located.flags.tolist())


def test_typed_words_are_found_within_a_run():
    chinese = language("zh")
    tokens = tokenize(Strings.of(["过年放鞭炮很吵", "鞭子和炮", "#鞭炮#", "我的猫很好"]), chinese)
    found = Phrases(["鞭炮", "貓"], chinese, tokens.vocabulary).find(tokens)
    assert sorted(found.rows()) == [(0, 3, 4, 0), (2, 0, 0, 0), (3, 2, 2, 1)]
    assert Exclusion(["叙利亚"], chinese).excludes(Strings.of(["敘利亞內戰", "利比亚"])).tolist() == [True, False]
