"""The slips that people make in a lesson. Each changes a list of lines, or of cells, in place.

Left out, because each gives a sound lesson that an author could have meant:
- two `:::` lines added or lost, so that all still pair up;
- private text, or half a cell, moved out from under the marker, tag or option that kept it back;
- a section pasted into a fence that is there to show Markdown.
"""

import re

FENCE, MARKER, PRIVATE = r"\s*(```|~~~)", r":::", r"::: (pro|instructor)$"
CLOSER = r"(-->|\$\$|</\w+>)$"
SPELLINGS = [
    *["::: {Name}", "::: {NAME}", ":::{name}", ":::: {name}", ":::  {name} ", ":::\xa0{name}"],
    *["::: {name}s", "::: {swapped}", ":: {name}", ": : : {name}", ";;; {name}", "：：： {name}"],
    *["::: {{.{name}}}", "::: {{{name}}}", "::: note {name}", "::: note {{.{name}}}"],
    *["::: tip {Name} only", "::: {name}:", "::: {name} :::", "\u200b::: {name}", "!!! {name}"],
    *["<!-- {name} -->", "# ::: {name}", "- ::: {name}", "> ::: {name}", "\\::: {name}"],
]
TAG_SPELLINGS = ["{Name}", "{NAME}", " {name}", "{name}s", "{name}-only", "for_{name}", "{swapped}"]


def _line(chance, lines, pattern):
    found = [n for n, line in enumerate(lines) if re.match(pattern, line)]
    return chance.choice(found) if found else None


def _at(pattern):
    """Makes a slip of a function that changes `lines` at `n`, a line that matches."""

    def slip(change):
        def apply(chance, lines):
            if (n := _line(chance, lines, pattern)) is not None:
                change(chance, lines, n)

        apply.__name__ = change.__name__
        return apply

    return slip


def _spelt(form, name):
    swapped = name[0] + name[2] + name[1] + name[3:] if len(name) > 3 else f"{name}s"
    return form.format(name=name, Name=name.title(), NAME=name.upper(), swapped=swapped)


@_at(FENCE)
def drop_fence(chance, lines, n):
    del lines[n]


@_at(FENCE)
def double_fence(chance, lines, n):
    lines.insert(n, lines[n])


@_at(FENCE)
def mistype_fence(chance, lines, n):
    lines[n] = chance.choice([lines[n][1:], "`" + lines[n], lines[n] + ".", "'''", "~~~"])


@_at(MARKER)
def drop_marker(chance, lines, n):
    del lines[n]


@_at(MARKER)
def double_marker(chance, lines, n):
    lines.insert(n, lines[n])


@_at(PRIVATE)
def misspell_marker(chance, lines, n):
    lines[n] = _spelt(chance.choice(SPELLINGS), lines[n][4:])


@_at(f"{MARKER}|{FENCE}")
def indent_line(chance, lines, n):
    lines[n] = chance.choice([" ", "  ", "   ", "    ", "\t"]) + lines[n]


@_at(r"\S")
def indent_run(chance, lines, n):
    indent, end = chance.choice([" ", "  ", "    ", "\t", "> "]), n + chance.randint(2, 12)
    lines[n:end] = [indent + line for line in lines[n:end]]


@_at(r"\s+\S")
def unindent_line(chance, lines, n):
    lines[n] = lines[n].lstrip()


@_at(r"$")
def drop_empty_line(chance, lines, n):
    del lines[n]


@_at(f"{MARKER}|{FENCE}")
def join_lines(chance, lines, n):
    lines[max(n - 1, 0) : n + 1] = [" ".join(lines[max(n - 1, 0) : n + 1])]


@_at(f".*{CLOSER}")
def leave_open(chance, lines, n):
    lines[n] = re.sub(CLOSER, "", lines[n])


@_at(r"$")
def open_something(chance, lines, n):
    lines.insert(n + 1, chance.choice(["<!--", "$$", "<div>", "<pre>", '<a href="', "`", "\\["]))


@_at(PRIVATE)
def merge_conflict(chance, lines, n):
    """The other branch has the same text, in a box that is not private."""
    ours = lines[n : n + chance.randint(1, 4)]
    sides = [ours, ["::: note", *ours[1:]]]
    chance.shuffle(sides)
    closers = [":::"] * chance.randint(0, 1)
    conflict = ["<<<<<<< HEAD", *sides[0], *closers, "=======", *sides[1], ">>>>>>> free"]
    lines[n : n + len(ours)] = conflict


@_at("# %%")
def lose_cell_start(chance, lines, n):
    lines[n] = chance.choice(["", "# %", "# % %", "%%", "    # %%", "# In[ ]:"])


@_at("access")
def mistype_setting(chance, lines, n):
    forms = ["Access: pro", "access: Pro", "acess: pro", "access:pro", "access = pro", "pro: true"]
    lines[n] = chance.choice([*forms, "access: 'pro'", "access: paid", "access: pro # for now"])


@_at("access")
def misplace_setting(chance, lines, n):
    """Under another setting, joined to it, or below the front matter."""
    above = chance.choice(["  ", "\t", "- ", "---\n", "---\n\n", "\n", "...\n"])
    if chance.random() < 0.2:
        lines[n - 1 : n + 1] = [f"{lines[n - 1]} {lines[n]}"]
    else:
        lines[n] = above + lines[n]


IN_LINES = [
    *[drop_fence, double_fence, mistype_fence, misspell_marker, indent_line, indent_run],
    *[unindent_line, drop_empty_line, join_lines, leave_open, open_something],
]
UNPAIRING = [drop_marker, double_marker, merge_conflict]


def line_slips(chance):
    """One to three, of which at most one adds or loses a `:::` line."""
    first = chance.choice(IN_LINES + UNPAIRING)
    return [first, *chance.choices(IN_LINES, k=chance.choice([0, 0, 1, 2]))]


def paste(chance, lines, block):
    """A whole block, at any line but those of an example of Markdown."""
    fences = re.finditer(r"(?ms)^(`+)markdown$.*?^\1$", text := "\n".join(lines))
    spans = [[text.count("\n", 0, at) for at in fence.span()] for fence in fences]
    places = [n for n in range(len(lines) + 1) if not any(a < n <= b for a, b in spans)]
    n = chance.choice(places)
    lines[n:n] = block


def split_cell(chance, cells):
    """Jupyter gives both halves the cell's metadata."""
    n = chance.randrange(len(cells))
    lines = cells[n]["source"]
    if len(lines) > 1 and not lines[0].startswith("#|"):
        at = chance.randrange(1, len(lines))
        cells[n : n + 1] = [cells[n] | {"source": lines[:at]}, cells[n] | {"source": lines[at:]}]


def merge_cells(chance, cells):
    """The first cell's metadata is kept."""
    n = chance.randrange(len(cells) - 1)
    if not cells[n + 1]["metadata"]:
        source = [*cells[n]["source"], "", *cells[n + 1]["source"]]
        cells[n : n + 2] = [cells[n] | {"source": source}]


def move_cell(chance, cells):
    """One that is free, or that is kept back by its own tag or option."""
    movable = [n for n, cell in enumerate(cells) if cell.get("id") == "movable"]
    if movable:
        cell = cells.pop(chance.choice(movable))
        cells.insert(chance.randint(0, len(cells)), cell)


def change_cell_type(chance, cells):
    chance.choice(cells)["cell_type"] = chance.choice(["code", "markdown", "raw"])


def misspell_tag(chance, cells):
    for cell in cells:
        if tags := cell["metadata"].get("tags"):
            cell["metadata"] = {"tags": [_spelt(chance.choice(TAG_SPELLINGS), tags[0])]}


IN_CELLS = [split_cell, merge_cells, move_cell, change_cell_type, misspell_tag]
