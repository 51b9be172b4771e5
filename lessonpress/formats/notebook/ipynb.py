"""The `.ipynb` file. It is written directly, as importing nbformat takes longer than a build."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from msgspec.structs import replace

from lessonpress.blocks.cell import FORM_TITLE
from lessonpress.cache.blobs import BlobStore, digest
from lessonpress.formats.notebook import escaping
from lessonpress.formats.notebook.inlines import Inlines, link
from lessonpress.formats.notebook.job import NotebookJob
from lessonpress.formats.notebook.prose import Prose
from lessonpress.formats.notebook.weaving import weave
from lessonpress.model.document import Node
from lessonpress.model.downloads import Code
from lessonpress.model.payloads import Wall

_METADATA = {
    "colab": {"provenance": [], "toc_visible": True},
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}
_FOLDED = {"cellView": "form", "jupyter": {"source_hidden": True}}  # for Colab, and for Jupyter
_TITLES = {"folded": "notebook_folded", "answer": "notebook_answer"}


def write_notebook(job: NotebookJob, blobs: BlobStore) -> bytes:
    inlines = Inlines(job, blobs)
    prose = Prose(inlines, job.code.makers)
    paid = [blobs.fetch(section, tuple[Node, ...]) for section in job.sections.paid]
    body = prose.whole(_unwalled(blobs.fetch(job.sections.free, tuple[Node, ...]), paid))
    code = blobs.fetch(job.code.cells, list[Code]) if job.code.cells else []
    pieces: list[str | Code] = ["\n\n".join(_opening(job, inlines))]
    if job.code.set_up:
        title = _title(inlines.say("notebook_set_up"))
        pieces.append(Code(title + blobs.get(job.code.set_up).decode(), (), "folded"))
    pieces += filter(None, weave(body, prose.spots, code, inlines.words))
    cells = list(_with_ids(_cell(piece, inlines) for piece in pieces))
    notebook = {"cells": cells, "metadata": _METADATA, "nbformat": 4, "nbformat_minor": 5}
    return (json.dumps(notebook, ensure_ascii=False, indent=1, sort_keys=True) + "\n").encode()


def _unwalled(nodes: Iterable[Node], paid: list[tuple[Node, ...]]) -> tuple[Node, ...]:
    return tuple(
        Node("pro", children=paid[node.payload_as(Wall).section - 1])
        if node.kind == "wall"
        else replace(node, children=_unwalled(node.children, paid))
        for node in nodes
    )


def _opening(job: NotebookJob, inlines: Inlines) -> Iterator[str]:
    yield f"# {escaping.text(job.title)}"
    if job.summary:
        yield escaping.line(escaping.text(job.summary))
    if job.objectives:
        yield f"**{inlines.words('objectives')}**"
        yield "\n".join(f"- {escaping.line(escaping.text(aim))}" for aim in job.objectives)
    site = link(escaping.text(job.site.settings.title), inlines.address(f"{job.lesson}/"))
    about = [inlines.words("notebook_from").replace("{site}", site)]
    if job.code.set_up:
        about.append(inlines.words("notebook_run"))
    if job.code.versions:
        packages = ", ".join(f"{name} {version}" for name, version in job.code.versions.items())
        about.append(inlines.words("notebook_versions", packages=packages))
    yield " ".join(about)


def _cell(piece: str | Code, inlines: Inlines) -> dict[str, Any]:
    if isinstance(piece, str):
        return {"cell_type": "markdown", "metadata": {}, "source": _lines(piece)}
    if piece.manner == "skipped":  # "Run all" knows no tag that passes over a cell
        return _cell(escaping.fenced(piece.text, "python"), inlines)
    text, metadata = piece.text, dict[str, Any]()
    if piece.manner in _TITLES:
        metadata |= _FOLDED
        # A cell magic has to stay on the first line.
        if not FORM_TITLE.match(text) and not text.startswith("%%"):
            text = re.sub(r"\A#\s?hide *\n", "", text)
            text = _title(inlines.say(_TITLES[piece.manner])) + text
    if piece.may_fail:
        metadata["tags"] = ["raises-exception"]
    return {
        "cell_type": "code",
        "execution_count": None,
        "metadata": metadata,
        "outputs": [],
        "source": _lines(text),
    }


def _title(words: str) -> str:
    """What Colab shows in place of a folded cell; Jupyter shows it as the cell's first line."""
    return f"# @title {escaping.one_line(words)}\n"


def _lines(text: str) -> list[str]:
    return re.findall(r".*\n|.+", text)


def _with_ids(cells: Iterable[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """An id comes from its cell's text, so an edit elsewhere leaves it alone."""
    seen: Counter[str] = Counter()
    for cell in cells:
        name = digest("".join(cell["source"]).encode())[:10]
        seen[name] += 1
        yield {**cell, "id": name if seen[name] == 1 else f"{name}-{seen[name]}"}
