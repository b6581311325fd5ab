"""What judged data says of a set's rows: a grade from 0 to 3 for their order, and whether each is right, or NaN."""

from functools import cache
from pathlib import Path

import numpy as np

from benchmarks.accuracy.events import Event, Window
from benchmarks.accuracy.teaching import Integers, Labels
from boun_ti.index.reader import StoredIndex

Grades = tuple[Labels, Labels]

FEWEST_VOICES = 3


def event_grades(event: Event, window: Window, index: StoredIndex, articles: Integers, _voices: np.ndarray) -> Grades:
    marks, ranks = event.mark(window, index.titles.take(articles).tolist())
    is_right = (np.array(marks) == "right").astype(np.float64)
    grades = is_right.copy()
    for place, subject in enumerate(event.largest(window, index)):
        if subject in ranks:
            grades[ranks[subject] - 1] = 3 if place < 3 else 2
    return grades, is_right


def set_grades(name: str, accepted: set[int], index: StoredIndex, articles: Integers, voices: np.ndarray) -> Grades:
    judged = _subjects().get(name, {})
    is_subject = np.array([judged.get(title, np.nan) for title in index.titles.take(articles).tolist()])
    is_accepted = np.isin(articles, list(accepted))
    is_right = np.where(
        is_accepted, np.nan_to_num(is_subject, nan=1), np.where(voices >= FEWEST_VOICES, is_subject, np.nan)
    )
    return 3.0 * is_accepted, is_right


def chatter_grades(articles: Integers, _voices: np.ndarray) -> Grades:
    return np.zeros(len(articles)), np.zeros(len(articles))


@cache
def _subjects() -> dict[str, dict[str, float]]:
    """Which of each set's largest linked titles are subjects of it. These are model-labelled."""
    rows = (line.split("\t") for line in Path(__file__).with_name("subjects.tsv").read_text("utf-8").splitlines()[1:])
    return {name: dict.fromkeys(yes.split("|"), 1.0) | dict.fromkeys(no.split("|"), 0.0) for name, yes, no in rows}
