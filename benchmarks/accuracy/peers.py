"""Two rankings to compare with: BM25, and linking each post on its own and counting."""

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from benchmarks.accuracy.post_sets import Posts
from boun_ti.columns.ragged import row_of_each
from boun_ti.corpus.corpus import Corpus
from boun_ti.corpus.postsets import PostSets
from boun_ti.index.lexicon import phrases as lexicon
from boun_ti.index.reader import StoredIndex
from boun_ti.text.tokens import UNCOUNTED

K1, B = 1.2, 0.75
# The sample has too few links to tell how often a phrase is linked, so a phrase must be this rare instead.
LEAST_IDF = 4.0


def bm25(index: StoredIndex, corpus: Corpus, sets: list[Posts], top: int) -> list[list[int]]:
    """All of a set's posts are one query, in which a term counts as often as they use it."""
    counts, frequencies = index.vectors.counts(np.arange(len(index))), index.document_frequencies[:]
    damping = K1 * (1 - B + B * index.lengths / index.lengths.mean())[row_of_each(counts.offsets)]
    idf = np.log1p((len(index) - frequencies + 0.5) / (frequencies + 0.5))
    weights = (idf[counts.terms] * counts.counts / (counts.counts + damping)).astype(np.float32)
    postings = csr_array((weights, counts.terms, counts.offsets), (len(index), len(idf))).T.tocsr()
    index_ids, lists = index.term_ids(corpus.vocabulary), []
    for posts in sets:
        query = PostSets.of(corpus, [posts]).counts
        terms = index_ids[query.terms]
        scores = query.counts[terms >= 0] @ postings[terms[terms >= 0]]
        lists.append(np.argsort(-scores, kind="stable")[:top].tolist())
    return lists


def link_and_count(index: StoredIndex, corpus: Corpus, sets: list[Posts], top: int) -> list[list[int]]:
    """A stand-in for the paper's TagMe: each longest name in a post goes to its commonest sense, and posts vote."""
    lists = []
    idf = np.append(index.idf, 0)[index.term_ids(corpus.vocabulary)]
    for posts in sets:
        tokens = corpus.tokens(posts)
        matches = index.lexicon.match(tokens)
        ends, sums = (
            matches.starts + matches.lengths,
            np.cumsum(np.append(0, idf[tokens.ids] * (tokens.flags & UNCOUNTED == 0))),
        )
        names = pl.DataFrame({"start": matches.starts, "end": ends, "phrase": matches.phrases})
        names = names.filter(sums[ends] - sums[matches.starts] >= LEAST_IDF).unique("start", keep="last").sort("start")
        names = names.filter(pl.col("end") > pl.col("end").cum_max().shift(fill_value=0))
        senses = index.lexicon.senses(names["phrase"].to_numpy())
        is_primary = senses.kinds & (lexicon.TITLE | lexicon.REDIRECT) != 0
        order = np.lexsort((index.lengths[senses.articles], is_primary, senses.counts, row_of_each(senses.offsets)))
        votes = pl.DataFrame(
            {
                "post": row_of_each(tokens.offsets)[names["start"].to_numpy()],
                "article": senses.articles[order[senses.offsets[1:] - 1]],
            }
        )
        counted = votes.unique()["article"].value_counts().sort("count", "article", descending=[True, False])
        lists.append(counted["article"][:top].to_list())
    return lists
