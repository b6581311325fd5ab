import numpy as np
import polars as pl
import pytest
from nltk.metrics.agreement import AnnotationTask
from statsmodels.stats.proportion import proportion_confint

from boun_ti.measurement.estimates import Estimator, difference
from boun_ti.measurement.samples.agreement import krippendorff_alpha
from boun_ti.measurement.samples.drawing import in_proportion, systematic


def simple_sample(yes, labels, posts=100_000, first=0):
    ones = np.ones(labels, np.int64)
    design = np.arange(2 * posts), np.full(2 * posts, 0.1), np.full(2 * posts, 2)
    answers = 1.0 * (np.arange(labels) < yes)
    estimator = Estimator(*design, first + np.arange(labels), answers, ones * posts / labels, ones)
    return estimator.share(first + np.arange(posts))


@pytest.mark.parametrize("yes", [0, 1, 5, 30, 150, 295, 300])
def test_a_simple_sample_gets_limits_between_jeffreys_and_the_exact_ones(yes):
    found = simple_sample(yes, 300).interval
    jeffreys, exact = (proportion_confint(yes, 300, method=method) for method in ("jeffreys", "beta"))
    assert found.estimate == pytest.approx(yes / 300)
    assert exact[0] - 0.002 <= found.low <= jeffreys[0] + 0.0005
    assert jeffreys[1] - 0.0005 <= found.high <= exact[1] + 0.002


def test_the_estimate_is_the_plain_stratified_one():
    strata, labelled = np.repeat([0, 2], [200, 1800]), np.r_[0:40, 200:260]
    labels = 1.0 * np.r_[np.arange(40) < 30, np.arange(60) < 6]
    design = np.arange(2000), np.where(strata, 0.1, 0.7), strata
    estimator = Estimator(*design, labelled, labels, np.repeat([5.0, 30.0], [40, 60]), np.ones(100, np.int64))
    share = estimator.share(np.arange(2000))
    assert share.interval.estimate == pytest.approx(0.1 * 0.75 + 0.9 * 0.1)
    variance = 0.1**2 * (1 - 40 / 200) * 0.75 * 0.25 / 40 + 0.9**2 * (1 - 60 / 1800) * 0.1 * 0.9 / 60
    assert share.errors @ share.errors == pytest.approx(variance)
    assert (estimator.precision().estimate, estimator.recall().estimate) == pytest.approx((0.75, 150 / 330))
    same = difference(share, share)
    assert same.high - same.low < (share.interval.high - share.interval.low) / 2


def test_units_are_drawn_as_often_as_their_chances_say():
    random = np.random.default_rng(0)
    chances = in_proportion(np.array([100.0, 9, 4, 3, 2, 1, 1]), 3)
    assert chances == pytest.approx([1, 0.9, 0.4, 0.3, 0.2, 0.1, 0.1])
    drawn = np.array([systematic(chances, random.permutation(7), random) for _ in range(4000)])
    assert np.bincount(drawn.ravel()) / 4000 == pytest.approx(chances, abs=0.03)


def test_alpha_is_that_of_nltk():
    random = np.random.default_rng(0)
    answers = [
        (coder, post, bool((post % 3 == 0) ^ (random.random() < 0.15)))
        for post in range(80)
        for coder in "abc"
        if random.random() < 0.7
    ]
    alpha, _ = krippendorff_alpha(pl.DataFrame(answers, ["coder", "post", "label"], orient="row"))
    assert alpha == pytest.approx(AnnotationTask(answers).alpha())


def test_intervals_hold_the_truth_where_raw_shares_mislead(survey):
    sides, truth = survey.timeline(by="side"), survey.posts.groupby("side")["truth"].mean()
    overall, gap, held, estimates = survey.posts["truth"].mean(), truth["south"] - truth["north"], [], []
    for seed in range(60):
        corrected = sides.labelling.corrected(survey.labelled(seed=seed))
        whole, between = (
            corrected.validation().row(0, named=True),
            corrected.differences(None, "groups").row(0, named=True),
        )
        held.append((whole["low"] <= overall <= whole["high"], between["low"] <= gap <= between["high"]))
        estimates.append((whole["estimate"], between["estimate"]))
    assert (np.mean(held, axis=0) >= 0.9).all()
    assert np.mean(estimates, axis=0) == pytest.approx((overall, gap), abs=0.012)
    assert abs(between["raw_difference"] - gap) > 0.05


def test_a_census_gives_the_truth(survey):
    sheet = survey.labelled(5000)
    assert len(sheet) == 3000 == sheet["text"].nunique()
    rows = survey.timeline(by="side").shares("Water", labels=sheet)
    assert rows["low"].tolist() == rows["high"].tolist() == pytest.approx(survey.posts.groupby("side")["truth"].mean())


def test_a_cell_with_few_labels_gets_no_number(survey):
    rows = survey.timeline(window="5m").shares(["Water", "News"], labels=survey.labelled(), width=0.2)
    water, news = rows.query("title == 'Water' and labelled < 30"), rows.query("title == 'News'")
    assert len(water) > 10
    assert water[["estimate", "low", "high"]].isna().all(axis=None)
    assert set(water["note"]) == {"fewer than 30 labels"}
    assert (water["more_labels"] > 0).all()
    assert set(news["note"]) == {"no labels of this theme"}


def test_the_further_labels_that_are_asked_for_give_the_width(survey):
    first = survey.labelled(150)
    more = int(survey.whole.validate(first, width=0.06)["more_labels"][0])
    row = survey.whole.validate([first, survey.labelled(more, seed=1)]).iloc[0]
    assert 0.04 < row["high"] - row["low"] < 0.066


@pytest.mark.parametrize("between", ["windows", "2026-01-01T01:00"])
def test_periods_are_compared(survey, between):
    hourly, sheet = survey.timeline(window="1h"), survey.labelled()
    shares, rows = hourly.shares("Water", labels=sheet), hourly.differences(sheet, between)
    assert len(rows) == 1
    assert rows["estimate"][0] == pytest.approx(shares["estimate"][1] - shares["estimate"][0])
    assert rows["low"][0] < rows["estimate"][0] < rows["high"][0]
