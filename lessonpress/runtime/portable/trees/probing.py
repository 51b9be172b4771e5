"""Runs the pipeline on values that a reader may enter and that the training rows lack.

A step can depend on one column for every training row, yet differ for a missing value (an
imputer that looks at the other columns) or with a far value (a square, a logarithm).
"""

from bisect import bisect_left

import numpy as np

from .features import Feature, decimals_for
from .fitted import Array, Fitted, as_the_tree_sees, input_column

ROUND_NUMBERS = np.array([float(f"{m}e{e}") for e in range(-6, 15) for m in (1, 1.5, 2, 3, 5, 7)])
PLACES = 100  # tried within the data's range, and as many on either side

Inputs = dict[int, Array]  # by position


class Prober:
    """Runs varied real rows with one column replaced. `made` are the inputs that depend on it."""

    def __init__(self, fitted: Fitted, source: int, made: list[int], others: list[int]) -> None:
        self.fitted, self.source, self.made, self.others = fitted, source, made, others

    def when_missing(self) -> dict[int, float]:
        """What the tree sees for a missing value, for each input where that is always the same."""
        column = self.fitted.table.iloc[:, self.source]
        gaps = column[column.isna()].to_numpy()[:1]
        if not len(gaps):
            gaps = np.array([np.nan], float if column.dtype.kind in "iufb" else object)
        inputs = self._run(np.resize(gaps, len(self.fitted.varied_rows)))
        if inputs is None or not self._leaves_others(inputs).all():
            return {}
        firsts = {i: np.full_like(inputs[i], inputs[i][0]) for i in self.made}
        return {i: float(v[0]) for i, v in firsts.items() if same(inputs[i], v).all()}

    def in_order(self, feature: Feature, known: Array, seen: Inputs) -> tuple[Array, Inputs] | None:
        """Extends what the tree sees as far as one cut describes each split, and notes the ends.

        None if that fails even between the training values.
        """
        tries = np.setdiff1d(self._numbers(feature, known), known)
        runs = self._run_outwards(tries, known)
        if runs is None:
            return None
        values, inputs = runs
        usable = np.r_[np.ones(len(known), bool), self._leaves_others(inputs)]
        order = np.argsort(np.r_[known, values])
        values, usable = np.r_[known, values][order], usable[order]
        table = {i: np.r_[seen[i], inputs[i]][order] for i in self.made}
        fine = usable[1:] & usable[:-1]  # from each value to the next
        tree = self.fitted.estimator.tree_
        for position, column in table.items():
            sides = np.searchsorted(np.sort(tree.threshold[tree.feature == position]), column)
            direction = 1 if seen[position][0] <= seen[position][-1] else -1
            fine &= (np.diff(sides) * direction >= 0) & np.isfinite(np.diff(column))
        breaks, (first, last) = np.flatnonzero(~fine), np.searchsorted(values, known[[0, -1]])
        if ((first <= breaks) & (breaks < last)).any():
            return None
        start = breaks[breaks < first].max(initial=-1) + 1
        end = breaks[breaks >= last].min(initial=len(values) - 1) + 1
        feature.least = float(values[start]) if values[start] > tries[0] else None
        feature.most = float(values[end - 1]) if values[end - 1] < tries[-1] else None
        return values[start:end], {i: column[start:end] for i, column in table.items()}

    def _numbers(self, feature: Feature, known: Array) -> Array:
        """Values to try. They are round, since a reader may be shown the last that works."""
        reach, span = 1e6 * (np.abs(known).max() + 1), feature.span or 1
        near = np.linspace(known[0] - span, known[-1] + span, 3 * PLACES).round(decimals_for(span))
        settings = [s.get_params() for s in self.fitted.steps if hasattr(s, "get_params")]
        stand_for_gaps = [
            value
            for setting in settings
            for name, value in setting.items()
            if name.endswith("missing_values") and isinstance(value, int | float) and value == value
        ]
        return np.hstack([ROUND_NUMBERS, -ROUND_NUMBERS, [0, reach, -reach], near, stand_for_gaps])

    def _run_outwards(self, tries: Array, known: Array) -> tuple[Array, Inputs] | None:
        """The tried values around the data for which no step raises, and their inputs."""
        if (inputs := self._run(tries)) is not None:
            return tries, inputs
        values = np.r_[known[0], tries[(known[0] < tries) & (tries < known[-1])]]
        for side in (tries[tries < known[0]][::-1], tries[tries > known[-1]]):
            values = np.r_[values, self._until_refused(side)]
        inputs = self._run(values)
        return None if inputs is None else (values, inputs)

    def _until_refused(self, values: Array) -> Array:
        ends = range(1, len(values) + 1)
        return values[: bisect_left(ends, True, key=lambda end: self._run(values[:end]) is None)]

    def _run(self, values: Array) -> Inputs | None:
        if str(self.fitted.table.dtypes.iloc[self.source]).lower() == "float32":
            values = values.astype(np.float32)  # so that the steps round as they did in training
        try:
            inputs = self.fitted.probe({self.source: values}, self.fitted.varied_rows)
        except Exception:  # the author's own steps can raise anything
            return None
        return {i: as_the_tree_sees(input_column(inputs, i)) for i in self.made + self.others}

    def _leaves_others(self, inputs: Inputs) -> Array:
        """For each row, whether the inputs that follow other columns are as they were."""
        rows = np.resize(self.fitted.varied_rows, len(inputs[self.made[0]]))
        # Loosely, since a column that becomes float can change how its neighbours are rounded.
        kept = [same(inputs[i], self.fitted.inputs[i][rows], 1e-3) for i in self.others]
        return np.asarray(np.all([np.ones(len(rows), bool), *kept], axis=0))


def same(these: Array, those: Array, share: float = 1e-6) -> Array:
    scale = np.nanmax(np.abs(those), initial=0)
    return np.asarray(np.isclose(these, those, rtol=0, atol=scale * share, equal_nan=True))
