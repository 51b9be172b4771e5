"""Any placeholder, in any place, is filled or refused with a line."""

from bad_input.pieces import INLINE, PAID, RECORDS, check_pressed, check_private, joined
from bad_input.press import press
from hypothesis import given
from hypothesis import strategies as st

VALUES = [*RECORDS, "0", "1", "-1", "9", "0.5", "1e999", "10**300", "'a'", '">>"', "[]", "()"]
VALUES += ["'\\ud800'", "'\\N{X}'", "0x" + "f" * 900, "true", "__len", "self", "é", "ﬁ", "None"]
FORMS = [
    f"{{}} {operator} {{}}"
    for operator in [
        "+",
        "-",
        "*",
        "/",
        "//",
        "%",
        "**",
        "<",
        "==",
        "!=",
        "in",
        "and",
        "or",
        "~",
        "|",
        ">>",
    ]
]
FORMS += [f"{name}({{}}, {{}})" for name in ("min", "sum", "round", "plural", "len")]
FORMS += [f"{name}({{}})" for name in ("max", "sum", "round", "abs", "len", "-", "not ", "")]
FORMS += ["{}[{}]", "{}[{}:]", "{}[::{}]", "{}.a", "{}.v", "{}.0", "[{}, {}]", "{} if {}"]
FORMS += ["{} if {} else 1", "len(*{})", "round(**{})", "{}.__class__", "({}, {})"]
FORMATS = [*"0159.,_+- #z<>^=%bcdefgnsxé²٣{}", "99", "101"]
PLACES = [
    *[
        "{}",
        "## {}",
        "*{}*",
        "| a |\n|---|\n| {} |",
        "$x^{{{}}}$",
        "$\\text{{{}}}$",
        "$\\color{{{}}}x$",
    ],
    *["[{}](/)", "[a]({})", "[a](#{})", "[a](https://a.example/{})", '[a](/ "{}")', "![{}](/a)"],
    *["```py fill\n{}\n```", "<div>{}</div>", '<a href="{}">a</a>', "<b title='{}'>a</b>"],
    *["<div title={}>\n</div>", "::: note {}\n:::", '::: exercise minutes="{}"\n:::'],
    *['::: quiz answer="{}"\nQ\n:::', "::: table {}\n:::", '::: table rows columns="{}"\n:::'],
    *["::: slider rows by=k\n{}\n:::", "::: tree {}\n:::", "a[^a]\n\n[^a]: {}"],
    "::: definition {}\nA\n:::",
]

expressions = st.recursive(
    st.sampled_from(VALUES),
    lambda inner: st.builds(str.format, st.sampled_from(FORMS), inner, inner),
    max_leaves=4,
)
insides = st.one_of(
    expressions,
    expressions.map("assert {}".format),
    st.tuples(expressions, joined(FORMATS, 4)).map(":".join),
    joined([*VALUES, *INLINE], 5),
)
placeholders = insides.map("<< {} >>".format)
shown = st.builds("<< {}:{} >>".format, expressions, st.sampled_from(["", ".0f", ".1%", ".1e"]))


@given(shown, shown, expressions, st.sampled_from(["<", ">", "==", "!="]), expressions)
def test_a_claim_beside_any_values(one, other, left, sign, right):
    check_pressed(press(f"{one}, 0, 1, {other}. << assert ({left}) {sign} ({right}) >>", RECORDS))


@given(st.sampled_from(PLACES), joined(INLINE, 2), placeholders, joined(INLINE, 2))
def test_a_placeholder_in_the_body(place, before, placeholder, after):
    body = place.format(before + placeholder + after)
    pressed = press(f"{body}\n\n::: pro\n<< paid >>\n:::", {**RECORDS, "paid": PAID})
    check_pressed(pressed)
    check_private(pressed)


@given(st.sampled_from(["title: >\n  {}", "title: A\nsummary: {}", "title: A\n{}"]), placeholders)
def test_a_placeholder_in_the_front_matter(front, placeholder):
    check_pressed(press("Text.", RECORDS, front=front.format(placeholder)))
