"""Brings a folder to a wanted set of files, touching only what differs."""

# Strings and `os`, not pathlib: these loops visit every file of the site in every build.
# ruff: noqa: PTH102, PTH106, PTH108, PTH113, PTH123

import os
from collections.abc import Mapping
from pathlib import Path

from msgspec import Struct

from lessonpress.cache.blobs import Blob, BlobStore, digest
from lessonpress.cache.tables import read_table, write_table


class File(Struct, frozen=True, gc=False):
    signature: str  # any edit changes it
    date: int  # in whole seconds, as HTTP has it
    digest: str | None  # known only for a file that is as we wrote it


class Record(Struct, frozen=True):
    """The files that earlier builds wrote, so that they need not be read to be recognised."""

    digests: dict[str, str] = {}  # by signature
    date: int = 0  # the latest that any file was given


def read_record(cache: Path) -> Record:
    return read_table(cache / "written", Record) or Record()


def keep_record(cache: Path, date: int, *folders: Folder) -> None:
    files = (file for folder in folders for file in folder.files.values())
    write_table(cache / "written", Record({f.signature: f.digest for f in files if f.digest}, date))


class Folder:
    def __init__(self, path: Path, record: Record) -> None:
        self.path = f"{path}/"
        self.files: dict[str, File] = {}
        self.folders: list[str] = [""] if path.is_dir() else []
        for folder in self.folders:
            for entry in os.scandir(self.path + folder):
                if entry.is_dir(follow_symlinks=False):
                    self.folders.append(f"{folder}{entry.name}/")
                else:
                    signature, date = _signature_and_date(entry.path)
                    known = record.digests.get(signature)
                    self.files[folder + entry.name] = File(signature, date, known)

    def digest(self, path: str) -> str | None:
        """Reads the file only if the record does not know it."""
        file = self.files.get(path)
        if file and not file.digest and os.path.isfile(self.path + path):
            return digest(Path(self.path, path).read_bytes())
        return file.digest if file else None

    def holds(self, wanted: Mapping[str, Blob]) -> bool:
        return (
            self.files.keys() == wanted.keys()
            and all(self.files[path].digest == blob.digest for path, blob in wanted.items())
            and len(self.folders) == len(_folders_of(wanted))
        )

    def update(
        self, wanted: Mapping[str, Blob], dates: Mapping[str, int], blobs: BlobStore
    ) -> None:
        for path, file in list(self.files.items()):
            if path not in wanted or wanted[path].digest != file.digest:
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
                data = blobs.get(blob)
                with open(self.path + path, "wb") as stream:
                    stream.write(data)
            elif self.files[path].date == dates[path]:
                continue
            os.utime(self.path + path, (dates[path], dates[path]))
            self.files[path] = File(*_signature_and_date(self.path + path), blob.digest)


def _signature_and_date(path: str) -> tuple[str, int]:
    stat = os.lstat(path)
    return f"{stat.st_ino} {stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns}", int(stat.st_mtime)


def _folders_of(paths: Mapping[str, Blob]) -> set[str]:
    folders = {""}
    for path in paths:
        while (path := path[: path.rfind("/", 0, -1) + 1]) not in folders:
            folders.add(path)
    return folders
