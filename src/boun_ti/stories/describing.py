"""What is said of a story besides its titles. `chosen` are the groups that are stories 1, 2 and so on."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

from boun_ti.columns.ragged import Offsets, offsets_of, row_maxima, row_of_each, take_rows
from boun_ti.columns.sparse import SparseRows
from boun_ti.linking.model.forests import Integers
from boun_ti.posts.batch import NO_TIME
from boun_ti.stories.grouping.groups import Groups
from boun_ti.stories.grouping.spaces import steps
from boun_ti.stories.grouping.weighing import idf_of
from boun_ti.text.languages import spell
from boun_ti.text.strings import Strings
from boun_ti.text.tokens import HASHTAG
from boun_ti.topics.cells import place_in

CURVE_BINS = 24
# The peak is the middle of the shortest time that holds this share of the posts.
PEAK_SHARE = 0.2
# A template has this share of the posts in one voice, or this mean cosine between two of its texts.
TEMPLATE_SHARE, TEMPLATE_COHESION = 0.8, 0.8
HASHTAGS_LISTED, LEAST_HASHTAG_SHARE = 5, 0.02
# A headline is the best of this many central texts once swearing is counted against them.
HEADLINES_READ = 8
IDF_POWER, BREVITY_TERMS = 0.5, 6
MESSAGES_A_STEP = 100_000


@dataclass(frozen=True, eq=False)
class Course:
    """Stories' times, or NO_TIME. A curve counts posts in equal parts of the time from start to end."""

    start: Integers
    peak: Integers
    end: Integers
    curves: Integers

    @classmethod
    def of(cls, times: Integers, offsets: Offsets) -> Course:
        """Each story's times ascend."""
        offsets, times = offsets_of(times != NO_TIME)[offsets], times[times != NO_TIME]
        stories, sizes, padded = row_of_each(offsets), np.diff(offsets), np.append(times, NO_TIME)
        start, end = (padded[np.where(sizes > 0, places, -1)] for places in (offsets[:-1], offsets[1:] - 1))
        reach = np.minimum(np.ceil(PEAK_SHARE * sizes).astype(np.int64), sizes - 1)[stories]
        lasts = np.arange(len(times)) + reach
        spans = np.where(lasts < offsets[1:][stories], times.take(lasts, mode="clip") - times, np.iinfo(np.int64).max)
        shortest, middles = np.lexsort((spans, stories))[offsets[:-1][sizes > 0]], np.full(len(sizes), -1)
        middles[sizes > 0] = shortest + reach[shortest] // 2
        bins = (CURVE_BINS * (times - start[stories]) // (end - start + 1)[stories]) + CURVE_BINS * stories
        curves = np.bincount(bins, minlength=CURVE_BINS * len(sizes)).reshape(-1, CURVE_BINS)
        return cls(start, padded[middles], end, curves)


def count_voices(voices: NDArray[np.uint64], offsets: Offsets) -> tuple[Integers, Integers]:
    """Return each story's number of voices, and the posts of its loudest."""
    counted = pl.DataFrame({"story": row_of_each(offsets), "voice": voices}).group_by("story", "voice").len()
    counted = counted.group_by("story").agg(voices=pl.len(), loudest=pl.col("len").max()).sort("story").cast(pl.Int64)
    return counted["voices"].to_numpy(), counted["loudest"].to_numpy()


def are_templates(groups: Groups, chosen: Integers, loudest_shares: NDArray[np.floating]) -> NDArray[np.bool_]:
    return (loudest_shares >= TEMPLATE_SHARE) | (groups.cohesion[chosen] >= TEMPLATE_COHESION)


def central_messages(groups: Groups, chosen: Integers, most: int) -> pl.DataFrame:
    """Return rows of (story, message), by cosine with the story's centre, and one for each voice.

    A voice that has most of the story's posts comes first, since the few others can lie far from it.
    """
    graph, (members, offsets) = groups.graph, take_rows(groups.members, groups.offsets, chosen)
    places, corpus = row_of_each(offsets), graph.messages.links.corpus
    # Terms count alike, or the post that has the story's rarest word and nothing else would win.
    terms, threads = graph.weighed.terms.rows, graph.weighed.words.threads
    uses = terms.sums(members, offsets, threads)
    centres = replace(
        uses, weights=np.sqrt(uses.weights - 1) * idf_of(np.bincount(terms.terms), len(terms))[uses.terms] ** IDF_POWER
    )
    lengths = np.diff(terms.offsets)[members] + BREVITY_TERMS
    cosines = centres.dots(places, SparseRows.ones(terms.terms, terms.offsets), members, threads) / np.sqrt(lengths)
    rows = pl.DataFrame({"story": places + 1, "message": members, "voice": graph.messages.voices[members]})
    copies = pl.col("copies").sum()
    rows = rows.with_columns(copies=graph.messages.copies[members])
    is_outnumbered = rows.select(2 * copies.over("story", "voice") <= copies.over("story")).to_series().to_numpy()
    rows = rows[np.lexsort((-cosines, is_outnumbered, places))].unique(
        ["story", "voice"], keep="first", maintain_order=True
    )
    rows = rows.filter(place_in("story") < max(most, HEADLINES_READ))
    tokens = corpus.tokens(graph.messages.firsts[rows["message"].to_numpy()])
    is_rude = np.isin(tokens.ids, corpus.vocabulary.find(Strings.of(corpus.language.profanity)))
    rows = rows.sort("story", pl.Series(row_maxima(is_rude, tokens.offsets)), maintain_order=True)
    return rows.filter(place_in("story") < most).select("story", "message")


def whole_names(names: list[str]) -> list[str]:
    """Give a name once, in the place of its first form: "Gox", "MtGox" and "Mt Gox" are "Mt Gox"."""

    def holds(name: str, other: str) -> bool:
        name, other = name.casefold(), other.casefold()
        return f" {other} " in f" {name} " or name.replace(" ", "") == other.replace(" ", "")

    return list(dict.fromkeys(max((name for name in names if holds(name, other)), key=len) for other in names))


def hashtags(groups: Groups, chosen: Integers) -> pl.DataFrame:
    """Return rows of (story, hashtag), with the one that most of a story's texts use first."""
    messages, (members, offsets) = groups.graph.messages, take_rows(groups.members, groups.offsets, chosen)
    places, corpus, uses = row_of_each(offsets), messages.links.corpus, []
    for step in steps(len(members), MESSAGES_A_STEP):
        tokens = corpus.tokens(messages.firsts[members[step]])
        is_tag = tokens.flags & HASHTAG > 0
        tagged = step.start + row_of_each(tokens.offsets)[is_tag]
        uses.append(pl.DataFrame({"place": places[tagged], "text": tagged, "term": tokens.ids[is_tag]}).unique())
    counted = pl.concat(uses).group_by("place", "term").len()
    sizes = np.diff(offsets)[counted["place"].to_numpy()]
    counted = counted.filter(counted["len"] >= pl.Series(np.maximum(LEAST_HASHTAG_SHARE * sizes, np.minimum(sizes, 2))))
    spelt = map(spell, corpus.vocabulary.strings.take(counted["term"].to_numpy()).tolist())
    counted = counted.with_columns(story=pl.col("place") + 1, hashtag=pl.Series(spelt, dtype=pl.String))
    counted = counted.sort("story", "len", "hashtag", descending=[False, True, False])
    return counted.filter(place_in("story") < HASHTAGS_LISTED).select("story", "hashtag")
