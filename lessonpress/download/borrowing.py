"""Finds where a cell of the download relies on one that is left out."""

import ast
from collections.abc import Iterable, Iterator, Mapping

from lessonpress.download.names import SHARED_RANDOM, Use, altered, called, uses
from lessonpress.results import NUMPY_RANDOM, PYTHON_RANDOM


def borrowed(
    modules: dict[int, ast.Module], absent: set[int], draws: Mapping[int, Iterable[str]]
) -> Iterator[tuple[int, int, str]]:
    """Each time that a cell reads what an absent cell left: that cell, the absent one, the name."""
    left_by: dict[str, int] = {}
    replaced: dict[str, int | None] = {}  # whose value the last binding of each name replaced
    imported: set[tuple[str, str]] = set()  # by the cells that stay
    bindings: dict[str, Use] = {}
    is_seeded = False  # until then, the shared numbers differ on every run anyway
    for number, module in modules.items():
        is_seeded = is_seeded or _seeds(module)
        drawn = [name for name in draws.get(number, ()) if is_seeded or name not in SHARED_RANDOM]
        found = [*uses(module), *(use for name in drawn for use in altered(name))]
        for use in _carried_out(found, bindings, set()):
            if use.action == "read":
                if number not in absent and use.name in left_by:
                    yield number, left_by[use.name], use.name
            elif use.action == "doubt":
                if number not in absent and (lender := replaced.get(use.name)) is not None:
                    left_by[use.name] = lender
            elif use.action == "change" and bindings.get(use.name, use).imported:
                continue  # `np.sort(x)` and `plt.rcParams.update(…)` change no number
            elif number in absent:
                if (use.name, use.imported) not in imported:
                    left_by[use.name] = number
            elif use.action == "bind":
                replaced[use.name] = left_by.pop(use.name, None)
                imported |= {(use.name, use.imported)} if use.imported else set()


def _seeds(module: ast.Module) -> bool:
    """As `np.random.seed(0)` does, or a helper's `set_seed(0)`."""
    return any("seed" in called(node) for node in ast.walk(module) if isinstance(node, ast.Call))


def _carried_out(found: Iterable[Use], bindings: dict[str, Use], open_: set[str]) -> Iterator[Use]:
    """The uses, with those of each function wherever it is named, and of each object's holders."""
    for use in found:
        if use.name == PYTHON_RANDOM and "numpy" in bindings.get("random", use).imported:
            use = use._replace(name=NUMPY_RANDOM)  # after `from numpy import random`
        yield use
        if use.action == "bind":
            bindings[use.name] = use
        elif use.name in bindings and use.name not in open_ and use.action != "doubt":
            bound = bindings[use.name]
            holders = (Use("change", name) for name in bound.within if name in bindings)
            more = bound.later if use.action == "read" else holders
            yield from _carried_out(more, bindings, open_ | {use.name})
