"""Sets up `.venv` if it is missing or out of date, then runs a task in it.

python dev.py build     publish the course to site/
python dev.py test      run the tests; further words go to pytest
python dev.py lint      run ruff, mypy, Biome and tsc (the last two need Node.js 26)
python dev.py bench     time builds beside Zensical
python dev.py ...       anything else goes to `lessonpress`, as in `python dev.py serve`
"""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def run(*arguments: str) -> None:
    call(str(PYTHON), "-m", *arguments)


def call(*command: str) -> None:
    process = subprocess.Popen(command, cwd=ROOT)
    try:
        process.wait()
    except KeyboardInterrupt:
        process.wait()  # it got the Ctrl-C too, and is tidying up
    if process.returncode:
        sys.exit(process.returncode)


def install(extra: str) -> None:
    wanted, stamp = (ROOT / "pyproject.toml").read_bytes(), VENV / f"installed-{extra}"
    made_by = VENV / f"python-{sys.version_info.major}.{sys.version_info.minor}"
    if not (PYTHON.exists() and made_by.exists()):
        venv.create(VENV, clear=True, with_pip=True, symlinks=os.name != "nt")
        made_by.touch()
    if not stamp.exists() or stamp.read_bytes() != wanted:
        print(f"Installing into {VENV.name} (once; a minute or two) …", flush=True)
        run("pip", "install", "--quiet", "--editable", f".[{extra}]")
        stamp.write_bytes(wanted)


def lint_browser_code() -> None:
    npm = shutil.which("npm")  # finds npm.cmd on Windows
    if not npm:
        sys.exit("Linting the JavaScript and CSS needs Node.js 26, and npm is not on the PATH.")
    wanted, stamp = (ROOT / "package.json").read_bytes(), ROOT / "node_modules/.installed"
    if not stamp.exists() or stamp.read_bytes() != wanted:
        call(
            npm, "install", "--engine-strict", "--ignore-scripts", "--no-package-lock", "--no-audit"
        )
        stamp.write_bytes(wanted)
    call(npm, "run", "--silent", "lint")


def main(task: str = "--help", *arguments: str) -> None:
    if task in ("-h", "--help"):
        print(__doc__)
    elif sys.version_info < (3, 15):
        sys.exit(f"Lessonpress needs Python 3.15 or newer, and this is {sys.version.split()[0]}.")
    elif task == "test":
        install("test")
        run("pytest", "--numprocesses=auto", "--dist=loadfile", *arguments)
    elif task == "lint":
        install("lint")
        run("ruff", "check")
        run("ruff", "format", "--check")
        run("mypy")
        lint_browser_code()
    elif task == "bench":
        install("course")
        run("bench", *arguments)
    else:
        install("course")
        run("lessonpress", task, *arguments)


if __name__ == "__main__":
    main(*sys.argv[1:])
