"""Imports run one way, those inside functions and for type checking included."""

import ast
from collections import defaultdict
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

from lessonpress.runtime.watch.stamps import runtime_files

PACKAGE = Path(__file__).parents[2] / "lessonpress"
FILES = {
    ".".join(file.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__"): file
    for file in PACKAGE.rglob("*.py")
}


@pytest.fixture(scope="module")
def imports():
    """Pairs of one of our modules and a module that it imports."""
    pairs = set()
    for module, file in FILES.items():
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                pairs |= {(module, alias.name) for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                package = module if file.stem == "__init__" else module.rpartition(".")[0]
                source = resolve_name("." * node.level + (node.module or ""), package)
                names = (f"{source}.{alias.name}" for alias in node.names)
                pairs |= {(module, name if name in FILES else source) for name in names}
    return pairs


@pytest.mark.parametrize("depth", [2, 3, 9], ids=["packages", "their parts", "modules"])
def test_there_is_no_cycle(imports, depth):
    graph = defaultdict(set)
    for pair in imports:
        importer, imported = (".".join(name.split(".")[:depth]) for name in pair)
        if importer != imported:
            graph[importer].add(imported)
    order = list(TopologicalSorter(graph).static_order())  # a cycle raises, and is named
    model = next(name for name in order if name.startswith("lessonpress.model"))
    assert order.index(model) < order.index("lessonpress.pipeline")


def test_only_what_runs_beside_an_authors_code_imports_its_libraries(imports):
    heavy = {"matplotlib", "numpy", "pandas", "scipy", "sklearn"}
    users = {module for module, name in imports if name.partition(".")[0] in heavy}
    assert users
    assert [module for module in users if not module.startswith("lessonpress.runtime.")] == []


def test_what_downloads_carry_needs_nothing_else_of_ours():
    files = sorted((PACKAGE / "runtime" / "portable").rglob("*.py"))
    assert files
    for file in files:
        depth = len(file.relative_to(PACKAGE / "runtime" / "portable").parts)
        for node in ast.walk(ast.parse(file.read_bytes(), feature_version=(3, 11))):
            if isinstance(node, ast.ImportFrom) and node.level:
                assert node.level <= depth, f"{file}:{node.lineno}"
            elif isinstance(node, ast.Import | ast.ImportFrom):
                source = getattr(node, "module", node.names[0].name).partition(".")[0]
                assert source not in ("lessonpress", "msgspec"), f"{file}:{node.lineno}"


def test_a_change_to_any_syntax_that_scripts_use_reruns_them(imports):
    used = {module for module in FILES if module.startswith("lessonpress.runtime.")}
    while more := {name for module, name in imports if module in used and name in FILES} - used:
        used |= more
    files = {FILES[module].relative_to(PACKAGE).as_posix() for module in used}
    assert {file for file in files if file.startswith("syntax/")} <= set(runtime_files())
