"""Made-up posts: three happenings that overlap in time, a template, and chatter."""

import random
from datetime import UTC, datetime, timedelta

import pytest

import boun_ti

START = datetime(2026, 3, 10, 19, tzinfo=UTC)
HAPPENINGS = {
    "flood": ("flood Eastwick levee sandbags river evacuated embankment #floodwatch", 0, 40, 90),
    "library": ("library librarians Marlowe closure petition borrowers branch #savebooks", 20, 60, 60),
    "solar": ("solar panels Quenby rooftop inverter kilowatt installers #sunpower", 50, 90, 30),
}
TEMPLATE = "Win a Zorblax kettle voucher, claim your Zorblax giveaway coupon"
CHATTER = """lunch tired coffee sleep happy weekend movie phone work school rain music friend home night morning bored
dinner love miss hair shoes game bed dog cat pizza tomorrow today funny song party mom sister shower cold sick"""


def post(text, minute, kind, side="north"):
    return {"text": text, "created_at": (START + timedelta(minutes=minute)).isoformat(), "kind": kind, "side": side}


@pytest.fixture(scope="session")
def news():
    """In order of time. The south writes only of the library."""
    chance, chatter, posts = random.Random(0), CHATTER.split(), []
    for kind, (words, first, last, count) in HAPPENINGS.items():
        for number in range(count):
            text = " ".join([*chance.sample(words.split(), 5), chance.choice(chatter)])
            side = "south" if kind == "library" and number % 3 == 0 else "north"
            posts.append(post(text, chance.triangular(first, last, first + 5), kind, side))
    posts += [post(f"@winner{number} {TEMPLATE}", chance.uniform(0, 90), "template") for number in range(20)]
    posts += [post(" ".join(chance.sample(chatter, 3)), chance.uniform(0, 90), "chatter") for _ in range(150)]
    return sorted(posts, key=lambda post: post["created_at"])


@pytest.fixture(scope="session")
def match():
    """Every post is on one match, and two goals are told in the same words but for the scorers' names."""
    chance, posts = random.Random(0), []
    talk = [f"{one}{other}" for one in ("mid", "wing", "back", "side", "foot") for other in ("play", "line", "pass")]
    for _ in range(700):
        posts.append(
            post(" ".join(["Rovers Wanderers #cupfinal", *chance.sample(talk, 3)]), chance.uniform(0, 90), "talk")
        )
    for scorer, minute in (("Okonkwo", 20), ("Lindqvist", 70)):
        for _ in range(200):
            words = [
                "Rovers Wanderers #cupfinal goal",
                scorer,
                chance.choice(["scores", "header"]),
                *chance.sample(talk, 2),
            ]
            posts.append(post(" ".join(words), minute + chance.expovariate(1), scorer))
    return posts


@pytest.fixture(scope="session")
def index(town):
    return boun_ti.open_index(town / "wiki")
