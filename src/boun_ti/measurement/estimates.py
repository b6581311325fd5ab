"""Shares corrected by labels, and their intervals. docs/method/shares.md gives the formulas."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from boun_ti.linking.model.forests import Integers
from boun_ti.measurement.samples.population import MATCHED, STRATA
from boun_ti.topics.themes.related import Chances

TAIL = 0.025
FEWEST_LABELS = 30
# Each limit allows for this much of an error that the sample did not meet, as Jeffreys' interval does.
UNSEEN_ERRORS = 0.5


@dataclass(frozen=True)
class Interval:
    estimate: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.estimate:.1%} (95% interval {self.low:.1%} to {self.high:.1%})"


@dataclass(frozen=True, eq=False)
class Share:
    """`errors` has what each label adds to the standard error. The interval is None where the labels are too few."""

    interval: Interval | None
    labels: int
    errors: Chances


@dataclass(frozen=True, eq=False)
class Estimator:
    """The first three are by post. The others have a labelled post of each voice that was drawn, in order of voice."""

    voices: Integers
    guesses: Chances
    strata: Integers
    labelled: Integers
    labels: Chances  # between 0 and 1 where coders are split evenly
    weights: Chances  # 1 / the chance of being drawn and labelled
    copies: Integers

    def share(self, posts: Integers) -> Share:
        """Count each post at its stratum's rate, and add the weighted errors of that among the labelled ones."""
        places = self._places[self.voices[posts]]
        copies = np.bincount(places[places >= 0], minlength=len(self.labelled))
        residuals = self.labels - self._rates[self.strata[self.labelled]]
        sizes = np.bincount(self.strata[posts], minlength=len(STRATA))
        errors = self._spread * copies * residuals / max(len(posts), 1)
        labels = int(np.count_nonzero(copies))
        if not labels or (labels < FEWEST_LABELS and (places < 0).any()):
            return Share(None, labels, errors)
        if (places >= 0).all() and (self.weights[places] == 1).all():
            exact = float(self.labels[places].mean())
            return Share(Interval(exact, exact, exact), labels, 0 * errors)
        estimate = (sizes @ self._rates + (self.weights * copies) @ residuals) / len(posts)
        guesses = self.guesses[posts]
        # What one more label would stand for, where a miss or a false match is likeliest to hide.
        stands_for = self._scale / np.sqrt(guesses * (1 - guesses)) / len(posts)
        is_matched = self.strata[posts] == MATCHED
        miss = np.average(stands_for, weights=np.where(is_matched, 1e-9, guesses))
        false_match = np.average(stands_for, weights=np.where(is_matched, 1, 1e-9 * guesses))
        return Share(beta_interval(float(estimate), float(errors @ errors), false_match, miss), labels, errors)

    def precision(self) -> Interval | None:
        return self._ratio(self.labels, self.strata[self.labelled] == MATCHED)

    def recall(self) -> Interval | None:
        return self._ratio(self.strata[self.labelled] == MATCHED, self.labels)

    def _ratio(self, part: np.ndarray, whole: np.ndarray) -> Interval | None:
        stood_for = self.weights * self.copies
        if len(self.labelled) < FEWEST_LABELS and (self.weights > 1).any():
            return None
        if not (total := stood_for @ whole):
            return None
        ratio = stood_for @ (part * whole) / total
        errors = self._spread * self.copies * whole * (part - ratio) / total
        unseen, is_matched = (self.weights - 1) * self.copies / total, self.strata[self.labelled] == MATCHED
        rise = float(unseen[is_matched].mean()) if is_matched.any() else 1.0
        is_recall = whole is self.labels and not is_matched.all()
        fall = np.average(unseen, weights=stood_for * self.guesses[self.labelled] * ~is_matched) if is_recall else rise
        return beta_interval(ratio, errors @ errors, fall / (1 + fall) * (ratio if is_recall else 1), rise / (1 + rise))

    @cached_property
    def _places(self) -> Integers:
        places = np.full(self.voices.max(initial=0) + 1, -1)
        places[self.voices[self.labelled]] = np.arange(len(self.labelled))
        return places

    @cached_property
    def _rates(self) -> Chances:
        """Each stratum's share on the theme. Where it has no label, the guess."""
        strata, stood_for = self.strata[self.labelled], self.weights * self.copies
        totals, sizes = (np.bincount(strata, stood_for, len(STRATA)), np.bincount(self.strata, minlength=len(STRATA)))
        guessed = np.bincount(self.strata, self.guesses, len(STRATA)) / sizes.clip(1)
        return np.divide(np.bincount(strata, stood_for * self.labels, len(STRATA)), totals, guessed, where=totals > 0)

    @cached_property
    def _spread(self) -> Chances:
        """A label is one post's, so that of a much-copied text keeps some doubt even if it was sure to be drawn."""
        return np.sqrt(self.weights * (self.weights - 1 / self.copies).clip(0))

    @cached_property
    def _scale(self) -> float:
        """The posts that a label stands for, times the deviation that it was drawn by."""
        guesses = self.guesses[self.labelled]
        return float(np.mean(self.weights * self.copies * np.sqrt(guesses * (1 - guesses))))


def beta_interval(estimate: float, variance: float, fall: float, rise: float) -> Interval:
    """Take each limit from a beta distribution of this mean and variance, after half an unseen `fall` or `rise`."""
    estimate = float(np.clip(estimate, 0, 1))
    low = _quantile(estimate - UNSEEN_ERRORS * fall, variance + UNSEEN_ERRORS * fall**2, TAIL)
    high = _quantile(estimate + UNSEEN_ERRORS * rise, variance + UNSEEN_ERRORS * rise**2, 1 - TAIL)
    return Interval(estimate, min(low, estimate), max(high, estimate))


def difference(one: Share, other: Share) -> Interval | None:
    """Return `one` less `other`, by recovering variances from their limits. They may share labels."""
    if not (first := one.interval) or not (second := other.interval):
        return None
    correlation = np.vdot(one.errors, other.errors) / (np.linalg.norm(one.errors) * np.linalg.norm(other.errors) or 1)

    def joined(own: float, others: float) -> float:
        return float(np.sqrt(max(own**2 + others**2 - 2 * correlation * own * others, 0)))

    estimate = first.estimate - second.estimate
    low = estimate - joined(first.estimate - first.low, second.high - second.estimate)
    return Interval(estimate, low, estimate + joined(first.high - first.estimate, second.estimate - second.low))


def _quantile(mean: float, variance: float, level: float) -> float:
    from scipy.special import betaincinv

    if not 0 < mean < 1 or not variance:
        return float(np.clip(mean, 0, 1))
    if (size := mean * (1 - mean) / variance - 1) <= 0:
        return float(round(level))
    return float(betaincinv(mean * size, (1 - mean) * size, level))
