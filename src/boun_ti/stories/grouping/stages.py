"""From messages to stories: neighbours make fragments, fragments merge, chatter goes, and each message chooses."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache

import numpy as np

from boun_ti.linking.model.forests import FITTED, Floats, Forest, Integers, Model, SignalTable, load_model
from boun_ti.posts.batch import NO_TIME
from boun_ti.progress import progress
from boun_ti.stories.grouping.groups import NO_GROUP, Graph, Groups
from boun_ti.stories.grouping.kernels import spread_labels
from boun_ti.stories.grouping.messages import Messages, Terms
from boun_ti.stories.grouping.moments import find_events, weigh_bursts, with_moments
from boun_ti.stories.grouping.signals import MemberSignals, PairSignals
from boun_ti.stories.grouping.spaces import MeaningSpace, joined, pairs_of, steps
from boun_ti.stories.grouping.weighing import Weighed

STORIES_MODEL_PATH = FITTED / "stories.npz"

# A search reads this many of a term's postings on each side of its own time, so no step compares all pairs.
MESSAGE_REACH, GROUP_REACH = 16, 32
NEIGHBOURS, PARTNERS, CANDIDATES = 8, 4, 3
LEAST_LIKENESS, SPREADING_ROUNDS = 0.3, 3
# The chance that two groups need to merge, round by round. The surest go first, and sharpen the centres.
MERGING = (0.8, 0.7, 0.6, 0.5, 0.5, 0.5, 0.5, 0.5)
# A wrong merge of two large groups loses a whole story, so between these sizes the chance needed rises.
LARGE_SIZES, LARGE_MERGING = (50, 800), (0.5, 0.8)
# Meanings make two happenings of one kind look alike.
LEAST_MERGING_WITH_MEANINGS = 0.6
LEAST_STORY_CHANCE, LEAST_MEMBER_CHANCE = 0.4, 0.3
# A voice in no story is a story of its own if it was posted this often, and has more terms than a greeting.
FEWEST_COPIES, FEWEST_TERMS = 10, 4
# A story of this many messages starts at most this many times its length before its first tenth.
FEWEST_TO_DATE, LEAD_TIMES = 20, 2
MESSAGES_A_STEP, TEXTS_A_STEP, MEANINGS_AVERAGED = 1 << 17, 1 << 11, 200


@cache
def fitted_stories() -> Model:
    return load_model(STORIES_MODEL_PATH)


def forest_name(question: str, graph: Graph) -> str:
    return question if graph.meanings is None else f"{question}_with_meanings"


def meanings_of(messages: Messages, encode: Callable[[list[str]], Floats]) -> MeaningSpace:
    """Models differ in how alike they find any two texts, so the mean vector of some of the messages is taken off."""
    texts = messages.links.corpus.texts
    middle = encode(texts(messages.firsts[:: max(len(messages) // MEANINGS_AVERAGED, 1)]).tolist())
    middle = middle.sum(axis=0) / (len(middle) + 1)
    rows = np.empty((len(messages), len(middle)), np.int8)
    with progress("Embedding", len(messages), " texts") as bar:
        for step in steps(len(messages), TEXTS_A_STEP):
            rows[step] = MeaningSpace.of(encode(texts(messages.firsts[step]).tolist()) - middle).rows
            bar.update(step.stop - step.start)
    return MeaningSpace(rows)


def connect(messages: Messages, weighed: Weighed, meanings: MeaningSpace | None) -> Graph:
    """Neighbours are found by words alone: by meanings, fragments would mix two happenings of one kind."""
    words = weighed.words
    neighbours = words.nearest(words, np.arange(len(messages)), NEIGHBOURS, MESSAGE_REACH)
    likeness = np.zeros(neighbours.shape, np.float32)
    for step in steps(len(messages), MESSAGES_A_STEP):
        own, others = pairs_of(neighbours[step])
        own += step.start
        is_near = messages.are_near((own, own), (others, others))
        likeness[step][neighbours[step] >= 0] = words.dots(own, words, others) * is_near
    return Graph(messages, weighed, meanings, neighbours, likeness)


def find_fragments(graph: Graph) -> Groups:
    strengths = np.square(graph.likeness) * (graph.likeness >= LEAST_LIKENESS)
    labels = spread_labels(graph.neighbours, strengths, SPREADING_ROUNDS)
    return Groups(graph, np.where(np.bincount(labels)[labels] > 1, labels, NO_GROUP))


def pair_table(groups: Groups) -> tuple[PairSignals, SignalTable]:
    each, count = np.arange(len(groups)), max(len(groups), 1)
    found = [groups.centres.nearest(groups.centres, each, PARTNERS, GROUP_REACH)]
    if groups.graph.meanings:
        found.append(groups.meanings.nearest(groups.meanings, each, PARTNERS))
    ones, others = pairs_of(joined(*found))
    ranks = groups.sizes * count - each
    is_near = groups.graph.messages.are_near(groups.periods(ones), groups.periods(others))
    ones, others = ones[is_near], others[is_near]
    swapped = ranks[ones] > ranks[others]
    keys = np.sort(np.where(swapped, ones * count + others, others * count + ones))
    larger, smaller = np.divmod(keys[np.diff(keys, prepend=-1) > 0], count)
    pairs = PairSignals(groups, smaller, larger)
    return pairs, SignalTable(len(larger), (pairs, None), (groups, larger))


def merge(groups: Groups, pairs: PairSignals, chances: Floats, least: float) -> Groups:
    """Each group joins its likeliest larger partner, unless that one has a likelier partner to join."""
    is_sure = chances >= np.interp(np.log(groups.sizes[pairs.smaller]), np.log(LARGE_SIZES), LARGE_MERGING)
    best = _best_of_each(pairs.smaller, chances * is_sure, least)
    if not len(best):
        return groups
    smaller, larger = pairs.smaller[best], pairs.larger[best]
    leaving, goals = np.zeros(len(groups), np.float32), np.arange(len(groups))
    leaving[smaller] = chances[best]
    joins = chances[best] >= leaving[larger]
    # A group that takes another in stays for this round, so that no chain of merges drifts.
    is_joined = np.zeros(len(groups), np.bool_)
    is_joined[larger[joins]] = True
    joins = ~is_joined[smaller] & (is_joined[larger] | (leaving[larger] == 0))
    goals[smaller[joins]] = larger[joins]
    return Groups(groups.graph, np.append(goals, NO_GROUP)[groups.labels])


def story_table(groups: Groups) -> SignalTable:
    return SignalTable(len(groups), (groups, None))


def member_tables(groups: Groups) -> Iterator[tuple[MemberSignals, SignalTable]]:
    graph = groups.graph
    places = np.searchsorted(groups.middle, np.arange(len(graph)))
    found = [groups.centres.nearest(graph.weighed.words, places, CANDIDATES, GROUP_REACH)]
    if graph.meanings:
        found.append(groups.meanings.nearest(graph.meanings, places, CANDIDATES - 1))
    candidates = joined(*found, groups.labels.astype(np.int32)[:, None])
    for step in steps(len(graph), MESSAGES_A_STEP):
        messages, chosen = pairs_of(candidates[step])
        messages += step.start
        is_near = graph.messages.are_near((messages, messages), groups.periods(chosen))
        members = MemberSignals(groups, messages[is_near], chosen := chosen[is_near])
        yield members, SignalTable(len(chosen), (members, None), (groups, chosen))


def merge_all(groups: Groups, forest: Forest, threads: int | None) -> Groups:
    scored = None
    for least in MERGING:
        if scored is not groups:
            (pairs, table), scored = pair_table(groups), groups
            chances = forest.chances(table, threads)
        floor = LEAST_MERGING_WITH_MEANINGS if groups.graph.meanings else 0
        groups = merge(groups, pairs, chances, max(least, floor))
    return groups


def drop_chatter(groups: Groups, forest: Forest, threads: int | None) -> Groups:
    is_story = np.append(forest.chances(story_table(groups), threads) >= LEAST_STORY_CHANCE, False)
    return Groups(groups.graph, np.where(is_story[groups.labels], groups.labels, NO_GROUP))


def choose_members(groups: Groups, forest: Forest, threads: int | None) -> Groups:
    labels = np.full(len(groups.graph), NO_GROUP)
    for members, table in member_tables(groups):
        best = _best_of_each(members.messages, forest.chances(table, threads), LEAST_MEMBER_CHANCE)
        labels[members.messages[best]] = members.candidates[best]
    return Groups(groups.graph, labels)


def drop_forerunners(groups: Groups) -> Groups:
    """A few posts long before all the others share words with a happening, and cannot report it."""
    times = groups.graph.messages.times
    early, late = times[groups.early], times[groups.late]
    is_timed = (early != NO_TIME) & (late > early) & (groups.sizes >= FEWEST_TO_DATE)
    dawns = np.append(np.where(is_timed, early - LEAD_TIMES * (late - early), NO_TIME), NO_TIME)
    return Groups(groups.graph, np.where((times < dawns[groups.labels]) & (times != NO_TIME), NO_GROUP, groups.labels))


def add_templates(groups: Groups) -> Groups:
    messages, terms = groups.graph.messages, groups.graph.weighed.terms.rows
    left = np.flatnonzero((groups.labels == NO_GROUP) & (np.diff(terms.offsets) >= FEWEST_TERMS))
    _, voices = np.unique(messages.voices[left], return_inverse=True)
    is_repeated, labels = np.bincount(voices, messages.copies[left])[voices] >= FEWEST_COPIES, groups.labels.copy()
    labels[left[is_repeated]] = len(groups) + voices[is_repeated]
    return Groups(groups.graph, labels)


def group_messages(
    messages: Messages, terms: Terms, meanings: MeaningSpace | None, model: Model, threads: int | None
) -> Groups:
    stories = _group(connect(messages, Weighed.of(terms, model["term"], threads), meanings), model, threads)
    if len(events := find_events(stories)):
        moments = _group(connect(messages, weigh_bursts(terms, threads), None), model, threads)
        stories = with_moments(stories, events, moments)
    return add_templates(drop_forerunners(stories))


def _group(graph: Graph, model: Model, threads: int | None) -> Groups:
    groups = merge_all(find_fragments(graph), model[forest_name("pair", graph)], threads)
    groups = drop_chatter(groups, model[forest_name("story", graph)], threads)
    return choose_members(groups, model[forest_name("member", graph)], threads)


def _best_of_each(owners: Integers, chances: Floats, least: float) -> Integers:
    """Return each owner's likeliest row, if it is likely enough."""
    rows = np.flatnonzero(chances >= least)
    rows = rows[np.lexsort((-chances[rows], owners[rows]))]
    return rows[np.diff(owners[rows], prepend=-1) > 0]
