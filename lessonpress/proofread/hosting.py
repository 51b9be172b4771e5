"""Advice on a site that is sound, but may not sell or deploy."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from lessonpress.model.lessons import Resolved
from lessonpress.model.outputs import SEALED, Output
from lessonpress.model.problems import Problem
from lessonpress.model.references import link_key

_LARGEST = 25 * 2**20
_SETTINGS = "content/site.yml"  # for files in which no comment could silence the advice
# A wall of the project's own may lead anywhere.
_WAYS_TO_BUY = ("pages/plans.html", "wall.html", "blocks/paid.html")


def hosting_advice(resolved: Resolved, outputs: Sequence[Output], root: Path) -> list[Problem]:
    return [*_no_way_to_buy(resolved, root), *_large_files(resolved, outputs, root)]


def _no_way_to_buy(resolved: Resolved, root: Path) -> Iterator[Problem]:
    if resolved.site.buy_url or any((root / "templates" / name).exists() for name in _WAYS_TO_BUY):
        return
    if any("pro" in lesson.card.sections for lesson in resolved.lessons):
        message = "the wall before paid sections gives readers no way to buy"
        hint = 'set "buy_url" to your shop, or add templates/pages/plans.html'
        yield Problem(_SETTINGS, 1, message, hint)


def _large_files(resolved: Resolved, outputs: Sequence[Output], root: Path) -> Iterator[Problem]:
    def fault(name: str, file: str) -> str:
        with suppress(OSError):  # another build may have cleared the cache since
            if (size := (root / file).stat().st_size) > _LARGEST:
                return f"{name} is {size / 2**20:.1f} MiB, and Cloudflare's limit is 25 MiB"
        return ""

    hint = "make it smaller, or host it elsewhere and link to it"
    # A lesson's files are found by their links, as a sealed file's name says nothing.
    for lesson in resolved.lessons:
        for mention in lesson.card.mentions:
            to = lesson.connections.links.get(link_key(mention))
            file = to.file if to and mention.audience != "instructor" else None
            if file and (message := fault(file.path, file.path)):
                yield lesson.origin.problem(mention.line, message, hint)
    for output in outputs:
        is_linked = output.path.startswith(SEALED) or output.blob.path.startswith("content/")
        if not is_linked and (message := fault(f"site/{output.path}", output.blob.path)):
            yield Problem(_SETTINGS, 1, message, hint)
