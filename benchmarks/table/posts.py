"""Real texts, which the rows give made-up times, groups and tags."""

import gzip
import json
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from itertools import cycle, islice
from pathlib import Path

START = datetime(2015, 3, 1, tzinfo=UTC)


def texts_of(data: Path, event: str, count: int) -> list[str]:
    """Return the first texts of an event. If it has too few, they come again."""
    with gzip.open(data / f"posts/events/{event}.jsonl.gz") as file:
        return [json.loads(line)["text"] for line in islice(cycle(file), count)]


def moment(seconds: float) -> datetime:
    return START + timedelta(seconds=int(seconds))


def write_posts(path: Path, posts: Iterable[dict[str, object]]) -> Path:
    path.write_text("".join(json.dumps(post, default=str) + "\n" for post in posts))
    return path
