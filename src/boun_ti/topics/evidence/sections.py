"""The terms that some posts share with an article, and the section of it that they match best."""

from dataclasses import replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

from boun_ti.index.reader import StoredIndex
from boun_ti.linking.links import Links
from boun_ti.text.ragged import offsets_of, row_of_each
from boun_ti.topics.cells import Cells, place_in

TERMS = 6
LEAD = "Introduction"  # the text before an article's first heading
ARTICLES_A_STEP = 256
# BM25's constants, for a term's count in a section.
SATURATION, LENGTH_SHARE = 1.2, 0.75


def match_sections(links: Links, cells: Cells, posts: pl.DataFrame, threads: int | None) -> pl.DataFrame:
    """Return rows of (cell, terms, section), given rows of (cell, post)."""
    index = links.index
    matches = [pl.DataFrame(schema={"cell": pl.Int64, "terms": pl.List(pl.String), "section": pl.String})]
    articles, owners = np.unique(cells.articles[posts["cell"].to_numpy()], return_inverse=True)
    steps = posts.with_columns(owner=owners % ARTICLES_A_STEP, first=owners - owners % ARTICLES_A_STEP)
    for part in steps.sort("cell", maintain_order=True).partition_by("first"):
        written, headings = _terms_written(index, articles[part["first"][0] :][:ARTICLES_A_STEP])
        shared = _terms_said(links, part, threads).join(written, ["owner", "family"])
        sections = _heaviest(shared, "section", "in_section", 1)
        # Of a word's forms, show the one that the posts use most.
        terms = _heaviest(shared.unique(["cell", "term"]), "family", "in_article", TERMS)
        spelt = pl.Series(index.vocabulary.strings.take(terms["term"].to_numpy()).tolist(), dtype=pl.String)
        listed = terms.with_columns(terms=spelt.str.normalize("NFC")).group_by("cell").agg("terms")
        matches.append(listed.join(sections.select("cell", section=headings.gather(sections["section"])), "cell"))
    return pl.concat(matches)


def _heaviest(shared: pl.DataFrame, key: str, weight: str, most: int) -> pl.DataFrame:
    # Whole numbers add up alike in any order.
    product = (pl.col("said") * pl.col(weight) * 1000).cast(pl.Int64)
    commonest = pl.col("term").sort_by(-pl.col("said"), "term").first()
    totals = shared.group_by("cell", key).agg(*([commonest] if key == "family" else []), total=product.sum())
    return totals.sort("cell", -pl.col("total"), key).filter(place_in("cell") < most)


def _terms_said(links: Links, posts: pl.DataFrame, threads: int | None) -> pl.DataFrame:
    """Return how much each cell's posts use each term, in eighths."""
    cells = posts.group_by("cell", "owner", maintain_order=True).len()
    wordings, places = np.unique(links.wordings[posts["post"].to_numpy()], return_inverse=True)
    counts = links.terms(wordings).sums(places, offsets_of(cells["len"].to_numpy()), threads)
    return cells.drop("len")[row_of_each(counts.offsets)].with_columns(
        term=counts.terms, family=links.index.names.heads_of(counts.terms), said=(8 * counts.weights).astype(np.int64)
    )


def _terms_written(index: StoredIndex, articles: NDArray[np.int64]) -> tuple[pl.DataFrame, pl.Series]:
    """Return each family's weight in each section and in its whole article, and the sections' headings."""
    from boun_ti.text.counting import count_terms

    sections = index.passages.sections(articles)
    counts = count_terms(replace(sections.tokens, ids=index.names.heads_of(sections.tokens.ids)))
    owners, rows, lengths = row_of_each(sections.offsets), row_of_each(counts.offsets), np.diff(sections.tokens.offsets)
    usual = np.bincount(owners, lengths)[owners] / np.diff(sections.offsets)[owners]
    damping = SATURATION * (1 - LENGTH_SHARE + LENGTH_SHARE * lengths / np.maximum(usual, 1))
    idf = index.idf[counts.terms].astype(np.float64)
    written = pl.DataFrame(
        {
            "owner": owners[rows],
            "section": rows,
            "family": counts.terms,
            "in_section": idf * counts.counts / (counts.counts + damping[rows]),
            "count": counts.counts,
        }
    )
    in_article = pl.col("count").sum().over("owner", "family") * pl.Series(idf**2)
    headings = pl.Series(sections.headings.tolist(), dtype=pl.String).replace("", LEAD)
    return written.with_columns(in_article=in_article).filter(pl.col("in_article") > 0).drop("count"), headings
