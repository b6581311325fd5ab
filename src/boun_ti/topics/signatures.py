"""The words and names by which a post shows that it is about an article."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from boun_ti.index.reader import StoredIndex
from boun_ti.index.titles import without_qualifier
from boun_ti.text.ragged import Offsets, offsets_of, row_of_each, take_rows
from boun_ti.text.strings import Strings
from boun_ti.text.tokens import STOP, Tokens
from boun_ti.text.vocabulary import hash_strings
from boun_ti.topics.cells import place_in
from boun_ti.topics.cosine.usage import rarity
from boun_ti.topics.forms import forms_of
from boun_ti.topics.namesakes import Rivals, is_anothers_title, pair_starts
from boun_ti.topics.words import read_names

WORDS = 64
# A post supports an article when its words make up this much of the article's unit vector.
ENOUGH = 0.11
# A word that is less rare than this counts for less.
TELLING_RARITY = 0.5
# Only a short title's word can be enough alone, or a rare one that the article opens with and repeats, as an alias.
# Neither is enough if it means something else.
SHORT_TITLE, OPENING = 2, 25
# Any other word counts for this much, up to the second.
OTHER_WORDS, MOST_FOR_OTHER_WORDS = 0.5, 0.75
# A name of one word may mean something else, if the title needs a qualifier or a redirect is as common as this.
COMMON_NAME = 1 / 650
DOUBTFUL_NAME = 0.5
ARTICLES_A_STEP = 512


@dataclass(frozen=True, eq=False)
class Signatures:
    """Article i owns the cues from `articles[i]` up to `articles[i + 1]`. A cue is a row of `terms` and a weight."""

    articles: Offsets
    offsets: Offsets
    terms: NDArray[np.uint32]
    weights: NDArray[np.float32]


def signatures_of(index: StoredIndex, articles: NDArray[np.int64], rivals: Rivals) -> Signatures:
    """Return each article's cues. A post supports the article when those that it holds weigh 1 or more."""
    titles = index.titles.take(articles).tolist()
    redirect_offsets, redirects = index.redirects(articles)
    names = read_names(index, Strings.concatenate([Strings.of(map(without_qualifier, titles)), redirects]))
    name_owners = np.append(np.arange(len(articles)), row_of_each(redirect_offsets))
    name_weights = _weigh_names(index, names, name_owners, [title == without_qualifier(title) for title in titles])

    steps = np.array_split(np.arange(len(articles)), len(articles) // ARTICLES_A_STEP + 1)
    words = pl.concat(_weigh_words(index, articles, rows, names.take(rows), rivals) for rows in steps)

    owners = np.append(name_owners, words["owner"].to_numpy())
    order = np.argsort(owners, kind="stable")
    offsets = np.append(names.offsets, names.offsets[-1] + 1 + np.arange(len(words)))
    terms, offsets = take_rows(np.append(names.ids, words["term"].to_numpy()), offsets, order)
    weights = np.append(name_weights, words["weight"].to_numpy())[order].astype(np.float32)
    return Signatures(offsets_of(np.bincount(owners, minlength=len(articles))), offsets, terms, weights)


def _weigh_names(
    index: StoredIndex, names: Tokens, owners: NDArray[np.int64], is_whole_title: list[bool]
) -> NDArray[np.float64]:
    """The first names are titles and the rest redirects. One of stop words alone, such as "It", is no evidence."""
    is_word = (names.flags & STOP) == 0
    rows = row_of_each(names.offsets)[is_word]
    frequencies = np.bincount(rows, index.document_frequencies[names.ids[is_word]], len(names))
    is_sure = frequencies <= max(COMMON_NAME * len(index), 2)
    is_sure[: len(is_whole_title)] = is_whole_title
    spellings = hash_strings(Strings(names.ids.view(np.uint8), names.offsets * names.ids.itemsize))
    is_new = pl.DataFrame({"owner": owners, "spelling": spellings}).to_struct().is_first_distinct().to_numpy()
    is_counted = is_new & (np.bincount(rows, minlength=len(names)) > 0)
    return np.where(is_sure | (np.diff(names.offsets) > 1), 1, DOUBTFUL_NAME) * is_counted


def _weigh_words(
    index: StoredIndex, articles: NDArray[np.int64], rows: NDArray[np.int64], titles: Tokens, rivals: Rivals
) -> pl.DataFrame:
    """Return rows of (owner, term, weight) for these `rows` of the articles."""
    texts = index.passages.tokens(articles[rows])
    owners = row_of_each(texts.offsets)
    keys = owners << 32 | forms_of(index).heads(texts.ids)
    title_keys = row_of_each(titles.offsets) << 32 | titles.ids
    opening = keys[np.arange(len(keys)) - texts.offsets[owners] < OPENING]
    # "Cream" is evidence of ice cream only as far as the article says it without "ice".
    is_counted = ((texts.flags & STOP) == 0) & ~_within_title(keys, title_keys, titles)
    keys, counts = np.unique(keys[is_counted], return_counts=True)

    owners, terms = rows[keys >> 32], keys.astype(np.uint32)
    idf, norms = index.idf[terms], index.vectors.norms[articles[owners]]
    rarities = rarity(idf, len(index))
    weights = counts * idf / np.maximum(norms, 1e-9) * np.minimum(rarities / TELLING_RARITY, 1) / ENOUGH
    title_words = np.bincount(title_keys >> 32, titles.flags & STOP == 0, len(rows))[keys >> 32]
    is_kept = (title_words <= SHORT_TITLE) & ~np.isin(keys, rivals.lost_words(titles))
    is_alias = np.isin(keys, opening) & (counts > 1) & (rarities >= TELLING_RARITY) & ~rivals.claims(terms)
    may_suffice = np.where(np.isin(keys, title_keys), is_kept, is_alias)
    may_suffice[may_suffice] = ~is_anothers_title(index, articles[owners[may_suffice]], terms[may_suffice])
    weights = np.where(may_suffice, weights, np.minimum(weights * OTHER_WORDS, MOST_FOR_OTHER_WORDS))
    words = pl.DataFrame({"owner": owners, "term": terms, "weight": weights}).filter(pl.col("weight") > 0)
    return words.sort("owner", -pl.col("weight"), "term").filter(place_in("owner") < WORDS)


def _within_title(keys: NDArray[np.int64], title_keys: NDArray[np.int64], titles: Tokens) -> NDArray[np.bool_]:
    """Mark the tokens that stand beside their neighbour in the article's title. A key is an article and a term."""
    pairs = pair_starts(titles)
    wanted = pl.DataFrame({"first": title_keys[pairs], "second": title_keys[pairs + 1]})
    seen = pl.DataFrame({"first": keys[:-1], "second": keys[1:]}).with_row_index("start")
    starts = seen.join(wanted, wanted.columns, "semi")["start"].to_numpy()
    is_within = np.zeros(len(keys), np.bool_)
    is_within[starts] = is_within[starts + 1] = True
    return is_within
