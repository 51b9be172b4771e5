"""What each node predicts, and what its training rows really were."""

import re
from typing import Any

import numpy as np
import pandas as pd

from ..mistakes import Mistake
from .arguments import by_class, refuse_repeats, refuse_unknown
from .features import decimals_for
from .fitted import SAME_ROWS, Array, Fitted
from .naming import Naming, amount, plain_name, with_visible_spaces
from .schema import Target
from .target import check_target, wrong_target
from .training import check_rows, is_weighted, moves_rows_after_fit, totals

CODE = re.compile(r"-?[\d.]+|true|false|yes|no|[a-z]", re.IGNORECASE)


class Outcomes:
    marks: Array  # for each row, what colours its point: a class, or a place from 0 to 1

    def __init__(self, fitted: Fitted, sample_weight: Any, naming: Naming) -> None:
        self.tree, self.naming = fitted.estimator.tree_, naming
        same_rows = check_rows(fitted, sample_weight)
        self.weighted = is_weighted(fitted)
        self.sizes = totals(fitted).tolist()
        self.legend: list[str] = []  # the classes, in the order of their colours
        self.target: Target | None = None  # of a regression
        # Whether a prediction is simply the share or average of the node's rows.
        free = fitted.estimator.monotonic_cst is None and not moves_rows_after_fit(fitted)
        self.plain = free and same_rows and not self.weighted

    def describe(self, node: int, is_leaf: bool) -> dict[str, Any]:
        raise NotImplementedError


class Classes(Outcomes):
    def __init__(
        self, fitted: Fitted, y: Any, weights: Any, naming: Naming, names: Any, positive: Any
    ) -> None:
        super().__init__(fitted, weights, naming)
        target = np.asarray(y).ravel()
        labels = _class_labels(fitted, target)
        self.marks = pd.Index(labels, dtype=object).get_indexer(target.astype(object))
        if (self.marks < 0).any():
            raise wrong_target(fitted)
        check_target(fitted, self.marks, weights)
        self.names = _class_names(labels, names, y)
        counts = np.column_stack([totals(fitted, self.marks == k) for k in range(len(labels))])
        shares = self.tree.value[:, 0, :]
        # Balanced weights add up to the number of rows, so a lone leaf's total does not show them.
        self.weighted |= not np.allclose(shares[0], counts[0] / counts[0].sum())
        self.counts = counts.astype(int).tolist()
        self.verdicts = shares.argmax(axis=1).tolist()  # as `predict` does, ties included
        self.positive = self._positive(labels, positive)
        # Of two classes, the counted one always takes the second, warm colour.
        self.legend = self.names
        if len(labels) == 2 and self.positive == 0:
            self.legend, self.marks = self.names[::-1], 1 - self.marks

    def _positive(self, labels: list[Any], given: Any) -> int | None:
        """Of two classes, the one that a lesson is about: yes, or else the rarer."""
        if given is not None:
            refuse_unknown("positive", [given], labels + self.names, "class")
            meant = {each.index(given) for each in (labels, self.names) if given in each}
            if len(meant) > 1:
                message = f"positive={given!r} is one class's label, and another's name"
                raise Mistake(message, "give the classes names that tell them apart")
            return meant.pop()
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


class Numbers(Outcomes):
    def __init__(self, fitted: Fitted, y: Any, weights: Any, naming: Naming) -> None:
        super().__init__(fitted, weights, naming)
        name = getattr(y, "name", None)
        y = np.asarray(pd.to_numeric(np.asarray(y).ravel(), errors="coerce"), dtype=float)
        if not np.isfinite(y).all():
            raise wrong_target(fitted)
        check_target(fitted, y, weights)
        values = self.tree.value[:, 0, 0]
        self.middle = "median" if fitted.estimator.criterion == "absolute_error" else "average"
        self.values = values.tolist()
        keys = [key for key in (name, "y") if key is not None and key not in fitted.column_names]
        label = naming.find("labels", *keys) or plain_name(str(name or ""))
        low, high = float(values.min()), float(values.max())
        self.unit, self.decimals = naming.unit(*keys), decimals_for(high - low or abs(high))
        self.marks = np.clip((y - low) / (high - low or 1), 0, 1)
        self.target = Target(label, (self.show(low), self.show(high)), self.unit)

    def show(self, value: float) -> str:
        return amount(value, self.decimals, self.unit)

    def describe(self, node: int, is_leaf: bool) -> dict[str, Any]:
        n, value = self.sizes[node], self.values[node]
        note = self.naming.say("row" if n == 1 else "rows", n=f"{n:,}")
        if not is_leaf and self.plain:
            note = self.naming.say(self.middle, rows=note, value=self.show(value))
        return {"n": n, "value": value, "note": note, "predicts": self.show(value)}


def find_outcomes(
    fitted: Fitted, y: Any, sample_weight: Any, classes: Any, positive: Any, naming: Naming
) -> Outcomes:
    if (count := np.asarray(y).size) != len(fitted.leaves):
        raise Mistake(f"X has {len(fitted.leaves):,} rows, but y has {count:,}", SAME_ROWS)
    if hasattr(fitted.estimator, "classes_"):
        return Classes(fitted, y, sample_weight, naming, classes, positive)
    if classes is not None or positive is not None:
        raise Mistake("a regression tree has no classes", 'name its target with labels={"y": ...}')
    return Numbers(fitted, y, sample_weight, naming)


def _class_labels(fitted: Fitted, y: Array) -> list[Any]:
    labels = fitted.estimator.classes_
    # A forest numbers the classes, as floats, before its trees see them.
    if labels.dtype.kind == "f" and np.array_equal(labels, np.arange(len(labels))):
        found = pd.factorize(y, sort=True)[1]
        if len(found) == len(labels):
            labels = found
    return list(labels.tolist())


def _class_names(labels: list[Any], given: Any, y: Any) -> list[str]:
    own = [f"{label:.0f}" if isinstance(label, float) else str(label) for label in labels]
    found = by_class(given, labels, own, y)
    names = [str(found.get(label, name)) for label, name in zip(labels, own, strict=True)]
    refuse_repeats("classes", names, "classes")
    return with_visible_spaces(names)


def _percent(count: int, n: int) -> str:
    """Never rounds to 0% or 100%."""
    share = f"{count / max(n, 1):.0%}"
    return {"0%": "<1%", "100%": ">99%"}.get(share, share) if 0 < count < n else share
