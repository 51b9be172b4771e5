"""What a kind of block accepts, and what each stage does with it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from lessonpress.model.diagnostics import Diagnostics
from lessonpress.model.document import Node
from lessonpress.syntax.scope import Resolver
from lessonpress.theme.fragment import Renderer


@dataclass(frozen=True)
class Block:
    render: Renderer
    # A name is one word, kept in `Node.text`; a title is inline Markdown, kept in `Node.title`.
    argument: Literal["none", "name", "title"] = "none"
    needs: str = ""  # what the argument is, when the block cannot do without it
    options: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()
    shape: Callable[[Node, Diagnostics], Node] | None = (
        None  # at parse: checks and arranges its body
    )
    resolve: Resolver | None = None  # by default, its title and body are filled in
    numbered: bool = False
    anchored: bool = False
    assets: tuple[str, ...] = ()  # its folder's CSS and JavaScript, in the order that they load
