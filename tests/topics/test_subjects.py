"""The ranking's kernels, against their definitions in plain Python."""

from collections import Counter, defaultdict
from math import exp, log, log1p, nan, prod

import numpy as np
import pytest

from boun_ti import _core
from boun_ti.corpus.loading import read_corpus
from boun_ti.corpus.postsets import PostSets
from boun_ti.index.names.table import word_keys
from boun_ti.index.vectors.reader import Queries
from boun_ti.linking.links import link_corpus
from boun_ti.linking.mentions.shapes import Form
from boun_ti.linking.model.everyday import everyday_of
from boun_ti.linking.tally import Tally
from boun_ti.posts.options import ReadOptions
from boun_ti.topics.exclusion import Exclusion
from boun_ti.topics.ranking.candidates import MOST_NEAREST, _queries, find_candidates
from tests.linking.plain import assert_signals, dot, drawn_posts, unit, vectors_in
from tests.topics.valley import SUBJECTS, posts_on

FORM_WEIGHTS = 1, 0.5, 0.125, 0.35, 0.125, 1


@pytest.fixture(params=range(3))
def tally(request, valley):
    posts = drawn_posts(request.param, 60) + [post for title in SUBJECTS for post in posts_on(title, 3)]
    corpus, draw = read_corpus(posts, ReadOptions(), valley.language), np.random.default_rng(request.param)
    sets = PostSets.of(corpus, [draw.permutation(len(corpus))[:size] for size in (1, 2, 9, 30, 81) * 4])
    return Tally(link_corpus(valley, corpus, None, 1), sets, request.param + 1)


def nothing(tally):
    return Exclusion([], tally.links.index.language)


def test_a_term_weighs_by_its_idf_and_its_voices_beyond_the_usual(tally):
    index = tally.links.index
    rates = everyday_of(index.language).look_up(word_keys(index.vocabulary.strings))[0]
    queries = vectors_in(_queries(tally, nothing(tally)))
    for query, counted, size in zip(queries, vectors_in(tally.voices_by_term), tally.voices, strict=True):
        weights = {
            term: max(voices - size * exp(rates[term]), voices / 10) ** 0.75 * min(index.idf[term], -rates[term])
            for term, voices in counted.items()
            if index.document_frequencies[term]
        }
        assert query == pytest.approx(unit(dict(Counter(weights).most_common(64))), 1e-5)


def test_candidates_are_the_linked_articles_by_weight_and_then_the_nearest(tally):
    links, queries, rows = tally.links, _queries(tally, nothing(tally)), find_candidates(tally, nothing(tally)).rows
    hits = links.index.vectors.top(Queries(*vars(queries).values(), np.ones(len(queries))), MOST_NEAREST)
    for number, counted in enumerate(vectors_in(tally.voices_by_usage)):
        uses, span = defaultdict(list), slice(*hits.offsets[number : number + 2])
        for usage, voices in counted.items():
            part, form = voices * links.confidences[usage] ** 2 * FORM_WEIGHTS[links.forms[usage]], links.forms[usage]
            part /= 1 + 4 * (form == Form.HASHTAG_PIECE) * voices / tally.voices[number]
            uses[links.targets[usage]].append((part, usage, voices, part * (form == Form.PLAIN)))
        cosines, expected = dict(zip(hits.articles[span], hits.scores[span], strict=True)), []
        for article in sorted(target for target in uses if target < len(links.index)):
            weight, _, voices, plain = np.sum(uses[article], axis=0)
            expected.append((number, article, max(uses[article])[1], voices, weight, plain, cosines.pop(article, nan)))
        expected.sort(key=lambda row: -row[4])
        expected += [(number, article, -1, 0, 0, 0, cosine) for article, cosine in cosines.items()]
        np.testing.assert_allclose(rows[rows["set"] == number].tolist(), expected, 1e-5)


def vectors_of(tally, rows):
    vectors = tally.links.articles.vectors(rows["article"].copy(), 1)
    return (vectors_in(own.take(vectors.places)) for own in (vectors.profiles, vectors.titles))


def test_the_signals_of_a_row(tally):
    links, candidates, queries = tally.links, find_candidates(tally, nothing(tally)), _queries(tally, nothing(tally))
    queries.terms[:] = links.index.names.heads_of(queries.terms)
    rows, queries, (profiles, titles) = candidates.rows, vectors_in(queries), vectors_of(tally, candidates.rows)

    def plain(row):
        number, _, usage, voices, weight, plain_weight, cosine = rows[row].tolist()
        query, size, larger = queries[number], tally.voices[number], np.flatnonzero(rows["set"][:row] == number)[:16]
        kept = {name: links.signal(name)[usage] if usage >= 0 else nan for name in _core.KEPT_SIGNALS}
        frequency = log(max(voices - 0.5, 0.01) / (size + 200))

        def most(*pairs):
            return max((prod(dot(own[row], others[one]) for own, others in pairs) for one in larger), default=0)

        return kept | {
            "voices": log1p(weight),
            "share": weight / (size + 1),
            "plain_part": plain_weight / (weight + 0.01),
            "link_confidence": links.confidences[usage] if usage >= 0 else 0,
            "set_keyness": frequency - kept["everyday_rate"],
            "set_wiki_keyness": frequency - kept["wiki_rate"],
            "cosine": np.fmax(cosine, 0),
            "opening_cosine": dot(query, profiles[row]),
            "breadth": sum(query[term] for term in profiles[row]) / max(query.total(), 1e-6),
            "title_cosine": dot(query, titles[row]),
            "title_coverage": sum(weight**2 for term, weight in titles[row].items() if term in query),
            "likeness": most((profiles, profiles)),
            "title_likeness": most((titles, titles)),
            "sameness": most((profiles, profiles), (titles, titles)),
            "named_by_larger": most((titles, profiles)),
            "names_larger": most((profiles, titles)),
        }

    def to_best(values):
        return [
            value / max(values[rows["set"] == own].max(), 1e-6) for value, own in zip(values, rows["set"], strict=True)
        ]

    each = list(map(plain, range(len(rows))))
    expected = {name: np.array([row[name] for row in each]) for name in each[0]}
    for name, field in ("weight", "weight"), ("voices", "voices"), ("plain", "plain_weight"):
        expected[f"{name}_to_greatest"] = to_best(rows[field])
    for name in "cosine", "opening_cosine", "breadth":
        expected[f"{name.removesuffix('_cosine')}_to_best"] = to_best(expected[name])
    assert_signals(candidates.own_signals, expected)


def test_the_likely_rows_are_listed_by_score_and_of_twins_only_the_better(tally):
    candidates, draw = find_candidates(tally, nothing(tally)), np.random.default_rng(0)
    rows, of, (profiles, titles) = candidates.rows, candidates.signals.values, vectors_of(tally, candidates.rows)
    confidences, orders = draw.random((2, len(rows)), np.float32)
    unknown = draw.random(len(tally.sets), np.float32) * 3

    def score(row, group):
        number, is_unnamed = rows["set"][row], rows["voices"][row] == 0
        if is_unnamed and confidences[row] < 0.2 and rows["voices"][group].max() == tally.voices[number]:
            return 0
        named = confidences[row] * ((of("weight_to_greatest")[row] + 0.01) / 1.01) ** 0.5
        named *= exp((orders[row] - orders[group].max()) / 2)
        factors = ("cosine_to_best", 0.3, 0.55), ("opening_to_best", 0.05, 0.3), ("breadth_to_best", 0.05, 1.1)
        described = prod(((of(name)[row] + floor) / (1 + floor)) ** power for name, floor, power in factors)
        described *= exp(-2 * is_unnamed * of("proper")[row] * of("title_cosine")[row])
        trust = min(confidences[group].max() / 0.7, 1) * min(
            (rows["weight"][group].max() + 1) / (unknown[number] + 1), 1
        )
        return named ** (0.15 + 0.85 * trust**2) * described ** (1 - trust**2)

    def are_twins(one, other):
        is_held = titles[one].keys() <= titles[other].keys() or titles[other].keys() <= titles[one].keys()
        return is_held and dot(profiles[one], profiles[other]) * dot(titles[one], titles[other]) >= 0.3

    expected = []
    for group in (np.flatnonzero(rows["set"] == number) for number in np.unique(rows["set"])):
        scores = {row: score(row, group) for row in group}
        likely = [row for row in group if confidences[row] >= 0.5 or scores[row] == max(scores.values())]
        pairs = [
            (row, big) for row in likely for big in likely if big < min(row, group[0] + 16) and are_twins(row, big)
        ]
        kept = sorted(set(likely) - {min(pair, key=scores.get) for pair in pairs})
        expected += [(row, scores[row]) for row in sorted(kept, key=scores.get, reverse=True)]
    listed = _core.list_subjects(tally.links.index, candidates.own_signals, confidences, orders, unknown)
    np.testing.assert_allclose(np.transpose(listed), expected, 1e-4)
