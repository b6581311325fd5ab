"""What each kind of judged data says of a pool's candidates and of a set's rows. NaN is for what it leaves open."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from benchmarks.accuracy.events import Event
from benchmarks.accuracy.links import LinkedPosts
from boun_ti._core import NameSignals
from boun_ti.columns.ragged import row_maxima, row_of_each, run_offsets
from boun_ti.index.names.table import NAMING, Kind
from boun_ti.linking.candidates import Candidates
from boun_ti.linking.mentions.shapes import Setting
from boun_ti.linking.periods import Period

Integers = NDArray[np.int64]
Labels = NDArray[np.float64]

MAIN = Kind.TITLE | Kind.REDIRECT
POSTS_READ = 40


@dataclass(frozen=True)
class Verdict:
    is_name: bool
    right: str  # a title, or "" where none that was shown is right
    wrong: list[str]


@cache
def verdicts(source: str) -> dict[str, Verdict]:
    """Return what some words mean in one source of posts, or in "any". These are model-labelled."""
    rows = (line.split("\t") for line in Path(__file__).with_name("senses.tsv").read_text("utf-8").splitlines()[1:])
    return {
        words: Verdict(kind == "name", right, wrong.split("|"))
        for own, words, kind, right, wrong in rows
        if own == source
    }


class Teacher:
    """Knows only the verdicts on its source. Each kind of data adds what it knows."""

    doubt = 0.0  # how much less a "no" counts than a "yes"

    def __init__(self, source: str, period: Period, names: NameSignals) -> None:
        self.period, self.index, self.mentions, self.signals = period, period.pool.index, period.pool.mentions, names
        self._source = source

    def senses(self, candidates: Candidates) -> Labels:
        """Return how often each candidate is what its name means."""
        labels = self._from_data(candidates)
        is_open = ~(_best_of_name(candidates, np.nan_to_num(labels).astype(np.float32)) > 0.5)
        is_proper = self.index.names.article_facts(candidates.articles)["proper"] > 0.5
        for row in np.flatnonzero(np.isin(candidates.names, list(self._verdicts)) & is_open).tolist():
            verdict, article = self._verdicts[candidates.names[row]], candidates.articles[row]
            if article == _article(self.index, verdict.right):
                labels[row] = 1 if np.isnan(labels[row]) else labels[row]
            elif not verdict.right or self.index.titles[article] in verdict.wrong or is_proper[row] != verdict.is_name:
                labels[row] = 0
        is_settled = _best_of_name(candidates, np.nan_to_num(labels).astype(np.float32)) > 0.5
        return np.where(np.isnan(labels) & is_settled, 0, labels)

    def links(self, candidates: Candidates, usages: Integers) -> Labels:
        """Return how often each candidate is what one usage of its name means."""
        pairs, firsts, places = np.unique(candidates.names << 32 | candidates.articles, True, True)
        return self.senses(candidates.take(firsts))[places] if len(pairs) else np.empty(0)

    def presumed(self, candidates: Candidates) -> Labels:
        """Return what nearly always holds where nothing was judged.

        A word in small letters is not a name, and a common noun is its own article and not one whose title holds it.
        """
        proper = self.index.names.article_facts(candidates.articles)["proper"] > 0.5
        is_plain = (
            (self.signals["wiki_capitals"] < 0.3)
            & ~(self.signals["capitals"] > 0.4)
            & ~(self.signals["everyday_capitals"] > 0.5)
        )
        is_plain, is_main = is_plain[candidates.names], candidates.kinds & MAIN > 0
        has_main = _best_of_name(candidates, is_main.astype(np.float32)) > 0
        is_partial = (candidates.kinds & (NAMING | Kind.STEM) == 0) & (candidates.anchors == 0)
        is_wrong = is_plain & (proper | is_partial | (has_main & ~is_main))
        return np.select([is_wrong, is_plain & is_main], [0, 0.7], np.nan)

    def names(self, usages: Integers) -> Labels:
        """Return how often each usage is a whole name."""
        judged = map(self._verdicts.get, self.mentions.usage_names[usages].tolist())
        is_whole = self.mentions.usages["shape"][usages] & (Setting.IN_NAME | Setting.IN_RUN) == 0
        return np.where(is_whole, [np.nan if verdict is None else verdict.is_name for verdict in judged], np.nan)

    @cached_property
    def spellings(self) -> list[str]:
        return self.mentions.spell(np.arange(len(self.mentions.names))).tolist()

    @cached_property
    def _verdicts(self) -> dict[int, Verdict]:
        own, usual = verdicts(self._source), verdicts("any")
        is_plain = ~(self.signals["capitals"] > 0.5)
        judged = (
            (name, own.get(words) or (is_plain[name] and usual.get(words))) for name, words in enumerate(self.spellings)
        )
        return {name: verdict for name, verdict in judged if verdict}

    @cached_property
    def _posts(self) -> Integers:
        """A post of each wording."""
        return self.period.posts[np.unique(self.period.wordings, return_index=True)[1]]

    def _posts_by(self, owners: Integers) -> dict[int, list[int]]:
        posts = defaultdict(list)
        for owner, post in zip(owners.tolist(), self._posts[row_of_each(self.mentions.offsets)].tolist(), strict=True):
            if len(posts[owner]) < POSTS_READ:
                posts[owner].append(post)
        return posts

    @cached_property
    def _name_posts(self) -> dict[int, list[int]]:
        return self._posts_by(self.mentions.usage_names[self.mentions.mentions["usage"]])

    @cached_property
    def _usage_posts(self) -> dict[int, list[int]]:
        return self._posts_by(self.mentions.mentions["usage"])

    def _from_data(self, candidates: Candidates) -> Labels:
        return np.full(len(candidates), np.nan)


class EventTeacher(Teacher):
    """A name that matches a subject's pattern means one of its titles, or else nothing."""

    def __init__(self, event: Event, period: Period, names: NameSignals) -> None:
        super().__init__(event.name, period, names)
        self._event = event
        self._subjects_of, self._context, self._namesakes = _articles_of(event, self.index)

    def links(self, candidates: Candidates, usages: Integers) -> Labels:
        labels = super().links(candidates, usages)
        for row in np.flatnonzero(labels > 0).tolist():
            meant = set(self._subjects_of.get(int(candidates.articles[row]), ())) & self._matched[candidates.names[row]]
            if meant:
                labels[row] = (
                    self._event.matches(np.array(self._usage_posts[usages[row]]))[:, list(meant)].any(axis=1).mean()
                )
        return labels

    @cached_property
    def _matched(self) -> list[set[int]]:
        return [_subjects_matching(self._event, spelling) for spelling in self.spellings]

    def _from_data(self, candidates: Candidates) -> Labels:
        names, is_main = candidates.names, candidates.kinds & MAIN > 0
        is_proper = self.index.names.article_facts(candidates.articles)["proper"] > 0.5
        is_spelt_out = is_main & (self.mentions.lengths[names] > 1)
        labels = np.where(np.isin(candidates.articles, self._namesakes) & ~is_spelt_out, 0, np.nan)
        is_matched = np.array(list(map(bool, self._matched)), np.bool_)[names]
        labels[is_matched & ~is_spelt_out & (is_proper | ~is_main)] = 0
        is_context = np.isin(candidates.articles, self._context)
        labels[is_context] = np.where(candidates.kinds & NAMING, 1, np.nan)[is_context]
        merits, wiki_capitals = np.zeros(len(candidates), np.float32), self.signals["wiki_capitals"]
        for row in np.flatnonzero(np.isin(candidates.articles, list(self._subjects_of))).tolist():
            meant = self._subjects_of[int(candidates.articles[row])]
            if is_main[row] or self._matched[names[row]] & meant.keys():
                merits[row], labels[row] = 100 * is_main[row] + 50 - min(meant.values()), 1
            elif not is_context[row]:
                share = self._event.matches(np.array(self._name_posts[names[row]]))[:, list(meant)].any(axis=1).mean()
                is_part = is_proper[row] and wiki_capitals[names[row]] > 0.8
                labels[row] = (share if is_part else np.nan) if share > 0.7 else 0
        # Of a subject's several titles, a name means the one that it spells, or else the first.
        labels[(merits > 0) & (merits < _best_of_name(candidates, merits))] = 0
        return labels


@cache
def _article(index, title: str) -> int:
    return int(index.find_titles([title])[0]) if title else -1


@cache
def _subjects_matching(event: Event, spelling: str) -> set[int]:
    ways = spelling, "#" + spelling.replace(" ", ""), spelling.replace(" ", "/")
    found = (
        (subject, pattern.search(way), way)
        for subject, pattern in enumerate(event.patterns)
        for way in ways[: 2 + (" " in spelling)]
    )
    return {subject for subject, match, way in found if match and 2 * len(match[0]) >= len(way)}


@cache
def _articles_of(event: Event, index) -> tuple[dict[int, dict[int, int]], Integers, Integers]:
    """Return each article's subjects with its place among their titles, the context's articles, and the namesakes."""
    subjects_of: dict[int, dict[int, int]] = defaultdict(dict)
    for number, subject in enumerate(event.subjects):
        for place, article in enumerate(index.find_titles(subject["titles"]).tolist()):
            if article >= 0 and index.titles[article] not in event.wrong:
                subjects_of[article].setdefault(number, place + 20 * (index.titles[article] not in subject["titles"]))
    namesakes = [title for title, why in event.wrong.items() if why == "sense"]
    held = [
        article
        for title, article in zip(namesakes, index.find_titles(namesakes), strict=True)
        if article >= 0 and index.titles[article] == title
    ]
    return dict(subjects_of), index.find_titles(list(event.context)), np.array(held, np.int64)


class PeopleTeacher(Teacher):
    """People marked names and left most concepts alone."""

    def __init__(self, linked: LinkedPosts, period: Period, names: NameSignals) -> None:
        super().__init__(linked.name, period, names)
        self._linked = linked

    def links(self, candidates: Candidates, usages: Integers) -> Labels:
        shares = self._shares(candidates, usages, self._usage_posts)
        return np.where(np.isnan(shares), super().links(candidates, usages), shares)

    def names(self, usages: Integers) -> Labels:
        marked, names = self._linked.names(), self.mentions.usage_names
        return np.array(
            [
                np.mean([self.spellings[names[usage]] in marked[post] for post in self._usage_posts[usage]])
                for usage in usages.tolist()
            ]
        )

    def _from_data(self, candidates: Candidates) -> Labels:
        return self._shares(candidates, candidates.names, self._name_posts)

    def _shares(self, candidates: Candidates, owners: Integers, posts: dict[int, list[int]]) -> Labels:
        truth, pairs = (
            self._linked.articles(self.index),
            zip(owners.tolist(), candidates.articles.tolist(), strict=True),
        )
        shares = np.array(
            [sum(article in truth[post] for post in posts[owner]) / len(posts[owner]) for owner, article in pairs]
        )
        is_concept = self.index.names.article_facts(candidates.articles)["proper"] < 0.5
        is_name = np.nan_to_num(self.signals["wiki_capitals"], nan=1)[candidates.names] > 0.7
        return np.where(is_concept & ~is_name & (shares == 0), np.nan, shares)


class SetTeacher(Teacher):
    """A set's accepted titles are what their full names mean, and what a proper name's frequent parts mean."""

    def __init__(self, source: str, accepted: set[int], period: Period, names: NameSignals) -> None:
        super().__init__(source, period, names)
        self._accepted = list(accepted)

    def _from_data(self, candidates: Candidates) -> Labels:
        is_frequent = self.mentions.name_voices[candidates.names] >= max(0.25 * self.mentions.voice_count, 3)
        is_name = (self.signals["wiki_capitals"][candidates.names] > 0.8) & (
            self.index.names.article_facts(candidates.articles)["proper"] > 0.5
        )
        is_accepted, is_main = np.isin(candidates.articles, self._accepted), candidates.kinds & MAIN > 0
        has_main = _best_of_name(candidates, (is_accepted & is_main).astype(np.float32)) > 0
        is_part = (
            is_frequent & is_name & ~has_main & (candidates.kinds & (Kind.LEAD | Kind.LATER_LEAD) != candidates.kinds)
        )
        return np.where(is_accepted & (is_main | is_part), 1, np.nan)


def _best_of_name(candidates: Candidates, values: np.ndarray) -> np.ndarray:
    """Return, for each row, the greatest value among the rows of its name."""
    offsets = run_offsets(candidates.names)
    return row_maxima(values, offsets)[row_of_each(offsets)]
