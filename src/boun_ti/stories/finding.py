"""From a source of posts to their stories."""

from __future__ import annotations

from typing import Any

import numpy as np

from boun_ti.columns.ragged import row_sums
from boun_ti.corpus.background import background_for
from boun_ti.corpus.windowed import WindowedPosts
from boun_ti.index.reader import StoredIndex
from boun_ti.linking.links import Links
from boun_ti.linking.model.forests import Integers
from boun_ti.stories.embeddings import Encode, encoder_for
from boun_ti.stories.found import FoundStories
from boun_ti.stories.grouping.groups import Groups
from boun_ti.stories.grouping.messages import Messages, Terms
from boun_ti.stories.grouping.stages import fitted_stories, group_messages, meanings_of
from boun_ti.stories.options import StoryOptions
from boun_ti.topics.themes.titles import corrected_links
from boun_ti.topics.windows import read_windows


def read_stories(index: StoredIndex, source: Any, options: StoryOptions) -> FoundStories:
    encode = encoder_for(options.embeddings, options.threads)
    posts = read_windows(index, source, options)
    return find_stories(corrected_links(index, posts.corpus, options), posts, options, encode)


def find_stories(links: Links, posts: WindowedPosts, options: StoryOptions, encode: Encode | None) -> FoundStories:
    """Windows and groups play no part in the grouping, so a story is the same in all of them."""
    is_used = np.zeros(len(posts.corpus), np.bool_)
    for own in posts:
        is_used[own] = True
    groups = group_posts(links, np.flatnonzero(is_used), options, encode)
    return FoundStories(posts, options, groups, largest_first(groups, options.min_posts))


def group_posts(links: Links, posts: Integers, options: StoryOptions, encode: Encode | None) -> Groups:
    messages, language = Messages.of(links, posts), links.index.language
    background = None if options.background is None else background_for(language, options.background)
    meanings = meanings_of(messages, encode) if encode and len(messages) else None
    terms = Terms.of(messages, background, options.threads)
    return group_messages(messages, terms, meanings, fitted_stories(), options.threads)


def largest_first(groups: Groups, fewest_posts: int) -> Integers:
    """Return the groups that have enough posts. Of two of one size, the earlier comes first."""
    sizes = row_sums(groups.graph.messages.copies[groups.members], groups.offsets)
    return np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes >= fewest_posts)]
