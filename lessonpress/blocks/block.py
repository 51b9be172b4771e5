"""What a kind of block accepts, what it may hold, and what each stage does with it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal

from lessonpress.model.diagnostics import Diagnostics
from lessonpress.model.document import Node
from lessonpress.model.payloads import Made
from lessonpress.syntax.scope import Resolver
from lessonpress.theme.fragment import Renderer


@dataclass(frozen=True)
class Block:
    kind: str
    render: Renderer  # as HTML
    static: Callable[[Node], Iterable[Node]]  # as core nodes, for every other format

    # A name is one word, kept in `Node.text`; a title is inline Markdown, kept in `Node.title`.
    argument: Literal["none", "name", "title"] = "none"
    needs: str = ""  # what the argument is, when the block cannot do without it
    options: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()
    any_option: bool = False  # `render` then refuses those that it does not use

    shape: Callable[[Node, Diagnostics], Node] | None = None  # at parse: checks and arranges it
    resolve: Resolver = lambda node, scope: scope.filled(node)
    made: Callable[[Node], Made] | None = None  # the result of a script that it shows
    assets: tuple[str, ...] = ()  # its folder's CSS and JavaScript, in the order that they load

    numbered: Literal["", "by lesson", "by part"] = ""
    anchored: bool = False
    hides_answer: bool = False  # its body becomes a `spoiler`, which is not searched or downloaded
    holds_paid: bool = False  # a wall may stand in its body; if not, it cannot hold itself either
    repeats: bool = False  # it fills its body several times, with names of its own
    defines_term: bool = False  # its title and body go into the glossary
