"""What the fuzzers build lessons from, and what must hold for every lesson."""

from hypothesis import strategies as st

PAID, TEACHER = "zzpaidzz", "zzteacherzz"
MARKUP = '<i id="zz">\'&\\ *a* $b$ << n >></script>'
RECORDS = {
    "n": 3,
    "x": 0.25,
    "big": 1e308,
    "huge": 2**63,
    "nan": float("nan"),
    "none": None,
    "yes": True,
    "empty": "",
    "text": MARKUP,
    "address": "javascript:alert(1)",
    "list": [1, 2.5, 3],
    "dict": {"a": 1, "3": "c", "in": {"b": [1]}},
    "rows": [{"k": 1, "v": 0.5, "t": MARKUP}, {"k": 2, "v": None, "t": "b"}],
    "tree": {"q": MARKUP, "yes": {"leaf": "a"}, "no": {"leaf": "b", "note": MARKUP}},
}
INLINE = [
    *" \n\t\xa0\0\f\x1c\x85\u2028\ufeff\U000f0000*_`$[]()<>!#|\\{}^&\"'=:.-~/%?1aé²",
    *["word", "**", "~~", "``", "$$", "\\[", "\\]", "\\(", "\\)", "[[", "]]", "<<", ">>", "\\<<"],
    *["<< n >>", "<< text >>", "<< assert n >>", "<< row.k >>", "[[leaf]]", "[[leaf|", "[^a]"],
    *["[r]", "[a][r]", "![", "](", "](#)", "](/)", "](//[)", "](%00)", "](https://a.example/"],
    *["<b>", "</b>", '<a href="', '">', "<a href=/ ", '<img src="', "<!--", "-->", "<code>"],
    *["</code>", "<br/>", "<https://a.example>", "&amp;", "&#0;", "&#xD800;", "{#a}", "$x^2$"],
    *["\\frac", "\\text{", "\\begin{align}", "\\end{align}", "\\left(", "\\newcommand{\\a}", "\\a"],
]
LINES = [
    *["", "", "", "# T", "### H", "---", "===", "- a", "1. {root} a", "> q", "    code", "\ta"],
    *["- [x] a\n- [ ] b", "| a | b |\n|---|---|", "```", "~~~", "```py fill", "````", "$$", "\\["],
    *["<div>", "</div>", "<pre>", "</pre>", "<script>", "</script>", "<!--", "-->", "<?", "?>"],
    *["[^a]: note", "[^b]:", "[r]: /", "[r]:", '[r]: / "', '"', "\\begin{align}", "\\end{align}"],
]
OPENINGS = [
    *["note", "tip A title", "example << n >>", "definition leaf", "exercise minutes=5", "answer"],
    *["quiz", "quiz answer=x", "quiz answer=big", "table rows", 'table rows columns="k:.1f as K"'],
    *["slider rows by=k", "slider rows by=t", "tree tree", "pro", "instructor", "note id=a"],
]
OPTIONS = [
    *["id=", "rows=", "columns=", "by=", "start=", "format=", "answer=", "tolerance=", "minutes="],
    *[
        "trace",
        "label=",
        " ",
        " ",
        '"',
        "'",
        "“",
        "k",
        "v",
        ",",
        ":",
        "1e999",
        "9" * 30,
        "<<",
        ">>",
    ],
    *[*RECORDS, "<< text >>", "<< none >>"],
]


def joined(pieces, most, between=""):
    return st.lists(st.sampled_from(pieces), max_size=most).map(between.join)


def blocks(extra=(), headings=True):
    """Lines of any kind, in blocks that open and close in pairs."""
    line = st.sampled_from([*LINES, *extra]) | joined([*INLINE, *extra], 7)
    if not headings:  # the wall lists a paid section's parts
        line = line.filter(lambda text: "##" not in text and not _underlines(text))
    opening = st.sampled_from(OPENINGS)
    opening |= st.tuples(opening, joined(OPTIONS, 4)).map(" ".join)
    return st.recursive(
        st.lists(line, max_size=4).map("\n".join),
        lambda inner: (
            st.tuples(opening, inner).map(lambda block: "::: {}\n{}\n\n:::".format(*block))
            | st.lists(inner, min_size=2, max_size=3).map("\n".join)
            | st.tuples(st.sampled_from(["> ", "  ", "    "]), inner).map(_indented)
        ),
        max_leaves=4,
    )


def _underlines(text):
    return any(set(line.strip()) == {"-"} for line in text.split("\n"))


def _indented(pair):
    prefix, text = pair
    return "- a\n" * (prefix == "  ") + "\n".join(prefix + line for line in text.split("\n"))


def check_pressed(pressed):
    """Problems have a place, and no recorded text has become markup."""
    assert all(problem.line > 0 and problem.message for problem in pressed.problems)
    if pressed.problems:
        return
    for path, content in (pressed.free | pressed.paid).items():
        if path.endswith(".html"):
            assert b'<i id="zz">' not in content
            assert b'href="javascript:' not in content


def check_private(pressed, written=""):
    """No paid word is in a free file, and no word of the instructor's is in any."""
    if pressed.problems:
        return
    for files, words in ((pressed.free, (PAID, TEACHER)), (pressed.paid, (TEACHER,))):
        leaks = [p for p, data in files.items() for w in words if w.encode() in p.encode() + data]
        assert not leaks, f"{leaks}\n{written}"
