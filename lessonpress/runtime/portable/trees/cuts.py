"""Where each numeric split falls in the data's own units, exact to the last bit of a float.

Undoing a scaler by algebra is not enough: the tree rounds to float32 before it compares, and a
value on the threshold can go either way. So the cut is searched for with the model's own steps.
"""

from dataclasses import dataclass

import numpy as np

from .fitted import Array, Fitted, as_the_tree_sees, input_column
from .inputs import InputMap

ROWS_PER_TRY = 2048  # a pipeline takes about as long for this many rows as for one
LARGEST = float(np.finfo(np.float32).max)
SIGN = np.uint64(1 << 63)


@dataclass
class Cut:
    at: float | None  # the greatest value on the low side; None if all numbers go one way
    low_goes_left: bool


@dataclass
class _Search:
    """All the splits on one input, each with a value known to lie on either side of it."""

    position: int
    source: int | None
    nodes: Array
    thresholds: Array
    low_goes_left: Array
    low: Array  # as ranks
    high: Array


def find_cuts(fitted: Fitted, mappings: dict[int, InputMap]) -> dict[int, Cut]:
    """By node."""
    cuts: dict[int, Cut] = {}
    searches = [
        _bracket(fitted, position, mapping, cuts)
        for position, mapping in mappings.items()
        if mapping.feature.kind == "number"
    ]
    while open_searches := [s for s in searches if (s.high - s.low > 1).any()]:
        # Columns do not affect each other, so one run of the pipeline serves a search on each.
        by_column = {(s.source, s.position if s.source is None else 0): s for s in open_searches}
        _narrow(fitted, list(by_column.values()))
    for search in searches:
        found = zip(search.nodes, _unrank(search.low), search.low_goes_left, strict=True)
        cuts.update({int(node): Cut(float(at), bool(left)) for node, at, left in found})
    return cuts


def _bracket(fitted: Fitted, position: int, mapping: InputMap, cuts: dict[int, Cut]) -> _Search:
    tree = fitted.estimator.tree_
    nodes = np.flatnonzero((tree.feature == position) & (tree.children_left >= 0))
    thresholds = tree.threshold[nodes]
    known, seen = mapping.known, mapping.seen
    if seen[0] <= seen[-1]:
        lows = np.searchsorted(seen, thresholds, side="right")
    else:
        lows = np.searchsorted(-seen, -thresholds, side="left")
    left = seen[0] <= thresholds
    inside = (lows > 0) & (lows < len(known))
    cuts.update(
        {int(n): Cut(None, bool(g)) for n, g in zip(nodes[~inside], left[~inside], strict=True)}
    )
    low, high = _rank(known[lows[inside] - 1]), _rank(known[lows[inside]])
    return _Search(
        position, mapping.source, nodes[inside], thresholds[inside], left[inside], low, high
    )


def _narrow(fitted: Fitted, searches: list[_Search]) -> None:
    piped = any(search.source is not None for search in searches)
    count = max(1, ROWS_PER_TRY // max(len(search.nodes) for search in searches)) if piped else 15
    tries = []
    for search in searches:
        stride = np.maximum((search.high - search.low) // np.uint64(count + 1), np.uint64(1))
        ranks = search.low[:, None] + stride[:, None] * np.arange(1, count + 1, dtype=np.uint64)
        tries.append(np.minimum(ranks, search.high[:, None]))
    pairs = list(zip(searches, tries, strict=True))
    columns = {s.source: _unrank(ranks.ravel()) for s, ranks in pairs if s.source is not None}
    inputs = fitted.probe(columns) if columns else None
    for search, ranks in pairs:
        if search.source is None:
            values = _unrank(ranks)
        else:
            values = input_column(inputs, search.position)[: ranks.size].reshape(ranks.shape)
        left = as_the_tree_sees(values) <= search.thresholds[:, None]
        is_low = (left == search.low_goes_left[:, None]) & (ranks < search.high[:, None])
        lows = np.logical_and.accumulate(is_low, axis=1).sum(axis=1)
        fence, rows = np.column_stack([search.low, ranks, search.high]), np.arange(len(lows))
        search.low, search.high = fence[rows, lows], fence[rows, lows + 1]


def _rank(values: Array) -> Array:
    """Numbers the floats in order, so that neighbours differ by one."""
    bits = values.astype(float).view(np.uint64)
    return np.where(bits & SIGN, ~bits, bits | SIGN)


def _unrank(ranks: Array) -> Array:
    return np.where(ranks & SIGN, ranks ^ SIGN, ~ranks).view(float)
