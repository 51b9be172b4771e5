"""An author who sells a course: a project folder, the `keys` commands and git."""

import contextlib
import subprocess

from click.testing import CliRunner
from paywall.buyer import Buyer

from lessonpress.cache.memo import Memo
from lessonpress.cli.keys import keys
from lessonpress.model.outputs import PRO, Output
from lessonpress.paywall.sealing import seal_outputs
from lessonpress.paywall.secret import find_vault

PAID = b"the paid words"


class Seller:
    def __init__(self, root):
        self.root = root
        self.ledger, self.secret = root / "keys.ledger", root / ".lessonpress-secret"
        (root / "content").mkdir(parents=True, exist_ok=True)
        if not (root / "content/site.yml").exists():
            (root / "content/site.yml").write_text("title: Shop\n")

    def keys(self, *arguments):
        with contextlib.chdir(self.root):
            result = CliRunner().invoke(keys, arguments, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.output

    def mint(self, count=1, out="keys.txt"):
        self.keys("new", str(count), "--out", out)
        return (self.root / out).read_text().splitlines()

    def git(self, *arguments):
        who = ["-c", "user.name=Author", "-c", "user.email=author@example.com"]
        return subprocess.run(
            ["git", *who, *arguments], cwd=self.root, check=True, capture_output=True, text=True
        ).stdout

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "-m", "Work")

    def sealed(self):
        """What a build would publish for one paid file."""
        vault = find_vault(self.root, building=True)
        memo = Memo(self.root, "sealing")
        with memo.session():
            outputs = seal_outputs(vault, [Output("a.html", memo.blobs.put(PAID), PRO)], memo)
            return {output.path: memo.blobs.get(output.blob) for output in outputs}

    def opens(self, key):
        return Buyer(self.sealed().__getitem__, key).read("a.html") == PAID
