"""The files that a build publishes, and for whom."""

from typing import Literal

from msgspec import Struct

from lessonpress.cache.blobs import Blob
from lessonpress.model.problems import Problem

# "public" is the site; the other two show every section, and are never deployed.
Edition = Literal["public", "instructor", "preview"]

SEALED = "pro/"  # the site's folder for key slots and encrypted files
PRO = "pro"  # the product that "::: pro" sections belong to


class Output(Struct, frozen=True, array_like=True, gc=False):
    path: str  # from the site's root
    blob: Blob
    # Whose key seals it; empty if it is free. A sealed file is asked for by its `path`.
    product: str = ""


class Rendered(Struct, frozen=True, gc=False):
    outputs: tuple[Output, ...] = ()
    problems: tuple[Problem, ...] = ()


def combined(*parts: Rendered) -> Rendered:
    return Rendered(
        tuple(output for part in parts for output in part.outputs),
        tuple(problem for part in parts for problem in part.problems),
    )
