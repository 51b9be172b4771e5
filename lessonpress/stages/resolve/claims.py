"""Reports claims that are false, and those that the numbers shown beside them contradict."""

from collections.abc import Iterator, Sequence

from lessonpress.model.document import Node, plain
from lessonpress.model.problems import Mistake
from lessonpress.stages.resolve.contradictions import Shown, check_equals, check_unequals
from lessonpress.stages.resolve.sentences import Sentence, passages
from lessonpress.syntax.expressions.rounding import NUMBER
from lessonpress.syntax.scope import Scope

_LONGEST_QUOTE = 2_000
_NEARBY = 12  # numbers on each side of a claim, so that a long table takes no quadratic time


def check_claims(body: Sequence[Node], scope: Scope) -> None:
    quotes: dict[int, str] = {}
    reported = set()  # a slider repeats its claims for each row
    for node, words, own, nearby in _in_context([*body, *scope.plain_texts], scope):
        claim = scope.evaluated[id(node)]
        quotes[id(node)] = quote = f"“{words[-_LONGEST_QUOTE:]}”\n"
        if not claim.value or (node.line, claim.expression) in reported:
            continue
        try:
            check_equals(claim, own)
            check_unequals(claim, own, nearby)
        except Mistake as mistake:
            reported.add((node.line, claim.expression))
            scope.report.add(node.line, mistake.message, mistake.hint, quote + claim.looked_up())
        # A gap of "0.0" is no surprise in a sentence whose claim allows for none.
        for shown in own:
            if shown.source and shown.source.is_difference():
                scope.advice.pop((shown.source.node.line, shown.source.expression), None)
    for key, claim in scope.evaluated.items():
        if claim.node.kind == "claim" and not claim.value:
            scope.report.add(
                claim.node.line,
                f"this claim is false: {claim.expression}",
                "reword the sentence and its claim to fit the results, or mend the script",
                quotes.get(key, "") + claim.looked_up(),
            )


def _in_context(
    nodes: Sequence[Node], scope: Scope
) -> Iterator[tuple[Node, str, list[Shown], list[Shown]]]:
    """Each claim, with its sentence's words and numbers, and the values near it in its passage."""
    last: list[Sentence] = []
    for passage in passages(nodes):
        claims = {id(piece) for one in passage for piece in one if piece.kind == "claim"}
        if any(map(plain, passage)):
            last = passage
        elif last:  # a claim on its own is about the words before it
            passage = [*last[-_NEARBY:], *passage]
        if not claims:
            continue
        numbers = [list(_numbers(sentence, scope)) for sentence in passage]
        values = [shown for found in numbers for shown in found if shown.source]
        words, own, end = "", list[Shown](), 0
        for sentence, found in zip(passage, numbers, strict=True):
            if spoken := plain(sentence):
                words, own = spoken, found[-2 * _NEARBY :]
            end += sum(1 for shown in found if shown.source)
            nearby = values[max(end - _NEARBY, 0) : end + _NEARBY]
            yield from ((piece, words, own, nearby) for piece in sentence if id(piece) in claims)


def _numbers(sentence: Sentence, scope: Scope) -> Iterator[Shown]:
    for piece in sentence:
        written = list(NUMBER.finditer(piece.text)) if piece.kind != "comment" else []
        if piece.kind != "value":
            yield from (Shown(match, None) for match in written)
        elif len(written) == 1 and id(piece) in scope.evaluated:
            yield Shown(written[0], scope.evaluated[id(piece)])
