"""Vectors as counters, and made-up posts, for the plain definitions of signals."""

import random
from collections import Counter
from math import hypot

import numpy as np

_WORDS = (
    "flood,floods,Flood,rain,river,levee,Mara Quill,mara quill,Quill,Tobias,mayor,poet,#HeronPark,Heron Park,park,WHO"
    ",the,The Who,concert,@MaraQuill,Storm Idris,Idris,2011,Cup Final,FLU,grippe,Zed Zorblax,cheese,chess,#cfc,goal,!"
)


def drawn_posts(seed, count):
    draw = random.Random(seed)
    return [" ".join(draw.choices(_WORDS.split(","), k=draw.randint(1, 8))) for _ in range(count)]


def row_of(values, offsets, row):
    return values[offsets[row] : offsets[row + 1]]


def vectors_in(rows):
    vectors = [Counter() for _ in range(len(rows))]
    for row, vector in enumerate(vectors):
        for at in range(rows.offsets[row], rows.offsets[row + 1]):
            vector[int(rows.terms[at])] += float(rows.weights[at])
    return vectors


def unit(vector):
    length = hypot(*vector.values()) or 1
    return {term: weight / length for term, weight in vector.items()}


def dot(one, other):
    return float(sum(weight * other.get(term, 0) for term, weight in one.items()))


def lead(values, groups):
    """Return how far each value is ahead of the best other in its group, and that other."""
    rows = np.arange(len(values))
    rivals = np.array([values[(groups == groups[row]) & (rows != row)].max(initial=0) for row in rows])
    return values - rivals, rivals


def assert_signals(signals, expected):
    """`expected` has a column for every signal, or else is a dictionary for each row."""
    if not isinstance(expected, dict):
        rows = list(expected)
        expected = {name: [row[name] for row in rows] for name in rows[0]}
    assert expected.keys() == signals.trends().keys()
    for name, values in expected.items():
        np.testing.assert_allclose(signals[name], np.array(values, float), 1e-4, 1e-4, err_msg=name)
