"""Fitting a forest with LightGBM, which only this needs."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from boun_ti.linking.model.forests import Floats, Forest

DEPTH = 4
BRANCHES = (1 << DEPTH) - 1


@dataclass(frozen=True, eq=False)
class Examples:
    signals: Floats  # a row an example
    labels: Floats
    weights: Floats
    lists: NDArray[np.int64] | None = None  # to learn an order: the length of each list of examples


def fit_forest(examples: Examples, trends: Mapping[str, int], trees: int, **settings: Any) -> Forest:
    """`trends` names the signals in order. Settings are LightGBM's."""
    import lightgbm

    parameters = {
        "objective": "cross_entropy" if examples.lists is None else "lambdarank",
        "max_depth": DEPTH,
        "num_leaves": BRANCHES + 1,
        "monotone_constraints": list(trends.values()),
        "monotone_constraints_method": "intermediate",
        "max_bin": 31,
        "deterministic": True,
        "force_col_wise": True,
        "verbosity": -1,
        **settings,
    }
    data = lightgbm.Dataset(examples.signals, examples.labels, weight=examples.weights, group=examples.lists)
    return forest_of(lightgbm.train(parameters, data, trees).dump_model(), list(trends))


def forest_of(dumped: dict[str, Any], signals: list[str]) -> Forest:
    """Fill each tree out to the full depth, and keep only the signals that some branch asks about."""
    shape = len(dumped["tree_info"]), BRANCHES
    asked, thresholds, unknown_is_above = (
        np.full(shape, -1),
        np.full(shape, np.inf, np.float32),
        np.zeros(shape, np.uint8),
    )
    leaves = np.zeros((shape[0], BRANCHES + 1), np.float32)

    def place(tree: int, node: dict[str, Any], at: int) -> None:
        if at >= BRANCHES:
            leaves[tree, at - BRANCHES] = node["leaf_value"]
            return
        if "split_feature" in node:
            threshold = np.float32(np.clip(node["threshold"], -1e38, 1e38))
            if float(threshold) > node["threshold"]:
                threshold = np.nextafter(threshold, np.float32(-np.inf))
            asked[tree, at], thresholds[tree, at] = node["split_feature"], threshold
            # LightGBM takes NaN for 0 in a signal that was never unknown while it was fitted.
            unknown_is_above[tree, at] = not node["default_left"] if node["missing_type"] == "NaN" else threshold < 0
        place(tree, node.get("left_child", node), 2 * at + 1)
        place(tree, node.get("right_child", node), 2 * at + 2)

    for tree, info in enumerate(dumped["tree_info"]):
        place(tree, info["tree_structure"], 0)
    used, places = np.unique(np.where(asked < 0, max(asked.max(), 0), asked), return_inverse=True)
    return Forest(
        np.array(signals)[used],
        places.astype(np.uint8).ravel(),
        thresholds.ravel(),
        unknown_is_above.ravel(),
        leaves.ravel(),
    )
