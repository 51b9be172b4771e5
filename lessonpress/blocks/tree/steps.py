"""A tree's steps: read from the author's list or written from the tree, and what each reveals."""

import re
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from lessonpress.blocks.tree.layout import Layout
from lessonpress.blocks.tree.nodes import ANSWERS, Path, Tree
from lessonpress.model.diagnostics import Diagnostics
from lessonpress.model.document import Node
from lessonpress.model.payloads import Payload
from lessonpress.model.problems import Mistake, nearest

Say = Callable[..., str]

LAST = -1
_NAMES = re.compile(r"\{([^{}]*)(\}?)\s*")
_WORDS = ("root", *ANSWERS, "all")
_PATHS = "name nodes by their answers, as in {root} or {yes.no, no}; {yes.all} is a whole branch"


class Step(Payload, frozen=True):
    paths: tuple[Path, ...]  # of the nodes that it names


def paths_of(step: Node) -> tuple[Path, ...]:
    return step.payload_as(Step).paths


def read(body: Sequence[Node], report: Diagnostics) -> tuple[Node, ...]:
    body = [node for node in body if not _is_comment(node)]
    if not body:
        return ()
    if len(body) > 1 or body[0].kind != "list":
        hint = 'write "1. {root} …" for each, and put other text outside the block'
        raise Mistake("a tree's body is a numbered list of steps, or nothing", hint)
    steps = []
    for item in body[0].children:
        with report.at(item.line):
            steps.append(_read_step(item))
    return tuple(steps)


def _is_comment(node: Node) -> bool:
    return node.kind == "raw" and all(
        piece.kind == "comment" or (piece.kind == "text" and not piece.text.strip())
        for piece in node.children
    )


def _read_step(item: Node) -> Node:
    body, paths = item.children, []
    words = body[0].children if body and body[0].kind == "paragraph" else ()
    if words and words[0].kind == "text" and (names := _NAMES.match(words[0].text)):
        if not names[2]:
            raise Mistake('the "{" that opens this step is not closed', _PATHS)
        paths = [_read_path(name) for name in names[1].replace(",", " ").split()]
        rest = words[0].text[names.end() :]
        words = (replace(words[0], text=rest), *words[1:]) if rest else words[1:]
        body = (replace(body[0], children=words), *body[1:])
    return Node("step", item.line, "", body, Step(tuple(paths)))


def _read_path(name: str) -> Path:
    path = name.lower().split(".")
    path = path[1:] if path[0] == "root" else path
    for answer in path[:-1] if path[-1:] == ["all"] else path:
        if answer not in ANSWERS:
            hint = _PATHS if answer in _WORDS else nearest(answer, _WORDS, _PATHS)
            raise Mistake(f'"{name}" is not a path of answers', hint)
    return tuple(path)


def read_start(text: str, written: int) -> int:
    if text == "last":
        return LAST
    if text and not (re.fullmatch(r"[1-9]\d{0,3}", text) and int(text) <= (written or int(text))):
        raise Mistake(f'this tree has no step "{text}"', "start= takes a step's number, or last")
    return int(text or 1)


def check(step: Node, tree: Tree) -> None:
    for path in paths_of(step):
        found = whole = tuple(answer for answer in path if answer != "all")
        while found not in tree.nodes:
            found = found[:-1]
        if found != whole:
            hint = f'"{".".join(found) or "root"}" is already a leaf: {tree.nodes[found].title}'
            raise Mistake(f'this tree has no node "{".".join(whole)}"', hint)


def write(tree: Tree, layout: Layout, say: Say) -> tuple[Node, ...]:
    """The root, then a step for each question on show, which reveals where its answers lead."""
    if not tree.depth:
        return ()

    def outcome(path: Path) -> str:
        node = tree.nodes[path]
        return say("tree_step_predicts" if node.q is None else "tree_step_asks", text=node.title)

    def step(text: str, paths: Sequence[Path]) -> Node:
        return Node("step", children=(Node("text", text=text),), payload=Step(tuple(paths)))

    steps = [step(say("tree_step_first", question=tree.root.q), [()])]
    for path in layout.open_questions:
        yes, no = tree.children(path)
        question = tree.nodes[path].q
        text = say("tree_step_answers", question=question, yes=outcome(yes), no=outcome(no))
        steps.append(step(text, [yes, no]))
    if layout.folded:
        text = say("tree_step_rest", depth=tree.depth, count=f"{tree.leaves[()]:,}")
        steps.append(step(text, []))
    return tuple(steps)


class Story:
    """When each node appears, and at which steps it stands out."""

    def __init__(self, tree: Tree, steps: Sequence[Node], start: int) -> None:
        self.steps = steps
        self.last = max(len(steps), 1)
        self.start = self.last if start == LAST else min(start, self.last)
        self._appears: dict[Path, int] = {}
        self._stressed: dict[Path, list[int]] = {}
        for number, step in enumerate(steps, 1):
            self._appears.setdefault((), number)
            for path in (p for name in paths_of(step) for p in _named(name, tree)):
                self._stressed.setdefault(path, []).append(number)
                for length in range(len(path) + 1):  # a node brings those above it
                    self._appears.setdefault(path[:length], number)

    def state(self, path: Path) -> tuple[str, str]:
        """The classes and attributes of anything that comes and goes with this node."""
        # What no step names still belongs to the tree, so the last step shows it.
        appears, stressed = self._appears.get(path, self.last), self._stressed.get(path, [])
        classes = " tree-later" * (appears > self.start) + " tree-new" * (self.start in stressed)
        attributes = f' data-from="{appears}"' if self.last > 1 else ""
        if stressed:
            attributes += f' data-new="{" ".join(map(str, stressed))}"'
        return classes, attributes


def _named(path: Path, tree: Tree) -> list[Path]:
    if path[-1:] != ("all",):
        return [path]
    return [other for other in tree.nodes if other[: len(path) - 1] == path[:-1]]
