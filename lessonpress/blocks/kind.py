"""What a kind of block accepts, and what each stage does with it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from lessonpress.document import Node
from lessonpress.notes import Notes
from lessonpress.scope import Resolver
from lessonpress.templating.fragment import Renderer


@dataclass(frozen=True)
class Block:
    render: Renderer
    # A name is one word, kept in `Node.text`; a title is inline Markdown, kept in `Node.title`.
    argument: Literal["none", "name", "title"] = "none"
    needs: str = ""  # what the argument is, when the block cannot do without it
    options: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()
    shape: Callable[[Node, Notes], Node] | None = None  # at parse: checks and arranges its body
    resolve: Resolver | None = None  # by default, its title and body are filled in
    numbered: bool = False
    anchored: bool = False
