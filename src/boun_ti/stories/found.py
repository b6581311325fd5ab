"""The stories of some posts, as tables. Each is worked out when it is first asked for."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from boun_ti._core import LIKELY
from boun_ti.columns.ragged import offsets_of
from boun_ti.corpus.corpus import Corpus
from boun_ti.corpus.postsets import PostSets
from boun_ti.corpus.windowed import WindowedPosts, moments
from boun_ti.errors import InputError
from boun_ti.linking.links import Links
from boun_ti.linking.model.forests import Integers
from boun_ti.linking.tally import Tally, counts_of
from boun_ti.posts.batch import NO_TIME
from boun_ti.posts.windows import Windows
from boun_ti.stories import describing
from boun_ti.stories.grouping.groups import Groups
from boun_ti.stories.options import StoryOptions
from boun_ti.text.display import as_typed
from boun_ti.topics.articles import describe_articles
from boun_ti.topics.cells import place_in
from boun_ti.topics.links import unknown_names
from boun_ti.topics.rank import DEPTH, rank_sets, ranked_frame

# The columns that hold the posts' own words, which may name anyone.
QUOTING = ("headline", "names")
# A title comes first if the story has this many times the share of it that all the posts have.
OWN_TITLE_RISE, LEAST_OWN_SHARE, POSTS_READ = 1.5, 0.1, 50_000
NAMES_LISTED, LEAST_NAME_SHARE, GROUPS_LISTED = 5, 0.05, 20


@dataclass(frozen=True, eq=False)
class FoundStories:
    """Story n, counted from 1, is the group `chosen[n - 1]`."""

    posts: WindowedPosts
    options: StoryOptions
    groups: Groups
    chosen: Integers

    def __len__(self) -> int:
        return len(self.chosen)

    @property
    def corpus(self) -> Corpus:
        return self.posts.corpus

    @property
    def links(self) -> Links:
        return self.groups.graph.messages.links

    @cached_property
    def of_posts(self) -> Integers:
        """Each post's story, or 0."""
        messages, numbers = self.groups.graph.messages, np.zeros(len(self.groups) + 1, np.int64)
        numbers[self.chosen] = 1 + np.arange(len(self))
        stories = np.zeros(len(self.corpus), np.int64)
        stories[messages.posts] = numbers[self.groups.labels[messages.of_posts]]
        return stories

    @cached_property
    def sets(self) -> WindowedPosts:
        """The posts of each story in order of time, in the place of windows."""
        posts = self.groups.graph.messages.posts
        posts = posts[self.of_posts[posts] > 0]
        offsets = offsets_of(np.bincount(self.of_posts[posts], minlength=len(self) + 1)[1:])
        order, timeless = posts[np.argsort(self.of_posts[posts], kind="stable")], np.full(len(self), NO_TIME)
        plan = Windows(order, timeless, timeless, np.zeros(len(self), np.int32), offsets[:-1], offsets[1:])
        return WindowedPosts(self.corpus, plan, replace(self.options, reposts="keep", by=None))

    @cached_property
    def titles(self) -> pl.DataFrame:
        """A row for each story and title: story, rank, title, confidence, share, url."""
        index, plan = self.links.index, self.sets.plan
        deeper = replace(self.options, top=self.options.top + DEPTH)
        ranked = ranked_frame(rank_sets(index, self.corpus, self.sets, deeper, lambda: self.links, len(self)))
        shares = ranked["supporting"] / pl.Series(plan.last - plan.first).gather(ranked["set"])
        is_own = (shares >= OWN_TITLE_RISE * self._usual_shares(ranked["article"])) & (shares >= LEAST_OWN_SHARE)
        ranked = ranked.with_columns(share=shares).sort("set", ~is_own, maintain_order=True)
        ranked = ranked.filter(place_in("set") < self.options.top)
        articles = describe_articles(index, ranked["article"])
        return ranked.select(
            (pl.col("set") + 1).alias("story"),
            pl.int_range(1, pl.len() + 1).over("set").alias("rank"),
            articles["title"],
            "confidence",
            "share",
            articles["url"],
        )

    def _usual_shares(self, articles: pl.Series) -> pl.Series:
        """Return the share of all the posts that link each article, judging by some that are evenly spread."""
        posts = self.groups.graph.messages.posts
        read = PostSets.of(self.corpus, [posts[:: len(posts) // POSTS_READ + 1]])
        counted, threads = Tally(self.links, read, self.options.threads).posts_by_target, self.options.threads
        counts = counts_of(counted, np.zeros(len(articles), np.int64), articles.to_numpy().astype(np.int64), threads)
        return pl.Series(counts / max(len(read.posts), 1))

    def central_posts(self, most: int) -> pl.DataFrame:
        """Return rows of (story, text, copies), with each story's most central first."""
        found = describing.central_messages(self.groups, self.chosen, most)
        messages, numbers = self.groups.graph.messages, found["message"].to_numpy()
        texts = map(as_typed, self.corpus.texts(messages.firsts[numbers]).tolist())
        return found.select("story", text=pl.Series(texts, dtype=pl.String), copies=pl.Series(messages.copies[numbers]))

    @cached_property
    def rows(self) -> pl.DataFrame:
        plan, corpus, stories = self.sets.plan, self.corpus, pl.DataFrame({"story": 1 + np.arange(len(self))})
        offsets, sizes = np.append(0, plan.last), plan.last - plan.first
        voices, loudest = describing.count_voices(corpus.voices[plan.order], offsets)
        course = describing.Course.of(corpus.times[plan.order], offsets)

        def listed(rows: pl.DataFrame, column: str) -> pl.Series:
            lists = stories.join(rows.group_by("story").agg(column), "story", "left", maintain_order="left")
            return lists[column].fill_null([])

        names = unknown_names(self.links, self.sets, 2 * NAMES_LISTED, self.options.threads)
        is_common = names["supporting"] >= pl.Series(LEAST_NAME_SHARE * sizes).gather(names["set"])
        names = names.filter(is_common, ~pl.col("name").str.starts_with("#"))
        names = names.select("name", story=pl.col("set") + 1)
        whole = [describing.whole_names(own)[:NAMES_LISTED] for own in listed(names, "name").to_list()]
        # A story's best guess may be far from likely. It stays in `titles`, and does not head the story.
        likely = self.titles.filter(pl.col("confidence") >= LIKELY)
        by_group = {}
        if self.options.by is not None:
            parts = (
                self.parts().filter(place_in("story") < GROUPS_LISTED).with_columns(pl.col("share_of_story").round(3))
            )
            by_group = {"groups": listed(parts, "group"), "group_shares": listed(parts, "share_of_story")}
        return stories.with_columns(
            posts=sizes,
            voices=voices,
            **{name: moments(getattr(course, name), self.options) for name in ("start", "peak", "end")},
            template=describing.are_templates(self.groups, self.chosen, loudest / sizes),
            headline=self.central_posts(1)["text"],
            titles=listed(likely, "title"),
            confidences=listed(likely.select("story", pl.col("confidence").cast(pl.Float64).round(3)), "confidence"),
            names=pl.Series(whole, dtype=pl.List(pl.String)),
            hashtags=listed(describing.hashtags(self.groups, self.chosen), "hashtag"),
            curve=pl.when(pl.Series(course.start != NO_TIME)).then(pl.Series(course.curves).arr.to_list()),
            **by_group,
        )

    def assignments(self) -> pl.DataFrame:
        """Return a row for each post that was used, in the input's order."""
        posts = np.sort(self.groups.graph.messages.posts)
        ids = pl.Series(self.corpus.ids(posts).tolist(), dtype=pl.String).replace("", None)
        stories = pl.Series(self.of_posts[posts]).replace(0, None)
        return pl.DataFrame({"row": self.corpus.rows[posts], "id": ids, "story": stories})

    def curves(self) -> pl.DataFrame:
        """Return each story's posts in each window and group where it has any, and their share of all there."""
        if self.options.window is None:
            raise InputError("curves need --window.")
        parts = [pl.DataFrame(schema=dict.fromkeys(("window", "story", "posts"), pl.Int64))]
        for window, posts in enumerate(self.posts):
            stories, counts = np.unique(self.of_posts[posts], return_counts=True)
            parts.append(pl.DataFrame([np.full(len(counts), window), stories, counts], parts[0].schema, orient="col"))
        rows = pl.concat(parts).filter(pl.col("story") > 0).sort("story", "window")
        windows = self.posts.table[rows["window"]].drop("distinct_posts").rename({"posts": "total"})
        rows = rows.select("story", *windows.drop("total"), "posts", windows["total"])
        return rows.with_columns(share=pl.col("posts") / pl.col("total"))

    def parts(self) -> pl.DataFrame:
        """Return each group's posts in each story where it has any, as shares of the story and of the group."""
        if self.options.by is None:
            raise InputError("the groups' parts need --by.")
        corpus, posts = self.corpus, self.groups.graph.messages.posts
        groups = np.zeros(len(posts), np.int32) if corpus.groups is None else corpus.groups[posts]
        names = pl.Series(corpus.group_names or [""], dtype=pl.String).gather(groups)
        counted = pl.DataFrame({"story": self.of_posts[posts], "group": names}).group_by("story", "group")
        count = pl.col("posts")
        return (
            counted.agg(posts=pl.len().cast(pl.Int64))
            .with_columns(share_of_story=count / count.sum().over("story"))
            .with_columns(share_of_group=count / count.sum().over("group"))
            .filter(pl.col("story") > 0)
            .sort("story", -count, "group")
        )
