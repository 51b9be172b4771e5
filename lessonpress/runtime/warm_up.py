"""Draws one figure in the fork server, so that scripts inherit matplotlib's imports and caches."""

from functools import cache

import matplotlib
import matplotlib.pyplot as plt

from lessonpress.runtime import recording, saving  # noqa: F401 (most scripts need them)
from lessonpress.runtime.figures.renderer import draw
from lessonpress.runtime.figures.style import STYLE


@cache
def draw_once() -> None:
    matplotlib.use("agg")
    with matplotlib.rc_context():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(STYLE)
        figure = plt.figure()
        ax = figure.add_subplot(xticks=[0], yticks=[0], xlabel="x", title="t")
        ax.plot([0, 1], marker="o", label="line")
        ax.legend()
        draw(figure)
        plt.close(figure)
