"""Fits the forests that group posts into stories, and scores each half of the days by the other half's forests."""

import argparse
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from benchmarks.stories.judged import Day, judged_days, mean_scores
from boun_ti.corpus.loading import read_corpus
from boun_ti.index.reader import StoredIndex, open_stored
from boun_ti.linking.links import link_corpus
from boun_ti.linking.model.fitting import Examples, fit_forest
from boun_ti.linking.model.forests import Floats, Forest, Integers, Model, SignalTable, save_model
from boun_ti.posts.options import ReadOptions
from boun_ti.stories.embeddings import Encode, encoder_for, remembering
from boun_ti.stories.grouping import stages
from boun_ti.stories.grouping.groups import NO_GROUP, Groups
from boun_ti.stories.grouping.messages import Messages, Terms
from boun_ti.stories.grouping.spaces import MeaningSpace, Postings
from boun_ti.stories.grouping.weighing import NEAR_USES, TermSignals, Weighed, use_tables

Taught = tuple[SignalTable, Floats, Floats]  # with labels and weights

TREES = {"term": 30, "pair": 50, "story": 50, "member": 50}
SETTINGS = {"learning_rate": 0.15, "min_data_in_leaf": 40, "lambda_l2": 10, "feature_fraction": 0.7, "num_threads": 1}
MOST_EXAMPLES = 150_000


@dataclass(frozen=True, eq=False)
class Lesson:
    messages: Messages
    terms: Terms
    truth: Integers  # each message's story, counted from 1, or 0 for chatter
    meanings: MeaningSpace | None = None

    @classmethod
    def of(cls, index: StoredIndex, day: Day, encode: Encode | None) -> "Lesson":
        corpus = read_corpus(day.posts, ReadOptions(), index.language)
        messages = Messages.of(link_corpus(index, corpus, None, 1), np.arange(len(corpus)))
        truth = np.array(
            [-1, *(-1 if day.truth[row] is None else day.truth[row] for row in corpus.rows[messages.firsts])]
        )
        meanings = encode and stages.meanings_of(messages, encode)
        return cls(messages, Terms.of(messages, None, 1), np.unique(truth, return_inverse=True)[1][1:], meanings)

    @property
    def weights(self) -> Floats:
        """A small story's messages count for more."""
        sizes = np.bincount(self.truth)
        return np.where(self.truth > 0, (60 / np.maximum(sizes, 10)[self.truth]) ** 0.5, 0.7)

    def makeup(self, groups: Groups) -> Floats:
        """Return each story's share of each group. Chatter has none."""
        counts = np.zeros((len(groups), self.truth.max() + 1))
        np.add.at(counts, (groups.labels[groups.members], self.truth[groups.members]), 1)
        counts[:, 0] = 0
        return counts / groups.sizes[:, None]


@cache
def lesson_of(index: StoredIndex, day: Day, encode: Encode | None) -> Lesson:
    return Lesson.of(index, day, encode)


@cache
def other_lessons(index: StoredIndex, days: tuple[Day, ...], encode: Encode | None) -> list[Lesson]:
    """The same posts as other inputs are: with no times, little chatter, no everyday rates, or many days."""
    lessons = []
    for number, day in enumerate(days):
        if number % 3 == 0:
            day = Day([{"text": post["text"]} for post in day.posts], day.truth)
        elif number % 3 == 1:
            kept = [row for row, story in enumerate(day.truth) if story is not None or row % 5 == 0]
            day = Day([day.posts[row] for row in kept], [day.truth[row] for row in kept])
        lesson = Lesson.of(index, day, encode)
        if number % 3 == 2:
            lesson = replace(lesson, terms=replace(lesson.terms, usual_rates=lesson.terms.usual_rates * np.nan))
        lessons.append(lesson)
    for first in range(0, len(days), 5):
        run = days[first : first + 5]
        joined = Day([post for day in run for post in day.posts], [story for day in run for story in day.truth])
        lessons.append(Lesson.of(index, joined, encode))
    return lessons


def examples_of(taught: Iterable[Taught]) -> tuple[Examples, dict[str, int]]:
    parts = []
    for table, labels, weights in taught:
        trends = table.trends()
        parts.append((np.column_stack([table.values(name, np.arange(table.rows)) for name in trends]), labels, weights))
    columns = [np.concatenate(column).astype(np.float32) for column in zip(*parts, strict=True)]
    kept = np.random.default_rng(0).permutation(len(columns[0]))[:MOST_EXAMPLES]
    return Examples(*(column[kept] for column in columns)), trends


def fit(question: str, taught: Iterable[Taught]) -> Forest:
    return fit_forest(*examples_of(taught), TREES[question], **SETTINGS)


def teach_terms(lesson: Lesson) -> Iterable[Taught]:
    postings = Postings.of(lesson.terms.rows, len(lesson.terms))
    stories = lesson.truth[postings.holders]
    for uses, table in use_tables(TermSignals(lesson.terms, postings, 1)):
        near = uses.postings[:, None] + np.arange(-NEAR_USES, NEAR_USES + 1)
        is_near = (uses.earliest[:, None] <= near) & (near <= uses.latest[:, None])
        own = stories[uses.postings]
        same = (is_near & (stories.take(near, mode="clip") == own[:, None])).sum(axis=1) - 1
        yield table, (own > 0) * same / (is_near.sum(axis=1) - 1), lesson.weights[postings.holders[uses.postings]]


def teach_pairs(lesson: Lesson, groups: Groups, forest: Forest | None) -> Iterable[Taught]:
    """Follow the merges that a forest makes, or else the right ones."""
    for least in stages.MERGING[:5]:
        (pairs, table), makeup = stages.pair_table(groups), lesson.makeup(groups)
        both = makeup.sum(axis=1)[pairs.smaller] * makeup.sum(axis=1)[pairs.larger]
        makeup = np.sqrt(makeup / np.maximum(makeup.sum(axis=1, keepdims=True), 1e-9))
        same = ((makeup[pairs.smaller] * makeup[pairs.larger]).sum(axis=1) ** 2 * np.sqrt(both)).clip(0, 1)
        yield table, same, np.sqrt(groups.mean(lesson.weights) * groups.sizes)[pairs.smaller]
        groups = stages.merge(
            groups, pairs, forest.chances(table, 1) if forest else same * (0.7 + 0.3 * pairs.cosine), least
        )


def teach_stories(lesson: Lesson, groups: Groups) -> Iterable[Taught]:
    yield stages.story_table(groups), lesson.makeup(groups).sum(axis=1).clip(0, 1), np.minimum(groups.sizes, 30) ** 0.5


def teach_members(lesson: Lesson, groups: Groups) -> Iterable[Taught]:
    makeup = lesson.makeup(groups)
    makeup /= np.maximum(makeup.max(axis=1, keepdims=True), 1e-9)
    for members, table in stages.member_tables(groups):
        yield table, makeup[members.candidates, lesson.truth[members.messages]], lesson.weights[members.messages]


def fit_model(lessons: list[Lesson]) -> Model:
    model = {"term": fit("term", (taught for lesson in lessons for taught in teach_terms(lesson)))}
    weighed = [Weighed.of(lesson.terms, model["term"], 1) for lesson in lessons]
    for is_meant in {False, lessons[0].meanings is not None}:
        graphs = [
            stages.connect(lesson.messages, own, lesson.meanings if is_meant else None)
            for lesson, own in zip(lessons, weighed, strict=True)
        ]
        model |= fit_stages(lessons, list(map(stages.find_fragments, graphs)))
    return model


def fit_stages(lessons: list[Lesson], groups: list[Groups]) -> Model:
    def taught(teach: Callable[..., Iterable[Taught]], *more: Forest | None) -> Iterable[Taught]:
        return (part for lesson, own in zip(lessons, groups, strict=True) for part in teach(lesson, own, *more))

    pair = fit("pair", taught(teach_pairs, fit("pair", taught(teach_pairs, None))))
    groups = [stages.merge_all(own, pair, 1) for own in groups]
    story = fit("story", taught(teach_stories))
    groups = [stages.drop_chatter(own, story, 1) for own in groups]
    forests = {"pair": pair, "story": story, "member": fit("member", taught(teach_members))}
    return {stages.forest_name(question, groups[0].graph): forest for question, forest in forests.items()}


def fit_days(index: StoredIndex, days: list[Day], encode: Encode | None) -> Model:
    return fit_model([*(lesson_of(index, day, encode) for day in days), *other_lessons(index, tuple(days), encode)])


def score(day: Day, lesson: Lesson, model: Model, is_meant: bool) -> dict[str, float]:
    messages = lesson.messages
    groups = stages.group_messages(messages, lesson.terms, lesson.meanings if is_meant else None, model, 1)
    rows, labels = messages.links.corpus.rows[messages.posts], groups.labels[messages.of_posts]
    found = {row: label for row, label in zip(rows.tolist(), labels.tolist(), strict=True) if label != NO_GROUP}
    return day.score([found.get(row) for row in range(len(day.posts))])


def score_halves(index: StoredIndex, encode: Encode | None) -> None:
    days, scores = judged_days(), {}
    halves = days[: len(days) // 2], days[len(days) // 2 :]
    for taught, held in (halves, halves[::-1]):
        model = fit_days(index, taught, encode)
        for is_meant in {False, encode is not None}:
            own = [score(day, lesson_of(index, day, encode), model, is_meant) for day in held]
            scores.setdefault(is_meant, []).append(mean_scores(own))
    for is_meant, both in scores.items():
        for name, figures in (("later half", both[0]), ("earlier half", both[1]), ("all days", mean_scores(both))):
            shown = ", ".join(f"{measure} {value:.3f}" for measure, value in figures.items())
            print(f"{'with' if is_meant else 'without'} embeddings, {name}: {shown}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("index", help="an index of shared/data/wikipedia/whole")
    parser.add_argument("--embeddings", default="Xenova/all-MiniLM-L6-v2")
    parser.add_argument("--save", action="store_true", help="fit on all the days, and replace the package's forests")
    arguments = parser.parse_args()
    index, encode = open_stored(arguments.index), remembering(encoder_for(arguments.embeddings, None), 10**6)
    score_halves(index, encode)
    if arguments.save:
        save_model(fit_days(index, judged_days(), encode), stages.STORIES_MODEL_PATH)


if __name__ == "__main__":
    main()
