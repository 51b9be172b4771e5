"""A TargetEncoder encodes a row one way in fit and another way afterwards.

The tree's own counts then say little about `y`, but the encoder has learned from it too.
"""

from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.preprocessing import TargetEncoder

from lessonpress.script.trees.fitted import Array, Fitted


def target_encoders(step: Any) -> list[Any]:
    if isinstance(step, TargetEncoder):
        return [step] if hasattr(step, "encodings_") else []  # else it was given no columns
    holders = ("steps", "transformers_", "transformer_list")
    parts = [part for name in holders for part in getattr(step, name, ())]
    return [e for part in parts if isinstance(part, tuple) for e in target_encoders(part[1])]


def encoders_learned(fitted: Fitted, y: Array) -> bool:
    """Whether each encoder, fitted again on these rows, comes out the same."""
    rows = fitted.rows
    for step in fitted.steps:
        if encoders := target_encoders(step):
            again = target_encoders(_fitted_again(step, rows, y))
            for first, second in zip(encoders, again, strict=True):
                old, new = (np.concatenate(each.encodings_) for each in (first, second))
                if old.shape != new.shape or not np.allclose(old, new):
                    return False
        rows = step.transform(rows)
    return True


def _fitted_again(step: Any, rows: Any, y: Array) -> Any:
    state = np.random.get_state()  # the script's later draws stay as they were
    try:
        return clone(step).fit(rows, y)
    finally:
        np.random.set_state(state)
