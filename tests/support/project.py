"""A project on disk, written and built as an author would."""

import html
import os
import re
import subprocess
import sys
from contextlib import chdir
from textwrap import dedent

from click.testing import CliRunner

from lessonpress.cli import lessonpress


class Project:
    def __init__(self, root):
        self.root = root
        self.site = root / "site"
        self.write("content/site.yml", "title: Test site\n")
        self.write("content/trees/course.yml", "title: Trees\n")

    def write(self, path, content):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return file

    def lesson(self, body, script=None, name="01-one", front="title: One", course="trees"):
        """With one line of front matter, the body starts on line 4."""
        text = f"---\n{dedent(front).strip()}\n---\n{dedent(body).strip()}\n"
        if script is not None:
            imports = "from lessonpress import record, record_tree, save_fig\n"
            self.write(
                f"lessons_compute/{course}/{name}.py", imports + dedent(script).strip() + "\n"
            )
        return self.write(f"content/{course}/{name}.md", text)

    def command(self, *arguments):
        """Runs the command in this process. Returns its exit status and all that it printed."""
        with chdir(self.root):
            result = CliRunner().invoke(lessonpress, arguments, catch_exceptions=False)
        return result.exit_code, result.output

    def process(self, *arguments, env=None, **options):
        """Runs the command in a process of its own."""
        return subprocess.run(
            [sys.executable, "-m", "lessonpress", *arguments],
            cwd=self.root,
            env={**os.environ, **(env or {})},
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=300,
            **options,
        )

    def build(self, *arguments):
        status, printed = self.command("build", *arguments)
        assert status == 0, printed
        return printed

    def fails(self, *arguments):
        status, printed = self.command("build", *arguments)
        assert status == 1, printed
        return printed

    def page(self, path="trees/one", site="site"):
        return (self.root / site / path / "index.html").read_text("utf-8")

    def prose(self, path="trees/one", site="site"):
        """The HTML of a lesson's body."""
        body = self.page(path, site).split('<div class="prose">', 1)[1]
        return body.rsplit('</div>\n<footer class="lesson-footer"', 1)[0].strip()

    def text(self, path="trees/one", site="site"):
        """The words of a lesson's body."""
        return " ".join(html.unescape(re.sub(r"<[^>]*>", "", self.prose(path, site))).split())

    def files(self, site="site"):
        folder = self.root / site
        paths = sorted(path for path in folder.rglob("*") if path.is_file())
        return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
