"""Chooses the cells that readers get: none that is the instructor's, and as few answers as it can.

Whether the other cells can do without those is found by running them; see `trial`.
"""

import ast
import re
from collections.abc import Callable, Collection
from functools import cache

from lessonpress.cache.blobs import BlobStore
from lessonpress.model.downloads import Code
from lessonpress.model.paths import COMPUTE
from lessonpress.model.problems import Problem, listed
from lessonpress.model.results import Results
from lessonpress.stages.downloads.cells import ScriptCell, runnable, script_cells, syntax
from lessonpress.stages.downloads.jobs import CodeJob, Requirements, Selection
from lessonpress.stages.downloads.requirements import CodeScan, find_requirements
from lessonpress.stages.downloads.trial import Difference, Trial, try_download

Numbers = frozenset[int]
Differences = Callable[[Numbers], list[Difference]]  # from the page, without these cells

_EXITS = re.compile(r"\bsys\.exit\(|\bSystemExit\b")  # a kernel takes any exit for a failure
_MOST_TRIED_ALONE = 3  # answers; each try is a run of the script


def select(job: CodeJob, blobs: BlobStore) -> Selection:
    cells = script_cells(job.script.path, blobs.get(job.source))
    results = blobs.fetch(job.results, Results)

    @cache
    def required(absent: Numbers) -> Requirements:
        kept = (one for one in _code(job, cells, absent) if one.manner != "skipped")
        return find_requirements(job, CodeScan(syntax(one.text) for one in kept), absent, blobs)

    @cache
    def attempt(absent: Numbers) -> Trial:
        return try_download(job, cells, absent, required(absent), results, blobs)

    def differences(absent: Numbers) -> list[Difference]:
        return attempt(absent).differences if _before(absent, last) or not job.portable else []

    absent = _first_choice(job, cells)
    last = max((cell.number for cell in _running(cells) if cell.number not in absent), default=0)
    problems = [
        _cannot_close(first, job.script.path)
        for first, *rest in _groups(cells)
        if first.number in absent and any(cell.number not in absent for cell in rest)
    ]
    if job.time_limit and not problems:
        absent = _with_what_is_needed(job, absent, differences)
        problems = [] if job.portable else attempt(absent).outside
        problems = problems or _faults(cells, absent, differences(absent), attempt)
    code = [one for one in _code(job, cells, absent) if one.text]
    return Selection(blobs.store(code), results.makers, required(absent), tuple(problems))


def _running(cells: list[ScriptCell]) -> list[ScriptCell]:
    tops = (cell.written.header for cell in cells)
    return [c for c, top in zip(cells, tops, strict=True) if top.code and not top.options.skipped]


def _before(absent: Numbers, cell: int) -> Numbers:
    return frozenset(number for number in absent if number < cell)


def _first_choice(job: CodeJob, cells: list[ScriptCell]) -> Numbers:
    """The cells to leave out at first. An answer that defines a name for a later cell stays."""
    absent = set(job.held)
    names = {cell.number: _names(runnable([cell], ())) for cell in _running(cells) if absent}
    bound = {name for number in names.keys() - absent for name in names[number][0]}
    wanted: set[str] = set()
    for number, (binds, reads) in reversed(names.items()):
        if number in absent and job.held[number] != "private" and binds & wanted:
            absent.remove(number)
            wanted -= binds
        if number not in absent:
            wanted |= reads - binds - bound
    return frozenset(absent)


def _names(code: str) -> tuple[set[str], set[str]]:
    """Those that the code binds, and those that it reads."""
    binds: set[str] = set()
    reads: set[str] = set()
    for node in ast.walk(syntax(code)):
        match node:
            case ast.Name(name, ast.Load()):
                reads.add(name)
            case ast.Name(name) | ast.FunctionDef(name) | ast.ClassDef(name) | ast.arg(name):
                binds.add(name)
            case ast.alias(name, renamed):
                binds.add(renamed or name.partition(".")[0])
    return binds, reads


def _with_what_is_needed(job: CodeJob, absent: Numbers, differences: Differences) -> Numbers:
    """Answers are public, so those that later cells may build on can stay, folded."""
    while True:
        reach = max((one.cell for one in differences(absent)), default=0)
        spare = sorted(number for number in _before(absent, reach) if job.held[number] != "private")
        if not spare:
            return absent
        for number in reversed(spare) if len(spare) <= _MOST_TRIED_ALONE else ():
            if not differences(absent - {number}):
                return absent - {number}
        absent -= frozenset(spare)


def _faults(
    cells: list[ScriptCell],
    absent: Numbers,
    found: list[Difference],
    attempt: Callable[[Numbers], Trial],
) -> list[Problem]:
    if blamed := [one for one in found if _before(absent, one.cell)]:
        # Run the whole script too, to discount what differs between any two runs, such as timings.
        noise = {(one.cell, one.name) for one in attempt(frozenset()).differences}
        if real := [one for one in blamed if (one.cell, one.name) not in noise]:
            return [_cannot_do_without(real[0], cells, _before(absent, real[0].cell))]
    return [_cannot_run(one) for one in found if not one.name]


def _groups(cells: list[ScriptCell]) -> list[list[ScriptCell]]:
    groups: list[list[ScriptCell]] = []
    for cell in cells:
        if cell.continues:
            groups[-1].append(cell)
        else:
            groups.append([cell])
    return groups


def _code(job: CodeJob, cells: list[ScriptCell], absent: Collection[int]) -> list[Code]:
    kept = (group for group in _groups(cells) if any(one.number not in absent for one in group))
    return [_one_cell(job, group, absent) for group in kept]


def _one_cell(job: CodeJob, group: list[ScriptCell], absent: Collection[int]) -> Code:
    first, text = group[0], runnable(group, absent)
    numbers = tuple(cell.number for cell in group if cell.number not in absent)
    options = first.written.header.options
    may_fail = options.may_fail or bool(_EXITS.search(text))
    if options.skipped:
        return Code(text, numbers, "skipped")
    if any(job.held.get(number) == "answer" for number in numbers):
        return Code(text, numbers, "answer", may_fail)
    hidden = options.hidden or options.no_code or options.folded or first.number in job.folded
    return Code(text, numbers, "folded" if hidden and len(group) == 1 else "open", may_fail)


def _cannot_do_without(found: Difference, cells: list[ScriptCell], absent: Numbers) -> Problem:
    names = listed((_name(cells[number - 1]) for number in sorted(absent)), 4)
    effect = f"{found.name} differs from the page's" if found.name else "this code fails"
    return Problem.at(
        found.place,
        f"the notebook download leaves out the instructor's code ({names}), and then {effect}",
        "move what both need to a cell of its own, or the instructor's cell to the script's end",
        found.error,
    )


def _name(cell: ScriptCell) -> str:
    if label := cell.written.header.label:
        return f'the cell "{label}"'
    return f"cell {cell.place}" if cell.place else f"the cell at line {cell.written.line}"


def _cannot_run(found: Difference) -> Problem:
    return Problem.at(
        found.place,
        "this code fails in the notebook download, which has only the files that it carries",
        f'keep what it reads under {COMPUTE}/, named in the code and listed in "share"; '
        'or set "download: false"',
        found.error,
    )


def _cannot_close(opener: ScriptCell, path: str) -> Problem:
    message = "the notebook download leaves this cell out, but later cells are indented under it"
    return Problem(path, opener.written.line, message, 'give its last "if" or "with" a new cell')
