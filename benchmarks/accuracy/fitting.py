"""Fitting the model's forests in turn, each on what the earlier ones let through."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from benchmarks.accuracy.lessons import SMALL_SIZES, UNKNOWN_LANGUAGE, Data, Lesson
from benchmarks.accuracy.teaching import Labels, Teacher
from boun_ti._core import NameSignals
from boun_ti.corpus.postsets import PostSets
from boun_ti.index.names.table import USUAL_TOKENS
from boun_ti.linking.articles import Articles
from boun_ti.linking.linker import Linker, Round
from boun_ti.linking.links import Links
from boun_ti.linking.mentions.shapes import Form, forms_of
from boun_ti.linking.model.everyday import Everyday, everyday_of, everyday_path
from boun_ti.linking.model.fitting import Examples, fit_forest
from boun_ti.linking.model.forests import CASED, ENGLISH, UNCASED, Forest, Model, SignalTable
from boun_ti.linking.periods import LinkedPeriod, Period
from boun_ti.linking.tally import Tally
from boun_ti.topics.exclusion import Exclusion
from boun_ti.topics.ranking.candidates import find_candidates

_COMMON = {"feature_fraction": 0.5, "lambda_l2": 20, "min_sum_hessian_in_leaf": 5}
SETTINGS = {
    "prior": {"trees": 50, "learning_rate": 0.25, **_COMMON},
    "context": {"trees": 100, "learning_rate": 0.15, **_COMMON},
    "link": {"trees": 250, "learning_rate": 0.13, **_COMMON},
    "naming": {"trees": 60, "learning_rate": 0.15, **_COMMON},
    "confidence": {
        "trees": 400,
        "extra_trees": True,
        "learning_rate": 0.05,
        **_COMMON,
        "feature_fraction": 0.2,
        "min_sum_hessian_in_leaf": 15,
    },
    "order": {
        "trees": 100,
        "learning_rate": 0.05,
        "feature_fraction": 0.3,
        "lambda_l2": 5,
        "max_depth": 3,
        "lambdarank_truncation_level": 10,
    },
}
# How much a lesson of each kind counts, for links and for rows.
LINK_WEIGHTS = {"event": 0.5, "event, plain": 0.25, "few posts": 0.5, "people": 0.7, "set": 0.15, "chatter": 0.2}
LINK_WEIGHTS |= {"Veps": 0.8, "Gan": 2, "Veps, no links": 0.05, "Gan, no links": 0.3}
LINK_WEIGHTS |= {"Veps, few": 1.5, "Gan, few": 1.5}
ROW_WEIGHTS = {"event": 1, "event, plain": 0.5, "few posts": 1, "set": 0.5, "chatter": 0.5}
# What is only presumed counts for less, and this share of it stands for the rest.
PRESUMED_WEIGHT, PRESUMED_SHARE = 0.15, 0.1
LIGHT_WEIGHT = 0.4
# The keyness of a name that posts of 12 words use 40 times as often as the wiki.
KEY = np.log(40 * 12 / USUAL_TOKENS)
# The order is learnt from few examples, so it sees only the signals that have a trend upwards, and these.
ORDER_SIGNALS = "proper", "fame", "size", "everyday_rate"
# The signals that each model goes without.
_OF_ENGLISH = {"everyday_rate", "everyday_capitals", "keyness", "set_keyness", "chattiness", "title_words"}
_OF_CAPITALS = {"capitals", "all_capitals", "wiki_capitals", "neighbour_capitals", "case", "proper", "within_runs"}
_OF_CAPITALS |= {"in_run", "case_mismatch", "wiki_case_mismatch", "is_in_lead", "is_acronym"}
# What ends a phrase is told by the function words after it, which need spaces.
_OF_CAPITALS |= {"wiki_endings"}
# These serve other languages, and would only cost English time.
_OF_OTHERS = {"numbers", "usual_cut", "cut", "after_break", "before_break", "rivals", "has_exact_rival", "link_share"}
_OF_OTHERS |= {"stem_anchors", "stem_commonness", "link_rate", "stem_link_rate", "name_link_rate", "link_rate_if_none"}
_OF_OTHERS |= {"links_to_fame", "pool_size", "place_in_post", "post_length", "post_capitals", "post_wiki_rate"}
_OF_OTHERS |= {"usage_share"}
UNSEEN = {ENGLISH: _OF_OTHERS, CASED: _OF_ENGLISH, UNCASED: _OF_ENGLISH | _OF_CAPITALS}


@dataclass(frozen=True, eq=False)
class Part:
    trends: dict[str, int]
    examples: Examples


def count_everyday(data: Data) -> None:
    index = data.indexes["whole"]
    pool = Period.of(index, data.judged.corpus, data.judged.background).pool
    mentions = pool.mentions
    counted = Everyday.counted(
        mentions.names["key"], mentions.name_voices, NameSignals(pool.view)["capitals"], mentions.voice_count
    )
    counted.save(everyday_path(index.language))
    everyday_of.cache_clear()


def fit_model(lessons: list[Lesson], kind: str = ENGLISH) -> Model:
    lessons = [one for one in lessons if kind != CASED or not one.corpus.language.is_paired]
    model: dict[str, Forest] = {}
    fit = partial(_fit, UNSEEN[kind])
    linkers = [
        [Linker(teacher.period.pool, model, teacher.signals) for teacher in lesson.teachers] for lesson in lessons
    ]
    taught = [
        (LINK_WEIGHTS[lesson.kind], *pair)
        for lesson, own in zip(lessons, linkers, strict=True)
        for pair in zip(lesson.teachers, own, strict=True)
    ]
    for name in "prior", "context", "link":
        random = np.random.default_rng(0)
        rounds = (_of_round(teacher, getattr(linker, name), weight, random) for weight, teacher, linker in taught)
        model[name] = fit(name, rounds, trees=SETTINGS[name]["trees"] * (1 if kind == ENGLISH else 2))
    model["naming"] = fit("naming", (_of_names(teacher, linker, weight) for weight, teacher, linker in taught))
    rows = defaultdict(list)
    for lesson, own in zip(lessons, linkers, strict=True):
        for name, part in _of_rows(lesson, own, model):
            rows[name].append(part)
    return model | {name: fit(name, parts) for name, parts in rows.items()}


def _of_round(teacher: Teacher, round: Round, weight: float, random: np.random.Generator) -> Part:
    candidates, mentions = round.candidates, teacher.mentions
    voices = mentions.name_voices[candidates.names]
    weights = weight * np.sqrt(np.minimum(voices, 50))
    if round.usages is None:
        labels, presumed = teacher.senses(candidates), teacher.presumed(candidates)
    else:
        labels, presumed = teacher.links(candidates, round.usages), teacher.presumed(candidates)
        weights *= np.sqrt(mentions.usages["voices"][round.usages] / voices) / np.log(np.e + voices / 10)
    if teacher.index.language.code == UNKNOWN_LANGUAGE and mentions.voice_count > max(SMALL_SIZES):
        weights[_are_left_to_editors(round.signals)] = 0
    if teacher.doubt:
        weights = weight * np.minimum(
            voices if round.usages is None else mentions.usages["voices"][round.usages], 100.0
        )
        counted = 1 - teacher.doubt * (1 - np.nan_to_num(labels))
        labels, weights = labels / counted, weights * counted
    is_open = np.isnan(labels)
    weights[is_open] *= (random.random(is_open.sum()) < PRESUMED_SHARE) * PRESUMED_WEIGHT / PRESUMED_SHARE
    # Light examples are many, so a sample of them stands for the rest.
    weights = np.where(random.random(len(weights)) * LIGHT_WEIGHT < weights, np.maximum(weights, LIGHT_WEIGHT), 0)
    return _part(round.signals, np.where(is_open, presumed, labels), weights)


def _are_left_to_editors(signals: SignalTable) -> np.ndarray:
    """A wiki's links tell what is worth one, unless the posts use the name far more than the wiki does."""
    keyness, link_rate = signals.values("wiki_keyness"), signals.values("link_rate")
    return (keyness < KEY) & ~np.isnan(link_rate)


def _of_names(teacher: Teacher, linker: Linker, weight: float) -> Part:
    usages = np.flatnonzero(forms_of(teacher.mentions.usages["shape"]) == Form.PLAIN)
    return _part(
        linker.naming(usages),
        teacher.names(usages),
        weight * np.sqrt(np.minimum(teacher.mentions.usages["voices"][usages], 20)),
    )


def _of_rows(lesson: Lesson, linkers: list[Linker], model: Model) -> Iterator[tuple[str, Part]]:
    if not lesson.sets:
        return
    index = linkers[0].pool.index
    links = Links(
        Articles(index),
        lesson.corpus,
        model,
        map(LinkedPeriod.of, (teacher.period for teacher in lesson.teachers), linkers),
    )
    tally = Tally(links, PostSets.of(lesson.corpus, [one.posts for one in lesson.sets]), 1)
    candidates = find_candidates(tally, Exclusion([], index.language))
    signals, weight = candidates.signals, ROW_WEIGHTS[lesson.kind]
    for number, graded in enumerate(lesson.sets):
        rows = np.flatnonzero(candidates.rows["set"] == number)
        grades, is_right = np.full((2, signals.rows), np.nan)
        grades[rows], is_right[rows] = graded.grade(candidates.rows["article"][rows], candidates.rows["voices"][rows])
        yield "confidence", _part(signals, is_right, np.full(len(grades), weight))
        if np.nansum(grades):
            trends = {name: trend for name, trend in signals.trends().items() if trend > 0 or name in ORDER_SIGNALS}
            part = _part(signals, grades, np.ones(len(grades)), trends)
            yield "order", replace(part, examples=replace(part.examples, lists=np.array([len(rows)])))


def _part(table: SignalTable, labels: Labels, weights: np.ndarray, trends: dict[str, int] | None = None) -> Part:
    rows, trends = np.flatnonzero(~np.isnan(labels) & (weights > 0)), trends or table.trends()
    signals = table.gather(list(trends), rows).T
    return Part(trends, Examples(signals, labels[rows].astype(np.float32), weights[rows].astype(np.float32)))


def _fit(unseen: set[str], name: str, all_parts: Iterable[Part], **settings: int) -> Forest:
    parts = list(all_parts)
    columns = zip(*(vars(part.examples).values() for part in parts), strict=True)
    examples = Examples(*(None if column[0] is None else np.concatenate(column) for column in columns))
    seen = examples.signals[:, [signal not in unseen for signal in parts[0].trends]]
    trends = {signal: trend for signal, trend in parts[0].trends.items() if signal not in unseen}
    return fit_forest(replace(examples, signals=seen), trends, **SETTINGS[name] | settings)
