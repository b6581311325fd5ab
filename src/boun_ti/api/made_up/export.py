"""Draws the tutorial's made-up export from `week.toml`. It is the same each time."""

import re
import tomllib
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random
from typing import Any

import polars as pl

MONDAY, WEEK_HOURS = datetime(2026, 3, 16, tzinfo=UTC), 7 * 24
SECOND_SENTENCE_CHANCE = 0.85
AUTHORS = 800


def write_export(folder: Path) -> None:
    """Write export.csv, with columns that twarc-csv gives posts of X, and answers.csv, with each row's true subject."""
    chance = Random(0)
    subjects = tomllib.loads(Path(__file__).with_name("week.toml").read_text("utf-8"))["subject"]
    drawn = [_post(subject, chance) for subject in subjects for _ in range(subject["posts"])]
    posts = pl.DataFrame(drawn).sort("created_at", maintain_order=True).with_row_index("row")
    ids = pl.col("row") + 1001
    export = posts.select(ids.alias("id"), ids.alias("conversation_id"), pl.exclude("row", "subject"))
    export.write_csv(folder / "export.csv", datetime_format="%Y-%m-%dT%H:%M:%S.000Z")
    posts.select("row", "subject").write_csv(folder / "answers.csv")


def _post(subject: dict[str, Any], chance: Random) -> dict[str, Any]:
    if "hour" in subject:
        hours = min(subject["hour"] + chance.gammavariate(2, subject["lasts"] / 4), WEEK_HOURS - 1)
    else:
        hours = chance.uniform(0, WEEK_HOURS)
    text = chance.choice(subject["says"])
    if chance.random() < SECOND_SENTENCE_CHANCE:
        text += ". " + chance.choice(subject["adds"])
    is_south = chance.random() < subject["south"]
    return {
        "author_id": 2 * chance.randrange(AUTHORS // 2) + is_south + 1,
        "author.location": "south" if is_south else "north",
        "created_at": MONDAY + timedelta(hours=hours),
        "text": re.sub(r"\{(.*?)\}", lambda choices: chance.choice(choices[1].split("|")), text),
        "subject": subject["name"],
    }
