"""Any lesson is published or refused with a line, and its private sections stay private."""

import re

from bad_input.pieces import PAID, RECORDS, TEACHER, blocks, check_pressed, check_private
from bad_input.press import press
from hypothesis import given
from hypothesis import strategies as st


def private(name, word):
    hiding = [word, f"[^a]: {word}", f"[r]: https://a.example/{word}", f"### {word}", f"${word}$"]
    body = blocks(hiding, headings=False)
    return st.tuples(body, body).map(lambda two: f"::: {name}\n{two[0]}\n{word}\n{two[1]}\n\n:::")


@given(blocks([":::", "::: pro", ":: note", "## Part", ":::note"]))
def test_any_lines(body):
    check_pressed(press(body, RECORDS))


@given(blocks(), private("pro", PAID) | private("instructor", TEACHER), blocks())
def test_a_private_section_among_any_lines(before, section, after):
    pressed = press(f"{before}\n{section}\n{after}", RECORDS)
    check_pressed(pressed)
    # Straight after a fence's opening line, the section is an example that the author shows.
    if not re.search(r"(```|~~~)\s*$|````", before):
        check_private(pressed)
