"""Checks that the rows given to `record_tree` are the ones that the tree was fitted on."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import sklearn

from ..mistakes import Mistake
from .fitted import SAME_ROWS, Array, Bag, Fitted

# A download runs with whichever scikit-learn its reader has.
BEFORE_1_8 = tuple(map(int, sklearn.__version__.split(".")[:2])) < (1, 8)


def totals(fitted: Fitted, amounts: Array | None = None) -> Array:
    """For each node, the sum of these amounts over its rows, or the number of rows."""
    tree = fitted.estimator.tree_
    sums = np.bincount(fitted.leaves, amounts, minlength=tree.node_count).tolist()
    lefts, rights = tree.children_left.tolist(), tree.children_right.tolist()
    for node in reversed(range(tree.node_count)):  # a child always comes after its parent
        if lefts[node] >= 0:
            sums[node] = sums[lefts[node]] + sums[rights[node]]
    return np.array(sums)


def is_weighted(fitted: Fitted) -> bool:
    tree = fitted.estimator.tree_
    return not np.allclose(tree.weighted_n_node_samples, tree.n_node_samples, rtol=1e-12)


def mismatch(fitted: Fitted, message: str, hint: str) -> Mistake:
    """Adds that even the right rows can fail, if a step's fit_transform is not its transform."""
    if fitted.steps:
        message += ", or a step gave it other values in fit than it gives now"
        hint += (
            "; behind such a step, as TargetEncoder is, fit the tree on "
            "rows = model[:-1].fit_transform(X, y), and record that tree with those rows"
        )
    return Mistake(message, hint)


def check_rows(fitted: Fitted, sample_weight: Any) -> bool:
    """Refuses other rows. Returns whether each node holds the very rows that it learned from."""
    learned, given = fitted.estimator.tree_.n_node_samples, totals(fitted)
    if fitted.bag:
        _check_bag(fitted, fitted.bag)
        return np.array_equal(learned, given)
    if np.array_equal(learned, given):
        return True
    if sample_weight is not None:
        counted = np.ravel(sample_weight) != 0
        if len(counted) == given[0] and counted.sum() == learned[0]:
            return False  # whether they are the right ones shows when `y` is checked
    if (given >= learned).all() and _may_skip_rows(fitted):
        return False
    enough = given[0] == learned[0] or (given[0] > learned[0] and _may_skip_rows(fitted))
    if enough and moves_rows_after_fit(fitted):
        return False
    if given[0] == learned[0]:
        raise mismatch(fitted, "these are not the rows that the tree was fitted on", SAME_ROWS)
    raise Mistake(
        f"the tree was fitted on {learned[0]:,} rows, and these {given[0]:,} are not those rows",
        f"{SAME_ROWS}; if some had a weight of zero, pass sample_weight too; for a forest's tree, "
        "pass the forest and tree=",
    )


def _check_bag(fitted: Fitted, bag: Bag) -> None:
    given = len(fitted.leaves)
    if bag.rows not in (None, given):
        raise Mistake(
            f"the forest was fitted on {bag.rows:,} rows, and these {given:,} are not those rows",
            SAME_ROWS,
        )
    in_bag = totals(fitted, np.isin(np.arange(given), bag.drawn))
    if (in_bag < fitted.estimator.tree_.n_node_samples).any() and not moves_rows_after_fit(fitted):
        message = "these are not the rows that the forest was fitted on"
        raise mismatch(fitted, message, f"{SAME_ROWS}, in the same order")


def _may_skip_rows(fitted: Fitted) -> bool:
    """Whether the fit may have left rows out: by a class weight of zero, or by a bootstrap."""
    by_class = getattr(fitted.estimator, "class_weight", None)
    if by_class is None:
        weight = fitted.estimator.tree_.weighted_n_node_samples[0]
        return is_weighted(fitted) and bool(np.isclose(weight, len(fitted.leaves)))
    return isinstance(by_class, dict) and 0 in by_class.values()


def possible_weights(fitted: Fitted, sample_weight: Any) -> Iterator[Array]:
    """What the rows may have weighed in the fit, before any weights by class."""
    count = len(fitted.leaves)
    weights, draws = [np.ones(count)], [np.arange(count)]
    if sample_weight is not None:
        if np.size(sample_weight) not in (1, count):
            message = f"X has {count:,} rows, but sample_weight has {np.size(sample_weight):,}"
            raise Mistake(message, "pass the same weights that you gave to fit")
        # A forest may have used them to draw its rows instead, so equal weights are tried too.
        weights.insert(0, weights[0] * np.ravel(sample_weight).astype(float))
    if fitted.bag:
        draws = [fitted.bag.drawn]
    elif is_weighted(fitted) and isinstance(seed := fitted.estimator.random_state, int):
        # It may be `forest.estimators_[0]`, whose rows a forest draws from the tree's own seed.
        draws.append(np.random.RandomState(seed).randint(0, count, count))
    for drawn in draws:
        for weight in weights:
            yield weight * np.bincount(drawn, minlength=count)[:count]


def moves_rows_after_fit(fitted: Fitted) -> bool:
    """Whether a training row can rightly end in another leaf than the one that counted it."""
    # Before 1.8, scikit-learn did this to rows with missing values.
    return BEFORE_1_8 and any(np.isnan(column).any() for column in fitted.inputs.values())
