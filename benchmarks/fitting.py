"""Fitting the default ranking's exponents, by a conditional logit over each set's candidates."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import logsumexp

from benchmarks.judged import DRAWS, Case, Judged
from boun_ti.corpus.postsets import PostSets
from boun_ti.corpus.sample import sample_posts
from boun_ti.topics.options import TopicOptions
from boun_ti.topics.ranking.contest import SAMPLE, Contest, prepare_contest
from boun_ti.topics.ranking.model import FITTED, SIGNALS, Model

WEIGHTS = {"whole": 2, "50 posts": 1 / DRAWS, "10 posts": 1 / DRAWS, "half background": 1, "unnamed": 0.5}
RIDGE = 0.25


@dataclass(frozen=True, eq=False)
class Examples:
    """A row for each case and a column for each of its candidates, padded."""

    logs: NDArray[np.float64]
    is_candidate: NDArray[np.bool_]
    is_accepted: NDArray[np.bool_]
    weights: NDArray[np.float64]


def contest_of(judged: Judged, sets: list[NDArray[np.int64]]) -> Contest:
    samples = PostSets.of(judged.corpus, [sample_posts(judged.corpus, posts, SAMPLE) for posts in sets])
    return prepare_contest(judged.index, samples, TopicOptions(), 10)


def examples_of(judged: Judged, cases: list[Case]) -> Examples:
    contest = contest_of(judged, [case.posts for case in cases])
    widest = int(np.diff(contest.cells.offsets).max())
    rows = contest.choose(FITTED, widest, None)
    sets = rows["set"].to_numpy()
    places = sets, np.arange(len(sets)) - np.searchsorted(sets, sets)
    logs, articles = np.zeros((len(cases), widest, len(SIGNALS))), np.full((len(cases), widest), -1)
    logs[places], articles[places] = np.log(rows.select(SIGNALS).to_numpy()), rows["article"].to_numpy()
    accepted = [np.isin(row, list(judged.accepted[case.subject])) for row, case in zip(articles, cases, strict=True)]
    return Examples(logs, articles >= 0, np.array(accepted), np.array([WEIGHTS[case.variant] for case in cases]))


def fit(examples: Examples, is_used: NDArray[np.bool_]) -> Model:
    """Return the exponents under which the cases used are likeliest to put an accepted title first."""
    rows = is_used & examples.is_accepted.any(1)
    logs, weights = examples.logs[rows], examples.weights[rows]

    def loss(exponents: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        value, slope = RIDGE * exponents @ exponents, 2 * RIDGE * exponents
        for sign, counted in (1, examples.is_candidate[rows]), (-1, examples.is_accepted[rows]):
            scores = np.where(counted, logs @ exponents, -np.inf)
            totals = logsumexp(scores, 1)
            value += sign * weights @ totals
            slope += sign * np.tensordot(np.exp(scores - totals[:, None]) * weights[:, None], logs, 2)
        return value, slope

    exponents = minimize(loss, np.ones(len(SIGNALS)), jac=True, bounds=[(0, None)] * len(SIGNALS)).x
    return replace(FITTED, exponents=tuple((exponents / exponents[:3].sum()).round(2).tolist()))
