"""Builds the nested nodes, sending the training rows down by the printed questions as it goes."""

from typing import Any

import numpy as np

from ..mistakes import Mistake
from .cuts import find_cuts
from .features import Feature
from .fitted import Array, Fitted
from .inputs import InputMap
from .naming import Naming
from .outcomes import Outcomes
from .questions import MISSING, Question, ask_category, ask_number

# For each feature asked about on the way to a node, the levels that the answers have left open.
Possible = dict[Feature, frozenset[int]]


def build_nodes(
    fitted: Fitted, mappings: dict[int, InputMap], outcomes: Outcomes, naming: Naming
) -> tuple[dict[str, Any], list[Feature]]:
    """The root, and the features that its tests refer to by position."""
    tree = fitted.estimator.tree_
    lefts, rights = tree.children_left.tolist(), tree.children_right.tolist()
    inputs, thresholds = tree.feature.tolist(), tree.threshold.tolist()
    nan_left = tree.missing_go_to_left.astype(bool).tolist()
    cuts = find_cuts(fitted, mappings)
    features = list(dict.fromkeys(mappings[position].feature for position in sorted(mappings)))
    numbers = {feature: number for number, feature in enumerate(features)}

    def ask(node: int, rows: Array, levels: frozenset[int]) -> Question:
        mapping = mappings[inputs[node]]
        values, filled = mapping.feature.values[rows], mapping.when_missing
        missing_left = None
        if filled is not None:
            missing_left = nan_left[node] if np.isnan(filled) else filled <= thresholds[node]
        if node in cuts:
            can_be_missing = MISSING in levels
            return ask_number(
                mapping.feature, cuts[node], missing_left, values, can_be_missing, naming
            )
        return ask_category(
            mapping, thresholds[node], missing_left, nan_left[node], values, levels, naming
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
        feature = mappings[inputs[node]].feature
        levels = possible[feature]
        question = ask(node, rows, levels)
        yes, no = (lefts[node], rights[node])[:: 1 if question.yes_is_left else -1]
        taken = {*question.test.get("among", ()), *([MISSING] if question.test["missing"] else [])}
        return {
            "q": question.text,
            **outcomes.describe(node, is_leaf=False),
            "test": {**question.test, "feature": numbers[feature]},
            "yes": build(yes, rows[question.answers], possible | {feature: levels & taken}),
            "no": build(no, rows[~question.answers], possible | {feature: levels - taken}),
        }

    anything = {feature: frozenset(range(MISSING, len(feature.levels))) for feature in features}
    return build(0, np.arange(len(fitted.leaves)), anything), features
