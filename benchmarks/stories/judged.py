"""Days of posts whose stories people have labelled, mixed with chatter."""

import gzip
import json
import runpy
from dataclasses import dataclass
from functools import cache

from benchmarks.folders import DATA, SHARED

MEASURE = runpy.run_path(str(SHARED / "tools" / "score_posts.py"))


@dataclass(frozen=True, eq=False)
class Day:
    posts: list[dict[str, str]]
    truth: list[int | None]  # None for chatter

    def score(self, found: list[int | None]) -> dict[str, float]:
        return MEASURE["score_day"](self.truth, found)


@cache
def judged_days() -> list[Day]:
    with gzip.open(DATA / "judged" / "stories.jsonl.gz") as lines:
        return [Day(*day) for day in MEASURE["days_with_noise"](list(map(json.loads, lines)))]


def mean_scores(scores: list[dict[str, float]]) -> dict[str, float]:
    return {name: sum(score[name] for score in scores) / len(scores) for name in scores[0]}
