"""Every private name of matplotlib that we use. tests/house/test_private_names.py checks each."""

import sys
from typing import Any


def open_figures() -> list[Any]:
    """Pyplot's, by number. The public `plt.figure(number)` would also change the current figure."""
    helpers = sys.modules.get("matplotlib._pylab_helpers")
    managers = helpers.Gcf.get_all_fig_managers() if helpers else []
    return [manager.canvas.figure for manager in sorted(managers, key=lambda m: m.num)]


def colour_bar(ax: Any) -> Any:
    """The colour bar that is drawn on these axes, or None."""
    return getattr(ax, "_colorbar", None)


def set_text_paths(renderer: Any, text_paths: Any) -> None:
    """Replace the `TextToPath` that formulas and path effects ask a renderer for."""
    renderer._text2path = text_paths
