"""Which posts a theme matches, by what words, and how doubtful the others are."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from boun_ti.index.lexicon.titles import without_qualifier
from boun_ti.linking.corrections import overlapping, wording_posts
from boun_ti.linking.links import Links
from boun_ti.linking.model.forests import Integers
from boun_ti.linking.table import POSTS_A_STEP, linked_posts, located
from boun_ti.text.display import ENTITIES
from boun_ti.text.languages import spell
from boun_ti.text.phrases import Phrases
from boun_ti.topics.themes.codebook import Codebook, Theme
from boun_ti.topics.themes.related import Chances, Relatives
from boun_ti.topics.themes.titles import articles_of, subject_named

LEAST_CONFIDENCE, NAME_CONFIDENCE = 0.55, 0.7
SHORTEST_NAME = 3

_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_SPAN = "row", "first_token", "last_token"


class Matches:
    """Arrays are by post. Within, a `row` is a wording, and a span is some tokens of one that match."""

    def __init__(self, links: Links, book: Codebook, theme: Theme, threads: int | None) -> None:
        self.links, self.book, self.theme, self.threads = links, book, theme, threads
        self.articles = articles_of(links.index, book, theme)
        self._posts = wording_posts(links)
        subjects = filter(None, (subject_named(book, title) for title in theme.titles))
        self._words = [*theme.words, *(name for subject in subjects for name in subject.words)]
        self._patterns = [*theme.patterns, *_unspaced(self._words)]

    @cached_property
    def confidences(self) -> Chances:
        """0 for a post that is not matched."""
        return np.where(self.is_excluded, 0, self._unexcluded)

    @cached_property
    def is_matched(self) -> NDArray[np.bool_]:
        return self.confidences > 0

    @cached_property
    def is_excluded(self) -> NDArray[np.bool_]:
        words, patterns = self.theme.exclude, self.theme.exclude_patterns
        holds = np.isin(self.links.wordings, self.phrases(words)["row"].to_numpy())
        return holds | self._fitting([*patterns, *_unspaced(words)])

    @cached_property
    def relatives(self) -> Relatives:
        """Of all that the theme matches."""
        return self._relatives_of(self.links.wordings[self._unexcluded > 0])

    @cached_property
    def odds(self) -> Chances:
        """Each post's odds of being on the theme though it is not matched, up to a common factor."""
        return self.relatives.odds()[self.links.wordings]

    def phrases(self, typed: Sequence[str], as_names: bool = False) -> pl.DataFrame:
        """Return the spans of some phrases, each with its place among them as `phrase`."""
        corpus = self.links.corpus
        phrases = Phrases(typed, corpus.language, corpus.vocabulary, as_names)
        return pl.concat(
            phrases.find(corpus.tokens(posts)).with_columns(pl.col("row") + first)
            for first, posts in _steps(self._posts if typed else self._posts[:0])
        )

    def sense_of_title(self, article: int) -> int | None:
        """Return the article that the posts most often link by this one's title, if any."""
        index = self.links.index
        named = self.phrases([without_qualifier(index.titles[article])])
        linked = self._links_where(pl.col("is_best") & pl.col("row").is_in(named["row"].implode()))
        senses = linked.join(named, _SPAN).filter(pl.col("target") < len(index))["target"]
        return min(senses.mode(), default=None)

    def words(self, posts: Integers) -> pl.Series:
        """Return the words that match in each of these posts."""
        links, asked = self.links, pl.DataFrame({"post": posts, "row": self.links.wordings[posts]}).unique("post")
        spans = asked.join(self._spans, "row").sort("post", "first_token", "last_token")
        found = [located(links, spans).select("post", word="mention")]
        terms = asked.join(spans, "post", "anti").join(self._terms, "row").sort("post", -pl.col("weight"), "form")
        spelt = links.index.vocabulary.strings.take(terms["form"].to_numpy()).tolist()
        found.append(terms.select("post", word=pl.Series(list(map(spell, spelt)), dtype=pl.String)))
        for pattern in self._patterns:
            fitted = self._texts(posts).str.extract(f"(?i){pattern}", 0)
            found.append(pl.DataFrame({"post": posts, "word": fitted}).drop_nulls())
        words = pl.concat(found).group_by("post").agg(pl.col("word").unique(maintain_order=True))
        words = pl.DataFrame({"post": posts}).join(words, "post", "left", maintain_order="left")
        return words["word"].fill_null(pl.lit([], pl.List(pl.String))).alias("words")

    @cached_property
    def _unexcluded(self) -> Chances:
        doubts = np.ones(len(self._posts))
        np.multiply.at(doubts, self._terms["row"].to_numpy(), 1 - self._terms["weight"].to_numpy())
        confidences = np.where(1 - doubts >= LEAST_CONFIDENCE, 1 - doubts, 0)
        np.maximum.at(confidences, self._spans["row"].to_numpy(), self._spans["confidence"].to_numpy())
        return np.maximum(confidences[self.links.wordings], self._fitting(self._patterns))

    @cached_property
    def _spans(self) -> pl.DataFrame:
        spans = [self._named, self.phrases(self._words).select(*_SPAN, confidence=1.0)]
        if self._widening:
            close = self._widening.concepts().filter(pl.col("weight") >= LEAST_CONFIDENCE)
            linked = self._links_where(pl.col("target").is_in(close["article"].implode()))
            spans.append(linked.join(close, left_on="target", right_on="article").select(*_SPAN, confidence="weight"))
        return pl.concat(spans, how="vertical_relaxed")

    @cached_property
    def _named(self) -> pl.DataFrame:
        """The links to the theme's articles, and those of their names that the linker gave no other article."""
        index, is_own = self.links.index, pl.col("target").is_in(self.articles)
        linked = self._links_where(is_own).select(*_SPAN, pl.col("confidence").cast(pl.Float64))
        if not self.theme.related:
            return linked
        articles = np.array(self.articles, np.int64)
        titles = [*index.titles.take(articles).tolist(), *index.redirects(articles)[1].tolist()]
        names = sorted(name for name in set(map(without_qualifier, titles)) if len(name) >= SHORTEST_NAME)
        named = self.phrases(names, as_names=True).select(_SPAN)
        others = self._links_where(
            ~is_own & (pl.col("target") < len(index)) & pl.col("row").is_in(named["row"].implode())
        )
        others = others.join(named, "row").filter(
            pl.col("first_token") <= pl.col("first_token_right"), pl.col("last_token") >= pl.col("last_token_right")
        )
        taken = overlapping(named, pl.concat([others.select(_SPAN), self._ruled.select(_SPAN)]))
        return pl.concat([linked, named.join(taken, _SPAN, "anti").with_columns(confidence=NAME_CONFIDENCE)])

    @cached_property
    def _ruled(self) -> pl.DataFrame:
        """The spans whose sense the codebook settles, which therefore match only as links."""
        return self.phrases([*self.book.fixed, *self.book.banned, *sum(self.book.subjects.values(), ())])

    @cached_property
    def _widening(self) -> Relatives | None:
        """Of the titles alone, so that a word added to a theme adds just its own posts."""
        return self._relatives_of(self._named["row"].to_numpy()) if self.theme.related and self.articles else None

    @cached_property
    def _terms(self) -> pl.DataFrame:
        if not self._widening:
            return pl.DataFrame(schema={"row": pl.Int64, "form": pl.UInt32, "weight": pl.Float64})
        ruled = self._ruled.select("row", token=pl.int_ranges("first_token", pl.col("last_token") + 1)).explode("token")
        tokens, index = self.links.corpus.tokens(self._posts[ruled["row"].to_numpy()]), self.links.index
        ids = tokens.ids[tokens.offsets[:-1] + tokens.repost_marks() + ruled["token"].to_numpy()]
        ruled = ruled.with_columns(form=index.vocabulary.find(tokens.vocabulary.strings.take(ids)).astype(np.uint32))
        return self._widening.terms().join(ruled, ["row", "form"], "anti", maintain_order="left")

    def _relatives_of(self, wordings: Integers) -> Relatives:
        return Relatives(self.links, self.articles, np.isin(np.arange(len(self._posts)), wordings), self.threads)

    def _links_where(self, wanted: pl.Expr) -> pl.DataFrame:
        found = pl.concat(
            part.rename({"place": "row"}).filter(wanted) for part in linked_posts(self.links, self._posts)
        )
        return found.cast(dict.fromkeys(_SPAN, pl.Int64))

    def _fitting(self, patterns: Sequence[str]) -> NDArray[np.bool_]:
        """Patterns see links and signs, in which posts of one wording may differ."""
        fits = np.zeros(len(self.links.corpus), np.bool_)
        for _, posts in _steps(np.arange(len(fits) if patterns else 0)):
            texts = self._texts(posts)
            for pattern in patterns:
                fits[posts] |= texts.str.contains(f"(?i){pattern}").to_numpy()
        return fits

    def _texts(self, posts: Integers) -> pl.Series:
        return self.links.corpus.texts(posts).to_series().str.replace_many(ENTITIES)


def _unspaced(words: Sequence[str]) -> list[str]:
    """Return a pattern for any words of the scripts in which spaces do not bound a word."""
    typed = pl.Series(words, dtype=pl.String)
    found = typed.filter(typed.str.contains(_UNSPACED)).str.strip_suffix("*").str.escape_regex()
    return ["|".join(found)] if len(found) else []


def _steps(posts: Integers) -> Iterator[tuple[int, Integers]]:
    for first in range(0, max(len(posts), 1), POSTS_A_STEP):
        yield first, posts[first : first + POSTS_A_STEP]
