"""Every input that the model learns from, on every index, and the fold that each belongs to."""

import argparse
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.accuracy.events import Event
from benchmarks.accuracy.excerpt import write_excerpt
from benchmarks.accuracy.grading import Grades, chatter_grades, event_grades, set_grades
from benchmarks.accuracy.links import LinkedPosts
from benchmarks.accuracy.post_sets import PostSetsJudged
from benchmarks.accuracy.teaching import EventTeacher, Integers, PeopleTeacher, SetTeacher, Teacher
from benchmarks.folders import DATA
from boun_ti._core import NameSignals
from boun_ti.corpus.corpus import Corpus
from boun_ti.corpus.periods import cut_into_periods
from boun_ti.index.build.pipeline import BuildOptions, build
from boun_ti.index.reader import StoredIndex, open_stored
from boun_ti.index.storage.manifest import MANIFEST
from boun_ti.linking.model.everyday import everyday_of
from boun_ti.linking.periods import Period

INDEXES = {"whole": "whole", "simple": "whole/simple.xml.xz", "sample": "sample"}
UNKNOWN_LANGUAGE = "sco"
FOLDS = 6
SMALL_SIZES = 5, 15, 50, 200
CHATTER_SIZES = 5, 10, 10, 50, 50, 200, 1000, 3000
# Posts that these sets share with an event keep them in its fold. The hashtags come from the crises' posts.
SETS_OF_EVENTS = {
    "facup/": "fa-cup-2012",
    "snow/": "news-stream-2014",
    "crisislex": "ferguson-2014",
    **dict.fromkeys(
        (f"keyword/{name}" for name in ("miliband", "cameron", "snp", "plaid", "nhs", "eu")), "uk-election-2015"
    ),
}


@dataclass(frozen=True, eq=False)
class GradedSet:
    posts: Integers
    grade: Callable[[Integers, np.ndarray], Grades]  # given its candidates' articles and voices


@dataclass(frozen=True, eq=False)
class Lesson:
    """One input, linked by itself."""

    kind: str
    fold: int
    corpus: Corpus
    teachers: list[Teacher]  # one for each period
    sets: list[GradedSet] = field(default_factory=list)


def parser_of(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--folder", type=Path, required=True, help="keeps the indexes, which the first run builds")
    parser.add_argument("--data", type=Path, default=DATA)
    return parser


class Data:
    """With `as_unknown`, English stands in for a language with no word list, stemmer or count of everyday words."""

    def __init__(self, folder: Path, indexes: Path, as_unknown: bool = False) -> None:
        options = BuildOptions(language=UNKNOWN_LANGUAGE if as_unknown else None)
        indexes, names = (indexes / "unknown", ["whole", "simple"]) if as_unknown else (indexes, list(INDEXES))
        for name in names:
            if not (indexes / name / MANIFEST).exists():
                build([folder / "wikipedia" / INDEXES[name]], indexes / name, options)
        self.folder, self.indexes = folder, {name: open_stored(indexes / name) for name in names}
        whole = self.indexes["whole"]
        self.events = [Event(path, whole) for path in sorted((folder / "judged" / "events").glob("*.json"))]
        self.linked = [LinkedPosts(path, whole) for path in sorted((folder / "judged" / "links").glob("*.gz"))]
        self.judged = PostSetsJudged(folder, whole.language)
        if not (indexes / "excerpt" / MANIFEST).exists():
            titles = {title for own in self.judged.titles for title in own}
            titles.update(
                *(event.subjects_of for event in self.events), *(list(event.wrong)[::3] for event in self.events)
            )
            articles = write_excerpt(folder / "wikipedia" / INDEXES["simple"], titles, indexes / "excerpt.jsonl")
            build([articles], indexes / "excerpt", options)
        self.indexes["excerpt"] = open_stored(indexes / "excerpt")
        self.folds = {
            one.name: number % FOLDS for kind in (self.events, self.linked) for number, one in enumerate(kind)
        }
        by_group = {
            group: self.folds[event]
            for name, group in zip(self.judged.names, self.judged.groups, strict=True)
            for start, event in SETS_OF_EVENTS.items()
            if name.startswith(start)
        }
        for name, group in zip(self.judged.names, self.judged.groups.tolist(), strict=True):
            self.folds[name] = by_group.get(group, group % FOLDS)

    def lessons(self) -> Iterator[Lesson]:
        random = np.random.default_rng(0)
        for index in self.indexes.values():
            for event in self.events:
                yield from self._of_event(event, index, random)
            for linked in self.linked:
                teachers = _teachers(index, linked.corpus, partial(PeopleTeacher, linked))
                yield Lesson("people", self.folds[linked.name], linked.corpus, teachers)
            yield from self._of_sets(index, random)

    def _of_event(self, event: Event, index: StoredIndex, random: np.random.Generator) -> Iterator[Lesson]:
        corpus, fold, teacher = event.posts.corpus, self.folds[event.name], partial(EventTeacher, event)
        sets = [GradedSet(event.posts[one.number], partial(event_grades, event, one, index)) for one in event.windows]
        yield Lesson("event", fold, corpus, _teachers(index, corpus, teacher), sets)
        if index is self.indexes["whole"] and everyday_of(index.language):
            yield Lesson("event, plain", fold, corpus, _teachers(index, corpus, teacher, is_plain=True), sets)
        for number, size in enumerate(SMALL_SIZES * 3):
            whole = sets[random.integers(len(sets))]
            few = replace(whole, posts=random.permutation(whole.posts)[:size])
            yield Lesson(
                "few posts", fold, corpus, _teachers(index, corpus, teacher, few.posts, number % 5 == 0), [few]
            )

    def _of_sets(self, index: StoredIndex, random: np.random.Generator) -> Iterator[Lesson]:
        judged = self.judged
        for case in judged.cases(draws=1):
            name, accepted = judged.names[case.subject], judged.accepted(index)[case.subject]
            if accepted and (case.variant in ("whole", "unnamed") or random.random() < 0.5):
                teachers = _teachers(
                    index, judged.corpus, partial(SetTeacher, judged.source(case.subject), accepted), case.posts
                )
                graded = GradedSet(case.posts, partial(set_grades, name, accepted, index))
                yield Lesson("set", self.folds[name], judged.corpus, teachers, [graded])
            if accepted and case.variant == "unnamed":
                few = random.permutation(case.posts)[: random.integers(2, 12)]
                teachers = _teachers(
                    index, judged.corpus, partial(SetTeacher, judged.source(case.subject), accepted), few
                )
                yield Lesson(
                    "set",
                    self.folds[name],
                    judged.corpus,
                    teachers,
                    [GradedSet(few, partial(set_grades, name, accepted, index))],
                )
        for number, size in enumerate(CHATTER_SIZES * 3):
            posts = random.choice(judged.background, size, replace=False)
            teachers = _teachers(index, judged.corpus, partial(Teacher, "background"), posts)
            yield Lesson("chatter", number % FOLDS, judged.corpus, teachers, [GradedSet(posts, chatter_grades)])


def _teachers(
    index: StoredIndex,
    corpus: Corpus,
    teacher: Callable[..., Teacher],
    posts: Integers | None = None,
    is_plain: bool = False,
) -> list[Teacher]:
    periods = [
        Period.of(index, corpus, own, threads=1) for own in (cut_into_periods(corpus) if posts is None else [posts])
    ]
    if is_plain:
        periods = [replace(period, pool=replace(period.pool, everyday=None)) for period in periods]
    return [teacher(period, NameSignals(period.pool.view)) for period in periods]
