"""Made-up wikis in scripts without spaces, and in languages whose names inflect."""

import json

import pytest

import boun_ti
from boun_ti.index.names.table import word_keys
from boun_ti.linking.model.forests import CASED, UNCASED, model_name
from boun_ti.text.strings import Strings
from boun_ti.text.tokenizer import tokenize

WIKIS = {
    "zh": {
        "敘利亞": "敘利亞是西亞的一個國家，首都是大馬士革。敘利亞長期發生內戰。",
        "深圳市": "深圳市是廣東的一座城市，靠近香港。深圳有很多科技公司。",
        "鞭炮": "鞭炮是春節時燃放的爆竹，聲音很響。鞭炮用火藥製成。",
        "熊貓": "熊貓是生活在四川的動物，主要吃竹子。熊貓是黑白色的。",
    },
    "ja": {
        "東京タワー": "東京タワーは港区にある電波塔である。東京タワーの展望台から夜景が見える。",
        "ラーメン": "ラーメンは麺とスープの料理である。ラーメンには醤油や味噌の味がある。",
        "地震": "地震は地面が揺れる現象である。大きな地震は津波を起こす。",
    },
    "ko": {
        "서울": "서울은 대한민국의 수도이다. 서울에는 한강이 흐른다.",
        "김치": "김치는 배추를 절여 만든 음식이다. 김치는 맵다.",
        "지진": "지진은 땅이 흔들리는 현상이다. 지진이 나면 건물이 무너진다.",
    },
    "th": {
        "เชียงใหม่": "เชียงใหม่เป็นเมืองในภาคเหนือ เชียงใหม่มีภูเขาและวัดมากมาย",
        "ฟุตบอล": "ฟุตบอลเป็นกีฬาที่ผู้เล่นเตะลูกบอลเข้าประตู ฟุตบอลมีสองทีม",
        "แผ่นดินไหว": "แผ่นดินไหวคือการสั่นสะเทือนของพื้นโลก แผ่นดินไหวทำให้อาคารพัง",
    },
    "ru": {
        "Нижний Новгород": "Нижний Новгород стоит там, где Ока впадает в Волгу. Это город, как Казань и Самара.",
        "Байкал": "Байкал это самое глубокое озеро, и оно в Сибири. Зимой Байкал покрыт льдом.",
        "Хоккей": "Хоккей это игра на льду. В хоккей играют клюшкой и шайбой.",
    },
    "tr": {
        "Deprem": "Deprem yer kabuğunun sarsılmasıdır. Büyük deprem binaları yıkar.",
        "Van Gölü": "Van Gölü, Türkiye içindeki en büyük göldür. Van Gölü suyu tuzludur.",
        "Futbol": "Futbol topla oynanan bir spordur. İki takım futbol maçı yapar.",
    },
}


@pytest.fixture(scope="module")
def indexes(tmp_path_factory):
    folder, built = tmp_path_factory.mktemp("languages"), {}
    for code, articles in WIKIS.items():
        rows = (json.dumps({"title": title, "text": text}) for title, text in articles.items())
        (folder / f"{code}.jsonl").write_text("\n".join(rows), "utf-8")
        built[code] = boun_ti.build_index(folder / f"{code}.jsonl", folder / code, language=code)
    return built


@pytest.mark.parametrize(
    ("code", "title", "posts", "mentions"),
    [
        (
            "zh",
            "敘利亞",
            ["叙利亚的内战还没有结束", "希望敘利亞早日和平", "#叙利亚#又有空袭"],
            ["叙利亚", "敘利亞", "#叙利亚"],
        ),
        ("zh", "鞭炮", ["过春节就要放鞭炮", "楼下的鞭炮声音太响了"], ["鞭炮", "鞭炮"]),
        ("ja", "ラーメン", ["今日は味噌ラーメンを食べた", "ﾗｰﾒﾝのスープがうまい"], ["ラーメン", "ﾗｰﾒﾝ"]),
        ("ja", "地震", ["また地震で揺れた", "大きい地震だった。津波に注意"], ["地震", "地震"]),
        ("ko", "서울", ["서울에서 한강을 봤다", "내일 서울로 간다"], ["서울", "서울"]),
        ("th", "เชียงใหม่", ["ไปเที่ยวเชียงใหม่ดูภูเขา", "วัดที่เชียงใหม่สวยมาก"], ["เชียงใหม่", "เชียงใหม่"]),
        (
            "ru",
            "Нижний Новгород",
            ["Живу в Нижнем Новгороде, наш город на Волге", "Еду из Нижнего Новгорода домой"],
            ["Нижнем Новгороде", "Нижнего Новгорода"],
        ),
        ("tr", "Deprem", ["Depremde binaları yıkıldı", "Büyük depremler korkutuyor"], ["Depremde", "depremler"]),
    ],
)
def test_posts_find_their_article_in_any_form_of_its_name(indexes, code, title, posts, mentions):
    links = indexes[code].links(posts).query("title == @title")
    assert links["mention"].tolist() == mentions
    assert [posts[row][start:end] for row, start, end in links[["row", "start", "end"]].to_numpy()] == mentions
    assert indexes[code].topics(posts)[0].title == title


def test_the_cosine_finds_a_title_in_the_other_chinese_script(indexes):
    assert indexes["zh"].topics(["熊猫在吃竹子"], method="cosine")[0].title == "熊貓"


def test_the_lexicon_finds_a_title_within_a_run(indexes):
    stored = indexes["zh"].stored
    matches = stored.lexicon.match(tokenize(Strings.of(["爱看熊猫啊"]), stored.language))
    assert (matches.starts.tolist(), matches.lengths.tolist()) == ([2], [2])


def test_a_title_may_be_typed_in_the_other_chinese_script(indexes):
    assert indexes["zh"].search("叙利亚")["title"][0] == "敘利亞"
    assert indexes["zh"].timeline(["叙利亚的内战", "叙利亚首都大马士革"]).shares(["叙利亚"])["share"].tolist() == [1]


def test_a_search_is_not_led_by_the_last_character_of_its_word(indexes):
    # 竹 ends a run in the article on firecrackers.
    assert indexes["zh"].search("毛竹").empty
    assert indexes["zh"].search("竹子")["title"].tolist() == ["熊貓"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("die Stadt am Fluss hat eine Kirche mit Turm sowie eine alte Brücke", UNCASED),
        ("die stadt liegt an einem fluss bei Ulm und hat eine kirche mit hohem turm sowie eine alte brücke", CASED),
        ("die stadt liegt an einem fluss", UNCASED),
    ],
)
def test_capitals_count_only_where_the_wiki_keeps_them_for_names(tmp_path, text, expected):
    (tmp_path / "wiki.jsonl").write_text(json.dumps({"title": "Stadt", "text": f"{text} {text} {text}"}))
    index = boun_ti.build_index(tmp_path / "wiki.jsonl", tmp_path / "wiki", language="de")
    assert model_name(index.stored) == expected


@pytest.mark.parametrize(("tag", "term"), [("#iPhone SE#", "iphonese"), ("#你好，明天#", "你好明天"), ("熊貓", "熊猫")])
def test_a_topic_may_be_asked_for_as_weibo_writes_it(indexes, tag, term):
    posts = ["#iPhone SE#不错", "#你好，明天#早", "#熊猫#吃竹子"]
    assert boun_ti.trending(posts, indexes["zh"], tag=tag)["hashtag"].tolist() == [term]


def test_excluded_words_may_be_parted_by_a_chinese_comma(indexes):
    posts = ["叙利亚的内战", "过春节就要放鞭炮", "熊猫在吃竹子"]
    assert [topic.title for topic in indexes["zh"].topics(posts, method="cosine", exclude="叙利亚，鞭炮")] == ["熊貓"]


def test_a_name_that_opens_many_articles_stays_with_the_best_known(tmp_path):
    filler = " ".join(f"la palabra{number} de Ostrania y otra cosa." for number in range(30_000))
    articles = {"Ostrania": f"Ostrania (en ostrano: Austranya) es una región. {filler}"}
    articles |= {f"Club {name}": f"El club de Austranya {number}." for number, name in enumerate("ABCDEFGHIJ")}
    rows = (json.dumps({"title": title, "text": text}) for title, text in articles.items())
    (tmp_path / "wiki.jsonl").write_text("\n".join(rows))
    stored = boun_ti.build_index(tmp_path / "wiki.jsonl", tmp_path / "wiki", language="es").stored
    senses = stored.names.senses(stored.names.table.find(word_keys(Strings.of(["austranya"]))))
    assert stored.titles.take(senses.articles).tolist() == ["Ostrania"]


def test_evidence_and_matched_words_spell_the_thai_vowel_am_as_it_is_typed(tmp_path):
    articles = {"น้ำท่วม": "น้ำท่วม คือ น้ำ ที่ ท่วม บ้าน ทำ ให้ ถนน พัง", "ภูเขา": "ภูเขา สูง มี ป่า", "ทะเล": "ทะเล มี ปลา"}
    rows = (json.dumps({"title": title, "text": text}) for title, text in articles.items())
    (tmp_path / "th.jsonl").write_text("\n".join(rows), "utf-8")
    (tmp_path / "book.toml").write_text('[themes.Water]\ntitles = ["น้ำท่วม"]\n', "utf-8")
    index = boun_ti.build_index(tmp_path / "th.jsonl", tmp_path / "th", language="th")
    posts = [f"{named} ทำ ให้ {number}x" for named in ["น้ำท่วม"] * 4 + ["น้ำ"] for number in "abcdef"]
    posts += [f"ภูเขา สูง {number}x" for number in range(200)]
    matched = index.timeline(posts, codebook=tmp_path / "book.toml").assignments("Water")["words"].dropna()
    for shown in "".join(index.topics(posts[:6])[0].terms), str(matched.tolist()[24:]):
        assert "\u0e33" in shown and "\u0e4d" not in shown
