"""Finding articles from a few typed words."""

from dataclasses import replace

import numpy as np
import polars as pl

from boun_ti.errors import InputError
from boun_ti.index.lexicon.phrases import REDIRECT, SHORT_TITLE, TITLE
from boun_ti.index.reader import StoredIndex
from boun_ti.index.storage.columns import Rows
from boun_ti.text.counting import count_terms
from boun_ti.text.languages import Language
from boun_ti.text.strings import Strings
from boun_ti.text.tokenizer import are_pairs, tokenize, words_of
from boun_ti.text.tokens import STOP, Tokens
from boun_ti.topics.articles import describe_articles
from boun_ti.topics.cosine.weights import weigh_terms
from boun_ti.topics.options import TopicOptions

MATCHES = pl.Enum(["title", "name", "text"])


def search_articles(index: StoredIndex, text: str, top: int) -> pl.DataFrame:
    """Return the article of that title, then others that go by that name, then those whose text is closest.

    Within each kind of `match`, rows go by `score`, which is the cosine with the text.
    """
    if not text.strip():
        raise InputError("there is no text to search for.")
    tokens = tokenize(Strings.of([text]), index.language)
    query = weigh_terms(index, tokens.vocabulary, TopicOptions(top=top)).queries(
        count_terms(_without_last_units(tokens, index.language))
    )
    titled, phrases = index.find_titles([text]), index.lexicon.find(tokens)
    senses = index.lexicon.senses(phrases[phrases >= 0])
    found: list[Rows] = [
        titled[titled >= 0],
        senses.articles[senses.kinds & (TITLE | SHORT_TITLE | REDIRECT) > 0],
        index.vectors.top(query, top).articles,
    ]
    articles = np.concatenate(found)
    matches = pl.Series(np.repeat(MATCHES.categories, list(map(len, found))), dtype=MATCHES)
    rows = pl.DataFrame({"article": articles, "score": index.vectors.scores(query, articles)[0], "match": matches})
    rows = (
        rows.sort("match", -pl.col("score"), "article").unique("article", keep="first", maintain_order=True).head(top)
    )
    rows = rows.hstack(describe_articles(index, rows["article"])).with_row_index("rank", 1)
    return rows.select("rank", "title", "score", pl.col("match").cast(pl.String), "url", "page_id", "revision_id")


def _without_last_units(tokens: Tokens, language: Language) -> Tokens:
    """A pair already holds the unit that ends a run. As a term it would outweigh a short query: 节 in 春节."""
    terms = tokens.vocabulary.strings
    is_pair = are_pairs(terms, words_of(terms, language))[tokens.ids]
    return replace(tokens, flags=tokens.flags | (np.roll(is_pair, 1) & ~is_pair) * np.uint8(STOP))
