"""What each burst of a hashtag stood for."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Final

import numpy as np
import polars as pl

from boun_ti._core import IMPROBABLE
from boun_ti.columns.tables import chosen, columns_of
from boun_ti.corpus.corpus import Corpus
from boun_ti.hashtags.bursts.trending import Burst, Trends, find_trends, hashtag_term, with_times
from boun_ti.hashtags.candidates import CandidateFinder, linked_candidates
from boun_ti.hashtags.options import HashtagOptions
from boun_ti.hashtags.prominence import SIMILARITIES, Ranking, rank_entities
from boun_ti.hashtags.signals.gathering import Signals, gather_signals
from boun_ti.hashtags.signals.mentions import Scored
from boun_ti.index.reader import StoredIndex
from boun_ti.linking.links import Links
from boun_ti.posts.account import Account
from boun_ti.progress import progress
from boun_ti.text.languages import spell
from boun_ti.topics.articles import describe_articles
from boun_ti.topics.options import LinkOptions, TopicOptions
from boun_ti.topics.rank import SCHEMA, rank_sets, ranked_frame
from boun_ti.topics.timeline import LazyLinks

RANKED_AS_TOPICS: Final = "default", "cosine"
TOPIC_CANDIDATES = 30
ONLINE_CANDIDATES = 10


@dataclass(frozen=True, eq=False)
class Annotations:
    """`rankings` and `signals` have an entry for each burst of `trends`. In `topics`, a burst is a set."""

    index: StoredIndex
    trends: Trends
    rankings: list[Ranking]
    signals: list[Signals]
    topics: pl.DataFrame
    account: Account

    @cached_property
    def rows(self) -> pl.DataFrame:
        """A row for each burst and title, the largest burst first. A similarity that is unknown is null."""
        sizes = [len(ranking.entities) for ranking in self.rankings]
        bursts = np.repeat(np.arange(len(sizes)), sizes)

        def column(name: str, parts: list[np.ndarray]) -> pl.Series:
            return pl.Series(name, np.concatenate([np.empty(0), *parts]), nan_to_null=True)

        entities = column("article", [ranking.entities for ranking in self.rankings]).cast(pl.Int64)
        described = describe_articles(self.index, entities)
        found = pl.DataFrame({"set": bursts, "article": entities.cast(pl.UInt32)})
        return self.trends.rows.select("hashtag", "burst_start", "burst_end", "posts")[bursts].with_columns(
            column("rank", [np.arange(size) + 1 for size in sizes]).cast(pl.Int64),
            described["title"],
            column("score", [ranking.scores for ranking in self.rankings]),
            *described.drop("title"),
            *(column(name, [ranking.similarities[name] for ranking in self.rankings]) for name in SIMILARITIES),
            pl.Series("signals", list(map(_in_words, self.rankings, self.signals)), pl.String).gather(bursts),
            found.join(self.topics, ["set", "article"], "left", maintain_order="left")["confidence"],
        )

    @cached_property
    def weights(self) -> pl.DataFrame:
        """A row for each burst, with each similarity's weight, or null where it was not used."""
        return self.trends.rows.select("hashtag", "burst_start", "burst_end").with_columns(
            pl.Series(name, [ranking.weights.get(name) for ranking in self.rankings], pl.Float64)
            for name in SIMILARITIES
        )

    @property
    def notes(self) -> list[str]:
        """What the user asked for and did not get."""
        options = self.trends.options
        lacks = {"no title": sum(not len(ranking.entities) for ranking in self.rankings)}
        if options.pageviews or options.online:
            lacks["no page views that cover the period"] = sum(
                bool(np.isnan(ranking.similarities["attention"]).all()) for ranking in self.rankings
            )
        if options.edits or options.online:
            lacks["no text added in the period"] = sum(not signals.edits for signals in self.signals)
        total = len(self.rankings)
        return self.trends.notes + [
            f"Bursts with {lack}: {count:,} of {total:,}." for lack, count in lacks.items() if count
        ]

    def attention(self, hashtag: str | None = None) -> pl.DataFrame:
        """Return the posts in each bin around each burst, beside the page views of each of its titles that has any.

        Missing views are null. So is the title, where no title has any.
        """
        asked = None if hashtag is None else spell(hashtag_term(hashtag, self.index.language))
        schema = {
            "burst": pl.Int64,
            "start": pl.Int64,
            "end": pl.Int64,
            "posts": pl.Int64,
            "title": pl.String,
            "views": pl.Float64,
        }
        frames = [pl.DataFrame(schema=schema)]
        for number, (burst, ranking, signals) in enumerate(
            zip(self.trends.bursts, self.rankings, self.signals, strict=True)
        ):
            if asked in (None, burst.hashtag):
                posts = pl.Series(signals.posts, nan_to_null=True)
                bins = pl.DataFrame({"start": signals.edges[:-1], "end": signals.edges[1:], "posts": posts})
                viewed: list[tuple[str | None, np.ndarray]] = [
                    (self.index.titles[entity], signals.views[entity])
                    for entity in ranking.entities.tolist()
                    if entity in signals.views
                ]
                for title, views in viewed or [(None, np.full(len(bins), np.nan))]:
                    frame = bins.with_columns(
                        burst=number, title=pl.lit(title), views=pl.Series(views, nan_to_null=True)
                    )
                    frames.append(frame.select(*schema).cast(pl.Schema(schema)))
        rows = with_times(pl.concat(frames), ("start", "end"), self.trends.options)
        return self.trends.rows.select("hashtag", "burst_start")[rows["burst"]].hstack(rows.drop("burst"))


def annotate_hashtags(
    index: StoredIndex, corpus: Corpus, options: HashtagOptions, links: Links | None = None
) -> Annotations:
    """Rank entities for each burst: of the hashtags that the options name, or else of all that trend."""
    trends, method = find_trends(corpus, options), options.method_name
    linking = LinkOptions(codebook=options.codebook, threads=options.threads)
    linked = LazyLinks(index, corpus, linking, links)
    ranked = rank_bursts(index, corpus, trends.bursts, options, linked)
    columns = columns_of(ranked)
    ends = np.searchsorted(columns["set"], np.arange(len(trends.bursts) + 1)).tolist()
    listed = [chosen(columns, slice(start, end)) for start, end in pairwise(ends)]
    topics = [Scored(rows["article"].astype(np.int64), rows["score"].astype(np.float64)) for rows in listed]
    if not trends.bursts:
        candidates = []
    elif method == "default":
        candidates = list(linked_candidates(linked(), trends.bursts, listed))
    else:
        finder, candidates = CandidateFinder(index, corpus, options.top), []
        with progress("Finding entities", len(topics), " bursts") as bar:
            for burst, topic in zip(trends.bursts, topics, strict=True):
                candidates.append(finder.find(burst, topic.articles))
                bar.update()

    watched = [some.entities[: None if options.pageviews or options.edits else 0] for some in candidates]
    if options.online:  # Calls are dear, so they go to the entities that lead without them.
        watched = [
            Scored(some.entities, topic.of(some.entities) if len(topic.articles) else some.mentions).best(
                ONLINE_CANDIDATES
            )
            for some, topic in zip(candidates, topics, strict=True)
        ]
    signals = gather_signals(index, trends, watched)
    scored = topics if method in RANKED_AS_TOPICS else [None] * len(topics)
    rankings = [
        rank_entities(index, *each, method, options.top) for each in zip(candidates, scored, signals, strict=True)
    ]
    return Annotations(index, trends, rankings, signals, ranked, corpus.account)


def rank_bursts(
    index: StoredIndex, corpus: Corpus, bursts: list[Burst], options: HashtagOptions, links: Callable[[], Links]
) -> pl.DataFrame:
    """Return the topic ranking of each burst's posts, for the methods that use one. The default gives no guess."""
    method, ranked = options.method or "default", SCHEMA.to_frame()
    if method in RANKED_AS_TOPICS and bursts:
        asked = TopicOptions(
            top=max(TOPIC_CANDIDATES, options.top), method=method, codebook=options.codebook, threads=options.threads
        )
        ranked = ranked_frame(rank_sets(index, corpus, [burst.posts for burst in bursts], asked, links, len(bursts)))
        ranked = ranked.filter(pl.col("confidence") >= IMPROBABLE) if method == "default" else ranked
    return ranked


def _in_words(ranking: Ranking, signals: Signals) -> str:
    names = {"context": "context with edits"} if signals.edits else {}
    return ", ".join(f"{names.get(name, name)} {weight:.2f}" for name, weight in ranking.weights.items())
