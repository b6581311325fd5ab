"""Drawing posts to label: each text at most once, and more often where a label tells more."""

import numpy as np
import polars as pl
import xxhash

from boun_ti.errors import InputError
from boun_ti.linking.model.forests import Integers
from boun_ti.measurement.options import SampleOptions
from boun_ti.measurement.samples.keys import Draw, seal
from boun_ti.measurement.samples.population import Population
from boun_ti.text.display import as_typed
from boun_ti.topics.themes.matching import Matches
from boun_ti.topics.themes.related import Chances


def draw_sample(population: Population, matches: Matches, options: SampleOptions) -> pl.DataFrame:
    """Return a sheet in random order, so that its first rows are a sample too."""
    size, seed = options.size, options.seed
    corpus, posts = population.windows.corpus, population.posts
    if not len(posts):
        raise InputError("there is no post to draw.")
    posts = posts[np.lexsort((population.text_hashes[posts], population.voices[posts]))]
    _, firsts, copies = np.unique(population.voices[posts], return_index=True, return_counts=True)
    guesses = np.add.reduceat(population.guess(matches)[0][posts], firsts) / copies
    # Neyman's rule: in proportion to the standard deviation of what a text adds to the count.
    chances = in_proportion(np.sqrt(guesses * (1 - guesses), dtype=np.float64) * copies, size)
    random = np.random.default_rng([seed, size])
    drawn = random.permutation(systematic(chances, np.lexsort((random.random(len(copies)), guesses.round(2))), random))
    shown = posts[firsts[drawn] + random.integers(copies[drawn])]
    hashes = population.text_hashes[shown]
    sample = xxhash.xxh32_intdigest(hashes.tobytes())
    keys = [
        seal(Draw(population.digest, sample, len(drawn), chance), text_hash)
        for chance, text_hash in zip(chances[drawn].tolist(), hashes.tolist(), strict=True)
    ]
    return pl.DataFrame({"row": corpus.rows[shown]}).with_columns(
        text=pl.Series(list(map(as_typed, corpus.texts(shown).tolist()))),
        label=pl.lit(None, pl.Boolean),
        theme=pl.lit(matches.theme.name),
        key=pl.Series(keys),
    )


def in_proportion(weights: Chances, size: int) -> Chances:
    """Return chances that sum to `size`, and follow the weights as far as a chance of 1 allows."""
    chances, is_open = np.ones(len(weights)), np.full(len(weights), size < len(weights))
    while is_open.any():
        chances[is_open] = weights[is_open] * (size - (~is_open).sum()) / weights[is_open].sum()
        if not (is_sure := is_open & (chances >= 1)).any():
            break
        chances[is_sure], is_open = 1, is_open & ~is_sure
    return chances


def systematic(chances: Chances, order: Integers, random: np.random.Generator) -> Integers:
    """Lay the chances end to end in this order, and take the unit at each whole step from a random start."""
    ends = np.cumsum(chances[order])
    steps = random.random() + np.arange(round(ends[-1]))
    return np.unique(order[np.searchsorted(ends, steps, "right").clip(max=len(order) - 1)])
