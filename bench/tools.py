"""The two tools under test, and a project of each to edit."""

import re
import subprocess
import sys
import venv
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from bench.workloads import SENTENCE, SETTING, write_workload

_PEER = ("zensical==0.1.9", "markdown-exec[ansi]==1.15.0")
_SHARED = ("pandas", "scikit-learn", "matplotlib", "numpy", "scipy")


@dataclass(frozen=True)
class Tool:
    name: str
    command: tuple[str, ...]
    lessons: str  # the folders that hold its prose and its code
    scripts: str

    def serve(self, port: int) -> list[str]:
        address = ["--port", str(port)] if self.name == "ours" else ["-a", f"127.0.0.1:{port}"]
        return [*self.command, "serve", *address]


OURS = Tool("ours", (sys.executable, "-m", "lessonpress"), "content", "lessons_compute")


def zensical(environment: Path) -> Tool:
    """Installed on first use, in an environment of its own with our versions of the libraries."""
    programs = environment.resolve() / ("Scripts" if sys.platform == "win32" else "bin")
    if not any(programs.glob("zensical*")):
        venv.create(environment, with_pip=True)
        same = [f"{name}=={metadata.version(name)}" for name in _SHARED]
        subprocess.run([programs / "pip", "install", "--quiet", *_PEER, *same], check=True)
    return Tool("zensical", (str(programs / "zensical"),), "docs", "docs")


class Project:
    def __init__(
        self, tool: Tool, workload: str, folder: Path, seed: int, corpus: Path | None, size: int = 0
    ) -> None:
        self.tool, self.folder, self._edits = tool, folder, 0
        if corpus:
            options = ["--seed", str(seed), *(["--lessons", str(size)] if size else [])]
            subprocess.run(
                [sys.executable, corpus, tool.name, workload, folder, *options], check=True
            )
        else:
            write_workload(tool.name, workload, folder, seed, size)
        self.lesson = min((folder / tool.lessons).glob("*/[0-9]*.md"))

    @property
    def address(self) -> str:
        """Of the lesson that is edited."""
        slug = self.lesson.stem.partition("-")[2] if self.tool.name == "ours" else self.lesson.stem
        return f"{self.lesson.parent.name}/{slug}/"

    def page(self) -> str:
        return (self.folder / "site" / self.address / "index.html").read_text("utf-8")

    def edit_sentence(self) -> str:
        """Returns what the page must show afterwards."""
        self._edits += 1
        sentence = SENTENCE.replace("0", str(self._edits))
        _replace(self.lesson, SENTENCE.replace("0", r"\d+"), sentence)
        return sentence

    def edit_script(self) -> str:
        self._edits += 1
        held_out = 450 + self._edits  # of 1,500 rows
        script = min((self.folder / self.tool.scripts).glob(f"*/{self.lesson.stem}.*"))
        _replace(script, SETTING.replace("0.3", r"[\d.]+"), SETTING.replace("0.3", str(held_out)))
        return str(1500 - held_out)


def _replace(path: Path, pattern: str, text: str) -> None:
    edited, count = re.subn(pattern, text, path.read_text("utf-8"))
    assert count == 1, f"{path} has no line like {pattern}"
    path.write_text(edited, "utf-8")
