"""Titles, words and hashtags that a theme may lack, each with the posts that it would add."""

import numpy as np
import polars as pl

from boun_ti.columns.ragged import row_of_each
from boun_ti.linking.corrections import wording_posts
from boun_ti.linking.model.forests import Integers
from boun_ti.linking.table import linked_posts
from boun_ti.text.display import as_typed
from boun_ti.text.languages import spell
from boun_ti.text.tokens import HASHTAG, UNCOUNTED
from boun_ti.topics.themes.matching import Matches

SUGGESTIONS = pl.Schema(
    [
        *(("kind", pl.String), ("suggestion", pl.String), ("adds", pl.Int64), ("matched", pl.Int64)),
        *(("score", pl.Float64), ("reason", pl.String), ("examples", pl.List(pl.String))),
    ]
)
EXAMPLES = 3
# A suggestion is taken to have this many more voices, so that one or two cannot make it lead.
UNSEEN_VOICES, FEWEST_MATCHED = 5, 2
# What a link between two articles, and their cosine, count for beside the share of voices that they have in common.
LINK_WEIGHT, COSINE_WEIGHT, LEAST_SCORE = 0.1, 1.0, 0.1


def suggest(matches: Matches, top: int) -> pl.DataFrame:
    """Return rows of SUGGESTIONS: the best `top` of each kind. `adds` and `matched` count the posts that hold it."""
    links, posts = matches.links, wording_posts(matches.links)
    is_voice = np.diff(links.voices, prepend=-1) != 0
    counts = {"matched": matches.is_matched, "adds": ~matches.is_matched & ~matches.is_excluded}
    wordings = pl.DataFrame(
        {name: np.bincount(links.wordings, marks).astype(np.int64) for name, marks in counts.items()}
    )
    wordings = wordings.with_columns(voices=is_voice, shared=is_voice & matches.is_matched[posts], post=posts)
    usual = wordings["shared"].sum() / max(is_voice.sum(), 1)
    company = pl.col("shared") / (pl.col("voices") + UNSEEN_VOICES) - usual

    def counted(uses: pl.DataFrame) -> pl.DataFrame:
        rows = uses.unique().pipe(lambda distinct: distinct.hstack(wordings[distinct["row"]]))
        return rows.group_by("item").agg(pl.sum("matched", "adds", "voices", "shared"))

    steps = list(matches.relatives.steps())
    parts = [SUGGESTIONS.to_frame()]
    for kind, uses_of in ("title", _titles), ("word", _words), ("hashtag", _hashtags):
        items = pl.concat(counted(uses_of(matches, posts, step)) for step in steps).group_by("item").sum()
        items = items.filter(pl.col("adds") > 0).with_columns(company=company * (pl.col("shared") >= FEWEST_MATCHED))
        items = _judged_titles(matches, items) if kind == "title" else _judged_terms(matches, items, kind)
        best = items.filter(pl.col("score") >= LEAST_SCORE).sort(-pl.col("score"), "suggestion").head(top)
        uses = pl.concat(uses_of(matches, posts, step).join(best, "item", "semi") for step in steps).unique()
        shown = (
            uses.hstack(wordings[uses["row"]]).filter(pl.col("adds") > 0).sort(-pl.col("voices").cast(pl.Int8), "row")
        )
        shown = shown.group_by("item", maintain_order=True).head(EXAMPLES)
        texts = pl.Series(
            "examples", list(map(as_typed, links.corpus.texts(shown["post"].to_numpy()).tolist())), pl.String
        )
        best = best.join(shown.with_columns(texts).group_by("item").agg("examples"), "item", maintain_order="left")
        parts.append(best.with_columns(kind=pl.lit(kind)).select(SUGGESTIONS.names()).cast(SUGGESTIONS))
    return pl.concat(parts)


def _titles(matches: Matches, posts: Integers, wordings: Integers) -> pl.DataFrame:
    found = pl.concat(linked_posts(matches.links, posts[wordings]))
    return found.select(row=pl.Series(wordings[found["place"].to_numpy()]), item="target")


def _words(matches: Matches, posts: Integers, wordings: Integers, only: int = 0) -> pl.DataFrame:
    tokens = matches.links.corpus.tokens(posts[wordings])
    uses = pl.DataFrame({"row": wordings[row_of_each(tokens.offsets)], "item": tokens.ids})
    return uses.filter(tokens.flags & only > 0 if only else tokens.flags & UNCOUNTED == 0)


def _hashtags(matches: Matches, posts: Integers, wordings: Integers) -> pl.DataFrame:
    return _words(matches, posts, wordings, HASHTAG)


def _judged_titles(matches: Matches, items: pl.DataFrame) -> pl.DataFrame:
    index, own = matches.links.index, np.array(matches.articles, np.int64)
    items = items.join(matches.relatives.cosines.filter(~pl.col("is_own")), left_on="item", right_on="article")
    articles = items["item"].to_numpy()
    ways = np.sum([np.isin(articles, way(own)[1]) for way in (index.links.outgoing, index.links.incoming)], axis=0)
    items = items.with_columns(
        ways=pl.Series(ways), suggestion=pl.Series(index.titles.take(articles).tolist(), dtype=pl.String)
    )
    reasons = {
        "used with the theme": pl.col("company") >= LEAST_SCORE / 2,
        "linked in Wikipedia": pl.col("ways") > 0,
        "a similar article": COSINE_WEIGHT * pl.col("cosine") >= LEAST_SCORE / 2,
    }
    return items.with_columns(
        score=pl.col("company") + LINK_WEIGHT / 2 * pl.col("ways") + COSINE_WEIGHT * pl.col("cosine"),
        reason=pl.concat_str(
            [pl.when(holds).then(pl.lit(why)) for why, holds in reasons.items()], separator=", ", ignore_nulls=True
        ),
    )


def _judged_terms(matches: Matches, items: pl.DataFrame, kind: str) -> pl.DataFrame:
    """A word that the index lacks, or that is only a hashtag, is left to the hashtags."""
    index = matches.links.index
    terms = matches.links.corpus.vocabulary.strings.take(items["item"].to_numpy())
    found, sign = index.vocabulary.find(terms), "#" * (kind == "hashtag")
    items = items.with_columns(
        suggestion=pl.Series([sign + spell(term) for term in terms.tolist()], dtype=pl.String),
        term=index.names.heads_of(found.astype(np.uint32)),
    ).filter(~terms.are_numbers() & ((found >= 0) | bool(sign)))
    items = items.join(matches.relatives.weights.select("term", "relevance"), "term", "left").fill_null(0)
    reason = pl.when(pl.col("relevance") > 0).then(pl.lit("used with the theme, and in its articles"))
    return items.with_columns(
        score=pl.col("company") * (1 + 2 * pl.col("relevance")), reason=reason.otherwise(pl.lit("used with the theme"))
    )
