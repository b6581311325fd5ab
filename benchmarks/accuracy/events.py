"""Events with a codebook, and how right a timeline of one is.

A window counts if it has 100 distinct texts. A subject is present where 3 of them, and 0.5%, match its pattern.
"""

import gzip
import json
import re
from collections import Counter
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from boun_ti.corpus.windowed import WindowedPosts
from boun_ti.index.reader import StoredIndex
from boun_ti.topics.options import TopicOptions
from boun_ti.topics.search import search_articles
from boun_ti.topics.timeline import RankedTimeline
from boun_ti.topics.windows import read_windows

FEWEST_TEXTS, TOP = 100, 10
_ASIDE = re.compile(r"https?:\S*|^rt @\w+:?")


@dataclass(frozen=True, eq=False)
class Window:
    number: int
    texts: int
    counts: NDArray[np.int64]  # of each subject

    @property
    def is_present(self) -> NDArray[np.bool_]:
        return self.counts >= max(3, 0.005 * self.texts)


class Event:
    def __init__(self, path: Path, index: StoredIndex) -> None:
        book = json.loads(path.read_text("utf-8"))
        self.name, self.file, self.options = path.stem, path.parent / book["posts"], TopicOptions(window=book["window"])
        self.subjects, self.context, self.wrong = book["subjects"], set(book["context"]), book["wrong"]
        self.patterns = [re.compile(subject["pattern"], re.I) for subject in self.subjects]
        self.subjects_of: dict[str, list[int]] = {}
        for number, subject in enumerate(self.subjects):
            for title in subject["titles"]:
                self.subjects_of.setdefault(title, []).append(number)
        self.posts: WindowedPosts = read_windows(index, self.file, self.options)
        with gzip.open(self.file) as lines:
            typed = [(record.get("retweeted_status") or record)["text"] for record in map(json.loads, lines)]
        plain = [" ".join(_ASIDE.sub(" ", typed[row].lower()).split()) for row in self.posts.corpus.rows.tolist()]
        distinct, self._texts = np.unique(np.array(plain, object), return_inverse=True)
        self._matches = np.array([[bool(pattern.search(text)) for pattern in self.patterns] for text in distinct])

    def matches(self, posts: NDArray[np.int64]) -> NDArray[np.bool_]:
        """Return a row for each post, which marks the subjects whose pattern it matches."""
        return self._matches[self._texts[posts]]

    @cached_property
    def windows(self) -> list[Window]:
        texts = (np.unique(self._texts[posts]) for posts in self.posts)
        every = (Window(number, len(own), self._matches[own].sum(axis=0)) for number, own in enumerate(texts))
        return [window for window in every if window.texts >= FEWEST_TEXTS]

    @cache  # noqa: B019
    def nameable(self, index: StoredIndex) -> NDArray[np.bool_]:
        def is_held(title: str) -> bool:
            return title in search_articles(index, title, 3)["title"]

        return np.array([any(map(is_held, subject["titles"])) for subject in self.subjects])

    def mark(self, window: Window, titles: list[str]) -> tuple[list[str], dict[int, int]]:
        """Return each title's mark, and the rank at which each subject was found."""
        marks, ranks, is_present = [], {}, window.is_present
        for rank, title in enumerate(titles, 1):
            meant = self.subjects_of.get(title, [])
            fresh = [subject for subject in meant if is_present[subject] and subject not in ranks]
            if fresh:
                ranks[max(fresh, key=window.counts.__getitem__)] = rank
            if fresh or title in self.context:
                marks.append("right")
            elif meant:
                marks.append("repeat" if is_present[meant].any() else "absent")
            else:
                marks.append(self.wrong.get(title, "unjudged"))
        return marks, ranks

    def largest(self, window: Window, index: StoredIndex) -> list[int]:
        return self._leading(window, self.nameable(index) & (window.counts >= 0.02 * window.texts), 10)

    def news(self, window: Window, index: StoredIndex) -> list[int]:
        usual = np.median([other.counts / other.texts for other in self.windows], axis=0)
        least = np.maximum(max(8, 0.03 * window.texts), 3 * usual * window.texts)
        return self._leading(window, self.nameable(index) & (window.counts >= least), 5)

    def _leading(self, window: Window, is_eligible: NDArray[np.bool_], most: int) -> list[int]:
        return [subject for subject in np.argsort(-window.counts, kind="stable").tolist() if is_eligible[subject]][
            :most
        ]


@dataclass(frozen=True, eq=False)
class Scored:
    figures: dict[str, float]
    rows: pl.DataFrame  # confidence, is_right
    lines: list[str]  # each window's rows and missed subjects


def score_lists(event: Event, index: StoredIndex, ranked: pl.DataFrame) -> Scored:
    """`ranked` has the columns window, title and confidence, in order of rank."""
    totals, rows, lines = Counter[str](), [], []
    for window in event.windows:
        listed = ranked.filter(window=window.number).head(TOP)
        marks, ranks = event.mark(window, listed["title"].to_list())
        largest, news = event.largest(window, index), event.news(window, index)
        totals.update(marks, rows=len(marks), rows5=len(marks[:5]), right5=marks[:5].count("right"))
        totals.update(largest=len(largest), recalled=sum(subject in ranks for subject in largest))
        totals.update(news=len(news), fresh=sum(ranks.get(subject, TOP) <= 5 for subject in news))
        rows.append(listed.select("confidence", is_right=np.array(marks) == "right"))
        shown = (
            title if mark == "right" else f"{title} <{mark}>"
            for title, mark in zip(listed["title"], marks, strict=True)
        )
        missed = (event.subjects[subject]["name"] for subject in dict.fromkeys(largest + news) if subject not in ranks)
        start = event.posts.table["window_start"][window.number]
        lines.append(f"{start:%m-%d %H:%M}: {'; '.join(shown)}. Missed: {', '.join(missed) or 'none'}.")
    ratios = {
        "precision@5": ("right5", "rows5"),
        "precision@10": ("right", "rows"),
        "recall": ("recalled", "largest"),
        "news": ("fresh", "news"),
        "wrong sense": ("sense", "rows"),
        "unjudged": ("unjudged", "rows"),
    }
    figures = {
        name: totals[part] / totals[whole] if totals[whole] else np.nan for name, (part, whole) in ratios.items()
    }
    return Scored(figures, pl.concat(rows), lines)


def score_shares(event: Event, timeline: RankedTimeline) -> tuple[dict[str, float], list[str]]:
    """Compare shares of the whole event with those of the patterns. A subject goes by its title with most posts."""
    index, posts = timeline.index, np.arange(len(timeline.corpus))

    def supporting(titles: list[str]) -> pl.DataFrame:
        held = [title for title, article in zip(titles, index.find_titles(titles), strict=True) if article >= 0]
        shares = timeline.shares(held).group_by("title").agg(pl.sum("supporting"))
        return shares.filter(pl.col("title").is_in(titles))

    expected = event.matches(posts).sum(axis=0)
    largest = [subject for subject in np.argsort(-expected, kind="stable").tolist() if event.nameable(index)[subject]][
        :15
    ]
    found = np.array([supporting(event.subjects[subject]["titles"])["supporting"].max() or 0 for subject in largest])
    is_near = np.abs(found - expected[largest]) <= expected[largest] / 4
    namesakes = supporting([title for title, why in event.wrong.items() if why == "sense"])
    large = namesakes.filter(pl.col("supporting") >= 0.02 * len(posts))
    notes = [
        f"{event.subjects[subject]['name']} {count} for {expected[subject]}"
        for subject, count, is_right in zip(largest, found, is_near, strict=True)
        if not is_right
    ]
    figures = {"shares near": is_near.mean(), "large namesakes": len(large) / len(namesakes)}
    return figures, notes + [f"{title} {count} <sense>" for title, count in large.iter_rows()]
