"""The axes and points of the scatter plot beside a tree that asks about two numbers."""

import numpy as np

from .features import Feature, decimals_for
from .outcomes import Classes, Outcomes
from .schema import SHADES, Axis, Scatter

# Points are published training data, so their number and precision are limited.
MOST_POINTS = 600
GRID = 400


def scatter(
    features: list[Feature], columns: dict[int, Feature], outcomes: Outcomes, points: bool
) -> Scatter | None:
    # A tree that uses one of two columns gets the plot too, like deeper trees on its slider.
    both = list(columns.values())
    axes = both if len(both) == 2 and all(f in both for f in features) else features
    if len(axes) != 2 or any(axis.kind != "number" or axis.dates or not axis.span for axis in axes):
        return None
    x, y = (_axis(axis, features) for axis in axes)
    complete = np.flatnonzero(~np.isnan(axes[0].values + axes[1].values))
    # RandomState, unlike a Generator, promises the same numbers in every NumPy release.
    rows = np.random.RandomState(0).permutation(complete)[: MOST_POINTS if points else 0]
    places = [
        (feature.values[rows] - axis.low) / (axis.high - axis.low) * GRID
        for feature, axis in zip(axes, (x, y), strict=True)
    ]
    marks = outcomes.marks[rows] * (1 if isinstance(outcomes, Classes) else SHADES - 1)
    dots = np.column_stack([*places, marks]).round().astype(int).tolist()
    return Scatter(x, y, GRID, sorted(dots))


def _axis(feature: Feature, features: list[Feature]) -> Axis:
    rough = feature.span / 6
    power = float(10.0 ** np.floor(np.log10(rough)))
    step = power * next(factor for factor in (1, 2, 5, 10) if factor * power >= rough * 0.9)
    step = max(step, 1) if feature.decimals == 0 else step
    # Rounded outwards, so that the ends do not give away the least and greatest value.
    fine = step / 5
    low = (np.ceil(feature.present.min() / fine) - 2) * fine
    high = (np.floor(feature.present.max() / fine) + 2) * fine
    ticks = np.arange(np.ceil(low / step), np.floor(high / step) + 1) * step + 0.0
    decimals = decimals_for(step)
    low, high, *marked = (round(float(place), decimals) for place in (low, high, *ticks))
    position = features.index(feature) if feature in features else None
    return Axis(feature.label, feature.unit, position, low, high, marked)
