"""A reader with a pencil: follows a tree's printed questions, knowing nothing else about it."""

import re

import numpy as np
import pandas as pd

_NUMBER = re.compile(r"(.+) is (\S+) or less(?: \((or|and not) missing\))?\?")
_CATEGORY = re.compile(r"(.+?) is (.+)\?")


def answer(question, row):
    """`row` holds the values by their labels."""
    if asked := _NUMBER.fullmatch(question):
        value = row[asked[1]]
        if pd.isna(value):
            assert asked[3], f"{question} does not say where a missing value goes"
            return asked[3] == "or"
        return float(str(value)) <= float(asked[2].replace(",", ""))
    asked = _CATEGORY.fullmatch(question)
    label, wanted = asked.groups() if asked else (question[:-1], "yes")
    value = row[label]
    if isinstance(value, bool | np.bool_):
        value = "yes" if value else "no"
    return ("missing" if pd.isna(value) else str(value)) in re.split(", | or ", wanted)


def follow(node, row):
    """The path of answers, and the leaf."""
    path = ()
    while "q" in node:
        path += ("yes" if answer(node["q"], row) else "no",)
        node = node[path[-1]]
    return path, node


def nodes(node):
    yield node
    if "q" in node:
        yield from nodes(node["yes"])
        yield from nodes(node["no"])


def same_groups(these, those):
    """Whether two namings of each row's leaf part the rows alike."""
    return len(set(zip(these, those, strict=True))) == len(set(these)) == len(set(those))
