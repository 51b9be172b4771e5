"""Checks `y` against what the tree learned, node by node, since the cards count it."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import xlogy

from ..mistakes import Mistake
from .fitted import SAME_ROWS, Array, Fitted
from .training import (
    BEFORE_1_8,
    is_weighted,
    mismatch,
    moves_rows_after_fit,
    possible_weights,
    totals,
)

SLACK = 1e-7


def wrong_target(fitted: Fitted) -> Mistake:
    message = "y is not the target that the tree was fitted on"
    return mismatch(fitted, message, f"{SAME_ROWS}, in the same order")


def check_target(fitted: Fitted, y: Array, sample_weight: Any) -> None:
    """`y` holds a regression's numbers, or the position of each row's class."""
    agrees = _classes_agree if hasattr(fitted.estimator, "classes_") else _numbers_agree
    weights = possible_weights(fitted, sample_weight)
    if any(agrees(fitted, y, each) for each in weights) or _leaves_match(fitted, y):
        return
    if not is_weighted(fitted):
        raise wrong_target(fitted)
    if sample_weight is None:
        raise mismatch(
            fitted,
            "y is not the target that the tree was fitted on, or its weights are missing",
            f"if you gave fit a sample_weight, pass it here too; {SAME_ROWS}, in the same order"
            + ("" if fitted.bag else "; for a forest's tree, pass the forest and tree="),
        )
    raise mismatch(
        fitted,
        "y is not the target that the tree was fitted on, or these are not its weights",
        "pass the same X, y and sample_weight that you gave to fit, in the same order",
    )


def _leaves_match(fitted: Fitted, y: Array) -> bool:
    """Whether each row's leaf predicts its `y` exactly, which confirms `y` for any weights."""
    tree = fitted.estimator.tree_
    values = tree.value[fitted.leaves, 0]
    if hasattr(fitted.estimator, "classes_"):
        return bool((values[np.arange(len(y)), y] > 1 - SLACK).all())
    return bool((np.abs(values[:, 0] - y) <= SLACK * np.abs(y).max()).all())


def _checkable_nodes(fitted: Fitted, weights: Array) -> tuple[Array, Array]:
    """Masks of the nodes that hold their training rows, and of those with unconstrained values."""
    tree = fitted.estimator.tree_
    holding = np.ones(tree.node_count, bool)
    if moves_rows_after_fit(fitted):
        kept = totals(fitted, weights != 0) == tree.n_node_samples
        for node in np.flatnonzero(tree.children_left >= 0):
            below = [tree.children_left[node], tree.children_right[node]]
            has_gaps = np.isnan(fitted.inputs[tree.feature[node]]).any()
            holding[below] = holding[node] and kept[below].all() and not has_gaps
    free = holding.copy()
    if fitted.estimator.monotonic_cst is not None:  # it can move a value below the first question
        free &= tree.compute_node_depths() <= 2
    return holding, free


def _classes_agree(fitted: Fitted, y: Array, weights: Array) -> bool:
    tree, criterion = fitted.estimator.tree_, fitted.estimator.criterion
    learned, weighed = tree.value[:, 0, :], tree.weighted_n_node_samples
    sums = np.column_stack([totals(fitted, weights * (y == k)) for k in range(learned.shape[1])])
    by_class = fitted.bag.by_class if fitted.bag else fitted.estimator.class_weight
    if by_class or (is_weighted(fitted) and (weights == 1).all()):
        # Class weights can be worked out from the root, and must then fit every other node.
        sums *= learned[0] * weighed[0] / np.where(sums[0], sums[0], 1)
    holding, free = _checkable_nodes(fitted, weights)
    if not _close(sums.sum(axis=1), weighed, weighed[0] * SLACK / len(y))[holding].all():
        return False
    shares = sums / weighed[:, None]
    gini, entropy = 1 - (shares**2).sum(axis=1), -xlogy(shares, shares).sum(axis=1) / np.log(2)
    impurity = gini if criterion == "gini" else entropy
    return bool(
        _close(shares, learned, 10 * SLACK)[free].all()
        and _close(impurity, tree.impurity, 100 * SLACK)[holding & ~free].all()
    )


def _numbers_agree(fitted: Fitted, y: Array, weights: Array) -> bool:
    tree, criterion = fitted.estimator.tree_, fitted.estimator.criterion
    learned, weighed = tree.value[:, 0, 0], tree.weighted_n_node_samples
    holding, free = _checkable_nodes(fitted, weights)
    if not _close(totals(fitted, weights), weighed, weighed[0] * SLACK / len(y))[holding].all():
        return False
    scale = np.abs(y).max()
    if criterion == "absolute_error":
        return _medians_agree(fitted, y, weights, holding, free)
    means = totals(fitted, weights * y) / weighed
    if criterion == "poisson":
        impurity = totals(fitted, weights * xlogy(y, y)) / weighed - xlogy(means, means)
    else:
        impurity = totals(fitted, weights * y**2) / weighed - means**2
    # Poisson's impurity is infinite where all are zero.
    spread = _close(impurity, tree.impurity, SLACK * (scale + scale**2)) | np.isinf(tree.impurity)
    return bool(_close(means, learned, SLACK * scale)[free].all() and spread[holding & ~free].all())


def _medians_agree(fitted: Fitted, y: Array, weights: Array, holding: Array, free: Array) -> bool:
    """A median has the least mean distance from its rows, and that is the node's impurity."""
    tree, slack = fitted.estimator.tree_, SLACK * np.abs(y).max()
    has_true_impurity = not (BEFORE_1_8 and (is_weighted(fitted) or moves_rows_after_fit(fitted)))
    groups = pd.Series(y).groupby(fitted.leaves).indices
    for node in reversed(range(tree.node_count)):
        for child in {tree.children_left[node], tree.children_right[node]} & groups.keys():
            groups[node] = np.r_[groups.get(node, []), groups.pop(child)].astype(int)
        if not holding[node]:
            continue
        rows = groups[node][np.argsort(y[groups[node]])]
        below = np.cumsum(weights[rows])
        middles = np.array([y[rows][np.searchsorted(below, below[-1] / 2)], tree.value[node, 0, 0]])
        least, learned = np.abs(y[rows] - middles[:, None]) @ weights[rows] / below[-1]
        if free[node] and not _close(learned, least, slack):
            return False
        if has_true_impurity and not _close(tree.impurity[node], least, slack):
            return False
    return True


def _close(these: Array, those: Array, slack: float) -> Array:
    return np.isclose(these, those, rtol=SLACK, atol=slack)
