"""Seeds whatever the author left unseeded, so that builds and downloads draw the same numbers.

An author's own seed always wins, and gives the numbers that it gives under plain Python.
"""

import operator
import os
import random
import sys
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, partial, wraps
from hashlib import sha256
from importlib.machinery import SourceFileLoader
from itertools import count
from pathlib import Path
from threading import current_thread, main_thread
from types import FrameType
from typing import Any

from .import_hooks import when_imported

# Not 0 or 42: unseeded noise would then repeat the data that the author drew with that seed.
SEED = 1_873_204_559
TALLY = "LESSONPRESS_TALLY"  # names a folder in which the Pythons that a script starts are counted

# Each library's shared generator.
_SHARED: dict[str, Callable[[Any, int], object]] = {
    # Not `numpy.random.seed`, which a build wraps to notice the author's own seed.
    "numpy.random": lambda numpy, seed: numpy.mtrand._rand.seed(seed),
    "torch": lambda torch, seed: torch.manual_seed(seed),
    "tensorflow": lambda tensorflow, seed: tensorflow.random.set_seed(seed),
    "polars": lambda polars, seed: polars.set_random_seed(seed),
}
_shared_python: random.Random = random.seed.__self__  # type: ignore[attr-defined]
_before_libraries: list[Any] = []  # its state, while an installed package is being imported
_seed = SEED
_given: Counter[str] = Counter()
listeners: list[Callable[[FrameType], None]] = []  # called for each unseeded generator


def seed_everything(seed: int = SEED) -> None:
    global _seed
    _seed = seed
    _given.clear()
    _shared_python.seed(seed)
    for name in _SHARED.keys() & sys.modules.keys():
        _seed_shared(name, sys.modules[name])
    _adapt_libraries()


def seed_child() -> None:
    """Seed a child Python from its command line, and from how often that command has run."""
    words = getattr(sys, "orig_argv", sys.argv)[1:]
    if any("multiprocessing-fork" in word or "loky" in word for word in words):
        seed_everything()  # a worker repeats the script's top level, and each task brings a seed
        return
    # Folders differ from one machine to the next.
    command = [Path(word).name for word in words if word.endswith(".py") or os.sep not in word]
    for turn in count():
        digest = sha256(ascii([command, turn]).encode()).hexdigest()[:16]
        with suppress(FileExistsError):
            Path(os.environ[TALLY], digest).touch(exist_ok=False)
            break
    seed_everything(int(digest, 16) % 2**32)


def _seed_shared(name: str, library: Any) -> None:
    _SHARED[name](library, _seed)


@cache
def _adapt_libraries() -> None:
    _adapt_python()
    SourceFileLoader.create_module = _before_import  # type: ignore[assignment, method-assign]
    for name in _SHARED.keys() - sys.modules.keys():
        when_imported(name, partial(_seed_shared, name))
    when_imported("numpy.random", _adapt_numpy)
    when_imported("sqlite3", _adapt_sqlite)
    when_imported("joblib", _adapt_joblib)
    when_imported("multiprocessing.process", _adapt_process)
    when_imported("multiprocessing.pool", _adapt_pool)
    when_imported("concurrent.futures.process", _adapt_executor)


def _next_seed(caller_name: str, bits: int = 32) -> int:
    """Each caller has its own count, so that a library's draws do not shift the author's."""
    _given[caller_name] += 1
    digest = sha256(f"{_seed} {caller_name} {_given[caller_name]}".encode()).digest()
    return int.from_bytes(digest, "big") % (1 << bits)


def _entropy(caller: FrameType, bits: int) -> int:
    for listener in listeners:
        listener(caller)
    return _next_seed(f"{caller.f_globals.get('__name__')} {caller.f_code.co_name}", bits)


def _adapt_python() -> None:
    original = random.Random.seed

    @wraps(original)
    def seed(generator: random.Random, a: Any = None, version: int = 2) -> None:
        caller = sys._getframe(1)
        while caller.f_back and caller.f_globals.get("__name__") in ("random", __name__):
            caller = caller.f_back
        # Python's own uses, such as the names of temporary files, must stay unpredictable.
        module = str(caller.f_globals.get("__name__")).partition(".")[0]
        if a is None and module not in sys.stdlib_module_names:
            a = _entropy(caller, 128)
        original(generator, a, version)
        if _before_libraries and generator is _shared_python:  # a library may seed it on purpose
            _before_libraries[0] = random.getstate()

    random.Random.seed = seed  # type: ignore[assignment, method-assign]
    random.seed = _shared_python.seed


def _before_import(loader: Any, _spec: object) -> None:
    """Some packages draw as they load, and a build and a kernel load them at different times."""
    if _before_libraries or "-packages" not in loader.path or current_thread() != main_thread():
        return
    load = loader.exec_module

    def load_without_drawing(module: Any) -> None:
        _before_libraries.append(random.getstate())
        try:
            load(module)
        finally:
            random.setstate(_before_libraries.pop())

    loader.exec_module = load_without_drawing


def _adapt_numpy(numpy: Any) -> None:
    # A private hook: NumPy calls it to seed every generator that is given no seed.
    numpy.bit_generator.randbits = lambda bits: _entropy(sys._getframe(1), bits)


def _adapt_sqlite(sqlite: Any) -> None:
    original = sqlite.connect

    @wraps(original)
    def connect(*arguments: Any, **options: Any) -> Any:
        database = original(*arguments, **options)
        draw = random.Random(_next_seed("sqlite")).getrandbits
        database.create_function("random", 0, lambda: draw(64) - 2**63)
        return database

    sqlite.connect = sqlite.dbapi2.connect = connect


class _Task:
    """A task may go to any worker, so it carries its own seed."""

    def __init__(self, function: Callable[..., Any], seed: int) -> None:
        self.function, self.seed, self.home = function, seed % 2**32, os.getpid()

    def __call__(self, /, *arguments: Any, **options: Any) -> Any:
        if os.getpid() != self.home:
            seed_everything(self.seed)
        return self.function(*arguments, **options)


def _seeded(items: Iterable[Any], make: Callable[[int, Any], Any]) -> Iterable[Any]:
    """Lazy only if the items are, since pools and progress bars ask for their length."""
    made = (make(*pair) for pair in enumerate(items, _next_seed("task")))
    return list(made) if hasattr(items, "__len__") else made


def _adapt_joblib(joblib: Any) -> None:
    original = joblib.Parallel.__call__

    @wraps(original)
    def call(parallel: Any, iterable: Iterable[Any]) -> Any:
        if parallel.n_jobs not in (None, 1):
            iterable = _seeded(iterable, lambda seed, job: (_Task(job[0], seed), *job[1:]))
        return original(parallel, iterable)

    joblib.Parallel.__call__ = call


def _adapt_process(module: Any) -> None:
    original = module.BaseProcess.start

    @wraps(original)
    def start(process: Any) -> None:
        # The number of pool workers depends on the machine, and must not shift other seeds.
        caller_name = f"process {sys._getframe(1).f_globals.get('__name__')}"
        process.run = _Task(partial(type(process).run, process), _next_seed(caller_name))
        try:
            original(process)
        finally:
            del process.run

    module.BaseProcess.start = start


def _adapt_executor(module: Any) -> None:
    module.ProcessPoolExecutor.submit = _for_one(module.ProcessPoolExecutor.submit)


def _adapt_pool(module: Any) -> None:
    module.Pool.apply_async = _for_one(module.Pool.apply_async)
    for name in ("map", "map_async", "imap", "imap_unordered", "starmap", "starmap_async"):
        setattr(module.Pool, name, _for_each(getattr(module.Pool, name), "star" in name))


def _for_one(original: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(original)
    def submit(pool: Any, /, *arguments: Any, **options: Any) -> Any:
        function, *rest = arguments or [options.pop("func")]
        return original(pool, _Task(function, _next_seed("task")), *rest, **options)

    return submit


def _for_each(original: Callable[..., Any], spreads: bool) -> Callable[..., Any]:
    @wraps(original)
    def map_(pool: Any, func: Any, iterable: Iterable[Any], *rest: Any, **options: Any) -> Any:
        def make(seed: int, item: Any) -> Any:
            task = _Task(func, seed)
            return (partial(task, *item),) if spreads else partial(task, item)

        return original(pool, operator.call, _seeded(iterable, make), *rest, **options)

    return map_
