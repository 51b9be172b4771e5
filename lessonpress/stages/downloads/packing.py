"""The set-up cell: a few lines of code, and an archive of stand-ins, helpers and data."""

from base64 import b64encode
from functools import cache
from hashlib import sha256
from importlib import metadata
from io import BytesIO
from pathlib import Path, PurePosixPath
from urllib.parse import quote
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from msgspec import json

from lessonpress.cache.blobs import Blob, BlobStore, digest
from lessonpress.model import limits
from lessonpress.model.paths import COMPUTE
from lessonpress.runtime import portable
from lessonpress.runtime.figures.style import SIZE, STYLE
from lessonpress.runtime.watch.stamps import FOLDER
from lessonpress.stages.downloads.jobs import Packed, PackingJob

_PORTABLE = Path(portable.__file__).parent
_WORTH_FETCHING = 500_000  # bytes of files, past which the largest stay on the site
# What `runtime/portable` is called in a download, apart from any Lessonpress that the reader has.
_PACKAGE = "stand_ins"
_CELL = """\
import base64, io, pathlib, runpy, zipfile

# A zip file of the lesson's helpers and data. It is unpacked into a folder beside this notebook.
_archive = "{archive}"
_folder = globals().setdefault("_home", pathlib.Path.cwd()) / {folder!r}
with zipfile.ZipFile(io.BytesIO(base64.b64decode(_archive))) as _zip:
    _zip.extractall(_folder, [name for name in _zip.namelist() if not (_folder / name).exists()])
runpy.run_path(str(_folder / "stand_ins" / "set_up.py"))["set_up"](globals())"""


def pack(job: PackingJob, blobs: BlobStore) -> Packed:
    files = job.required.carried
    folders = [
        *job.required.named_folders,
        *(f.path for f in job.required.listed if f.digest == FOLDER),
    ]
    carried = {file.path: blobs.get(file) for file in files}
    fetched: dict[str, Blob] = {}
    addresses = {}
    # Fetched files are public, so a paid notebook carries everything.
    for file in sorted(files, key=lambda file: -len(carried[file.path])):
        if job.url and not job.paid and sum(map(len, carried.values())) > _WORTH_FETCHING:
            # With an ending of its own, so that no host serves it as a page or unpacks it.
            path = f"{job.lesson}/data/{file.digest[:12]}.bin"
            fetched[path] = file
            checksum = sha256(carried.pop(file.path)).hexdigest()
            addresses[file.path] = f"{job.url.rstrip('/')}/{quote(path)}", checksum
    packages = _packages(job.required.imports)
    script = PurePosixPath(job.script.path)
    lesson = {
        "script": job.script.path,
        "folder": job.script.folder,
        "folders": job.required.folders,
        "import_path": [str(script.parent), COMPUTE],
        "packages": packages,
        "fetch": addresses,
        "figure_size": SIZE,
        "figure_style": STYLE if {"matplotlib", "seaborn"} & packages.keys() else {},
    }
    manifest = {f"{_PACKAGE}/lesson.json": json.format(json.encode(lesson))}
    empty = {f"{folder}/": b"" for folder in folders}
    archive = _zipped(_stand_ins(job.required.draws_trees) | manifest | empty | carried)
    if len(archive) > limits.CARRIED_BYTES:
        return Packed(too_large=_too_large(job, carried))
    # Named by content, so that two versions of a notebook never mix their files.
    folder = f"{job.lesson.partition('/')[2]}-files-{digest(archive)[:6]}"
    code = _CELL.format(archive=b64encode(archive).decode(), folder=folder)
    return Packed(blobs.put(code.encode()), fetched, dict(sorted(packages.values())))


def _too_large(job: PackingJob, carried: dict[str, bytes]) -> tuple[str, str]:
    largest = max(carried, key=lambda path: len(carried[path]))
    message = (
        f'"{largest}" makes the notebook download too large: '
        f"it can carry {limits.CARRIED_BYTES // 1_000_000} MB of compressed files"
    )
    if job.paid:
        return message, "a paid lesson's data cannot be fetched from the site; use a sample of it"
    return message, 'set "url" in site.yml, and the notebook will fetch the file from your site'


@cache
def _stand_ins(with_trees: bool) -> dict[str, bytes]:
    files = {
        f"{_PACKAGE}/{path.relative_to(_PORTABLE).as_posix()}": path.read_bytes()
        for path in _PORTABLE.glob("**/*.py" if with_trees else "*.py")
    }
    # Worker processes import helpers afresh, without the set-up's entry in `sys.modules`.
    return files | {"lessonpress.py": f"from {_PACKAGE}.stand_ins import *\n".encode()}


def _zipped(files: dict[str, bytes]) -> bytes:
    buffer = BytesIO()
    with ZipFile(buffer, "w") as archive:
        for path, data in sorted(files.items()):
            entry = ZipInfo(path)  # dated 1980
            entry.create_system = 3  # or Windows would write other bytes
            archive.writestr(entry, data, ZIP_DEFLATED)
    return buffer.getvalue()


def _packages(modules: tuple[str, ...]) -> dict[str, tuple[str, str]]:
    """The name and version to install for each module."""
    found = {}
    for module in modules:
        providers = set(_providers().get(module, ()))
        if len(providers) == 1 and _is_published(package := metadata.distribution(*providers)):
            found[module] = package.name, package.version
    return found


def _is_published(package: metadata.Distribution) -> bool:
    """A package from a folder or git must not be installed by name: PyPI's may be unrelated."""
    from_conda = (package.read_text("INSTALLER") or "").strip() == "conda"
    return from_conda or package.read_text("direct_url.json") is None


_providers = cache(metadata.packages_distributions)
