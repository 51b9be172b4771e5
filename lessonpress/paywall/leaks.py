"""Refuses to publish a live key, the secret or the ledger, in a page or in any other file."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from pathlib import Path

from msgspec import Struct

from lessonpress.cache.blobs import Blob, BlobStore, digest
from lessonpress.cache.memo import Memo
from lessonpress.formats.search import FOLDER as SEARCH
from lessonpress.model.outputs import Edition, Output
from lessonpress.model.paths import NOTEBOOK
from lessonpress.model.problems import Problem
from lessonpress.paywall.files import LEDGER
from lessonpress.paywall.secret import Vault
from lessonpress.stages.load import Project
lazy from lessonpress.paywall.archives import split_embedded, unpacked
lazy from lessonpress.paywall.finder import KeyFinder
lazy from lessonpress.paywall.ledger import read_ledger

_PAGES = (".html", ".svg", ".json", ".css", ".js", ".xml", NOTEBOOK)
_HINT = (
    "take it out, or move its file beside content/; "
    "if it was ever deployed, revoke the keys or rotate the secret"
)


class _Found(Struct, frozen=True, array_like=True, gc=False):
    keys: bool = False
    embedded: tuple[
        Blob, ...
    ] = ()  # searched on their own, and so not again after an edit to prose


def find_key_leaks(
    outputs: Sequence[Output], project: Project, edition: Edition, vault: Vault | None, memo: Memo
) -> list[Problem]:
    path = memo.root / LEDGER
    stamp = vault.stamp if vault else digest(path.read_bytes()) if path.is_file() else ""
    # Buyers may be shown a key on a page. The search index only repeats the pages.
    free_pages = bool(stamp) and edition == "public"
    searched = [
        output
        for output in outputs
        if not output.path.endswith(_PAGES)
        or output.blob.path.startswith("content/")
        or (free_pages and not output.product and not output.path.startswith(SEARCH))
    ]
    search, leaking = _Search(memo.root), []
    blobs = [(output, output.blob) for output in searched]
    while blobs:
        results = memo.map(search.file, [(stamp, blob) for _, blob in blobs], _Found)
        found = [(output, one) for (output, _), one in zip(blobs, results, strict=True)]
        leaking += [output for output, one in found if one.keys]
        blobs = [(output, blob) for output, one in found for blob in one.embedded]
    names = "\n".join(output.path for output in outputs if stamp and not output.product)
    if names and memo.call(search.names, (stamp, names), bool):
        message = "the name of a file or folder would publish a licence key"
        return [Problem(LEDGER, 1, message, "look in content/ and templates/, and rename it")]
    return list(_problems(leaking, project, search.finder, memo.blobs)) if leaking else []


class _Search:
    """Steps whose jobs hold a stamp of the ledger. It is read only if there is work to do."""

    def __init__(self, root: Path) -> None:
        self._root = root

    @cached_property
    def finder(self) -> KeyFinder:
        return KeyFinder(read_ledger(self._root))

    def file(self, job: tuple[str, Blob], blobs: BlobStore) -> _Found:
        data, embedded = split_embedded(blobs.get(job[1]))
        return _Found(any(map(self.finder.finds, unpacked(data))), tuple(map(blobs.put, embedded)))

    def names(self, job: tuple[str, str], _: BlobStore) -> bool:
        return self.finder.finds(job[1].encode())


def _problems(
    leaking: list[Output], project: Project, finder: KeyFinder, blobs: BlobStore
) -> Iterator[Problem]:
    """Reported at the output's path: at a source's, the line with the key would be printed."""
    templates = {digest(source.data): source for source in project.templates}
    shared = [project.site, *project.courses.values(), *project.templates]
    told, finds = set(), cache(finder.finds)  # every page may lead to the same template
    for output in leaking:
        blob, data = output.blob, blobs.get(output.blob)
        own = [one for one in project.lessons if output.path.startswith(f"{one.name}/")]
        if blob.digest in templates or blob.path.startswith("content/"):
            path = templates[blob.digest].path if blob.digest in templates else blob.path
            origin = f"{path}:{finder.line(data)}"
        else:
            sources = [*(one.source for one in own or project.lessons), *shared]
            written = (f"{s.path}:{finder.line(s.data)}" for s in sources if finds(s.data))
            scripts = (f"the code, data or output of {o.script.path}" for o in own if o.script)
            origin = next(written, "") or next(scripts, "a value that a script records")
        if origin not in told:
            told.add(origin)
            message = (
                f"this file would publish licence keys, their ledger or the secret, from {origin}"
            )
            yield Problem(f"site/{output.path}", 1, message, _HINT)
