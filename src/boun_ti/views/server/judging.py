"""Pooling several methods' titles for judges, who are not told whose they are."""

from __future__ import annotations

import hashlib
import json
import re
import threading
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from boun_ti.errors import InputError
from boun_ti.measurement.judges.measures import DEPTHS
from boun_ti.measurement.judges.store import Label, LabelStore, PostSet
from boun_ti.topics.options import Method as Ranking
from boun_ti.views.axis import window_name

if TYPE_CHECKING:
    from boun_ti.topics.timeline import RankedTimeline
    from boun_ti.views.server.window_posts import WindowPosts

Method = tuple[str, int | None]


def parse_pool(pool: str) -> list[Method]:
    """Return each (method, μ) of a list such as "default,cosine,paper:20"."""
    methods: list[Method] = []
    for name in pool.lower().replace(",", " ").split() or [""]:
        if not (match := re.fullmatch(r"default|cosine|paper(?::([1-9]\d{0,5}))?", name)):
            raise InputError(f"--pool takes a list such as default,cosine,paper:20,paper:100, not {pool!r}.")
        methods.append(("paper", int(match[1] or 100)) if name.startswith("paper") else (name, None))
    return list(dict.fromkeys(methods))


class Judging:
    """The methods first run when a judge comes. A window's rankings are stored with its first label."""

    def __init__(self, timeline: RankedTimeline, posts: WindowPosts, store: LabelStore, methods: list[Method]) -> None:
        self._timeline, self._posts, self._store, self._methods = timeline, posts, store, methods
        self._lock = threading.Lock()
        self._rankings: dict[str, dict[Method, list[str]]] = {}
        options = timeline.options
        setup = {
            "index": timeline.index.fingerprint,
            "background": options.background and Path(options.background).name,
            "exclude": sorted(map(str.lower, options.keywords)),
            "standing": options.standing,
            "reposts": options.reposts,
        }
        self._setup = json.dumps(setup, ensure_ascii=False)

    def sets(self, judge: str) -> list[dict[str, Any]]:
        """Return the windows in a shuffled order that all judges share, so that their first few are a common sample."""
        self._store.check_agreement(self._setup, self._ranked())
        labels, keys = self._store.labels_by(judge), self._posts.keys
        return [
            {
                "post_set": keys[window],
                "window": window,
                "name": self._name(window),
                "titles": len(pool := self._pool(window)),
                "answered": sum((keys[window], title) in labels for title in pool),
            }
            for window in map(self._posts.numbers.__getitem__, sorted(self._ranked()))
        ]

    def sheet(self, window: int, judge: str) -> dict[str, Any]:
        """Return a window's words, and its pooled titles in an order that depends on no method."""
        labels, key, index = self._store.labels_by(judge), self._posts.keys[window], self._timeline.index
        titles = sorted(
            self._pool(window), key=lambda title: hashlib.sha256(f"{key} {judge} {title}".encode()).digest()
        )
        return {
            "post_set": key,
            "words": self._posts.words(window),
            "titles": [
                {"title": title, "url": index.url(article), "relevant": labels.get((key, title))}
                for title, article in zip(titles, index.find_titles(titles).tolist(), strict=True)
            ],
        }

    def label(self, window: int, title: str, judge: str, relevant: bool | None) -> None:
        if title not in self._pool(window):
            raise InputError(f"{title[:100]!r} is not among this window's titles.")
        key = self._posts.keys[window]
        post_set = PostSet(key, self._name(window), self._timeline.windows["posts"][window], self._setup)
        self._store.record_label(post_set, self._ranked(), Label(title, judge, relevant))

    def _pool(self, window: int) -> set[str]:
        return {title for titles in self._ranked().get(self._posts.keys[window], {}).values() for title in titles}

    def _ranked(self) -> dict[str, dict[Method, list[str]]]:
        """Return each method's titles for each set of posts that has any."""
        with self._lock:
            if not self._rankings:
                rankings: dict[str, dict[Method, list[str]]] = {}
                for method, mu in self._methods:
                    options = replace(
                        self._timeline.options, method=cast(Ranking, method), mu=mu or 100, top=DEPTHS[-1]
                    )
                    for window, title in self._timeline.reranked(options).rows.select("window", "title").iter_rows():
                        rankings.setdefault(self._posts.keys[window], {}).setdefault((method, mu), []).append(title)
                self._rankings = rankings
            return self._rankings

    def _name(self, window: int) -> str:
        return window_name(self._timeline.windows.row(window, named=True))
