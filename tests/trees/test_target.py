"""However a tree was fitted, its own `y` is accepted and any other is refused."""

import os

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier, RandomForestRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import TargetEncoder
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from lessonpress import record_tree
from lessonpress.runtime.portable.mistakes import Mistake
from lessonpress.runtime.portable.trees.training import BEFORE_1_8

N = 600
RANDOM = np.random.RandomState(0)
X = RANDOM.rand(N, 2)
Y = (X[:, 0] + RANDOM.normal(0, 0.3, N) > 0.6).astype(int)
WEIGHTS = RANDOM.rand(N) + 0.1


def random_fit(random):
    def any_of(*choices):
        return choices[random.randint(len(choices))]

    rows = random.rand(N, 3).round(any_of(1, 6))
    signal = rows[:, 0] + rows[:, 1] * rows[:, 2] + random.normal(0, 0.3, N)
    options = {"max_depth": any_of(2, 5, None), "random_state": any_of(0, 1)}
    options |= any_of({}, {"monotonic_cst": [1, 0, 0]}, {"ccp_alpha": 1e-3}, {"max_leaf_nodes": 6})
    if "monotonic_cst" not in options and random.rand() < 0.2:
        rows[random.rand(N) < 0.1, 1] = np.nan
    if random.rand() < 0.5:
        y = np.where(signal < 0.6, "churn", "stay")
        kinds = DecisionTreeClassifier, RandomForestClassifier, ExtraTreesClassifier
        options["criterion"] = any_of("gini", "entropy", "log_loss")
        options["class_weight"] = any_of(None, "balanced", {"churn": 5, "stay": 1})
    else:
        y = np.maximum(signal - 0.3, 0).round(any_of(1, 6)) * any_of(1, 1e6)
        kinds = DecisionTreeRegressor, RandomForestRegressor
        options["criterion"] = any_of("squared_error", "absolute_error", "poisson")
    kind, number = any_of(kinds[0], *kinds), None
    if kind is not kinds[0]:
        number, options["n_estimators"] = 1, 2
        options |= any_of({}, {"bootstrap": False}, {"bootstrap": True, "max_samples": 0.6})
        if options.get("class_weight") == "balanced":
            options["class_weight"] = any_of("balanced", "balanced_subsample")
    weights = any_of(None, WEIGHTS, WEIGHTS * 7, random.randint(3, size=N))
    try:
        return kind(**options).fit(rows, y, sample_weight=weights), rows, y, number, weights
    except ValueError:  # not every kind takes missing values in every release
        return random_fit(random)


@pytest.mark.parametrize("seed", range(int(os.environ.get("TREE_SEEDS", "30"))))
def test_only_the_target_of_the_fit_is_accepted(seed):
    random = np.random.RandomState(seed)
    model, rows, y, number, weights = random_fit(random)
    assert record_tree(None, model, rows, y, tree=number, sample_weight=weights)["n"] == N
    if (model if number is None else model[number]).get_n_leaves() == 1:
        return  # a lone leaf holds nothing but totals
    if BEFORE_1_8 and np.isnan(rows).any():
        return  # and these releases lose track of rows with gaps
    turned = np.where(y == "stay", "churn", "stay") if y.dtype.kind == "U" else y * 1.01
    for other in (random.permutation(y), turned):
        for given in (None, weights):
            with pytest.raises(Mistake):
                record_tree(None, model, rows, other, tree=number, sample_weight=given)


@pytest.mark.parametrize("depth", [1, 3, None])
def test_a_weighted_fit_with_a_shuffled_target_and_no_weights_is_refused(depth):
    model = DecisionTreeClassifier(max_depth=depth).fit(X, Y, sample_weight=WEIGHTS)
    with pytest.raises(Mistake, match="y is not the target") as refusal:
        record_tree(None, model, X, np.random.RandomState(1).permutation(Y))
    assert "sample_weight" in refusal.value.hint


def test_weights_are_not_asked_for_where_the_tree_proves_the_target():
    by_class = DecisionTreeClassifier(max_depth=2).fit(X, Y, sample_weight=1 + 4 * Y)
    pure = DecisionTreeClassifier().fit(X, Y, sample_weight=WEIGHTS)
    for model in (by_class, pure):
        assert record_tree(None, model, X, Y)["counts"] == {"0": N - Y.sum(), "1": Y.sum()}


@pytest.mark.parametrize("last", [DecisionTreeClassifier(), RandomForestClassifier(1)])
def test_a_step_that_gives_other_values_in_fit_is_refused_and_the_hint_mends_it(last):
    table = pd.DataFrame({"band": (X[:, 0] * 6).astype(int).astype(str)})
    model = make_pipeline(TargetEncoder(), last).fit(table, Y)
    number = 0 if hasattr(last, "estimators_") else None
    with pytest.raises(Mistake, match="a step gave it other values in fit"):
        record_tree(None, model, table, Y, tree=number)
    rows = model[:-1].fit_transform(table, Y)
    assert record_tree(None, last.fit(rows, Y), rows, Y, tree=number)["n"] == N


def test_a_balanced_lone_leaf_says_that_it_is_weighted():
    rows, y = np.zeros((10, 1)), ["a"] * 2 + ["b"] * 8
    root = record_tree(None, DecisionTreeClassifier(class_weight="balanced").fit(rows, y), rows, y)
    assert (root["leaf"], root["note"]) == ("a", "2 of 10 are “a” (20%), weighted")
