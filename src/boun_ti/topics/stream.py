"""Topics of a stream, as each of its windows closes."""

import time
from collections.abc import Generator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from boun_ti.corpus.corpus import Corpus, Piece
from boun_ti.corpus.windowed import WindowedPosts
from boun_ti.errors import InputError, StoreError
from boun_ti.index.reader import StoredIndex
from boun_ti.index.storage.arrays import COPY_SECONDS
from boun_ti.posts.follow.follower import follow_posts
from boun_ti.posts.follow.options import Following
from boun_ti.posts.follow.state import StreamState
from boun_ti.posts.windows import plan_windows
from boun_ti.topics.flags.standing import Baseline
from boun_ti.topics.options import TopicOptions
from boun_ti.topics.record import describe_background, describe_options
from boun_ti.topics.themes.titles import check_titles
from boun_ti.topics.timeline import RankedTimeline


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
    index: StoredIndex, source: Any, options: TopicOptions, state: StreamState, following: Following
) -> Generator[RankedTimeline]:
    """Yield a timeline of one window, with all its groups, each time that one closes. Their account is the stream's."""
    begin_stream(index, options, state)
    return _ranked_windows(index, source, options, state, following)


def _ranked_windows(
    index: StoredIndex, source: Any, options: TopicOptions, state: StreamState, following: Following
) -> Generator[RankedTimeline]:
    whole = replace(options, window=None, step=None)
    past = Baseline.from_state(saved) if (saved := state.get("baseline")) else Baseline()
    for closed in follow_posts(source, options, state, following):
        corpus = Corpus([Piece.of(closed.posts, index.language)], index.language, state.account)
        groups = plan_windows(corpus.times, corpus.groups, whole)
        plan = replace(groups, starts=np.full(len(groups), closed.start), ends=np.full(len(groups), closed.end))
        posts = WindowedPosts(corpus, plan, options)
        if options.step_length == options.window_length:  # Sliding windows would count a repeat in each.
            posts.skip_repeats()
        await_whole(index)
        timeline = RankedTimeline.of(index, posts, options, past)
        state.put("ranked", state.get("ranked", 0) + len(posts))
        if state.path:
            state.put("baseline", past.state())
        yield timeline


def await_whole(index: StoredIndex) -> None:
    """A stream outlasts a copy that is made over its index."""
    for _ in range(COPY_SECONDS):
        with suppress(StoreError):
            index.check_unchanged()
            return
        time.sleep(1)
    index.check_unchanged()
