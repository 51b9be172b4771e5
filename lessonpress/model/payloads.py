"""What each core kind of node holds beside its text and children. A block defines its own."""

from typing import Literal

from msgspec import Struct


class Payload(Struct, frozen=True, gc=False, forbid_unknown_fields=True):
    pass


class Paragraph(Payload, frozen=True):
    tight: bool = False  # an item of a list with no empty lines


class Heading(Payload, frozen=True):
    level: int
    underlined: bool = False  # written with `---` beneath it


class List(Payload, frozen=True):
    start: int | None = None  # None for bullets
    outline: bool = False  # each item is one line, with perhaps a list under it


class Alignment(Payload, frozen=True):
    side: str = ""


class Link(Payload, frozen=True):
    href: str
    title: str = ""
    label: str = ""  # of the definition that it cites


class Attachment(Payload, frozen=True):
    media_type: str
    suffix: str
    content: bytes
    size: tuple[int, int]


class Tag(Payload, frozen=True):
    attributes: dict[str, str | None]
    closed: bool = False  # it ends in `/>`


class Fence(Payload, frozen=True):
    language: str


class Maths(Payload, frozen=True):
    display: bool
    mathml: str


class Value(Payload, frozen=True):
    expression: str
    place: str  # where its records were made
    is_number: bool = False


class Wall(Payload, frozen=True):
    section: int  # from 1, among its lesson's paid sections


class Words(Payload, frozen=True):
    values: dict[str, str]


class Made(Payload, frozen=True):
    """The result of a script that a block shows."""

    kind: Literal["cell", "figure", "record"]
    name: str  # a cell's is its number
    folded: bool = False  # the page does not show a cell's code outright

    @property
    def key(self) -> str:
        """As in `Results.makers`."""
        return f"{self.kind} {self.name}"
