"""`::: cell LABEL`: a script cell's caption, code and output.

A notebook's own cells are named `#1`, `#2`… by their place among its code cells.
"""

import re
from itertools import chain

from markupsafe import Markup
from msgspec.structs import replace

from lessonpress.blocks.block import Block
from lessonpress.blocks.static import wrap
from lessonpress.model.diagnostics import Diagnostics
from lessonpress.model.document import Node, may_see, plain, walk
from lessonpress.model.payloads import Fence, Made, Payload
from lessonpress.model.problems import Mistake, listed, nearest
from lessonpress.model.results import Cell, CellOutput
from lessonpress.syntax.privacy import open_solution, sections_in
from lessonpress.syntax.scope import Scope
from lessonpress.theme.fragment import Fragment
from lessonpress.theme.highlighting import listing
lazy from lessonpress.syntax.markup.inlines import inlines
lazy from lessonpress.syntax.markup.rich_text import rich_text

FORM_TITLE = re.compile(r"#\s?@title\b(.*?)(\{.*\})?\s*$", re.MULTILINE)  # Colab's


class ShownCell(Payload, frozen=True):
    cell: Cell


def _shape(node: Node, report: Diagnostics) -> Node:
    if node.children:
        hint = 'close it on the next line with ":::"; its caption is "#| caption:" in the script'
        report.add(node.children[0].line, "a cell block has no text of its own", hint)
    return replace(node, children=())


def _resolve(node: Node, scope: Scope) -> Node:
    cell = _find(scope.text(node.text, node.line), scope)
    flags = dict(node.options)
    if cell.options.no_code:
        flags["nocode"] = ""
    if cell.options.folded:
        flags["fold"] = ""
    if "nooutput" in flags:
        cell = replace(cell, outputs=())
    _check_may_show(cell, scope)
    cell = replace(cell, outputs=tuple(map(_typeset, cell.outputs)))
    caption = _caption(cell, node.line, scope)
    return replace(node, children=caption, payload=ShownCell(cell), options=flags)


def _typeset(output: CellOutput) -> CellOutput:
    if output.kind not in ("markdown", "latex"):
        return output
    try:
        return replace(output, text=rich_text(output.text, is_tex=output.kind == "latex"))
    except Mistake as mistake:
        message = f"in this cell's output, {mistake.message}"
        raise Mistake(message, mistake.hint, output.text[:500]) from None


def _check_may_show(cell: Cell, scope: Scope) -> None:
    name = f'the cell "{cell.label}"' if cell.label else "this cell"
    options, here = cell.options, scope.audience
    if options.hidden:
        hint = 'remove this block, or the "# hide", option or tag that hides the cell'
        raise Mistake(f"{name} is hidden, so it cannot be shown", hint)
    if not may_see(here, options.audience):
        message = f'{name} is tagged "{options.audience}", and would be published here'
        raise Mistake(message, f'put this block inside "::: {options.audience}"')
    shown = [output.text for output in cell.outputs if output.kind == "markdown"]
    for _, audience in chain(sections_in(cell.caption, mid_line=True), *map(sections_in, shown)):
        if not may_see(here, audience):
            message = f'"::: {audience}" hides nothing in the caption or output of {name}'
            raise Mistake(message, f'put the cell inside "::: {audience}", or the words in `code`')
    is_on_request = scope.in_spoiler or (options.folded and options.output_folded)
    if options.solution and here == "free" and not is_on_request:
        raise open_solution(name)


def _find(label: str, scope: Scope) -> Cell:
    cells = scope.results.cells
    is_own = scope.script == scope.report.origin.path and re.fullmatch(r"#[1-9]\d{0,5}", label)
    if is_own and int(label[1:]) <= len(cells):
        return cells[int(label[1:]) - 1]
    labelled = {cell.label: cell for cell in cells if cell.label}
    if label in labelled:
        return labelled[label]
    if not scope.script:
        raise scope.missing("cell", label, (), "")
    has = f"; it has {listed(labelled)}" if labelled else ""
    hint = f'start a cell of {scope.script} with "# %%" and "#| label: {label}"{has}'
    raise Mistake(f'no cell is labelled "{label}"', nearest(label, labelled, hint))


def _caption(cell: Cell, line: int, scope: Scope) -> tuple[Node, ...]:
    """Its nodes take the block's line; a problem in it is told where the caption is written."""
    if not cell.caption:
        return ()
    problems = scope.report.problems
    before = len(problems)
    nodes = inlines(cell.caption, line, {"report": scope.report})
    if any(node.kind == "footnote" for node in walk(nodes)):
        raise Mistake("a cell's caption cannot cite a footnote", "cite it in the lesson's text")
    filled = scope.fill(nodes)
    for index, problem in enumerate(problems[before:], before):
        if scope.script.endswith(".py"):
            problems[index] = replace(problem, path=scope.script, line=cell.caption_line, cell=0)
        elif scope.script == problem.path and not cell.label:
            problems[index] = replace(problem, line=cell.caption_line)
        else:
            problems[index] = replace(
                problem, detail=f"in {scope.script}: #| caption: {cell.caption}"
            )
    return filled


def _render(node: Node, page: Fragment) -> str:
    cell, options = node.payload_as(ShownCell).cell, node.options
    outputs = [(o, _output(o, n, cell, node, page)) for n, o in enumerate(cell.outputs, 1)]
    shows_code = "nocode" not in options and bool(cell.code)
    if not (shows_code or outputs or node.children):
        return ""
    title = FORM_TITLE.match(cell.code)
    return page.template(
        "blocks/cell.html",
        node=node,
        code=Markup(listing(f"{cell.code}\n", "python")) if shows_code else "",
        folded="fold" in options,
        title=cell.options.summary or (title[1].strip() if title else ""),
        output_folded=cell.options.output_folded and bool(outputs),
        outputs=outputs,
    )


def _output(output: CellOutput, number: int, cell: Cell, node: Node, page: Fragment) -> Markup:
    """The HTML of the outputs that the template does not set itself."""
    if output.figure:
        alt = cell.options.alt or output.figure.description
        alt = alt or plain(node.children) or page.say("cell_figure")
        return page.figure(output.figure, f"cell.{cell.label or cell.number}.{number}", alt)
    # HTML was cleaned when it was displayed, and the other two when they were typeset.
    return Markup(output.text if output.kind in ("html", "markdown", "latex") else "")


def _made(node: Node) -> Made:
    folded = not node.options.keys().isdisjoint(("fold", "nocode"))
    return Made("cell", str(node.payload_as(ShownCell).cell.number), folded)


def _static(node: Node) -> list[Node]:
    code = replace(wrap("fence", node.payload_as(ShownCell).cell.code), payload=Fence("python"))
    shown = () if "nocode" in node.options else (code,)
    return [Node("source", children=shown, payload=_made(node), title=node.children)]


CELL = Block(
    "cell",
    _render,
    _static,
    "name",
    needs="the label of a cell in the script",
    flags=("nocode", "nooutput", "fold"),
    shape=_shape,
    resolve=_resolve,
    made=_made,
    assets=("cells.css",),
    anchored=True,
)
