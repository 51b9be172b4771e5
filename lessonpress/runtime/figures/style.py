"""How a figure looks until its author says otherwise."""

from pathlib import Path
from typing import Any

from lessonpress.runtime.figures.colours import AXIS, GRID, INK, MUTED, SERIES

SIZE = (7.0, 4.0)  # inches; seven of them fill the text column

STYLE: dict[Any, Any] = {
    "figure.figsize": (7.5, 4.4),  # pyplot leaves margins, which are cropped
    "figure.max_open_warning": 0,
    "figure.titleweight": "bold",
    "font.size": 10.5,
    "text.color": INK[0],
    "axes.prop_cycle": f"cycler(color={[light[1:] for light, _ in SERIES]})",
    "axes.edgecolor": AXIS[0],
    "axes.linewidth": 0.8,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.labelcolor": INK[0],
    "axes.labelpad": 7,
    "axes.titlesize": "medium",
    "axes.titleweight": "bold",
    "axes.titlepad": 10,
    "grid.color": GRID[0],
    "grid.linewidth": 0.8,
    "lines.linewidth": 2,
    "lines.markersize": 5,
    "lines.solid_capstyle": "round",
    "legend.edgecolor": "none",
    "legend.framealpha": 0.85,
    "legend.handlelength": 1.6,
    "boxplot.medianprops.linewidth": 2,
    "xtick.color": MUTED[0],
    "ytick.color": MUTED[0],
    "xtick.major.width": 0.5,
    "ytick.major.width": 0.5,
    "xtick.minor.width": 0.3,
    "ytick.minor.width": 0.3,
}


def use_style() -> None:
    """Start from the same settings on every machine; a project's own matplotlibrc comes last."""
    import matplotlib

    # Not `rcdefaults` and `rc_file`, which pass over `timezone` and all else that is not style.
    defaults = dict(matplotlib.rcParamsDefault)
    matplotlib.rcParams.update(defaults | STYLE)
    if Path("matplotlibrc").is_file():
        own = matplotlib.rc_params_from_file("matplotlibrc", use_default_template=False)
        matplotlib.rcParams.update(own)
    matplotlib.use("agg")
