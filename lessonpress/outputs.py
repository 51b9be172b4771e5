"""The files that a build publishes, and for whom."""

from typing import Literal

from msgspec import Struct

from lessonpress.cache.blobs import Blob
from lessonpress.problems import Problem

# "public" is the site; the other two show every section, and are never deployed.
Edition = Literal["public", "instructor", "preview"]

SEALED = "pro/"  # the site's folder for key slots and encrypted files


class Output(Struct, frozen=True, array_like=True, gc=False):
    path: str  # from the site's root
    blob: Blob
    paid: bool = False  # published only sealed; `path` is then the name it is asked for by


class Rendered(Struct, frozen=True, gc=False):
    outputs: tuple[Output, ...] = ()
    problems: tuple[Problem, ...] = ()
