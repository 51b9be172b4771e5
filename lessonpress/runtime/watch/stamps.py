"""Cheap fingerprints of files, folders and links, to tell whether one has changed."""

import os
import stat
import sys
import time
from hashlib import file_digest, sha256

from lessonpress.runtime.watch.paths import PACKAGE, ProjectPaths, is_standard

ABSENT, FOLDER, SPECIAL, UNREADABLE = "absent", "folder", "special", "unreadable"
NO_CONTENT = (ABSENT, FOLDER, SPECIAL, UNREADABLE)

_MODULE_ENDINGS = (".py", ".pyc", ".so", ".pyd")
_SHARED_WITH_SCRIPTS = (
    *("model/results.py", "model/problems.py", "model/paths.py", "cache/blobs.py"),
    *("syntax/conflicts.py", "syntax/privacy.py", "syntax/safe_html.py"),
)

# On Windows `st_ctime` is the creation time, so the change time needs a system call.
if sys.platform == "win32":
    import ctypes
    import msvcrt

    _information = ctypes.WinDLL("kernel32").GetFileInformationByHandleEx
    _information.argtypes = [ctypes.c_void_p, ctypes.c_int, ctypes.c_void_p, ctypes.c_uint32]
    _FILE_BASIC_INFO = 0
    _TICKS_BEFORE_1970 = 116_444_736_000_000_000  # of 100 ns, from 1601

    def _changed_at(path: str, status: os.stat_result) -> int:
        """In nanoseconds; 0 if the file system does not say."""
        times = (ctypes.c_int64 * 5)()  # created, read, written, changed; then the attributes
        try:
            file = os.open(path, os.O_RDONLY)
        except OSError:
            return 0
        try:
            _information(msvcrt.get_osfhandle(file), _FILE_BASIC_INFO, times, ctypes.sizeof(times))
        finally:
            os.close(file)
        return max(int(times[3]) - _TICKS_BEFORE_1970, 0) * 100

else:

    def _changed_at(path: str, status: os.stat_result) -> int:
        return status.st_ctime_ns


def signature(path: str) -> tuple[str, bool]:
    """A file's size, times and inode, and whether any later write is sure to change them."""
    now = time.time_ns()
    try:
        status = os.stat(path)
    except PermissionError:
        return UNREADABLE, True
    except OSError, ValueError:
        return ABSENT, True
    if not stat.S_ISREG(status.st_mode):
        return FOLDER if stat.S_ISDIR(status.st_mode) else SPECIAL, True
    changed = _changed_at(path, status)
    # A second write within one tick of the file system's clock would leave the times as they are.
    tick = 50_000_000 if changed % 10_000_000 else 2_000_000_000
    stable = changed > 0 and all(abs(now - at) > tick for at in (status.st_mtime_ns, changed))
    return f"{status.st_size}:{status.st_mtime_ns}:{changed}:{status.st_ino}", stable


def content_digest(path: str) -> str:
    try:
        with open(path, "rb", buffering=0) as file:
            return file_digest(file, "sha256").hexdigest()[:32]
    except OSError:
        return UNREADABLE


def text_digest(*lines: str) -> str:
    return sha256("\n".join(lines).encode(errors="backslashreplace")).hexdigest()[:32]


def file_stamp(path: str) -> str:
    sig, stable = signature(path)
    return sig if stable else f"{sig} {content_digest(path)}"


def entries(folder: str) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as found:
            return sorted(found, key=lambda entry: entry.name)
    except OSError, ValueError:
        return []


def listing(folder: str) -> str:
    """Whether it is a folder, and then each entry as `name/kind`, all divided by NUL."""
    found = (entry for entry in entries(folder) if entry.name != "__pycache__")
    names = [f"{entry.name}/{'d' * _is_folder(entry)}{'l' * entry.is_symlink()}" for entry in found]
    return "\0".join([signature(folder)[0], *names])


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:  # a symlink loop
        return False


def link_stamp(paths: ProjectPaths, path: str) -> str:
    """What a link says and where it leads; nothing for a path with no link in it."""
    path, real = os.path.abspath(path), os.path.realpath(path)
    if os.path.islink(path):
        return text_digest(os.readlink(path), paths.name(real))
    return "" if real == path else text_digest(paths.name(real))


def modules_in(folder: str) -> dict[str, str]:
    """What could be imported from a folder: each name, and the forms in which it is there."""
    found: dict[str, str] = {}
    for entry in entries(folder):
        name = entry.name.partition(".")[0]
        if not name.isidentifier() or name == "__pycache__":
            continue
        if entry.name.endswith(_MODULE_ENDINGS):
            form = "module" + os.path.splitext(entry.name)[1]
        elif name != entry.name or not entry.is_dir():
            continue
        elif os.access(f"{entry.path}/__init__.py", os.F_OK):
            form = "package"
        elif name not in sys.stdlib_module_names:  # a folder such as site/ cannot shadow those
            form = "namespace"
        else:
            continue
        found[name] = found.get(name, "") + form
    return found


def modules_stamp(folder: str) -> str:
    return text_digest(str(modules_in(folder)))


def runtime_files() -> list[str]:
    """Our own code that runs in a script's process, from the package's folder."""
    files, folders = list(_SHARED_WITH_SCRIPTS), ["syntax/cells", "syntax/python", "runtime"]
    for folder in folders:
        for entry in entries(f"{PACKAGE}/{folder}"):
            if entry.name.endswith(".py"):
                files.append(f"{folder}/{entry.name}")
            elif entry.is_dir() and entry.name != "__pycache__":
                folders.append(f"{folder}/{entry.name}")
    return files


def installation_stamp(paths: ProjectPaths) -> str:
    """Changes when a package, or Lessonpress itself, is installed, upgraded or removed."""
    parts = [signature(f"{PACKAGE}/{name}")[0] for name in runtime_files()]
    for folder in paths.search:
        if not is_standard(folder):
            parts.append(modules_stamp(folder))
            for entry in entries(folder):
                if entry.name.endswith("-info"):
                    parts += [entry.name, signature(f"{entry.path}/RECORD")[0]]
    return text_digest(*parts)
