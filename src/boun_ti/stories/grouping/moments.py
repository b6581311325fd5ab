"""Moments within one event. Where every post has the same subjects, only a term's bursts tell posts apart."""

from dataclasses import replace

import numpy as np

from boun_ti.columns.ragged import row_maxima, row_of_each
from boun_ti.linking.model.forests import Integers
from boun_ti.stories.grouping.groups import NO_GROUP, Groups
from boun_ti.stories.grouping.kernels import number_bursts
from boun_ti.stories.grouping.messages import Terms
from boun_ti.stories.grouping.spaces import Postings
from boun_ti.stories.grouping.weighing import LONE_CHANCE, Weighed, idf_of

EVENT_SHARE, FEWEST_MESSAGES = 0.2, 200
# An event's few commonest terms are in this share of the messages, in most stretches of the input.
SUBJECTS, SUBJECT_SHARE, STRETCHES, STRETCHES_FILLED = 4, 0.35, 10, 8
# A burst has this many times a term's usual odds, and must be e to the power of this cost times likelier than none.
BURST_RISE, BURST_COST = 4.0, 5.0
# The rest of an event is chatter if its moments have this share of it.
MOMENTS_SHARE = 0.25


def find_events(stories: Groups) -> Integers:
    """Return the large stories whose subjects fill the input from its start to its end."""
    count, terms, events = len(stories.graph), stories.graph.weighed.terms.rows, []
    for story in np.flatnonzero(stories.sizes >= max(FEWEST_MESSAGES, EVENT_SHARE * count)):
        is_member = stories.labels == story
        uses = np.bincount(terms.terms[np.repeat(is_member, np.diff(terms.offsets))])
        subjects = np.argsort(-uses, kind="stable")[:SUBJECTS]
        is_on_subject = is_member | row_maxima(np.isin(terms.terms, subjects), terms.offsets)
        shares = np.array([stretch.mean() for stretch in np.array_split(is_on_subject, STRETCHES)])
        if np.count_nonzero(shares >= SUBJECT_SHARE) >= STRETCHES_FILLED:
            events.append(story)
    return np.array(events, np.int64)


def weigh_bursts(terms: Terms, threads: int | None) -> Weighed:
    """Make each burst a term of its own. Its chance is the share of its uses that the usual rate does not explain."""
    rows, postings = terms.rows, Postings.of(terms.rows, len(terms))
    bursts = number_bursts(postings.starts, postings.holders, len(rows), BURST_RISE, BURST_COST)
    inside = np.flatnonzero(bursts >= 0)
    _, firsts, uses = np.unique(bursts[inside], return_index=True, return_counts=True)
    firsts, all_uses = inside[firsts], np.diff(postings.starts)
    origins = row_of_each(postings.starts)[firsts]
    spans = postings.holders[firsts + uses - 1] - postings.holders[firsts] + 1
    chances = np.append(np.full(len(terms), LONE_CHANCE), 1 - all_uses[origins] / len(rows) * spans / uses)

    numbers = rows.terms.copy()
    numbers[postings.entries[inside]] = len(terms) + bursts[inside]
    kept = np.append(np.arange(len(terms)), origins)
    facts = {name: values[kept] for name, values in vars(terms).items() if name != "rows"}
    timed, idf = Terms(replace(rows, terms=numbers), **facts), idf_of(np.append(all_uses, uses), len(rows))
    return Weighed.by_chances(
        timed, chances.astype(np.float32)[numbers], idf, np.arange(len(kept)) >= len(terms), threads
    )


def with_moments(stories: Groups, events: Integers, moments: Groups) -> Groups:
    """Moments take their messages out of stories. A story that one takes most of is that moment."""
    taken = np.flatnonzero((stories.labels != NO_GROUP) & (moments.labels != NO_GROUP))
    pairs, counts = np.unique(stories.labels[taken] * len(moments) + moments.labels[taken], return_counts=True)
    losers, takers = np.divmod(pairs, max(len(moments), 1))
    losses = np.bincount(losers, counts, len(stories)) / stories.sizes
    if (losses[events] < MOMENTS_SHARE).all():
        return stories
    goals = np.append(len(moments) + np.arange(len(stories)), NO_GROUP)
    goals[np.flatnonzero(losses > 0.5)] = NO_GROUP
    is_same = 2 * counts > stories.sizes[losers]
    goals[losers[is_same]] = takers[is_same]
    goals[events[losses[events] >= MOMENTS_SHARE]] = NO_GROUP
    return Groups(stories.graph, np.where(moments.labels != NO_GROUP, moments.labels, goals[stories.labels]))
