"""A made-up wiki, and made-up posts in which #Marlow is first a storm and then a regatta."""

from datetime import UTC, datetime, timedelta

from boun_ti.corpus.loading import read_corpus
from boun_ti.hashtags.annotate import annotate_hashtags
from boun_ti.hashtags.options import HashtagOptions
from boun_ti.text.languages import language
from tests.index.wikis import Page, redirect

START = datetime(2016, 3, 1, tzinfo=UTC)
PAGES = [
    Page(
        "Marlow",
        "Marlow is a town with a harbour, a market and a church.",
        links=(("Winter storm", "storm"), ("Regatta", "regatta"), ("Sea wall", "wall")),
    ),
    Page(
        "Winter storm",
        "A winter storm brings gales, snow and floods. The storm cuts power, and gales fell trees.",
        links=(("Sea wall", "sea wall"), ("Lifeboat", "boats"), ("Barometer", "barometer")),
    ),
    redirect("Blizzard", "Winter storm"),
    Page(
        "Regatta",
        "A regatta is a race of boats. Crews row, and a trophy goes to the winners.",
        links=(("Rowing", "row"),),
    ),
    Page(
        "Rowing",
        "Rowing moves boats with oars. Crews train for a race.",
        links=(("Regatta", "race"), ("Marlow", "Marlow")),
    ),
    Page("Sea wall", "A sea wall holds back floods.", links=(("Winter storm", "storm"), ("Marlow", "Marlow"))),
    Page("Lifeboat", "A lifeboat saves crews in gales.", links=(("Winter storm", "storm"),)),
    Page("Barometer", "A barometer shows pressure."),
    Page("Storm (film)", "A comedy of 1950 about a butler.", links=(("Marlow", "town"),)),
    Page("North Pier", "The pier stands in the harbour."),
    Page("South Pier", "The pier stands in the harbour."),
    Page("Y", "Y is a letter."),
    *(Page(f"Filler {number}", f"Nothing here but item{number} " * 300) for number in range(30)),
]
STORM = ["Winter storm tonight, gales and snow", "The storm cut our power", "Blizzard! Floods at the sea wall"]
REGATTA = ["Great regatta today", "Our crews row in the regatta", "Who takes the trophy at the regatta?"]


def posts(texts, tag, day, counts, step=timedelta(days=1)):
    """Return `counts[i]` distinct posts in the i-th step from a day."""
    return [
        {
            "text": f"{texts[number % len(texts)]} {tag} n{day}x{place}x{number}",
            "created_at": (START + timedelta(day) + step * (place + (number + 0.5) / count)).isoformat(),
        }
        for place, count in enumerate(counts)
        for number in range(count)
    ]


ARCHIVE = [
    *posts(["Coffee at the market"], "#morning", 0, [1] * 80),
    *posts(STORM, "#Marlow", 10, [8, 30, 12]),
    *posts(REGATTA, "#marlow", 50, [25, 9]),
    *posts(["The pier in the harbour: north pier, south pier"], "#piers", 30, [4, 20, 6]),
]


def corpus_of(source, options):
    return read_corpus(source, options, language("en"))


def annotate(wiki, source=ARCHIVE, **given):
    options = HashtagOptions(**given)
    return annotate_hashtags(wiki, corpus_of(source, options), options)
