"""The work of `record_tree`, which documents the arguments.

The steps: find the tree (fitted), match the author's names (arguments), check and count its rows
(outcomes), describe the data's columns (features), map them to the tree's inputs (inputs), find
the exact cuts (cuts), and put them in words (questions).
"""

import warnings
from dataclasses import asdict
from typing import Any

from . import schema
from .features import describe_columns
from .fitted import find_tree
from .inputs import map_inputs
from .naming import Naming
from .nodes import build_nodes
from .outcomes import find_outcomes
from .scatter import scatter


def describe_tree(
    model: Any,
    X: Any,
    y: Any,
    *,
    classes: Any = None,
    positive: Any = None,
    tree: int | None = None,
    sample_weight: Any = None,
    points: bool = True,
    **words: Any,
) -> dict[str, Any]:
    # The pipeline is run on made-up values, and its warnings about those are not the author's.
    with warnings.catch_warnings(action="ignore"):
        fitted = find_tree(model, X, tree)
        naming = Naming(fitted.columns, **words)
        outcomes = find_outcomes(fitted, y, sample_weight, classes, positive, naming)
        columns = describe_columns(fitted, naming)
        mappings = map_inputs(fitted, columns, naming)
        naming.refuse_misspelt()
        root, features = build_nodes(fitted, mappings, outcomes, naming)
        naming.refuse_shared_labels([(feature.label, feature.unit) for feature in features])
        about = schema.Model(
            [feature.summary() for feature in features],
            outcomes.weighted,
            int(outcomes.tree.n_node_samples[0]),
            scatter(features, columns, outcomes, points),
            outcomes.legend,
            outcomes.target,
        )
    return root | {"model": asdict(about)}
