"""What each node predicts, and what its training rows really were."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from lessonpress.problems import Mistake
from lessonpress.script.trees.features import decimals_for
from lessonpress.script.trees.fitted import SAME_ROWS, Array, Fitted
from lessonpress.script.trees.naming import Naming, amount, plain_name, refuse_unknown, told_apart
from lessonpress.script.trees.training import (
    check_rows,
    check_target,
    is_weighted,
    known_weights,
    moves_rows_after_fit,
    totals,
)

CODE = re.compile(r"-?[\d.]+|true|false|yes|no|[a-z]", re.IGNORECASE)


class Outcomes:
    marks: Array  # for each row, what colours its point: a class, or a place from 0 to 1

    def __init__(self, fitted: Fitted, y: Array, sample_weight: Any, naming: Naming) -> None:
        self.tree, self.naming = fitted.estimator.tree_, naming
        same_rows = check_rows(fitted, sample_weight)
        self.weighted = is_weighted(fitted)
        self.sizes = totals(fitted).tolist()
        # Whether a prediction lies among the node's rows; a monotonic constraint can move it out.
        free = fitted.estimator.monotonic_cst is None
        self.holds_its_rows = free and not moves_rows_after_fit(fitted)
        # Whether it is simply their share or average.
        self.plain = self.holds_its_rows and same_rows and not self.weighted
        self.weights = known_weights(fitted, y, sample_weight) if self.holds_its_rows else None

    def describe(self, node: int, is_leaf: bool) -> dict[str, Any]:
        raise NotImplementedError

    def summary(self) -> dict[str, Any]:
        return {"weighted": self.weighted, "learned_from": int(self.tree.n_node_samples[0])}


class Classes(Outcomes):
    def read(self, fitted: Fitted, y: Array, names: Any, positive: Any) -> None:
        labels = _class_labels(fitted, y)
        self.names = _class_names(labels, names)
        self.marks = pd.Index(labels, dtype=object).get_indexer(y.astype(object))
        check_target(self.marks >= 0)
        counts = np.column_stack([totals(fitted, self.marks == k) for k in range(len(labels))])
        shares = self.tree.value[:, 0, :]
        if self.weights is not None:
            weighed = [totals(fitted, self.weights * (self.marks == k)) for k in range(len(labels))]
            learned = shares.T * self.tree.weighted_n_node_samples
            check_target(np.isclose(learned, weighed, atol=1e-3 * self.weights.mean()))
        elif self.holds_its_rows:
            check_target((counts > 0) | (shares < 1e-9))
        self.counts = counts.astype(int).tolist()
        self.verdicts = shares.argmax(axis=1).tolist()  # as `predict` does, ties included
        self.positive = self._positive(labels, positive)
        # Of two classes, the counted one always takes the second, warm colour.
        self.swapped = len(labels) == 2 and self.positive == 0
        self.marks = 1 - self.marks if self.swapped else self.marks

    def _positive(self, labels: list[Any], given: Any) -> int | None:
        """Of two classes, the one that a lesson is about: yes, or else the rarer."""
        if given is not None:
            refuse_unknown("positive", [given], labels + self.names, "class")
            return labels.index(given) if given in labels else self.names.index(given)
        if len(labels) != 2:
            return None
        if labels[1] == 1 or str(labels[1]).lower() in ("yes", "true"):
            return 1
        return 0 if self.counts[0][0] < self.counts[0][1] else 1

    def describe(self, node: int, is_leaf: bool) -> dict[str, Any]:
        counts, verdict, n = self.counts[node], self.verdicts[node], self.sizes[node]
        counted = verdict if self.positive is None else self.positive
        name, count = self.names[counted], counts[counted]
        phrase = "share_of_code" if CODE.fullmatch(name) else "share"
        note = self.naming.say(
            phrase, count=f"{count:,}", n=f"{n:,}", name=name, share=_percent(count, n)
        )
        if self.weighted and is_leaf and counts[verdict] < max(counts):
            note = self.naming.say("weighted", note=note)
        by_name = dict(zip(self.names, counts, strict=True))
        return {"n": n, "counts": by_name, "note": note, "predicts": self.names[verdict]}

    def summary(self) -> dict[str, Any]:
        return super().summary() | {"classes": self.names[::-1] if self.swapped else self.names}


class Numbers(Outcomes):
    def read(self, fitted: Fitted, y: Array, name: Any) -> None:
        y = np.asarray(pd.to_numeric(y, errors="coerce"), dtype=float)
        check_target(np.isfinite(y))
        values = self.tree.value[:, 0, 0]
        self.middle = "median" if fitted.estimator.criterion == "absolute_error" else "average"
        slack = 1e-7 * np.abs(y).max()
        if self.weights is not None and self.middle == "average":
            averages = totals(fitted, self.weights * y) / self.tree.weighted_n_node_samples
            check_target(np.abs(averages - values) <= slack)
        elif self.holds_its_rows:
            ends = pd.Series(y).groupby(fitted.leaves).agg(["min", "max"])
            learned = values[ends.index]
            check_target((ends["min"] - slack <= learned) & (learned <= ends["max"] + slack))
        self.values = values.tolist()
        keys = [key for key in (name, "y") if key is not None and key not in fitted.column_names]
        self.label = self.naming.find("labels", *keys) or plain_name(str(name or ""))
        self.unit = self.naming.unit(*keys)
        self.low, self.high = float(values.min()), float(values.max())
        self.decimals = decimals_for(self.high - self.low or abs(self.high))
        self.marks = np.clip((y - self.low) / (self.high - self.low or 1), 0, 1)

    def show(self, value: float) -> str:
        return amount(value, self.decimals, self.unit)

    def describe(self, node: int, is_leaf: bool) -> dict[str, Any]:
        n, value = self.sizes[node], self.values[node]
        note = self.naming.say("row" if n == 1 else "rows", n=f"{n:,}")
        if not is_leaf and self.plain:
            note = self.naming.say(self.middle, rows=note, value=self.show(value))
        return {"n": n, "value": value, "note": note, "predicts": self.show(value)}

    def summary(self) -> dict[str, Any]:
        ends = [self.low, self.high]
        target = {"label": self.label, "ends": [self.show(end) for end in ends]}
        return super().summary() | {"target": target | {"unit": self.unit}}


def find_outcomes(
    fitted: Fitted, y: Any, sample_weight: Any, classes: Any, positive: Any, naming: Naming
) -> Outcomes:
    target = np.asarray(y).ravel()
    if len(target) != len(fitted.leaves):
        raise Mistake(f"X has {len(fitted.leaves):,} rows, but y has {len(target):,}", SAME_ROWS)
    if hasattr(fitted.estimator, "classes_"):
        kinds = Classes(fitted, target, sample_weight, naming)
        kinds.read(fitted, target, classes, positive)
        return kinds
    if classes is not None or positive is not None:
        raise Mistake("a regression tree has no classes", 'name its target with labels={"y": ...}')
    numbers = Numbers(fitted, target, sample_weight, naming)
    numbers.read(fitted, target, getattr(y, "name", None))
    return numbers


def _class_labels(fitted: Fitted, y: Array) -> list[Any]:
    labels = fitted.estimator.classes_
    # A forest numbers the classes, as floats, before its trees see them.
    if labels.dtype.kind == "f" and np.array_equal(labels, np.arange(len(labels))):
        found = pd.factorize(y, sort=True)[1]
        if len(found) == len(labels):
            labels = found
    return list(labels.tolist())


def _class_names(labels: list[Any], given: Any) -> list[str]:
    if given is not None and not isinstance(given, Mapping):
        if isinstance(given, str) or len(given) != len(labels):
            raise Mistake(
                f"classes must name each of the tree's {len(labels)} classes",
                f"give a name for each of {labels[:12]}, in that order, or a dict",
            )
        given = dict(zip(labels, given, strict=True))
    if given and not all(label in given for label in labels):  # else it has names to spare
        refuse_unknown("classes", given, labels, "class")
    plain = [f"{label:.0f}" if isinstance(label, float) else str(label) for label in labels]
    names = [str((given or {}).get(label, name)) for label, name in zip(labels, plain, strict=True)]
    if len(set(names)) < len(names):
        raise Mistake("classes gives two classes the same name", "give each a name of its own")
    return told_apart(names)


def _percent(count: int, n: int) -> str:
    """Only none is 0%, and only all is 100%."""
    share = f"{count / max(n, 1):.0%}"
    return {"0%": "<1%", "100%": ">99%"}.get(share, share) if 0 < count < n else share
