"""How each input of the tree follows from a column of the author's data.

The pipeline is treated as a black box: it is run on mixed and made-up rows, and judged by its
output. So the author's own steps are handled as well as scikit-learn's.
"""

from dataclasses import dataclass

import numpy as np

from .dummies import find_dummies
from .features import Feature
from .fitted import Array, Fitted, as_the_tree_sees, input_column
from .naming import Naming
from .probing import Prober, same

MOST_CODES = 200  # a numeric column with more distinct values is not tried as a category
MOST_LISTED = 30  # more levels than this make no readable question
LONGEST_LEVEL = 80  # anything longer is free text


@dataclass
class InputMap:
    feature: Feature
    source: int | None  # the column to vary in the pipeline; None if the tree sees it as it is
    known: Array  # the feature's distinct values, and any that were tried, in order
    seen: Array  # what the tree sees for each
    when_missing: float | None  # and for a missing value; None if the model has no one answer

    @property
    def monotonic(self) -> bool:
        steps = np.diff(self.seen)
        return bool((steps >= 0).all() or (steps <= 0).all())


def map_inputs(fitted: Fitted, columns: dict[int, Feature], naming: Naming) -> dict[int, InputMap]:
    sources = _sources(fitted) if fitted.steps else {i: i for i in fitted.inputs}
    dummies = find_dummies(columns, naming)
    mappings: dict[int, InputMap] = {}
    for source in sorted(set(sources.values())):
        made = [i for i in sources if sources[i] == source]
        feature = dummies[source][0] if source in dummies else columns[source]
        if feature.kind == "number" and fitted.steps and _is_encoded(fitted, source, feature, made):
            feature = feature.as_category()
        for position in made:
            mapping = _tabulate(fitted, position, feature, source if fitted.steps else None)
            if mapping and _can_be_asked(mapping):
                mappings[position] = mapping
    for source in sorted(set(sources.values()) - dummies.keys()):
        made = [i for i in mappings if sources[i] == source]
        if made and fitted.steps:
            others = [i for i in mappings if i not in made]
            _probe(Prober(fitted, source, made, others), mappings)
        elif made and mappings[source].when_missing is None:
            # The tree treats a missing date as a very early one, so `trace` must not offer it.
            is_time = fitted.named and fitted.table.dtypes.iloc[source].kind in "mM"
            mappings[source].when_missing = None if is_time else np.nan

    names = fitted.input_names() if fitted.steps else []
    naming.asked.update(names)
    for position in sorted(fitted.inputs.keys() - mappings.keys()):
        name = names[position]
        label = naming.say("transformed", label=naming.label(name))
        feature = Feature(name, label, "number", fitted.inputs[position], derived=True)
        mapping = _tabulate(fitted, position, feature, None)
        assert mapping  # an input always follows from itself
        mappings[position] = mapping
    takes_nan = _takes_nan(fitted)
    for mapping in mappings.values():
        siblings = [other for other in mappings.values() if other.feature is mapping.feature]
        fills = [other.when_missing for other in siblings]
        mapping.feature.takes_missing = all(
            fill is not None and (takes_nan or np.isfinite(fill)) for fill in fills
        )
    return mappings


def _sources(fitted: Fitted) -> dict[int, int]:
    """The one column that each input depends on, where there is only one.

    Pairs of rows are mixed once for each bit of a column's position, taking the columns with that
    bit from the second row. Which row an input follows each time spells out its column.
    """
    table = fitted.table
    if table is None or not fitted.inputs:
        return {}
    first = fitted.varied_rows
    second = np.roll(first, -1)
    spelt = dict.fromkeys(fitted.inputs, 0)
    for bit in range((table.shape[1] - 1).bit_length()):
        mixed, other = (table.iloc[rows].reset_index(drop=True) for rows in (first, second))
        for column in range(table.shape[1]):
            if column >> bit & 1:
                mixed.isetitem(column, other.iloc[:, column])
        try:
            inputs = fitted.transform(mixed)
        except Exception:  # a step that objects to mixed rows cannot be undone
            return {}
        for position in list(spelt):
            got, real = input_column(inputs, position), fitted.inputs[position]
            if same(got, real[second]).all():
                spelt[position] |= 1 << bit
            elif not same(got, real[first]).all():
                del spelt[position]
    return {position: column for position, column in spelt.items() if column < table.shape[1]}


def _is_encoded(fitted: Fitted, source: int, feature: Feature, made: list[int]) -> bool:
    """Whether the pipeline takes these numbers as codes: a tiny change then alters its output."""
    known = np.unique(feature.present)
    if not 0 < len(known) <= MOST_CODES:
        return False
    nudge = np.maximum(np.abs(known), feature.span * 1e-3) * 1e-12
    try:
        inputs = fitted.probe({source: np.concatenate([known - nudge, known, known + nudge])})
    except Exception:
        return True
    for position in made:
        below, at, above = input_column(inputs, position).reshape(3, -1)
        if (same(below, above) & ~same(below, at) & ~same(above, at)).any():
            return True
    return False


def _tabulate(
    fitted: Fitted, position: int, feature: Feature, source: int | None
) -> InputMap | None:
    """The input for each value of the feature; None if the value alone does not settle it."""
    seen = as_the_tree_sees(fitted.inputs[position])
    known, first, which = np.unique(feature.values, return_index=True, return_inverse=True)
    if not np.array_equal(seen[first][which], seen, equal_nan=True):
        return None
    table = seen[first]
    if feature.has_missing:
        return InputMap(feature, source, known[:-1], table[:-1], float(table[-1]))
    return InputMap(feature, source, known, table, None)


def _can_be_asked(mapping: InputMap) -> bool:
    levels = mapping.feature.levels
    if mapping.feature.kind == "number":
        return mapping.monotonic
    if mapping.source is None:
        return True
    singled_out = np.unique(mapping.seen, return_counts=True)[1].max(initial=0) >= len(levels) - 1
    short = all(len(level) <= LONGEST_LEVEL for level in levels)
    return short and (len(levels) <= MOST_LISTED or bool(singled_out) or mapping.monotonic)


def _probe(prober: Prober, mappings: dict[int, InputMap]) -> None:
    """Completes one column's readings, and drops those that hold only for the training rows."""
    own = {position: mappings.pop(position) for position in prober.made}
    first = own[prober.made[0]]
    if first.feature.kind == "number" and len(first.known):
        table = prober.in_order(first.feature, first.known, {i: r.seen for i, r in own.items()})
        if table is None:
            return
        for position, mapping in own.items():
            mapping.known, mapping.seen = table[0], table[1][position]
    fills = prober.when_missing()
    for position, mapping in own.items():
        if not mapping.feature.has_missing:
            mapping.when_missing = fills.get(position)
        elif position not in fills:
            continue
        mappings[position] = mapping


def _takes_nan(fitted: Fitted) -> bool:
    try:
        fitted.estimator.apply(np.full((1, fitted.estimator.n_features_in_), np.nan))
    except ValueError:
        return False
    return True
