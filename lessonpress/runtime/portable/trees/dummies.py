"""Recognises the yes/no columns that `pandas.get_dummies` made from one category."""

import re
from itertools import takewhile

import numpy as np

from .arguments import name_codes
from .features import KINDS, Feature
from .naming import Naming, with_visible_spaces

# `has_car` and `has_bike` are two facts, even if nobody in the data has both.
NOT_NAMES = {
    *("is", "has", "was", "had", "can", "did", "does", "uses", "owns", "likes", "wants", "needs"),
    *("no", "not", "in", "on", "of", "a", "an", "the", "with", "any"),
    *("n", "nb", "nr", "num", "number", "count", "cnt", "total", "sum", "flag"),
}
NO_VALUE = ("nan", "<NA>", "NaT")  # as `dummy_na` names its column
SIGNIFICANT_OVERLAP = 5  # if independent flags would share this many rows, 0 is no accident


def find_dummies(columns: dict[int, Feature], naming: Naming) -> dict[int, tuple[Feature, int]]:
    """For each such column, the category that it came from and its level there."""
    flags = {
        position: feature
        for position, feature in columns.items()
        if feature.kind == "flag" and "_" in feature.name and not feature.has_missing
    }
    found: dict[int, tuple[Feature, int]] = {}
    for position, flag in flags.items():
        if position in found:
            continue
        for underscore in re.finditer("(?<=.)_(?=.)", flag.name):
            stem = flag.name[: underscore.start()]
            group = {p: f for p, f in flags.items() if f.name.startswith(stem + "_")}
            is_name = not NOT_NAMES.issuperset(stem.lower().split("_"))
            if is_name and _is_category(stem, list(group.values()), naming):
                category = _join(stem, list(group.values()), naming)
                for level, (member, feature) in enumerate(group.items()):
                    # A label for the column itself is the author's own question.
                    if not naming.find("labels", feature.name, member):
                        found[member] = category, level
                break
    return found


def _is_category(stem: str, group: list[Feature], naming: Naming) -> bool:
    ticked = np.array([flag.values for flag in group])
    in_row, in_column = ticked.sum(axis=0), ticked.sum(axis=1)
    if in_row.max() > 1:
        return False
    by_chance = (in_column.sum() ** 2 - (in_column**2).sum()) / 2 / len(in_row)
    if in_row.min() == 1 or by_chance >= SIGNIFICANT_OVERLAP:
        return True
    # What drop_first leaves of a category, or else flags like `paperless_billing`.
    levels = [flag.name[len(stem) + 1 :] for flag in group]
    return (
        stem in naming.given["labels"]
        or stem.lower().endswith(KINDS)
        or all(level in ("yes", "no", *NO_VALUE) or not level[:1].islower() for level in levels)
    )


def _join(stem: str, group: list[Feature], naming: Naming) -> Feature:
    if len(group) > 1 and stem not in naming.given["labels"] and stem[1:] == stem[1:].lower():
        words = zip(*(flag.name.split("_")[:-1] for flag in group), strict=False)
        shared = takewhile(lambda same: len(set(same)) == 1, words)
        stem = "_".join(same[0] for same in shared)  # payment_method, not just payment
    codes = [flag.name[len(stem) + 1 :] for flag in group]
    spoken = [re.sub(r"(?<=[^\s_])_(?=[^\s_])", " ", code) for code in codes]
    if codes[-1] in NO_VALUE:
        spoken[-1] = naming.say("missing")
    if len({*spoken}) < len(codes):
        spoken = codes
    ticked = np.array([flag.values for flag in group])
    values = np.where(ticked.any(axis=0), ticked.argmax(axis=0), len(group)).astype(float)
    names, has_rest = naming.find("categories", stem), (values == len(group)).any()
    levels = with_visible_spaces(name_codes(stem, names, codes, spoken, dropped=int(has_rest)))
    category = Feature(stem, naming.label(stem), "category", values, levels)
    answers = [level.lower() for level in levels]
    if answers in (["yes"], ["true"]):
        category.levels = [naming.say("yes"), naming.say("no")]
    elif answers in (["no", "yes"], ["false", "true"]) and not has_rest:
        category.levels = [naming.say("no"), naming.say("yes")]
    elif has_rest:
        category.unnamed_level = len(group)
        category.levels.append(naming.say("other"))
    return category
