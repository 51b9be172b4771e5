"""The processes that scripts are forked from, as the engine sees them."""

import json
import subprocess
import sys
import threading
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import msgspec

from lessonpress.runtime.launch.messages import Cancel, Ended, Job, Preload
from lessonpress.runtime.watch.stamps import installation_stamp
from lessonpress.runtime.watch.territory import Territory
from lessonpress.stages.compute.environment import script_environment, search_path, start_method
from lessonpress.stages.compute.wants import Wants

_MOST_IDLE = 3
_PROGRAM = (
    "import json, sys; sys.path[:] = json.loads(sys.argv[1]);"
    "from lessonpress.runtime.launch.parent import main; main(*sys.argv[2:])"
)


class Surroundings(msgspec.Struct, frozen=True):
    env: dict[str, str]
    search: list[str]
    start: str
    installation: str


def _surroundings(root: Path) -> Surroundings:
    search = search_path()
    installation = installation_stamp(Territory(str(root), search))
    return Surroundings(script_environment(), search, start_method(), installation)


class Parent:
    def __init__(self, root: Path, surroundings: Surroundings) -> None:
        self.libraries: frozenset[str] = frozenset()
        self._surroundings = surroundings
        self.jobs: set[str] = set()
        self.outdated = False
        self._reading = threading.Lock()
        search, start = surroundings.search, surroundings.start
        # Apart from our process group: it must live to clean up when the whole group is killed.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _PROGRAM, json.dumps(search), start],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=root,
            env=surroundings.env,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )

    def suits(self, surroundings: Surroundings) -> bool:
        alive = self._process.poll() is None
        return alive and not self.outdated and self._surroundings == surroundings

    def send(self, request: Preload | Job | Cancel) -> None:
        assert self._process.stdin
        with suppress(OSError):  # if it has died, its jobs hear so from `_await_reply`
            self._process.stdin.write(msgspec.json.encode(request) + b"\n")
            self._process.stdin.flush()

    def start(self, job: Job, deliver: Callable[[Ended], None]) -> threading.Thread:
        """No thread is left while nothing runs, so that the engine stays free to fork."""
        self.jobs.add(job.folder)
        self.send(job)
        thread = threading.Thread(target=self._await_reply, args=[deliver], daemon=True)
        thread.start()
        return thread

    def _await_reply(self, deliver: Callable[[Ended], None]) -> None:
        assert self._process.stdout
        with self._reading:
            if line := self._process.stdout.readline():
                ended = msgspec.json.decode(line, type=Ended)
            else:
                ended = Ended(min(self.jobs), "exit", self._process.wait(), 0)
            self.jobs.remove(ended.folder)
        deliver(ended)

    def close(self) -> None:
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.close()
        if not self.jobs:
            self._process.kill()  # it has nothing to clean up
        self._process.wait()
        if not self.jobs and self._process.stdout:
            self._process.stdout.close()


class Parents:
    """A parent only ever loads more, so one that has too much for a script is passed over."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._parents: list[Parent] = []  # the one used last comes last
        self._surroundings: Surroundings | None = None

    def look_again(self) -> None:
        """Once a build is enough: a package that changes later shows in the script's journal."""
        self._surroundings = None

    def loading(self, wants: Wants) -> Parent:
        now = self._surroundings = self._surroundings or _surroundings(self._root)
        usable = [parent for parent in self._parents if parent.suits(now)]
        fitting = [parent for parent in usable if parent.libraries <= wants.libraries]
        chosen = max(fitting, key=lambda p: len(p.libraries), default=None)
        chosen = chosen or Parent(self._root, now)
        chosen.libraries = wants.libraries
        chosen.send(Preload(wants.modules))
        others = [parent for parent in self._parents if parent is not chosen]
        kept = [parent for parent in others if parent in usable][1 - _MOST_IDLE :]
        for parent in others:
            if parent not in kept and not parent.jobs:
                parent.close()
                self._parents.remove(parent)
        self._parents = [*(parent for parent in self._parents if parent is not chosen), chosen]
        return chosen

    def stand_by(self, wanted: list[Wants]) -> None:
        common = Counter(one.libraries for one in wanted).most_common(_MOST_IDLE)
        # The largest first, or one parent would grow out of each set into the next.
        for libraries in sorted(dict(common), key=len, reverse=True):
            modules = (name for one in wanted if one.libraries == libraries for name in one.modules)
            self.loading(Wants(libraries, tuple(dict.fromkeys(modules))))

    def close(self) -> None:
        while self._parents:
            self._parents.pop().close()
