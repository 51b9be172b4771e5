"""What each step is given, and what it hands to the next."""

from typing import Literal

from msgspec import Struct

from lessonpress.cache.blobs import Blob
from lessonpress.model.problems import Origin, Problem
from lessonpress.model.results import Script, Touches
from lessonpress.runtime.watch.stamps import FOLDER

# Why a cell is kept from readers. A "private" one never goes. The others go if later cells need
# them: an "answer", and one whose only results are values that private sections have "quoted".
Held = Literal["private", "answer", "quoted"]


class User(Struct, frozen=True, gc=False):
    """A lesson that can show a script's results."""

    origin: Origin
    body: Blob
    asked: Blob | None
    alias: str = ""  # its name for them in `uses`


class PlacingJob(Struct, frozen=True, gc=False):
    """The one job that sees instructor sections, in order to leave their code behind."""

    own: User
    others: tuple[User, ...]
    script: Script
    results: Blob
    paid: bool


class Placement(Struct, frozen=True, gc=False):
    held: dict[int, Held]
    folded: tuple[int, ...]
    problems: tuple[Problem, ...]


class CodeJob(Struct, frozen=True, gc=False):
    """It holds no prose, so that editing the lesson's text causes no new trial run."""

    held: dict[int, Held]
    folded: tuple[int, ...]
    script: Script
    source: Blob  # the script's
    results: Blob
    reads: tuple[Blob, ...]
    # Not opened; a folder has `stamps.FOLDER` for its digest.
    probed: tuple[Blob, ...]
    listed: tuple[Blob, ...]
    touches: Touches
    portable: bool
    shared: tuple[Blob, ...]  # unless it is portable, all that `share` lists
    time_limit: float  # for each trial; with 0 there is none


class Requirements(Struct, frozen=True, gc=False):
    """The files, folders and packages that the chosen cells need."""

    files: tuple[Blob, ...] = ()
    folders: tuple[str, ...] = ()  # from the working directory
    imports: tuple[str, ...] = ()  # top-level modules, other than the project's own
    draws_trees: bool = False
    listed: tuple[Blob, ...] = ()  # files and folders that only a listing shows
    named_folders: tuple[str, ...] = ()  # from the project's root; the code spells them out

    @property
    def carried(self) -> list[Blob]:
        return [*self.files, *(file for file in self.listed if file.digest != FOLDER)]


class Selection(Struct, frozen=True, gc=False):
    cells: Blob | None = None  # list[Code]
    makers: dict[str, int] = {}  # the cell that makes each "figure NAME" and "record KEY"
    required: Requirements = Requirements()
    problems: tuple[Problem, ...] = ()


class PackingJob(Struct, frozen=True, gc=False):
    lesson: str
    script: Script
    required: Requirements
    paid: bool
    url: str  # of the site; empty when it has none


class Packed(Struct, frozen=True, gc=False):
    code: Blob | None = None  # of the set-up cell, without its title
    fetched: dict[str, Blob] = {}  # files to publish, by their path in the site
    versions: dict[str, str] = {}  # of the packages that made the page's numbers
    too_large: tuple[str, str] | None = None  # message and hint
