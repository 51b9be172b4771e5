"""Builds the nested nodes, sending the training rows down by the printed questions as it goes."""

from typing import Any

import numpy as np

from lessonpress.model.problems import Mistake
from lessonpress.runtime.trees.cuts import find_cuts
from lessonpress.runtime.trees.features import Feature
from lessonpress.runtime.trees.fitted import Array, Fitted
from lessonpress.runtime.trees.naming import Naming
from lessonpress.runtime.trees.outcomes import Outcomes
from lessonpress.runtime.trees.questions import MISSING, Question, ask_category, ask_number
from lessonpress.runtime.trees.readings import Reading

# For each feature asked about on the way to a node, the levels that the answers have left open.
Possible = dict[Feature, frozenset[int]]


def grow(
    fitted: Fitted, readings: dict[int, Reading], outcomes: Outcomes, naming: Naming
) -> tuple[dict[str, Any], list[Feature]]:
    """The root, and the features that its tests refer to by position."""
    tree = fitted.estimator.tree_
    lefts, rights = tree.children_left.tolist(), tree.children_right.tolist()
    inputs, thresholds = tree.feature.tolist(), tree.threshold.tolist()
    nan_left = tree.missing_go_to_left.astype(bool).tolist()
    cuts = find_cuts(fitted, readings)
    features = list(dict.fromkeys(readings[position].feature for position in sorted(readings)))
    numbers = {feature: number for number, feature in enumerate(features)}

    def ask(node: int, rows: Array, levels: frozenset[int]) -> Question:
        reading = readings[inputs[node]]
        values, filled = reading.feature.values[rows], reading.when_missing
        missing_left = None
        if filled is not None:
            missing_left = nan_left[node] if np.isnan(filled) else filled <= thresholds[node]
        if node in cuts:
            can_be_missing = MISSING in levels
            return ask_number(
                reading.feature, cuts[node], missing_left, values, can_be_missing, naming
            )
        return ask_category(
            reading, thresholds[node], missing_left, nan_left[node], values, levels, naming
        )

    def build(node: int, rows: Array, possible: Possible) -> dict[str, Any]:
        if lefts[node] < 0:
            if (fitted.leaves[rows] != node).any():
                raise Mistake(
                    "record_tree cannot word this tree so that every row reaches the model's leaf",
                    "transform the rows yourself, fit the tree on the result, and record that",
                )
            about = outcomes.describe(node, is_leaf=True)
            return {"leaf": about["predicts"], **about}
        feature = readings[inputs[node]].feature
        levels = possible[feature]
        question = ask(node, rows, levels)
        yes, no = (lefts[node], rights[node])[:: 1 if question.yes_is_left else -1]
        taken = {*question.test.get("among", ()), *([MISSING] if question.test["missing"] else [])}
        return {
            "q": question.text,
            **outcomes.describe(node, is_leaf=False),
            "test": {"feature": numbers[feature], **question.test},
            "yes": build(yes, rows[question.answers], possible | {feature: levels & taken}),
            "no": build(no, rows[~question.answers], possible | {feature: levels - taken}),
        }

    anything = {feature: frozenset(range(MISSING, len(feature.levels))) for feature in features}
    return build(0, np.arange(len(fitted.leaves)), anything), features
