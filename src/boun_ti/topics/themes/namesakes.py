"""Warns where a title that was asked for is the namesake of what the posts mean: Isis for ISIS."""

import logging
from collections.abc import Iterable

import numpy as np

from boun_ti.topics.articles import as_titles, find_articles
from boun_ti.topics.themes.titles import articles_of
from boun_ti.topics.timeline import RankedTimeline

log = logging.getLogger("boun_ti")


def warn_of_namesakes(timeline: RankedTimeline, names: str | Iterable[str]) -> None:
    """`names` are themes or titles. It speaks of an article that no post links, whose name they link elsewhere."""
    index, book = timeline.index, timeline.options.book
    for name in as_titles(names):
        theme = book.theme(name)
        articles = articles_of(index, book, theme) if theme else find_articles(index, timeline.name_of(name)).tolist()
        for unlinked in np.setdiff1d(articles, timeline.links().targets).tolist():
            meant = timeline.matches(name).sense_of_title(unlinked)
            if meant is not None and meant not in articles:
                titles = index.titles[unlinked], index.titles[meant]
                log.warning("No post links the article %r. In these posts, that name is %r. Did you mean it?", *titles)
