"""Private names of libraries: each is listed here, still works, and is used in one module."""

import ast
import atexit
import importlib.util
import re
import threading
from collections import defaultdict
from multiprocessing import spawn
from pathlib import Path
from unittest.mock import patch

import pytest

PACKAGE = Path(__file__).parents[2] / "lessonpress"


def pyplot_lists_its_figures():
    import matplotlib.pyplot as plt

    from lessonpress.runtime.figures.matplotlib_private import open_figures

    figure = plt.figure()
    try:
        return figure in open_figures()
    finally:
        plt.close(figure)


def axes_know_their_colour_bar():
    from matplotlib.figure import Figure

    from lessonpress.runtime.figures.matplotlib_private import colour_bar

    ax = Figure().add_subplot()
    bar = ax.figure.colorbar(ax.imshow([[0, 1]]))
    return colour_bar(bar.ax) is bar and colour_bar(ax) is None


def renderers_outline_text_with_ours():
    from matplotlib.backend_bases import RendererBase
    from matplotlib.font_manager import FontProperties
    from matplotlib.textpath import TextToPath

    from lessonpress.runtime.figures.matplotlib_private import set_text_paths

    renderer, ours = RendererBase(), TextToPath()
    set_text_paths(renderer, ours)
    with (
        patch.object(renderer, "draw_path"),
        patch.object(renderer, "flipy", return_value=False),
        patch.object(ours, "get_text_path", wraps=ours.get_text_path) as asked,
    ):
        renderer.draw_text(renderer.new_gc(), 0, 0, "x", FontProperties(), 0)
    return asked.called


def numpy_keeps_its_global_generator():
    import numpy as np

    return np.random.mtrand._rand is np.random.rand.__self__


def numpy_asks_for_entropy():
    import numpy as np

    with patch.object(np.random.bit_generator, "randbits", return_value=7):
        return np.random.default_rng().random() == np.random.default_rng(7).random()


def forests_count_their_rows():
    from sklearn.ensemble import RandomForestRegressor

    return RandomForestRegressor(1, max_samples=2).fit([[0], [1], [2]], [0, 1, 2])._n_samples == 3


def forests_have_the_base(name):
    from sklearn import ensemble

    return name in [kind.__name__ for kind in getattr(ensemble, f"Random{name}").__mro__]


def scipy_lists_extra_results():
    from scipy.stats import ttest_1samp

    return "df" in ttest_1samp([1, 2, 4], 0)._extra_fields


def ipython_transforms_one_magic_at_a_time():
    from IPython.core.inputtransformer2 import TransformerManager

    with patch.object(TransformerManager, "do_one_token_transform", return_value=(False, ["x"])):
        return TransformerManager().do_token_transforms(["%a\n"]) == ["x"]


def spawned_workers_are_marked():
    return "process.current_process()._inheriting = True" in Path(spawn.__file__).read_text("utf-8")


# By library, each name with a check that it still does what we rely on.
PRIVATE = {
    "matplotlib": {
        "matplotlib._pylab_helpers": pyplot_lists_its_figures,
        "_colorbar": axes_know_their_colour_bar,
        "_text2path": renderers_outline_text_with_ours,
    },
    "numpy": {"_rand": numpy_keeps_its_global_generator, "bit_generator": numpy_asks_for_entropy},
    "sklearn": {
        "_n_samples": forests_count_their_rows,
        "ForestClassifier": lambda: forests_have_the_base("ForestClassifier"),
        "ForestRegressor": lambda: forests_have_the_base("ForestRegressor"),
    },
    "scipy": {"_extra_fields": scipy_lists_extra_results},
    "IPython": {"do_one_token_transform": ipython_transforms_one_magic_at_a_time},
    "threading": {"_shutdown": lambda: callable(threading._shutdown)},
    "atexit": {"_run_exitfuncs": lambda: callable(atexit._run_exitfuncs)},
    "multiprocessing": {"_inheriting": spawned_workers_are_marked},
    # The file watcher only compares these with the names of calling modules.
    **{
        name: {name: lambda name=name: importlib.util.find_spec(name)}
        for name in ("importlib._bootstrap_external", "numpy.testing._private.utils")
    },
}
LIBRARY_OF = {name: library for library, names in PRIVATE.items() for name in names}
# Python and IPython document these, in spite of their underscores.
DOCUMENTED = re.compile(r"_(getframe|exit|fields|replace|asdict|repr_\w+_)")


@pytest.mark.parametrize("name", LIBRARY_OF)
def test_a_private_name_has_not_moved(name, users):
    where = ", ".join(sorted(users[name]))
    message = f"{LIBRARY_OF[name]} has moved or changed {name}; mend {where}"
    try:
        assert PRIVATE[LIBRARY_OF[name]][name](), message
    except (AttributeError, ImportError) as error:
        pytest.fail(f"{message}: {error}")


@pytest.fixture(scope="module")
def users():
    """Each private name that is not of the module's own making, with the modules that use it."""
    found = defaultdict(set)
    for file in PACKAGE.rglob("*.py"):
        nodes = list(ast.walk(ast.parse(file.read_bytes())))
        own = {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
        own |= {node.attr for node in nodes if is_on_self(node)}
        for name in (name for node in nodes for name in names_in(node)):
            is_private = re.search(r"(^|\.)_[^\W_]", name) and not DOCUMENTED.fullmatch(name)
            if name in LIBRARY_OF or (is_private and name not in own):
                found[name].add(file.relative_to(PACKAGE).as_posix())
    return found


def is_on_self(node):
    return isinstance(node, ast.Attribute) and getattr(node.value, "id", "") in ("self", "cls")


def names_in(node):
    match node:
        case ast.Attribute(_, name):
            return [name]
        case ast.Import(names) | ast.ImportFrom(_, names):
            return [getattr(node, "module", "") or "", *(alias.name for alias in names)]
        case ast.Call(ast.Name("getattr" | "hasattr" | "setattr"), [_, ast.Constant(name), *_]):
            return [name]
        case ast.Constant(str(text)) if text in LIBRARY_OF or re.fullmatch(r"\w+(\.\w+)+", text):
            return [text]
        case ast.FunctionDef(name) if name in LIBRARY_OF:
            return [name]
    return []


def test_the_list_is_complete(users):
    unlisted = {name: files for name, files in users.items() if name not in LIBRARY_OF}
    assert not unlisted, "use a public name, or add this one to PRIVATE with a check"
    assert not [name for name in LIBRARY_OF if not users.get(name)], "these are no longer used"


@pytest.mark.parametrize("library", PRIVATE)
def test_one_module_holds_all_of_a_librarys(library, users):
    assert len({file for name in PRIVATE[library] for file in users[name]}) == 1
