"""`save_fig`, which shows the figure under its cell."""

from typing import Any

size = (7.0, 4.0)  # the set-up puts the page's own here


def save_fig(name: str, plot: Any, figsize: tuple[float, float] | None = None) -> None:
    """Show a figure: `plot(ax)` draws it, or `plot` is a finished Figure."""
    import matplotlib.pyplot as plt
    from IPython.display import display

    figure = _figure_of(next(getattr(plot, "flat", iter([plot])), None))  # df.hist() gives an array
    if figure is None:
        before = plt.get_fignums()
        figure, ax = plt.subplots(figsize=size)
        returned = _figure_of(plot(ax))
        # Some plots, such as seaborn's pairplot, insist on a figure of their own.
        made = [plt.figure(number) for number in plt.get_fignums() if number not in before]
        if not ax.has_data() and (returned or made[-1]) is not figure:
            plt.close(figure)
            figure = returned or made[-1]
    if figsize:
        figure.set_size_inches(figsize)
    display(figure)  # type: ignore[no-untyped-call]
    plt.close(figure)


def _figure_of(thing: Any) -> Any:
    holders: Any = (getattr(thing, "figure", None), getattr(thing, "figure_", None), thing)
    # The `figure` of a subfigure is the whole one, and that of a whole one is itself.
    return next((one.figure for one in holders if hasattr(one, "add_subfigure")), None)
