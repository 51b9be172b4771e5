"""`record_tree`: a fitted scikit-learn tree as plain questions in the data's own units.

The steps: find the tree (fitted), match the author's names (given), check and count its rows
(outcomes), describe the data's columns (features), see how each reaches the tree (readings), find
the exact cuts (cuts), and put them in words (questions). Downloaded notebooks carry this package,
so all that it takes from the rest of Lessonpress is `record` and `Mistake`.
"""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any

from lessonpress.runtime.recording import record

__all__ = ["record_tree"]


def record_tree(
    key: str | None,
    model: Any,
    X: Any,
    y: Any,
    *,
    labels: Mapping[Any, str] | Sequence[str] | None = None,
    units: Mapping[Any, str] | None = None,
    categories: Mapping[Any, Mapping[Any, str]] | None = None,
    classes: Mapping[Any, str] | Sequence[str] | None = None,
    positive: Any = None,
    tree: int | None = None,
    sample_weight: Any = None,
    points: bool = True,
    wording: Mapping[str, str] | None = None,
) -> dict[str, Any]:
    """Record a fitted tree for `::: tree KEY`, and return its nested nodes.

    key: None only returns the nodes, as for the rows of a slider.
    model: a decision tree, a forest (with `tree`), or a Pipeline or search that ends in one.
    X, y: the rows that it was fitted on, as they were given to `fit`.
    labels, units: by column name or position; "y" stands for a regression's target.
    categories: names for a column's codes, such as {"sex": {0: "female", 1: "male"}}.
    classes: names for the class labels.
    positive: which of two classes the notes count.
    tree: which tree of a forest to draw, from 0.
    sample_weight: the weights given to `fit`, if any.
    points: False keeps training rows out of the scatter plot.
    wording: replacements for the English phrases.
    """
    # Here, so that a script which only imports this name does not wait for scikit-learn.
    from lessonpress.runtime.trees.features import describe_columns
    from lessonpress.runtime.trees.fitted import find_tree
    from lessonpress.runtime.trees.naming import Naming
    from lessonpress.runtime.trees.nodes import grow
    from lessonpress.runtime.trees.outcomes import find_outcomes
    from lessonpress.runtime.trees.readings import find_readings
    from lessonpress.runtime.trees.scatter import scatter

    with warnings.catch_warnings():
        # The pipeline is tried on values that it never saw, which is no fault of the author's.
        warnings.simplefilter("ignore")
        fitted = find_tree(model, X, tree)
        naming = Naming(fitted.columns, labels, units, categories, wording)
        outcomes = find_outcomes(fitted, y, sample_weight, classes, positive, naming)
        columns = describe_columns(fitted, naming)
        readings = find_readings(fitted, columns, naming)
        naming.refuse_misspelt()
        root, features = grow(fitted, readings, outcomes, naming)
        naming.refuse_shared_labels([(feature.label, feature.unit) for feature in features])
        root["model"] = outcomes.summary() | {
            "features": [feature.summary() for feature in features],
            "scatter": scatter(features, columns, outcomes, points),
        }
    if key is not None:
        record(key, root)
    return root
