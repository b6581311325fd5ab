"""Stories of a stream. As each window closes, the recent posts are grouped again, and groups take their old numbers."""

from __future__ import annotations

from collections.abc import Generator
from dataclasses import replace
from typing import Any

import msgspec
import numpy as np
import polars as pl

from boun_ti.corpus.corpus import Corpus, Piece
from boun_ti.corpus.postsets import distinct_posts
from boun_ti.corpus.windowed import REPEAT, WindowedPosts, moments
from boun_ti.errors import InputError
from boun_ti.index.reader import StoredIndex
from boun_ti.linking.model.forests import Integers
from boun_ti.posts.batch import PostBatch
from boun_ti.posts.follow.follower import follow_posts
from boun_ti.posts.follow.open_windows import ClosedWindow
from boun_ti.posts.follow.options import Following
from boun_ti.posts.follow.state import StreamState
from boun_ti.posts.options import DAY
from boun_ti.posts.windows import plan_windows
from boun_ti.stories.embeddings import Encode, encoder_for, remembering
from boun_ti.stories.finding import group_posts, largest_first
from boun_ti.stories.found import FoundStories
from boun_ti.stories.grouping.groups import Groups
from boun_ti.stories.options import StoryOptions
from boun_ti.text.strings import Strings
from boun_ti.topics.stream import await_whole, begin_stream
from boun_ti.topics.themes.titles import corrected_links

# Besides the closing window's, the latest posts are remembered up to these limits.
POSTS_REMEMBERED, TIME_REMEMBERED = 10_000, 3 * DAY


class Life(msgspec.Struct):
    """What is known of a story since it started. `gone_voices` are those of which no post is remembered."""

    start: int
    peak: int
    peak_posts: int = 0
    posts: int = 0
    gone_voices: int = 0


class Memory(msgspec.Struct):
    """The recent posts in order of time. Each keeps the first story that it was put in, or has 0."""

    texts: list[str] = []
    times: list[int] = []
    stories: list[int] = []
    lives: dict[int, Life] = {}
    announced: int = 0


def follow_stories(
    index: StoredIndex, source: Any, options: StoryOptions, state: StreamState, following: Following
) -> Generator[pl.DataFrame]:
    """Yield a row for each story that starts or grows, for each window in which any does."""
    if options.step is not None or options.by is not None:
        raise InputError("the stories of a stream take neither --step nor --by.")
    encode = encoder_for(options.embeddings, options.threads)
    begin_stream(index, options, state)
    return _updates(index, source, options, state, following, encode and remembering(encode, 2 * POSTS_REMEMBERED))


def _updates(
    index: StoredIndex,
    source: Any,
    options: StoryOptions,
    state: StreamState,
    following: Following,
    encode: Encode | None,
) -> Generator[pl.DataFrame]:
    memory = msgspec.convert(state.get("stories", {}), Memory, str_keys=True)
    for closed in follow_posts(source, options, state, following):
        await_whole(index)
        rows = _take_in(closed, memory, index, options, state, encode)
        if state.path:
            state.put("stories", memory)
        if len(rows):
            state.put("ranked", state.get("ranked", 0) + 1)
            yield rows


def _take_in(
    closed: ClosedWindow,
    memory: Memory,
    index: StoredIndex,
    options: StoryOptions,
    state: StreamState,
    encode: Encode | None,
) -> pl.DataFrame:
    def corpus_of(texts: list[str], times: list[int]) -> Corpus:
        posts = PostBatch(Strings.of(texts), np.array(times), np.arange(len(times)), Strings.of([""] * len(times)))
        return Corpus([Piece.of(posts, index.language)], index.language, state.account)

    new = closed.posts
    if options.reposts == "once":
        new = new.take(distinct_posts(corpus_of(new.texts.tolist(), new.times.tolist()), np.arange(len(new))))
        if repeats := len(closed.posts) - len(new):
            state.account.used -= repeats
            state.account.skipped[REPEAT] += repeats
    memory.texts += new.texts.tolist()
    memory.times += new.times.tolist()
    corpus, before = corpus_of(memory.texts, memory.times), np.array(memory.stories + [0] * len(new))
    links = corrected_links(index, corpus, options)
    groups = group_posts(links, np.arange(len(corpus)), options, encode)
    of_messages = _numbered(groups, before, memory, options.min_posts)
    messages, after = groups.graph.messages, before.copy()
    after[messages.posts] = np.where(before[messages.posts] > 0, before[messages.posts], of_messages[messages.of_posts])

    groups = Groups(groups.graph, of_messages - 1)
    numbers, gains = of_messages[groups.middle], np.bincount(after[before == 0], minlength=memory.announced + 1)
    grown = np.flatnonzero(gains[numbers])
    grown = grown[np.lexsort((numbers[grown], -gains[numbers[grown]]))]
    whole = replace(options, window=None)
    found = FoundStories(WindowedPosts(corpus, plan_windows(corpus.times, None, whole), whole), whole, groups, grown)
    rows = _lived(found.rows, numbers[grown], gains, closed, memory, options) if len(grown) else pl.DataFrame()
    _forget(memory, corpus, after, closed.end)
    return rows


def _numbered(groups: Groups, before: Integers, memory: Memory, fewest_posts: int) -> Integers:
    """Return each message's story. A group is the story that has half its posts, or of whose posts it has half."""
    messages, sizes = groups.graph.messages, np.bincount(before)
    kept = np.zeros(len(messages), np.int64)
    np.maximum.at(kept, messages.of_posts, before[messages.posts])
    numbers = np.zeros(len(groups) + 1, np.int64)
    for group in largest_first(groups, 1).tolist():
        members = groups.members[groups.offsets[group] : groups.offsets[group + 1]]
        stories, places = np.unique(np.append(0, kept[members]), return_inverse=True)
        shared = np.bincount(places[1:], messages.copies[members], len(stories))
        is_same = (stories > 0) & (2 * shared >= np.minimum(shared.sum(), sizes[stories]))
        if is_same.any():
            numbers[group] = stories[np.argmax(shared * is_same)]
        elif shared[0] >= max(fewest_posts, shared.sum() / 2):
            numbers[group] = memory.announced = memory.announced + 1
    return np.where(kept > 0, kept, numbers[groups.labels])


def _lived(
    rows: pl.DataFrame, numbers: Integers, gains: Integers, closed: ClosedWindow, memory: Memory, options: StoryOptions
) -> pl.DataFrame:
    """Turn the rows of the remembered posts into those of the stories' whole lives."""
    events, lives = [], []
    for number, start in zip(numbers.tolist(), rows["start"].dt.epoch("us"), strict=True):
        events.append("update" if number in memory.lives else "start")
        life = memory.lives.setdefault(number, Life(start, closed.start))
        life.posts += (gain := int(gains[number]))
        life.start = min(life.start, start)
        if gain > life.peak_posts:
            life.peak, life.peak_posts = max(closed.start, life.start), gain
        lives.append(life)
    times = {"window_start": [closed.start] * len(rows), "window_end": [closed.end] * len(rows)}
    peaks = np.minimum([life.peak for life in lives], rows["end"].dt.epoch("us").to_numpy())
    return rows.select(
        *(moments(np.array(values), options).alias(name) for name, values in times.items()),
        pl.Series("event", events),
        pl.Series("story", numbers),
        pl.Series("new_posts", gains[numbers]),
        pl.Series("posts", [life.posts for life in lives]),
        pl.col("voices") + pl.Series([life.gone_voices for life in lives]),
        moments(np.array([life.start for life in lives]), options).alias("start"),
        moments(peaks, options).alias("peak"),
        pl.exclude("story", "posts", "voices", "start", "peak", "curve"),
    )


def _forget(memory: Memory, corpus: Corpus, stories: Integers, now: int) -> None:
    first = max(len(corpus) - POSTS_REMEMBERED, int(np.searchsorted(corpus.times, now - TIME_REMEMBERED)))
    heard = list(zip(stories.tolist(), corpus.voices.tolist(), strict=True))
    memory.texts, memory.times, memory.stories = memory.texts[first:], memory.times[first:], stories[first:].tolist()
    memory.lives = {story: memory.lives[story] for story in sorted(set(memory.stories) - {0})}
    for story, _ in set(heard[:first]) - set(heard[first:]):
        if story in memory.lives:
            memory.lives[story].gone_voices += 1
