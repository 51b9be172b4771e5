"""What a script's run leaves behind: all that the engine ever knows of the author's code."""

from typing import Any, Literal

from msgspec import Struct

from lessonpress.cache.blobs import Blob
from lessonpress.model.document import Audience
from lessonpress.model.problems import Problem


class Script(Struct, frozen=True):
    """A `.py` or `.ipynb` file to run."""

    path: str
    # Its working directory: the project root, or its own folder for a notebook that is a lesson.
    folder: str = "."


class Record(Struct, frozen=True):
    stored: Any
    place: str  # where it was recorded, as `Problem.place` spells it
    as_json: bool = False  # for integers past 64 bits, which the cache's own format cannot hold

    @property
    def value(self) -> Any:
        """None, bool, int, float, str, and lists and str-keyed dicts of these."""
        if not self.as_json:
            return self.stored
        import json

        return json.loads(self.stored)


class Figure(Struct, frozen=True):
    light: Blob  # SVG
    dark: Blob
    width: int  # CSS pixels
    height: int
    description: str = ""  # made from the plot's title and axis labels; the last resort for alt
    place: str = ""


class Frame(Struct, frozen=True):
    """A DataFrame as a cell shows it: formatted, and cut short when long."""

    header: tuple[tuple[str, ...], ...]
    rows: tuple[tuple[str, ...], ...]
    index_columns: int  # how many leading columns label their row
    numeric: tuple[bool, ...]  # for each column
    size: tuple[int, int]  # rows and columns before the cut
    cut: bool


class CellOutput(Struct, frozen=True):
    kind: Literal["text", "html", "markdown", "latex", "frame", "figure"]
    text: str = ""
    frame: Frame | None = None
    figure: Figure | None = None


class CellOptions(Struct, frozen=True):
    """What a cell's tags, its `#|` options and its `# hide` come to."""

    hidden: bool = False  # it runs, and is never shown
    no_code: bool = False
    no_output: bool = False
    folded: bool = False  # its code opens on request
    output_folded: bool = False
    skipped: bool = False  # it does not run
    may_fail: bool = False  # its error is its output
    audience: Audience = "free"  # the widest that may see it
    solution: bool = False  # only an answer, or a paid or instructor section, may show it
    summary: str = ""  # the words that open its folded code
    alt: str = ""  # for its figures


class Cell(Struct, frozen=True):
    number: int  # from 1, among the code cells alone: new prose in a notebook changes nothing here
    code: str  # as written, without its `# %%`, its `#|` options and its hidden lines
    label: str = ""
    caption: str = ""  # Markdown with placeholders
    options: CellOptions = CellOptions()
    outputs: tuple[CellOutput, ...] = ()
    caption_line: int = 0  # in the script; in a notebook, within the cell


class Results(Struct, frozen=True):
    records: dict[str, Record] = {}
    figures: dict[str, Figure] = {}
    cells: tuple[Cell, ...] = ()
    layout: str = ""  # of the notebook that the places refer to; see `source.layout`
    makers: dict[str, int] = {}  # the cell that made each "record KEY" and "figure NAME"
    warnings: tuple[Problem, ...] = ()  # for every build to repeat
    advice: tuple[Problem, ...] = ()  # for `lessonpress check`


# Who opened, looked for or listed each of the project's files and folders: code cells, by their
# number from 1, and helpers that did so while they were imported, by their path.
Touches = dict[str, tuple[int | str, ...]]


class Run(Struct, frozen=True):
    """The compute stage's answer for one script."""

    results: Blob | None  # `Results`; None when the script failed
    problems: tuple[Problem, ...] = ()
    reads: tuple[str, ...] = ()  # the project's helpers and data that it was seen to read
    probed: tuple[str, ...] = ()  # those that it looked for by name, but did not open
    listed: tuple[str, ...] = ()  # those in a folder that it listed or globbed, but did not open
    touches: Touches = {}
    portable: bool = True  # all its reads were seen, and it does not mind where the project is
    outside: tuple[str, ...] = ()  # the files that it read outside the project
    altered: tuple[str, ...] = ()  # those of `reads` that it went on to change
