"""The lower parts of an event's page: trending hashtags, the account of posts, and how it was made."""

from __future__ import annotations

import os
import shlex
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import numpy as np

from boun_ti.hashtags.annotate import rank_bursts
from boun_ti.hashtags.bursts.trending import find_trends
from boun_ti.hashtags.options import HashtagOptions
from boun_ti.posts.batch import NO_TIME
from boun_ti.topics.articles import describe_articles
from boun_ti.topics.options import TopicOptions
from boun_ti.views.axis import period_name

if TYPE_CHECKING:
    from boun_ti.hashtags.bursts.peaks import Period, Series
    from boun_ti.topics.timeline import RankedTimeline

HASHTAGS_SHOWN, HASHTAG_TITLES = 12, 2
SPARK_BARS = 48

_METHODS = {
    "default": "The articles that each window's posts name or describe, judged by a fitted model",
    "cosine": "The articles nearest to each window's posts by tf-idf cosine",
    "paper": "The pipeline of Yıldırım, Üsküdarlı and Özgür (2016)",
}
_SEARCH_WORDS = ("match", "exclude")
_HOW_TO_READ = (
    "A share counts the posts that name a title, out of all posts in the window. Colours follow its square root.",
    "The cosine grows with the number of posts, so compare windows by share.",
)


def hashtags_data(timeline: RankedTimeline) -> dict[str, Any]:
    if (timeline.corpus.times == NO_TIME).all():
        return {"shown": [], "note": "These posts have no times, so nothing can trend."}
    index, corpus, asked = timeline.index, timeline.corpus, timeline.options
    options = HashtagOptions(
        codebook=asked.codebook, timezone=asked.timezone, reposts=asked.reposts, threads=asked.threads
    )
    trends = find_trends(corpus, options)
    largest = trends.rows.with_row_index("burst").unique("hashtag", keep="first", maintain_order=True)
    rows = largest.head(HASHTAGS_SHOWN).to_dicts()
    bursts = [trends.bursts[row["burst"]] for row in rows]
    ranked = rank_bursts(index, corpus, bursts, options, timeline.links)
    shown = [
        {
            "hashtag": row["hashtag"],
            "posts": row["posts"],
            "period": period_name(row["burst_start"], row["burst_end"]),
            "titles": describe_articles(index, ranked.filter(set=number)["article"].head(HASHTAG_TITLES))
            .select("title", "url")
            .to_dicts(),
            **_spark(burst.series, burst.period),
        }
        for number, (row, burst) in enumerate(zip(rows, bursts, strict=True))
        if burst.series is not None and burst.period is not None
    ]
    return {"shown": shown, "total": len(largest), "note": "No hashtag bursts in these posts."}


def account_data(timeline: RankedTimeline, texts: bool) -> dict[str, Any]:
    """The reader's notes can quote the input, so they go with the texts. They never name a folder."""
    account = timeline.account
    skipped = [(f"Skipped: {reason}", count) for reason, count in account.as_dict()["skipped"].items()]
    notes = account.lines(timeline.index.language.code)[1:] if texts else []
    for folder in sorted(
        {str(folder) for path in timeline.corpus.inputs for folder in path.parents[:-1]}, reverse=True
    ):
        notes = [note.replace(folder + os.sep, "") for note in notes]
    facts = [("Records read", account.read), ("Posts used", account.used), *skipped]
    return {"facts": [(name, f"{count:,}") for name, count in facts], "notes": notes}


def method_data(timeline: RankedTimeline, texts: bool, names: bool) -> dict[str, Any]:
    record, usual = timeline.record(), asdict(TopicOptions(method="default"))
    index = record["index"]
    source = [index["wiki"], f"{index['articles']:,} articles", index["dump_date"] and f"dump of {index['dump_date']}"]
    given = [
        _option(name, value) if names or name not in _SEARCH_WORDS else f"--{name} (left out)"
        for name, value in record["options"].items()
        if value not in (usual[name], [])
    ]
    files = [("Posts", file) for file in record["inputs"]] + [
        (role.title(), record[role]) for role in ("background", "codebook")
    ]
    facts = [
        ("Method", _METHODS[timeline.options.method_name]),
        ("Options", " ".join(given) or "The defaults"),
        ("Index", ", ".join(filter(None, source))),
        ("Fingerprint", index["fingerprint"]),
        *((role, _file(file, names)) for role, file in files if file),
        ("Made", f"{record['made'][:10]} with boun-ti {record['version']}"),
    ]
    left_out = "The posts' text is left out of this file." + " So are the names of groups and files." * (not names)
    return {"facts": facts, "notes": [*_HOW_TO_READ, *([] if texts else [left_out])]}


def _file(file: dict[str, Any], names: bool) -> str:
    parts = [file["name"] if names else None, file["sha256"] and f"SHA-256 {file['sha256']}"]
    return ", ".join(filter(None, parts)) or "A pipe"


def _option(name: str, value: Any) -> str:
    flag = name.replace("_", "-")
    if isinstance(value, bool):
        return f"--{flag}" if value else f"--no-{flag}"
    return f"--{flag} {shlex.quote(','.join(value) if isinstance(value, list) else str(value))}"


def _spark(series: Series, period: Period) -> dict[str, list[int]]:
    """Return a hashtag's counts over the whole archive, and the first and last bar of the burst."""
    span = series.last - series.first + 1
    bins_a_bar = -(-span // SPARK_BARS)
    inside = (series.bins >= series.first) & (series.bins <= series.last)
    bars = (series.bins[inside] - series.first) // bins_a_bar
    counts = np.bincount(bars, series.counts[inside], -(-span // bins_a_bar)).astype(int).tolist()
    return {"counts": counts, "burst": [int(edge - series.first) // bins_a_bar for edge in (period.first, period.last)]}
