"""Prepares a reader's kernel: packages, files, paths, the stand-ins, the figure style and seeds.

A download's first cell runs this file by its path, so it cannot use relative imports.
"""

import atexit
import contextlib
import hashlib
import importlib.util
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any
from urllib.request import Request, urlopen

HERE = Path(__file__).parent
PROJECT = HERE.parent
_CHILD = """import sys
sys.path.append({project!a})
from {us}.seeding import seed_child
sys.path.pop()
seed_child()
"""


def set_up(names: dict[str, Any]) -> None:
    """`names` are the notebook's globals."""
    lesson = json.loads((HERE / "lesson.json").read_bytes())
    packages = lesson["packages"]
    if missing := [packages[name] for name in packages if not importlib.util.find_spec(name)]:
        _install(dict(missing))
    for path, (address, checksum) in lesson["fetch"].items():
        if not (PROJECT / path).exists():
            _fetch(address, checksum, PROJECT / path)
    script = PROJECT / lesson["script"]
    script.parent.mkdir(parents=True, exist_ok=True)
    script.touch()  # a spawned worker opens it, and its pool would hang if it were missing
    os.chdir(PROJECT / lesson["folder"])
    for folder in lesson["folders"]:
        with contextlib.suppress(OSError):  # it may only have looked like a folder's name
            Path(folder).mkdir(parents=True, exist_ok=True)
    folders = [str(PROJECT / folder) for folder in (*lesson["import_path"], ".")]
    sys.path[:] = dict.fromkeys([*folders, *sys.path])
    sys.argv = [str(script)]
    names["__file__"] = str(script)
    importlib.invalidate_caches()
    stand_ins = sys.modules["lessonpress"] = importlib.import_module(f"{HERE.name}.stand_ins")
    vars(stand_ins).update(figure_size=tuple(lesson["figure_size"]))
    if lesson["figure_style"]:
        _use_style(lesson["figure_style"])
    _seed(importlib.import_module(f"{HERE.name}.seeding"))
    print(f"Ready. The lesson's files are in {PROJECT.name}/")


def _seed(seeding: Any) -> None:
    """This kernel, and any Python that it starts."""
    seeding.seed_everything()
    folder = os.environ[seeding.TALLY] = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    Path(folder, "sitecustomize.py").write_text(_CHILD.format(project=str(PROJECT), us=HERE.name))
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [folder, os.getenv("PYTHONPATH")]))


def _install(versions: dict[str, str]) -> None:
    """The author's versions, or else the newest that suit this Python."""
    names = ", ".join(versions)
    print(f"Installing {names}...", flush=True)
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--prefer-binary"]
    for wanted in ([f"{name}=={version}" for name, version in versions.items()], [*versions]):
        attempt = subprocess.run(pip + wanted, capture_output=True, text=True, errors="replace")
        if attempt.returncode == 0:
            return
    raise RuntimeError(f"Install {names} yourself, then run this cell again.\n{attempt.stderr}")


def _fetch(address: str, checksum: str, file: Path) -> None:
    print(f"Fetching {file.name}...")
    advice = "Check your connection, or download this notebook again from the lesson's page."
    try:
        # Some hosts refuse Python's default User-Agent.
        with urlopen(Request(address, headers={"User-Agent": "Lessonpress"}), timeout=60) as answer:
            data = answer.read()
    except OSError as error:
        raise RuntimeError(f"{address} did not load: {error}. {advice}") from None
    if hashlib.sha256(data).hexdigest() != checksum:
        raise RuntimeError(f"{address} is not the file that the lesson used. {advice}")
    file.parent.mkdir(parents=True, exist_ok=True)
    unfinished = file.with_name(f"{file.name}.part")
    unfinished.write_bytes(data)
    unfinished.replace(file)


def _use_style(style: dict[Any, Any]) -> None:
    """Use the page's style, since the lesson's text may refer to its colours."""
    import matplotlib.pyplot as plt

    plt.close(plt.figure())  # a kernel applies settings of its own at the first figure
    plt.rcParams.update({key: value for key, value in style.items() if key in plt.rcParams})
