"""Finds the tree inside an author's model, and the values that the tree itself was given."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import issparse
from sklearn.pipeline import Pipeline
from sklearn.tree import BaseDecisionTree

from ..mistakes import Mistake

Array = NDArray[Any]

MOST_LEAVES = 20_000
MOST_DEPTH = 120
SAME_ROWS = "pass the same X and y that you gave to fit"


@dataclass
class Bag:
    rows: int | None  # how many the forest was fitted on
    drawn: Array  # the positions of those that this tree got, with repeats
    by_class: bool  # the forest had class weights, which each release applies differently


@dataclass
class Fitted:
    estimator: Any  # the decision tree
    steps: list[Any]  # what transforms the rows on their way to it
    bag: Bag | None  # of a tree that was picked from its forest
    rows: Any  # as they were given
    table: Any  # the rows as a DataFrame; None when they are text or sparse
    named: bool  # whether the steps expect a DataFrame
    inputs: dict[int, Array]  # by position, each input that the tree asks about, as it arrives
    leaves: Array  # the leaf of each row

    @property
    def column_names(self) -> list[str]:
        return [str(name) for name in self.table.columns] if self.named else []

    def transform(self, table: Any) -> Any:
        return _through(self.steps, table if self.named else table.to_numpy())

    @cached_property
    def columns(self) -> dict[Any, str]:
        """The key that options know each column by, with the data's own name for it, or ""."""
        if self.named:
            return {key: key if isinstance(key, str) else "" for key in self.table.columns}
        if self.table is None:  # text has no columns, so the tree's inputs stand for them
            return {
                name: "" if re.fullmatch(r"x\d+", name) else name for name in self.input_names()
            }
        first = [*self.steps, self.estimator][0]
        return dict(enumerate(getattr(first, "feature_names_in_", [""] * np.shape(self.rows)[1])))

    @cached_property
    def varied_rows(self) -> Array:
        """Positions of rows: each input's extremes, some with each missing value, and a sample."""
        picks = (np.argmin, np.argmax)
        extremes = [pick(np.nan_to_num(v)) for v in self.inputs.values() for pick in picks]
        for gaps in self.table.isna().to_numpy().T:
            extremes.extend(np.flatnonzero(gaps)[:5])
        return np.append(extremes, np.random.RandomState(0).randint(len(self.table), size=200))

    def probe(self, values: Mapping[int, Array], rows: Any = 0) -> Any:
        """The tree's inputs for made-up rows: these rows in turn, with these columns replaced."""
        size = max(len(column) for column in values.values())
        table = self.table.iloc[np.resize(rows, size)].reset_index(drop=True)
        for position, column in values.items():
            filled = np.resize(column, size)
            table.isetitem(position, pd.Series(filled, dtype=filled.dtype))
        inputs = self.transform(table)
        return inputs.tocsc() if issparse(inputs) else inputs

    def input_names(self) -> list[str]:
        names = self.column_names or None
        try:
            for step in self.steps:
                names = list(step.get_feature_names_out(names))
        except (AttributeError, ValueError):  # a step of the author's own need not name its output
            names = None
        count = self.estimator.n_features_in_
        return [name.rpartition("__")[2] for name in names or (f"x{i}" for i in range(count))]


def find_tree(model: Any, rows: Any, number: int | None) -> Fitted:
    steps, last = _unwrap(model)
    estimator = _choose(last, number)
    _check_size(estimator)
    if hasattr(rows, "to_dicts"):  # Polars
        rows = pd.DataFrame(rows.to_dicts())
    named = isinstance(rows, pd.DataFrame)
    try:
        inputs = _through(steps, rows)
        leaves = last.apply(inputs)
    except Exception as error:  # the author's own steps can raise anything
        cause = " ".join(str(error).split())[:300]
        raise Mistake(f"the model cannot read these rows: {cause}", SAME_ROWS) from None
    used = np.unique(estimator.tree_.feature[estimator.tree_.children_left >= 0]).tolist()
    if issparse(rows) and not steps:
        rows = rows.tocsc()
        table = pd.DataFrame({i: input_column(rows, i) for i in used})
    elif named:
        table = rows
    elif issparse(rows) or np.ndim(rows) != 2:
        table = None
    else:
        table = pd.DataFrame(rows).infer_objects()
    inputs = inputs.tocsc() if issparse(inputs) else inputs
    columns = {i: input_column(inputs, i) for i in used}
    bag = None
    if estimator is not last:
        leaves = leaves[:, number]
        drawn = last.estimators_samples_[number]
        # The forest has no public count of its rows.
        bag = Bag(getattr(last, "_n_samples", None), drawn, bool(last.class_weight))
    return Fitted(estimator, steps, bag, rows, table, named, columns, leaves)


def input_column(inputs: Any, position: int) -> Array:
    if isinstance(inputs, pd.DataFrame):
        return as_numbers(inputs.iloc[:, position])
    if issparse(inputs):
        return np.asarray(inputs.tocsc()[:, [position]].toarray().ravel(), dtype=float)
    return np.asarray(np.asarray(inputs)[:, position], dtype=float)


def as_numbers(column: Any) -> Array:
    return np.asarray(column.to_numpy(dtype=float, na_value=np.nan))


def as_the_tree_sees(inputs: Array) -> Array:
    """scikit-learn rounds each input to float32, then compares it with a float64 threshold."""
    return inputs.astype(np.float32).astype(float)


def _through(steps: list[Any], rows: Any) -> Any:
    for step in steps:
        rows = step.transform(rows)
    return rows


def _unwrap(model: Any) -> tuple[list[Any], Any]:
    if isinstance(model, Pipeline):
        steps, last = _unwrap(model.steps[-1][1])
        # "passthrough" has no transform, and neither has a resampler, which acts only in fit.
        before = [s for _, s in model.steps[:-1] if hasattr(s, "transform")]
        return before + steps, last
    if hasattr(model, "best_estimator_"):
        return _unwrap(model.best_estimator_)
    if hasattr(model, "refit") and hasattr(model, "cv"):
        raise Mistake("this search has no fitted tree", "call its fit first, with refit=True")
    return [], model


def _choose(model: Any, number: int | None) -> Any:
    name = type(model).__name__
    # By name: these bases are private, and importing sklearn.ensemble is slow.
    kinds = [kind.__name__ for kind in type(model).__mro__]
    forest = "ForestClassifier" in kinds or "ForestRegressor" in kinds
    if not forest and not isinstance(model, BaseDecisionTree):
        raise Mistake(
            f"record_tree cannot draw a {name}",
            "it takes a fitted scikit-learn decision tree or random forest, or a Pipeline or "
            "search that ends in one: record_tree(key, model, X, y)",
        )
    if not hasattr(model, "estimators_" if forest else "tree_"):
        raise Mistake(f"this {name} is not fitted", "call model.fit(X, y) before record_tree")
    if not forest:
        if number is not None:
            raise Mistake(f"tree={number} picks from a forest, and this is one tree", "remove it")
        return model
    count = len(model.estimators_)
    if number not in range(count):
        raise Mistake(
            f"this {name} has {count} trees, and record_tree draws one",
            f"choose it with tree=0 to tree={count - 1}",
        )
    return model.estimators_[number]


def _check_size(estimator: Any) -> None:
    if estimator.n_outputs_ > 1:
        raise Mistake(
            f"this tree predicts {estimator.n_outputs_} targets, and a diagram shows one",
            "fit a tree to each column of y",
        )
    leaves, depth = estimator.get_n_leaves(), estimator.get_depth()
    if leaves > MOST_LEAVES or depth > MOST_DEPTH:
        raise Mistake(
            f"this tree has {leaves:,} leaves and a depth of {depth}; "
            f"record_tree takes up to {MOST_LEAVES:,} leaves and a depth of {MOST_DEPTH}",
            "fit it with max_leaf_nodes or max_depth",
        )
