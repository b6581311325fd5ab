"""Topics of a stream, as each of its windows closes."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from boun_ti.corpus.corpus import Corpus, Piece
from boun_ti.corpus.windowed import WindowedPosts
from boun_ti.errors import InputError
from boun_ti.index.reader import StoredIndex
from boun_ti.posts.account import Account
from boun_ti.posts.follow import follow_posts
from boun_ti.posts.windows import plan_windows
from boun_ti.topics.flags.standing import Baseline
from boun_ti.topics.options import TopicOptions
from boun_ti.topics.timeline import RankedTimeline


def follow_topics(index: StoredIndex, source: Any, options: TopicOptions, account: Account) -> Iterator[RankedTimeline]:
    """Yield a timeline of one window, with all its groups, each time that one closes. `account` covers the stream."""
    if options.scheduler is not None:
        raise InputError("--follow reads one stream, so it takes no --scheduler.")
    whole, past = replace(options, window=None, step=None), Baseline()
    for closed in follow_posts(source, options, account):
        corpus = Corpus([Piece.of(closed.posts, index.language)], index.language, account)
        groups = plan_windows(corpus.times, corpus.groups, whole)
        plan = replace(groups, starts=np.full(len(groups), closed.start), ends=np.full(len(groups), closed.end))
        posts = WindowedPosts(corpus, plan, options)
        if options.step_length == options.window_length:  # Sliding windows would count a repeat in each.
            posts.skip_repeats()
        yield RankedTimeline.of(index, posts, options, past)
