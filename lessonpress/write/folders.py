"""Brings a folder to a wanted set of files, touching only what differs."""

# Strings and `os`, not pathlib: these loops visit every file of the site in every build.
# ruff: noqa: PTH102, PTH106, PTH108, PTH123

import os
from collections.abc import Mapping
from pathlib import Path

from lessonpress.cache.blobs import Blob, Shelf
from lessonpress.cache.tables import read_table, write_table


def written_files(cache: Path) -> dict[str, str]:
    """The digest of each file that we wrote, by its signature, which any edit changes."""
    return read_table(cache / "written", dict[str, str]) or {}


def remember_written(cache: Path, *folders: "Folder") -> None:
    files = (file for folder in folders for file in folder.files.values())
    write_table(cache / "written", {signature: digest for signature, digest in files if digest})


class Folder:
    def __init__(self, path: Path, known: Mapping[str, str]) -> None:
        self.path = f"{path}/"
        self.files: dict[str, tuple[str, str | None]] = {}  # signature and digest, by path
        self.folders: list[str] = [""] if path.is_dir() else []
        for folder in self.folders:
            for entry in os.scandir(self.path + folder):
                if entry.is_dir(follow_symlinks=False):
                    self.folders.append(f"{folder}{entry.name}/")
                else:
                    signature = _signature(os.lstat(entry.path))
                    self.files[folder + entry.name] = signature, known.get(signature)

    def holds(self, wanted: Mapping[str, Blob]) -> bool:
        return (
            self.files.keys() == wanted.keys()
            and all(self.files[path][1] == blob.digest for path, blob in wanted.items())
            and len(self.folders) == len(_folders_of(wanted))
        )

    def update(self, wanted: Mapping[str, Blob], shelf: Shelf) -> None:
        for path, (_, digest) in list(self.files.items()):
            if path not in wanted or wanted[path].digest != digest:
                os.unlink(self.path + path)
                del self.files[path]
        needed = _folders_of(wanted)
        for folder in sorted(set(self.folders) - needed, reverse=True):
            os.rmdir(self.path + folder)
        for folder in sorted(needed - set(self.folders)):
            os.mkdir(self.path + folder)
        self.folders = list(needed)
        for path, blob in wanted.items():
            if path not in self.files:
                data = shelf.get(blob)
                with open(self.path + path, "wb") as file:
                    file.write(data)
                self.files[path] = _signature(os.lstat(self.path + path)), blob.digest


def _signature(stat: os.stat_result) -> str:
    return f"{stat.st_ino} {stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns}"


def _folders_of(paths: Mapping[str, Blob]) -> set[str]:
    folders = {""}
    for path in paths:
        while (path := path[: path.rfind("/", 0, -1) + 1]) not in folders:
            folders.add(path)
    return folders
