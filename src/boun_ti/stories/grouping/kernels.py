"""The loops of grouping. Each adds up in one fixed order, and ties go to the lower number."""

import numpy as np
from numpy.typing import NDArray

from boun_ti.linking.model.forests import Floats, Integers
from boun_ti.text.jit import kernel

Numbers = NDArray[np.uint32]


@kernel
def order_by_key(keys: Numbers, starts: Integers) -> Numbers:
    """A stable counting sort. `starts` are the offsets of each key's run."""
    order, free = np.empty(len(keys), np.uint32), starts.copy()
    for at in range(len(keys)):
        order[free[keys[at]]] = at
        free[keys[at]] += 1
    return order


@kernel
def best_matches(
    offsets: Integers,
    terms: Numbers,
    weights: Floats,
    places: Integers,
    starts: Integers,
    holders: Numbers,
    held: Floats,
    rows: int,
    reach: int,
    skip_own: bool,
    most: int,
) -> NDArray[np.int32]:
    """Give each query its `most` best rows, or -1, from `reach` postings a term on each side of its place."""
    found, best = np.full((len(places), most), -1, np.int32), np.empty(most, np.float32)
    sums, touched = np.zeros(rows, np.float32), np.empty(rows + 1, np.uint32)
    for query in range(len(places)):
        count = 0
        for at in range(offsets[query], offsets[query + 1]):
            first, last = starts[terms[at]], starts[terms[at] + 1]
            if last - first > 2 * reach:
                middle = first + np.searchsorted(holders[first:last], places[query])
                first = min(max(first, middle - reach), last - 2 * reach)
                last = first + 2 * reach
            for posting in range(first, last):
                row = holders[posting]
                touched[count] = row
                count += sums[row] == 0
                sums[row] += max(weights[at] * held[posting], np.float32(1e-20))
        best[:] = 0
        for row in touched[:count]:
            score, sums[row] = sums[row], 0
            if score < best[-1] or (skip_own and row == places[query]):
                continue
            rank = most
            while rank and (score > best[rank - 1] or (score == best[rank - 1] and row < found[query, rank - 1])):
                rank -= 1
                if rank + 1 < most:
                    best[rank + 1], found[query, rank + 1] = best[rank], found[query, rank]
            if rank < most:
                best[rank], found[query, rank] = score, row
    return found


@kernel
def spread_labels(neighbours: NDArray[np.int32], strengths: Floats, rounds: int) -> Integers:
    """Label propagation: each row in turn takes the label that weighs most among its neighbours."""
    labels, votes = np.arange(len(neighbours)), np.zeros(len(neighbours), np.float32)
    for _ in range(rounds):
        for row in range(len(neighbours)):
            chosen, most = labels[row], np.float32(0)
            for at in range(neighbours.shape[1]):
                if strengths[row, at] > 0:
                    label = labels[neighbours[row, at]]
                    votes[label] += strengths[row, at]
                    if votes[label] > most or (votes[label] == most and label < chosen):
                        chosen, most = label, votes[label]
            for at in range(neighbours.shape[1]):
                votes[labels[neighbours[row, at]]] = 0
            labels[row] = chosen
    return labels


@kernel
def mark_heaviest(offsets: Integers, weights: Floats, most: int) -> NDArray[np.bool_]:
    """Mark each row's `most` greatest weights, and any that tie with the last of them."""
    is_kept = np.ones(len(weights), np.bool_)
    for row in range(len(offsets) - 1):
        own = weights[offsets[row] : offsets[row + 1]]
        if len(own) > most:
            least = _from_top(own, most)
            for at in range(len(own)):
                is_kept[offsets[row] + at] = own[at] >= least
    return is_kept


@kernel
def _from_top(values: Floats, rank: int) -> float:
    best = np.zeros(rank, np.float32)
    for value in values:
        at = rank - 1
        if value > best[at]:
            while at and value > best[at - 1]:
                best[at] = best[at - 1]
                at -= 1
            best[at] = value
    return best[rank - 1]


@kernel
def dense_dots(left: NDArray[np.int8], lefts: Integers, right: NDArray[np.int8], rights: Integers) -> Floats:
    dots = np.empty(len(lefts), np.float32)
    for pair in range(len(lefts)):
        one, other, total = left[lefts[pair]], right[rights[pair]], 0
        for at in range(len(one)):
            total += int(one[at]) * int(other[at])
        dots[pair] = total
    return dots


@kernel
def number_bursts(starts: Integers, holders: Numbers, rows: int, rise: float, cost: float) -> Integers:
    """Kleinberg's two states: give each posting its burst, or -1. In a burst a term has `rise` times its usual odds."""
    bursts, is_entry, count = np.full(len(holders), -1), np.zeros(len(holders), np.bool_), 0
    is_exit = np.zeros(len(holders) + 1, np.bool_)
    for term in range(len(starts) - 1):
        first, last = starts[term], starts[term + 1]
        each_row = -np.log1p((rise - 1) * (last - first) / rows)
        calm, bursting = 0.0, -np.inf
        for at in range(first, last):
            if at > first:
                bursting += each_row * (holders[at] - holders[at - 1] - 1)
            is_entry[at] = calm - cost > bursting
            bursting = max(bursting, calm - cost) + np.log(rise) + each_row
            is_exit[at] = bursting > calm
            calm = max(calm, bursting)
        is_inside = False
        for at in range(last - 1, first - 1, -1):
            is_inside |= is_exit[at]
            if is_inside:
                bursts[at] = count
                count += is_entry[at]
                is_inside = not is_entry[at]
    return bursts
