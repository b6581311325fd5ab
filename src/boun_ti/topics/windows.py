"""From a source of posts to their windows."""

from typing import Any

from boun_ti.corpus.corpus import Corpus
from boun_ti.corpus.loading import read_corpus
from boun_ti.corpus.windowed import WindowedPosts
from boun_ti.index.reader import StoredIndex
from boun_ti.posts.windows import plan_windows
from boun_ti.topics.options import LinkOptions
from boun_ti.topics.themes.titles import check_titles


def read_windows(index: StoredIndex, source: Any, options: LinkOptions) -> WindowedPosts:
    check_titles(index, options.book)
    return windows_of(read_corpus(source, options, index.language, options.threads, options.scheduler), options)


def windows_of(corpus: Corpus, options: LinkOptions) -> WindowedPosts:
    posts = WindowedPosts(corpus, plan_windows(corpus.times, corpus.groups, options), options)
    posts.skip_repeats()
    return posts
