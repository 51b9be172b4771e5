"""Gives a script what it would find in Jupyter, and sends what libraries show to its cells."""

import builtins
import sys
from typing import Any

from lessonpress.runtime.figures.style import use_style
from lessonpress.runtime.outputs import Outputs
from lessonpress.runtime.portable.import_hooks import when_imported
from lessonpress.runtime.shell import Shell
from lessonpress.syntax.python import SHELL


def act_like_jupyter(outputs: Outputs, notebook_namespace: dict[str, Any]) -> None:
    shell = Shell()
    vars(builtins).update({"display": outputs.display, SHELL: shell})
    notebook_namespace["get_ipython"] = lambda: shell

    def adapt_pyplot(pyplot: Any) -> None:
        # A function, because pyplot sets attributes on it whenever the backend changes.
        def show(*_: object, **__: object) -> None:
            outputs.show_figures()

        pyplot.show = pyplot.pause = show
        pyplot.Figure.show = lambda figure, *_, **__: outputs.show_value(figure)

    def adapt_ipython(module: Any) -> None:
        module.display, module.clear_output = outputs.display, outputs.clear
        module.publish_display_data = lambda data, *_, **__: outputs.display(data, raw=True)

    def adapt_inline(module: Any) -> None:
        module.set_matplotlib_formats = lambda *_, **__: None

    when_imported("matplotlib", lambda _: use_style())
    when_imported("matplotlib.pyplot", adapt_pyplot)
    # Otherwise a printed table would depend on the width of the author's terminal.
    when_imported("pandas", lambda pandas: pandas.set_option("display.max_columns", 20))
    when_imported("IPython.core.display_functions", adapt_ipython)
    when_imported("matplotlib_inline.backend_inline", adapt_inline)
    # If these were imported already, they hold IPython's unpatched functions.
    for name in ("IPython.core.display", "IPython.core.magics.display", "IPython.display"):
        if name in sys.modules:
            adapt_ipython(sys.modules[name])
