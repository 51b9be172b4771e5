"""Starts and talks to fork servers. `runtime/launch/fork_server.py` is the other end."""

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
from lessonpress.runtime.watch.paths import ProjectPaths
from lessonpress.runtime.watch.stamps import installation_stamp
from lessonpress.stages.compute.environment import script_environment, search_path, start_method
from lessonpress.stages.compute.preloads import Preloads

_MOST_IDLE = 3
_PROGRAM = (
    "import json, sys; sys.path[:] = json.loads(sys.argv[1]);"
    "from lessonpress.runtime.launch.fork_server import main; main(*sys.argv[2:])"
)


class LaunchConfig(msgspec.Struct, frozen=True):
    env: dict[str, str]
    search: list[str]
    start: str
    installation: str


def _current_config(root: Path) -> LaunchConfig:
    search = search_path()
    installation = installation_stamp(ProjectPaths(str(root), search))
    return LaunchConfig(script_environment(), search, start_method(), installation)


class ForkServerClient:
    def __init__(self, root: Path, config: LaunchConfig) -> None:
        self.libraries: frozenset[str] = frozenset()
        self._config = config
        self.jobs: set[str] = set()
        self.outdated = False
        self._reading = threading.Lock()
        search, start = config.search, config.start
        # In its own process group: it must survive to clean up when the whole group is killed.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _PROGRAM, json.dumps(search), start],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=root,
            env=config.env,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )

    def suits(self, config: LaunchConfig) -> bool:
        alive = self._process.poll() is None
        return alive and not self.outdated and self._config == config

    def send(self, request: Preload | Job | Cancel) -> None:
        assert self._process.stdin
        with suppress(OSError):  # if it has died, `_await_reply` fails its jobs
            self._process.stdin.write(msgspec.json.encode(request) + b"\n")
            self._process.stdin.flush()

    def start(self, job: Job, deliver: Callable[[Ended], None]) -> threading.Thread:
        """One reader thread per job, so that none is left when the engine forks page workers."""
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


class ForkServerPool:
    """A server cannot unimport, so a script never gets one with libraries that it does not use."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._servers: list[ForkServerClient] = []  # least recently used first
        self._config: LaunchConfig | None = None

    def refresh_config(self) -> None:
        """Once a build is enough: a package that changes later shows in the script's journal."""
        self._config = None

    def acquire(self, preloads: Preloads) -> ForkServerClient:
        now = self._config = self._config or _current_config(self._root)
        usable = [server for server in self._servers if server.suits(now)]
        fitting = [server for server in usable if server.libraries <= preloads.libraries]
        chosen = max(fitting, key=lambda p: len(p.libraries), default=None)
        chosen = chosen or ForkServerClient(self._root, now)
        chosen.libraries = preloads.libraries
        chosen.send(Preload(preloads.modules))
        others = [server for server in self._servers if server is not chosen]
        kept = [server for server in others if server in usable][1 - _MOST_IDLE :]
        retired = [server for server in others if server not in kept and not server.jobs]
        self._servers = [*(server for server in others if server not in retired), chosen]
        for server in retired:
            server.close()
        return chosen

    def prewarm(self, wanted: list[Preloads]) -> None:
        common = Counter(one.libraries for one in wanted).most_common(_MOST_IDLE)
        # The largest first, or one server would be reused for each larger set in turn.
        for libraries in sorted(dict(common), key=len, reverse=True):
            modules = (name for one in wanted if one.libraries == libraries for name in one.modules)
            self.acquire(Preloads(libraries, tuple(dict.fromkeys(modules))))

    def close(self) -> None:
        while self._servers:
            self._servers.pop().close()
