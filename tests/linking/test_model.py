import lightgbm
import numpy as np
import pytest

from boun_ti.linking.model.fitting import Examples, fit_forest, forest_of
from boun_ti.linking.model.forests import Signals, SignalTable, load_model, rising, save_model, signal


class Drawn(Signals):
    def __init__(self, values):
        self.values = values

    @rising
    def first(self):
        return self.values[:, 0]

    @signal
    def second(self):
        return self.values[:, 1]

    @signal
    def third(self):
        return self.values[:, 2]


def drawn(seed, rows, unknown):
    random = np.random.default_rng(seed)
    values = random.normal(size=(rows, 3)).astype(np.float32)
    labels = (random.random(rows) < 1 / (1 + np.exp(values[:, 1] * values[:, 2] - np.sin(2 * values[:, 0])))).astype(
        np.float32
    )
    values[random.random((rows, 3)) < unknown] = np.nan
    return values, labels


@pytest.mark.parametrize(("depth", "unknown"), [(4, [0.2, 0, 0.2]), (2, [0, 0, 0]), (3, [0, 0.5, 0])])
def test_a_stored_forest_scores_as_lightgbm_does(tmp_path, depth, unknown):
    settings = {"objective": "cross_entropy", "max_depth": depth, "num_leaves": 11, "verbosity": -1, "num_threads": 1}
    booster = lightgbm.train(settings, lightgbm.Dataset(*drawn(0, 3000, unknown)), 20)
    save_model({"one": forest_of(booster.dump_model(), list(Drawn.trends()))}, tmp_path / "model.npz")
    values, places = drawn(1, 700, 0.2)[0], np.random.default_rng(0).integers(700, size=5000)
    scores = load_model(tmp_path / "model.npz")["one"].scores(SignalTable(len(places), (Drawn(values), places)), 3)
    assert scores == pytest.approx(booster.predict(values[places], raw_score=True), abs=1e-5)


def test_a_rising_signal_never_lowers_a_score():
    values, labels = drawn(0, 3000, 0)
    forest = fit_forest(Examples(values, labels, np.ones_like(labels)), Drawn.trends(), 30, num_threads=1)
    line = np.column_stack([np.linspace(-3, 3, 200), np.zeros((200, 2))])
    steps = np.diff(forest.scores(SignalTable(200, (Drawn(line), None)), 1))
    assert steps.min() >= 0 < steps.max()
