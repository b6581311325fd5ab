"""Topics of a stream, as each of its windows closes."""

import time
from collections.abc import Generator
from contextlib import closing, suppress
from dataclasses import replace
from typing import Any

import numpy as np

from boun_ti.columns.ragged import offsets_of, row_of_each
from boun_ti.corpus.corpus import Corpus, Piece
from boun_ti.corpus.windowed import WindowedPosts
from boun_ti.errors import InputError, StoreError
from boun_ti.index.reader import StoredIndex
from boun_ti.index.storage.arrays import COPY_SECONDS
from boun_ti.linking.articles import Articles
from boun_ti.posts.batch import PostBatch
from boun_ti.posts.follow.follower import follow_windows
from boun_ti.posts.follow.open_windows import ClosedWindow
from boun_ti.posts.follow.options import Following
from boun_ti.posts.follow.state import StreamState
from boun_ti.posts.windows import Windows, plan_windows
from boun_ti.topics.flags.standing import Baseline
from boun_ti.topics.options import TopicOptions
from boun_ti.topics.record import describe_background, describe_options
from boun_ti.topics.themes.titles import check_titles, corrected_links
from boun_ti.topics.timeline import LazyLinks, RankedTimeline

# Windows that are waiting are worked on together up to this many posts, which bounds the wait for the first of them.
POSTS_AT_ONCE = 20_000


def check_stream(options: TopicOptions) -> None:
    if options.window is None:
        raise InputError("--follow needs --window.")
    if options.scheduler is not None:
        raise InputError("--follow reads one stream, so it takes no --scheduler.")


def begin_stream(index: StoredIndex, options: TopicOptions, state: StreamState) -> None:
    """Refuse options that cannot be followed, or that differ from those of the state."""
    check_stream(options)
    setup = describe_options(options) | {"window": options.window_length, "step": options.step_length, "grace": None}
    check_titles(index, options.book)
    setup["codebook"] = options.book.text
    state.check_setup(setup | {"index": index.fingerprint, "background": describe_background(options)})


def follow_topics(
    index: StoredIndex,
    source: Any,
    options: TopicOptions,
    state: StreamState,
    following: Following,
    rows_only: bool = False,
) -> Generator[RankedTimeline]:
    """Yield a timeline of one window, with all its groups, each time that one closes. Their account is the stream's.

    To a caller that reads `rows_only`, windows that are waiting may come in one timeline, with the same rows.
    """
    begin_stream(index, options, state)
    # Groups' names, a codebook's corrections and the cosine's weights each depend on all of a corpus.
    is_plain = options.by is None and options.codebook is None and options.method_name == "default"
    runs = follow_windows(source, options, state, following, POSTS_AT_ONCE if rows_only and is_plain else 0)
    return _ranked_windows(index, runs, options, state)


def _ranked_windows(
    index: StoredIndex, runs: Generator[list[ClosedWindow]], options: TopicOptions, state: StreamState
) -> Generator[RankedTimeline]:
    past, articles = Baseline.from_state(state.get("baseline", [])), Articles(index, keeps=True)
    with closing(runs):
        for run in runs:
            batch = PostBatch.concatenate([window.posts for window in run])
            corpus = Corpus([Piece.of(batch, index.language)], index.language, state.account)
            posts = WindowedPosts(corpus, _plan(corpus, run, options), options)
            if options.step_length == options.window_length:  # Sliding windows would count a repeat in each.
                posts.skip_repeats()
            await_whole(index)
            parts = list(map(posts.plan.posts, range(len(run)))) if len(run) > 1 else []
            links = (
                corrected_links(index, corpus, options, parts, articles) if options.method_name == "default" else None
            )
            timeline = RankedTimeline.of(index, posts, options, past, LazyLinks(index, corpus, options, links))
            state.put("ranked", state.get("ranked", 0) + len(posts))
            if state.path:
                state.put("baseline", past.state())
            yield timeline


def _plan(corpus: Corpus, run: list[ClosedWindow], options: TopicOptions) -> Windows:
    """The corpus has the windows' posts end to end. Only a window that is alone has groups."""
    owners = row_of_each(offsets_of([len(window.posts) for window in run])).astype(np.int32)
    sets = plan_windows(
        corpus.times, owners if corpus.groups is None else corpus.groups, replace(options, window=None, step=None)
    )
    starts, ends = np.array([(window.start, window.end) for window in run])[owners[sets.order[sets.first]]].T
    return replace(sets, starts=starts, ends=ends, groups=sets.groups * (corpus.groups is not None))


def await_whole(index: StoredIndex) -> None:
    """A stream outlasts a copy that is made over its index."""
    for _ in range(COPY_SECONDS):
        with suppress(StoreError):
            index.check_unchanged()
            return
        time.sleep(1)
    index.check_unchanged()
