"""Results as HTML for a notebook's cell."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from html import escape
from typing import TYPE_CHECKING

import polars as pl

from boun_ti.text.display import as_typed, plain_text
from boun_ti.views.axis import period_name, span_name, window_name
from boun_ti.views.grid import describe

if TYPE_CHECKING:
    from boun_ti.posts.account import Account
    from boun_ti.topics.timeline import RankedTimeline
    from boun_ti.topics.topic import Topic

ROWS_SHOWN = 30
TITLES_SHOWN = 3
NOTES_SHOWN = 3


def timeline_html(timeline: RankedTimeline, wiki: str | None = None) -> str:
    """Return a table of the first windows' leading titles. A single window shows all of its own."""
    windows = timeline.windows
    depth = TITLES_SHOWN if len(windows) > 1 else timeline.options.top
    leaders = timeline.rows.filter(pl.col("window") < ROWS_SHOWN, pl.col("rank") <= depth)
    rows = []
    for window in windows.head(ROWS_SHOWN).iter_rows(named=True):
        links = [_link(*title) for title in leaders.filter(window=window["window"]).select("title", "url").iter_rows()]
        titles = (" · " if len(windows) > 1 else "<br>").join(links) + " <i>(no clear subject)</i>" * (
            not window["clear"]
        )
        rows.append((_text(window_name(window)), f"{window['posts']:,}", titles))
    # They are listed after what is new, so a window's first few titles may have none of them.
    standing = Counter(timeline.rows.filter("standing")["title"]).most_common(TITLES_SHOWN)
    throughout = f" · throughout: {', '.join(title for title, _ in standing)}" * bool(standing)
    caption = f"{wiki} · " * bool(wiki) + describe(timeline) + _cut(len(windows)) + throughout
    return _table(caption, ("Window", "Posts", "Topics"), rows)


def topics_html(topics: Sequence[Topic]) -> str:
    """It leaves out the evidence, which would have to be gathered."""
    rows = [
        (
            str(topic.rank),
            _link(topic.title, topic.url),
            f"{topic.score:.3f}",
            "" if topic.confidence is None else f"{topic.confidence:.2f}",
            _text(topic.wiki),
        )
        for topic in topics
    ]
    caption = "" if any(topic.clear for topic in topics) else "No clear subject"
    return _table(caption, ("Rank", "Title", "Score", "Confidence", "Wiki"), rows)


def stories_html(stories: pl.DataFrame, account: Account) -> str:
    rows = [
        (
            str(story["story"]),
            f"{story['posts']:,}",
            _text(span_name(story["start"], story["end"])),
            _text(" · ".join(story["titles"][:TITLES_SHOWN])),
            _text(as_typed(story["headline"])),
        )
        for story in stories.head(ROWS_SHOWN).iter_rows(named=True)
    ]
    caption = f"Stories in {account.used:,} posts" + _cut(len(stories))
    return _table(caption, ("Story", "Posts", "Period", "Titles", "Headline"), rows)


def hashtags_html(answers: pl.DataFrame, account: Account, notes: Sequence[str]) -> str:
    bursts = answers.filter(pl.col("rank") <= TITLES_SHOWN).partition_by("hashtag", "burst_start")
    rows = [
        (
            _text(f"#{burst['hashtag'][0]}"),
            _text(period_name(burst["burst_start"][0], burst["burst_end"][0])),
            f"{burst['posts'][0]:,}",
            " · ".join(_link(*title) for title in burst.select("title", "url").iter_rows()),
        )
        for burst in bursts[:ROWS_SHOWN]
    ]
    caption = f"Hashtags in {account.used:,} posts" + _cut(len(bursts))
    return _table(" · ".join([caption, *notes[:NOTES_SHOWN]]), ("Hashtag", "Burst", "Posts", "Topics"), rows)


def _cut(rows: int) -> str:
    return f" · the first {ROWS_SHOWN} of {rows:,} are shown" * (rows > ROWS_SHOWN)


def _table(caption: str, headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    def line(tag: str, cells: Sequence[str]) -> str:
        return "<tr>" + "".join(f'<{tag} style="text-align:left">{cell}</{tag}>' for cell in cells) + "</tr>"

    body = "".join(line("td", row) for row in rows)
    # The classes keep Jupyter's MathJax from reading a post's or a title's dollar signs as TeX.
    return (
        f'<div class="tex2jax_ignore mathjax_ignore"><p>{_text(caption)}</p>'
        f"<table><thead>{line('th', headings)}</thead><tbody>{body}</tbody></table></div>"
    )


def _link(title: str, url: str | None) -> str:
    if url and url.startswith(("https://", "http://")):
        return f'<a href="{escape(url)}" target="_blank" rel="noreferrer">{_text(title)}</a>'
    return _text(title)


def _text(text: str) -> str:
    return escape(plain_text(text))
