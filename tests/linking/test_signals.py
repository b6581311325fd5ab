"""The kernels of candidates and signals, against their definitions in plain Python."""

from collections import Counter, defaultdict
from dataclasses import replace
from math import expm1, isnan, log, log1p, nan, sqrt, tanh

import numpy as np
import pytest

from boun_ti import _core
from boun_ti.corpus.loading import read_corpus
from boun_ti.errors import StoreError
from boun_ti.index.names import facts
from boun_ti.index.names.table import NAMING, Kind
from boun_ti.linking.articles import title_vectors
from boun_ti.linking.candidates import Candidates
from boun_ti.linking.linker import Linker
from boun_ti.linking.mentions.finding import weighted_terms
from boun_ti.linking.mentions.shapes import NO_WORD, Case, Form, Setting, Trait
from boun_ti.linking.model.forests import fitted_model
from boun_ti.linking.periods import Period
from boun_ti.posts.options import ReadOptions
from boun_ti.text.strings import Strings
from boun_ti.text.tokenizer import tokenize
from tests.index.wikis import index_of
from tests.linking.conftest import PAGES
from tests.linking.plain import assert_signals, dot, drawn_posts, lead, row_of, unit, vectors_in

YEAR = 2012


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    links = (("Mara Quill", "Quill"), ("Tobias Quill", "Quill"), ("Flood", "floods"))
    pages = [replace(page, links=links[: number % 4]) for number, page in enumerate(PAGES)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(facts, "FEWEST_TOKENS", 0)
        return index_of(pages, tmp_path_factory.mktemp("signals") / "wiki", len(pages))


@pytest.fixture(params=range(4))
def linker(request, index, monkeypatch):
    monkeypatch.setattr("boun_ti.linking.pool.FEWEST_LINKS", 0)
    corpus = read_corpus(drawn_posts(request.param, 5 + 25 * request.param), ReadOptions(), index.language)
    pool = Period.of(index, corpus, np.arange(len(corpus)), threads=request.param + 1).pool
    return Linker(replace(pool, year=YEAR), fitted_model())


def words_of(pool, name):
    return row_of(pool.mentions.name_words, pool.mentions.name_offsets, name).tolist()


def is_shouted(pool, name):
    return len(words := words_of(pool, name)) == 1 and bool(pool.mentions.words.traits[words[0]] & Trait.STOP_WORD)


def article_facts(pool, article):
    return {name: float(one) for name, (one,) in pool.index.names.article_facts(np.array([article])).items()}


def test_candidates_are_the_timely_senses_of_a_name_its_singular_and_its_longer_names(linker):
    pool, names, found = linker.pool, linker.pool.index.names, defaultdict(lambda: defaultdict(lambda: [0, 0]))

    def senses(key):
        listed = names.table.find(np.array([key]))
        own = names.senses(listed[listed >= 0])
        return list(zip(own.articles.tolist(), own.kinds.tolist(), own.anchors.tolist(), strict=True))

    def add(name, article, kinds, anchors):
        found[name][article] = [found[name][article][0] | kinds, max(found[name][article][1], anchors)]

    for name, record in enumerate(pool.mentions.names):
        for article, kinds, anchors in senses(record["key"]):
            add(name, article, kinds, anchors)
            if len(words := words_of(pool, name)) > 1 and kinds & (NAMING | Kind.LEAD):
                for alone in pool.word_names[[words[0], words[-1]]].tolist():
                    add(alone, article, Kind.LONGER_NAME, 0)
        for article, kinds, anchors in senses(record["head_key"]) * (int(record["head_key"] != record["key"])):
            if kinds & (NAMING | Kind.LAST_WORD) or anchors:
                add(name, article, kinds | Kind.PLURAL, anchors)
    expected = []
    for name in sorted(found.keys() - {-1}):
        needed = Kind.ACRONYM | Kind.INITIALS if is_shouted(pool, name) else 0
        own = {article: pair for article, pair in found[name].items() if not needed or pair[0] & needed}
        ahead = {article: article_facts(pool, article)["title_year"] - YEAR for article in own}
        is_series = sum(not isnan(years) for years in ahead.values()) > 1
        for article, (kinds, anchors) in sorted(own.items()):
            is_untimely = ahead[article] > 1 or (is_series and not kinds & NAMING and abs(ahead[article]) > 0)
            expected += [(name, article, kinds, anchors)] * bool(kinds & Kind.TITLE or not is_untimely)
    listed = linker.prior.candidates
    assert list(zip(listed.names, listed.articles, listed.kinds, listed.anchors, strict=True)) == expected


def test_the_signals_of_a_name(linker):
    pool, mentions = linker.pool, linker.pool.mentions
    in_wiki = pool.index.names.term_facts(mentions.words.ids)
    phrases = pool.index.names.arrays.phrases.view(np.float16)
    everyday, least_rate = pool.everyday.look_up(mentions.names["key"]), pool.everyday.rarities[-1] / -8

    def plain(name):
        words, voices = words_of(pool, name), mentions.name_voices[name]
        uses = [shape for own, _, _, count, shape in mentions.usages.tolist() if own == name for _ in range(count)]
        cases = Counter(shape >> 3 & 7 for shape in uses if shape & 7 == Form.PLAIN)
        marked = cases[Case.CAPITAL] + cases[Case.UPPER] * (cases[Case.UPPER] > cases.total() / 4)
        listed = pool.index.names.table.find(mentions.names["key"][name : name + 1])[0]
        wiki = (in_wiki["rate"][words[0]], in_wiki["capitals"][words[0]]) if len(words) == 1 else phrases[listed]
        rate, capitals = map(float, (nan, nan) if is_shouted(pool, name) or (words[1:] and listed < 0) else wiki)
        usual, usual_capitals = (least_rate, nan) if is_shouted(pool, name) else (one[name] for one in everyday)
        alone = [mentions.name_voices[own] for own in pool.word_names[words] if own >= 0]
        frequency = log((voices - 0.5) / (mentions.voice_count + 200))
        return {
            "voices": log(voices),
            "pool_size": log1p(mentions.voice_count),
            "words": len(words),
            "letters": sum(len(mentions.words.strings[word]) for word in words),
            "stop_words": np.mean(mentions.words.traits[words] & Trait.STOP_WORD),
            "numbers": sum(mentions.words.strings[word].isdigit() for word in words),
            "usual_cut": nan,
            "capitals": (marked + 0.25) / (told + 0.5) if (told := marked + cases[Case.LOWER]) else nan,
            "all_capitals": np.mean([shape >> 3 & 7 == Case.UPPER for shape in uses]),
            "as_plain_word": cases.total() / len(uses),
            "as_piece": np.mean([shape & 7 in (Form.HASHTAG_PIECE, Form.HANDLE_PIECE) for shape in uses]),
            "within_names": np.mean([shape & Setting.IN_NAME > 0 for shape in uses]),
            "within_runs": np.mean([shape & (Setting.IN_NAME | Setting.IN_RUN) == Setting.IN_RUN for shape in uses]),
            "cohesion": voices / min(alone, default=np.inf) if words[1:] else nan,
            "wiki_rate": rate,
            "wiki_capitals": capitals,
            "wiki_endings": in_wiki["endings"][words[-1]],
            "wiki_cohesion": rate - in_wiki["rate"][words].min() if words[1:] else nan,
            "everyday_rate": usual,
            "everyday_capitals": usual_capitals,
            "keyness": frequency - usual,
            "wiki_keyness": frequency - rate,
            "chattiness": usual - rate,
        }

    assert_signals(linker.names, map(plain, range(len(mentions.names))))


def test_the_signals_of_a_usage_and_of_its_posts(linker):
    pool, mentions = linker.pool, linker.pool.mentions
    capitals = np.nan_to_num(pool.index.names.term_facts(mentions.words.ids)["capitals"], nan=1)
    posts = [row_of(mentions.mentions, mentions.offsets, post) for post in range(len(mentions.voices))]
    rates = np.fmax(linker.names["wiki_rate"], 0)[mentions.usage_names]

    def written(_name, neighbour, _year, voices, shape):
        alone = -1 if neighbour == NO_WORD else pool.word_names[neighbour]
        settings = {setting.name.lower(): bool(shape & setting) for setting in Setting}
        return {
            "case": shape >> 3 & 7,
            "is_hashtag": shape & 7 == Form.HASHTAG,
            "is_handle": shape & 7 in (Form.HANDLE, Form.HANDLE_PIECE),
            "is_piece": shape & 7 in (Form.HASHTAG_PIECE, Form.HANDLE_PIECE),
            "is_broken": settings.pop("broken"),
            **settings,
            "cut": 0,
            "neighbour_capitals": nan if neighbour == NO_WORD else capitals[neighbour],
            "neighbour_loyalty": voices / mentions.name_voices[alone] if alone >= 0 else nan,
        }

    def placed(usage):
        own = [(one["start"], post["usage"]) for post in posts for one in post if one["usage"] == usage]
        cases = mentions.usages["shape"] >> 3 & 7
        return {
            "place_in_post": np.mean([start for start, _ in own]),
            "post_length": np.mean([len(others) for _, others in own]),
            "post_capitals": np.mean([np.mean(cases[others] >= Case.CAPITAL) for _, others in own]),
            "post_wiki_rate": np.mean([rates[others].mean() for _, others in own]),
            "usage_share": mentions.usages["voices"][usage] / mentions.name_voices[mentions.usage_names[usage]],
        }

    assert_signals(_core.UsageSignals(pool.view), (written(*usage) for usage in mentions.usages.tolist()))
    assert_signals(_core.PostSignals(linker.names), map(placed, range(len(mentions.usages))))


def test_the_signals_of_a_sense_and_of_its_article(linker):
    pool, rows, (_, (senses, _), (articles, _)) = linker.pool, linker.prior.candidates, linker.prior.signals.sources
    stored, voices = [article_facts(pool, one) for one in rows.articles], pool.mentions.name_voices[rows.names]
    own_longer = voices * (rows.kinds & (NAMING | Kind.LEAD) > 0) * (pool.mentions.lengths[rows.names] > 1)
    longer = np.array([own_longer[rows.articles == article].sum() for article in rows.articles]) - own_longer
    is_main, size = (rows.kinds & (Kind.TITLE | Kind.REDIRECT) > 0), pool.index.token_count / (1 << 24)
    is_exact = ((rows.kinds & (NAMING) > 0) & ~(rows.kinds & (Kind.PLURAL) > 0)) | (rows.anchors > 0)

    def of_sense(row):
        name, own, anchors, kinds = rows.names[row], stored[row], int(rows.anchors[row]), int(rows.kinds[row])
        group, rate = np.flatnonzero(rows.names == name), linker.names["wiki_rate"][name]
        links, uses = int(rows.anchors[group].sum()), expm1(np.fmax(rate, 0)) * size + 1.5
        lags = {"fame_lag": "fame", "size_lag": "size", "links_lag": "in_links"}
        return {
            "is_title": kinds & Kind.TITLE > 0,
            "is_main_sense": is_main[row],
            "is_full_name": kinds & NAMING > 0,
            "is_first_word": kinds & (Kind.FIRST_WORD | Kind.TWO_WORDS) > 0,
            "is_last_word": kinds & (Kind.LAST_WORD | Kind.TWO_WORDS) > 0,
            "is_in_lead": 2 if kinds & Kind.LEAD else kinds & Kind.LATER_LEAD > 0,
            "is_acronym": 2 * (kinds & Kind.ACRONYM > 0) + (kinds & Kind.INITIALS > 0),
            "is_inflected": 2 if kinds & Kind.STEM else kinds & Kind.ROOT > 0,
            "is_plural": kinds & Kind.PLURAL > 0,
            "is_respelt": False,
            "rivals": len(group) - 1,
            "has_main_rival": is_main[group].any() and not is_main[row],
            **dict.fromkeys(("anchors", "stem_anchors"), log1p(anchors)),
            **dict.fromkeys(("commonness", "stem_commonness"), anchors / (links + 1) if links else nan),
            **dict.fromkeys(("link_rate", "stem_link_rate"), log((anchors + 0.3) / uses)),
            "name_link_rate": log((links + 0.3) / uses),
            "link_rate_if_none": log(0.3 / uses),
            "links_to_fame": own["in_links"] - own["fame"],
            "has_exact_rival": is_exact[group].any() and not is_exact[row],
            **{lag: max(stored[one][fact] for one in group) - own[fact] for lag, fact in lags.items()},
            "fame_to_rate": own["fame"] - rate,
            "case_mismatch": abs(own["proper"] - linker.names["capitals"][name]),
            "wiki_case_mismatch": abs(own["proper"] - linker.names["wiki_capitals"][name]),
            "spelt_out": log1p(longer[row]),
            "spelt_out_share": longer[row] / (longer[row] + voices[row]),
            "spelt_out_lead": log1p(longer[row]) - log1p(longer[group[group != row]].max(initial=0)),
        }

    def of_article(own):
        return {
            **{name: own[name] for name in ("fame", "size", "in_links", "link_share", "proper", "ornate")},
            "title_words": own["words"],
            "years_apart": abs(own["title_year"] - YEAR),
            "years_to_come": np.fmax(own["first_year"] - YEAR, 0),
            "years_past": np.maximum(YEAR - own["last_year"], 0),
            "age": np.maximum(YEAR - own["born"], 0),
            "years_ended": np.fmax(YEAR - own["died"], 0),
        }

    assert_signals(senses, map(of_sense, range(len(rows))))
    assert_signals(articles, map(of_article, stored))


def test_the_signals_of_context_coherence_and_neighbours(linker):
    pool, mentions, rows = linker.pool, linker.pool.mentions, linker.context.candidates
    context, voices = linker.context.signals.sources[-1][0], mentions.name_voices[rows.names]
    vectors = pool.articles.vectors(rows.articles, 1)
    profiles, titles = (vectors_in(own.take(vectors.places)) for own in (vectors.profiles, vectors.titles))
    tagged = weighted_terms(mentions.terms, mentions.term_offsets)
    posts = vectors_in(replace(tagged, terms=pool.index.names.heads_of(tagged.terms)))

    def terms_of(words):
        terms = mentions.words.terms[words]
        return Counter(pool.index.names.heads_of(terms[terms != NO_WORD]).tolist())

    def said_in(chosen, without=()):
        counts = sum((posts[post] for post in chosen), Counter())
        return unit({term: sqrt(count) * pool.index.idf[term] for term, count in counts.items() if term not in without})

    def leads(values):
        ahead, rivals = lead(values, rows.names)
        return ahead / (values + rivals + 0.02) * np.sqrt(voices / (voices + 4))

    own = [terms_of(words_of(pool, name)) for name in rows.names]
    around = map(said_in, (row_of(mentions.witnesses, mentions.witness_offsets, name) for name in rows.names), own)
    around, whole = list(around), [said_in(np.unique(mentions.voices, return_index=True)[1])] * len(rows)
    pairs = {"context": (around, profiles), "title_in_context": (around, titles), "pool_cosine": (whole, profiles)}
    pairs |= {"name_in_article": (own, profiles), "name_in_title": (own, titles)}
    fits = {name: np.array(list(map(dot, *pair))) for name, pair in pairs.items()}
    fits["name_in_article"][[is_shouted(pool, name) for name in rows.names]] = nan
    fits |= {"context_lead": leads(fits["context"]), "title_lead": leads(fits["title_in_context"])}
    assert_signals(context, fits := fits | {"pool_lead": leads(fits["pool_cosine"])})

    given = np.random.default_rng(0).random(len(rows), np.float32)
    chances = given / np.bincount(rows.names, given).clip(1)[rows.names]
    weights = np.sqrt(np.bincount(vectors.places, chances**3 * voices))
    coherence, openings = np.zeros(len(rows)), vectors_in(vectors.profiles)
    for row, place in enumerate(vectors.places):
        others = [other for other in np.argsort(-weights)[:40] if other != place]
        cosines = [dot(profiles[row], openings[other]) for other in others]
        coherence[row] = weights[others] @ cosines / (weights[others].sum() + 0.5)
    other = np.bincount(vectors.places, chances**2 * voices)[vectors.places] - chances**2 * voices
    support_lead = lead(np.log1p(other), rows.names)[0]
    added = fits["context_lead"] + fits["pool_lead"] + leads(coherence) + [tanh(one / 3) / 2 for one in support_lead]
    expected = {"coherence": coherence, "coherence_lead": leads(coherence), "fit_lead": added}
    expected |= {"support": np.log1p(other), "support_share": other / (other + voices), "support_lead": support_lead}
    expected["chance_lead"] = chances / (chances + lead(chances, rows.names)[1] + 0.05)
    assert_signals(_core.CoherenceSignals(context, given, 2), expected)

    usages, senses = map(np.ascontiguousarray, np.nonzero(mentions.usage_names[:, None] == rows.names))
    beside = zip(mentions.usages["neighbour"][usages], senses, strict=True)
    found = np.array([nan if word == NO_WORD else dot(terms_of([word]), profiles[row]) for word, row in beside])
    counted = mentions.usages["voices"][usages] / (np.bincount(senses, mentions.usages["voices"][usages]) + 1)[senses]
    shares = {"strangers": found == 0, "companions": found > 0}
    expected = {name: np.bincount(senses, counted * marks)[senses] for name, marks in shares.items()}
    assert_signals(_core.NeighbourSignals(context, usages, senses, 2), expected | {"neighbour_in_article": found})


@pytest.mark.parametrize("column", ["sense_offsets", "senses"])
def test_damaged_senses_are_an_error_and_no_crash(index, monkeypatch, column):
    arrays, corpus = index.names.arrays, read_corpus(drawn_posts(0, 9), ReadOptions(), index.language)
    monkeypatch.setattr(index.names, "arrays", replace(arrays, **{column: getattr(arrays, column) | 1 << 30}))
    with pytest.raises(StoreError, match=r"senses\.npy is damaged"):
        Candidates.listed(Period.of(index, corpus, np.arange(len(corpus))).pool)


def test_a_row_that_is_not_there_is_an_error_and_no_crash(linker):
    far, context = np.array([1 << 40]), linker.context.signals.sources[-1][0]
    stray = Candidates.of(far, np.array([0]), Kind.TITLE)
    for refused in (
        lambda: _core.ArticleSignals(linker.pool.index, far, np.float32([YEAR])),
        lambda: _core.SenseSignals(
            linker.names, stray, _core.ArticleSignals(linker.pool.index, 0 * far, np.float32([0]))
        ),
        lambda: _core.ContextSignals(linker.pool.view, stray, linker.pool.articles.vectors(0 * far, 1), None, 1),
        lambda: _core.CoherenceSignals(context, np.empty(0, np.float32), 1),
        lambda: _core.NeighbourSignals(context, 0 * far, far, 1),
        lambda: linker.prior.signals.values("fame", far),
    ):
        with pytest.raises(IndexError):
            refused()


def test_a_title_is_a_unit_vector_of_its_words_but_for_function_words(index):
    expected = []
    for title in index.titles.tolist():
        words = [
            word
            for word in tokenize(Strings.of([title]), index.language).terms(0)
            if word not in index.language.stop_words
        ]
        counts = Counter(index.names.heads_of(index.vocabulary.find(Strings.of(words)).astype(np.uint32)).tolist())
        expected.append(
            pytest.approx(unit({term: sqrt(count) * index.idf[term] for term, count in counts.items()}), 1e-5)
        )
    assert vectors_in(title_vectors(index, np.arange(len(index)))) == expected


def test_a_usage_means_its_likeliest_article_or_else_a_name_with_the_pooled_chance_of_its_usages(linker):
    mentions, last, draw = linker.pool.mentions, linker.link, np.random.default_rng(0)
    chances = draw.choice(np.float32([0.1, 0.2, 0.3, 0.5, 0.9]), len(last.candidates))
    meanings, left = _core.choose_articles(linker.names, last.candidates, last.usages, chances, 0.45)
    for usage, (_, _, year, _, shape) in enumerate(mentions.usages.tolist()):
        assert not shape & Setting.IN_FOREIGN_POST
        rows, beside = (
            np.flatnonzero(last.usages == usage),
            nan if year == NO_WORD else int(mentions.words.strings[year]),
        )
        years = {row: article_facts(linker.pool, last.candidates.articles[row])["title_year"] for row in rows}
        likely = [row for row in rows if chances[row] >= 0.45 and not abs(years[row] - beside) > 0]
        assert meanings["row"][usage] == max(likely, key=chances.item, default=-1)
        assert (usage in left) == (not likely and shape & 7 == Form.PLAIN)

    as_names, voices, shapes = draw.random(len(left), np.float32), mentions.usages["voices"], mentions.usages["shape"]
    _core.add_unknown_names(linker.pool.view, left, as_names, meanings)
    for usage in np.flatnonzero(meanings["row"] < 0):
        name = mentions.usage_names[usage]
        is_own = mentions.usage_names == name
        weights = (voices * is_own * np.where(shapes & (Setting.IN_NAME | Setting.IN_RUN), 0.01, 1))[left]
        pooled = weights @ as_names / max(weights.sum(), 1e-9)
        is_adjective = len(words_of(linker.pool, name)) == 1 and linker.names["wiki_endings"][name] < 0.15
        is_linked = 2 * voices[is_own & (meanings["row"] >= 0)].sum() > mentions.name_voices[name]
        is_name = (
            pooled >= 0.5 and not is_adjective and not is_linked and shapes[usage] & 7 in (Form.PLAIN, Form.HASHTAG)
        )
        assert meanings["confidence"][usage] == pytest.approx(pooled * is_name)
        assert words_of(linker.pool, -1 - meanings["target"][usage])[-1] == words_of(linker.pool, name)[-1]
