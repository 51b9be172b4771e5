"""Words one split as a question, and answers it for each row by the value that is printed."""

from dataclasses import dataclass

import numpy as np

from .cuts import Cut
from .features import Feature
from .fitted import Array
from .inputs import InputMap
from .naming import Naming
from .schema import Test

MISSING = -1  # stands among a category's levels for a missing value
LONGEST_LIST = 6
LEEWAY = 0.002  # how far a printed cut may lie from the model's, as a share of the column's range


@dataclass
class Question:
    text: str
    test: Test  # `build_nodes` fills in its "feature"
    yes_is_left: bool
    answers: Array  # for each of the node's rows


def ask_number(
    feature: Feature,
    cut: Cut,
    missing_left: bool | None,
    values: Array,
    can_be_missing: bool,
    naming: Naming,
) -> Question:
    gaps = np.isnan(values)
    missing_low = missing_left == cut.low_goes_left
    low = values <= (np.inf if cut.at is None else cut.at)
    below, above = values[low], values[~low & ~gaps]
    parts_only_gaps = cut.at is None or (
        missing_left is not None
        and (cut.at < feature.present.min() if missing_low else cut.at >= feature.present.max())
    )
    if parts_only_gaps:
        test = Test(feature=0, missing=True)
        if cut.at is not None:
            test["at_most" if missing_low else "above"] = cut.at
        text = naming.say("is", label=feature.label, value=naming.say("missing"))
        return Question(text, test, bool(missing_left), gaps)

    assert cut.at is not None
    greatest, least = below.max(initial=-np.inf), above.min(initial=np.inf)
    if feature.dates:
        shown, value = feature.dates.shortest(cut.at, greatest)
        phrase, value = "until", f"{value} {feature.unit}".strip()
    else:
        shown, decimals = _shortest(feature, cut.at, greatest, least)
        phrase, value = "at_most", feature.show(shown, decimals)
    if can_be_missing and feature.has_missing:
        phrase += "_or_missing" if missing_low else "_not_missing"
    text = naming.say(phrase, label=feature.label, value=value)
    test = Test(feature=0, missing=missing_low, at_most=cut.at, shown=shown)
    answers = np.where(gaps, missing_low, values <= feature.precision(shown))
    return Question(text, test, cut.low_goes_left, answers)


def _shortest(feature: Feature, cut: float, below: float, above: float) -> tuple[float, int]:
    """The number with the fewest decimals that parts the rows as the cut does, and is near it."""
    # Coarse data needs no leeway: one decimal is short enough, and exact.
    leeway = 0 if feature.decimals in (0, 1) else feature.span * LEEWAY
    for decimals in range(330):
        shown = round(cut, decimals)
        exact = feature.decimals is not None and decimals >= feature.decimals
        if exact and shown > cut:
            # Rounded down, it is right for every value written like the data, seen or not.
            shown = round(shown - 10.0**-decimals, decimals)
        near = exact or abs(shown - cut) <= leeway
        if near and below <= feature.precision(shown) < above:
            break
    return shown + 0.0, decimals


def ask_category(
    mapping: InputMap,
    threshold: float,
    missing_left: bool | None,
    nan_left: bool,
    values: Array,
    possible: frozenset[int],
    naming: Naming,
) -> Question:
    """Names the levels on the side that has fewer, of those that can still reach this node."""
    feature = mapping.feature
    goes_left = np.where(np.isnan(mapping.seen), nan_left, mapping.seen <= threshold)
    left = set(mapping.known[goes_left].astype(int).tolist())
    if missing_left:
        left.add(MISSING)
    if not possible - {MISSING} and not (possible and feature.has_missing):
        # No row comes here: the answers above have ruled out every level.
        possible = frozenset(range(len(feature.levels)))
    mentioned = possible if feature.has_missing else possible - {MISSING}
    # A side is empty where scikit-learn before 1.8 asks about a missing value twice.
    sides = {True: mentioned & left, False: mentioned - left}

    def wording_cost(is_left: bool) -> tuple[bool, bool, bool, int, bool]:
        side = sides[is_left]
        says_no = side != {MISSING} and any(
            feature.levels[level] == naming.say("no") for level in side - {MISSING}
        )
        return not side, feature.unnamed_level in side, says_no, len(side), is_left

    yes_is_left = min(sides, key=wording_cost)
    alphabetical = False
    if len(sides[yes_is_left]) > LONGEST_LIST:
        in_order = sorted(mentioned - {MISSING}, key=feature.levels.__getitem__)
        first = in_order[0] in left
        early = sides[first] - {MISSING}
        if alphabetical := early == set(in_order[: len(early)]):
            yes_is_left = first

    # In the encoder's order, so that sizes read "small or medium".
    encoded = mapping.known[np.argsort(mapping.seen, kind="stable")].astype(int).tolist()
    named = [level for level in encoded if level in sides[yes_is_left]]
    names = [feature.levels[level] for level in named]
    if alphabetical:
        last, rest = max(names), [feature.levels[i] for i in sides[not yes_is_left] - {MISSING}]
        any_case = (
            max(map(str.lower, names)) == last.lower() < min(map(str.lower, rest), default="~")
        )
        names = [naming.say("alphabetical" if any_case else "capitals_first", value=last)]
    if MISSING in sides[yes_is_left]:
        names.append(naming.say("missing"))
    if names == [naming.say("yes")] and len(feature.levels) == 2:
        text = naming.say("flag", label=feature.label.removesuffix("?"))
    else:
        text = naming.say("is", label=feature.label, value=naming.either(names))
    answers = np.where(np.isnan(values), MISSING in sides[yes_is_left], np.isin(values, named))
    test = Test(feature=0, missing=missing_left == yes_is_left, among=named)
    return Question(text, test, yes_is_left, answers)
