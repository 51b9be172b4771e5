"""What `lessonpress` is in a download: each function shows what the lesson's page would quote."""

from collections.abc import Iterator
from contextlib import contextmanager
from pprint import pformat
from typing import Any, TypeVar

from .figures import figure_given, figure_of
from .mistakes import Mistake
from .plain import plain

__all__ = ["record", "record_tree", "save_fig"]

T = TypeVar("T")

MOST_LINES = 40
MOST_ITEMS = 200

figure_size = (7.0, 4.0)  # `set_up` replaces it with the page's


@contextmanager
def _with_hints() -> Iterator[None]:
    """A traceback shows only an exception's message, so add the hint to it."""
    try:
        yield
    except Mistake as mistake:
        mistake.args = (f"{mistake.message}\n{mistake.hint}",)
        raise


def record(key: str, value: T) -> T:
    """Print `value` under its name, and return it."""
    with _with_hints():
        data = plain(value, key)
    if _is_tree(data):
        lines = list(_outline(data, "", ""))
    elif isinstance(data, list) and len(data) > MOST_ITEMS:
        lines = [*pformat(data[:MOST_ITEMS], compact=True).split("\n"), "..."]
    else:
        lines = pformat(data, width=100, compact=True, sort_dicts=False).split("\n")
    if len(lines) > MOST_LINES:
        lines[MOST_LINES:] = ["..."]
    print(f"{key} =", *lines, sep="\n  " if len(lines) > 1 else " ")
    return value


def record_tree(key: str | None, *arguments: Any, **options: Any) -> dict[str, Any]:
    """Print a fitted tree as questions and leaves, and return its nested nodes."""
    from .trees.describe import describe_tree  # carried only if the lesson calls this

    with _with_hints():
        root = describe_tree(*arguments, **options)
    return root if key is None else record(key, root)


def save_fig(name: str, plot: Any, figsize: tuple[float, float] | None = None) -> None:
    """Show a figure: `plot(ax)` draws it, or `plot` is a finished Figure."""
    import matplotlib.pyplot as plt
    from IPython.display import display

    figure = figure_given(plot)
    if figure is None:
        before = plt.get_fignums()
        figure, ax = plt.subplots(figsize=figure_size)
        returned = figure_of(plot(ax))
        # Some plots, such as seaborn's pairplot, insist on a figure of their own.
        made = [plt.figure(number) for number in plt.get_fignums() if number not in before]
        if not ax.has_data() and (returned or made[-1]) is not figure:
            plt.close(figure)
            figure = returned or made[-1]
    if figsize:
        figure.set_size_inches(figsize)
    display(figure)  # type: ignore[no-untyped-call]
    plt.close(figure)


def _is_tree(node: Any) -> bool:
    return isinstance(node, dict) and (
        ("leaf" in node and "q" not in node and ("note" in node or len(node) == 1))
        or ("q" in node and _is_tree(node.get("yes")) and _is_tree(node.get("no")))
    )


def _outline(node: dict[str, Any], indent: str, answer: str) -> Iterator[str]:
    note = f"  ({node['note']})" if node.get("note") else ""
    yield f"{indent}{answer}{node.get('q', node.get('leaf'))}{note}"
    if "q" in node:
        for branch in ("yes", "no"):
            yield from _outline(node[branch], indent + "    ", f"{branch}: ")
