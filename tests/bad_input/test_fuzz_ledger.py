"""A ledger after any edit is refused with its line, or still opens for exactly its live keys."""

import re
from pathlib import Path

import pytest
from bad_input.press import Memo
from hypothesis import given
from hypothesis import strategies as st
from paywall.buyer import Buyer, Refused

from lessonpress.model.outputs import PRO, Output
from lessonpress.model.problems import Failed
from lessonpress.model.sources import Source
from lessonpress.paywall.ledger import Ledger
from lessonpress.paywall.licence import licence_id, normalise
from lessonpress.paywall.sealing import seal_outputs
from lessonpress.paywall.secret import Vault, fingerprint

SAMPLE = Path(__file__).parent.parent / "paywall/version-1"
LINES = (SAMPLE / "ledger").read_bytes().splitlines()
LICENCES = (SAMPLE / "sample-licences").read_text().split()
SECRET = bytes.fromhex(re.search("[0-9a-f]{64}", (SAMPLE / "sample-secret").read_text())[0])
PAID = b"words that were paid for"
WORDS = sorted({word for line in LINES for word in line.split()})
ODD = [*" \t\r\0\f\xa0\u2028\ufeff#=²٣é", "", "9" * 5000, "-1", "0", "<<<<<<< HEAD", "keys"]

words = st.sampled_from(WORDS) | st.sampled_from(ODD).map(str.encode) | st.binary(max_size=3)
edits = st.tuples(
    st.sampled_from(["drop", "copy", "move", "word", "insert", "cut", "new"]),
    st.integers(0, len(LINES) - 1),
    st.integers(0, 160),
    st.lists(words, min_size=1, max_size=5),
)


def edited(changes):
    lines = list(LINES)
    for kind, row, at, new in changes:
        row %= len(lines)
        line, fields = lines[row], lines[row].split(b" ")
        fields[at % len(fields)] = new[0]
        lines[row] = {
            "drop": b"",
            "move": b"",
            "word": b" ".join(fields),
            "insert": line[:at] + new[0] + line[at:],
            "cut": line[:at],
        }.get(kind, line)
        if kind in ("copy", "move", "new"):
            lines.insert(at % len(lines), b" ".join(new) if kind == "new" else line)
    return b"\n".join(lines)


@given(st.lists(edits, max_size=4).map(edited))
def test_an_edited_ledger(data):
    memo = Memo()
    try:
        ledger = Ledger(Source("keys.ledger", data).text())
        if fingerprint(SECRET) not in ledger.current_secrets:
            return  # the build refuses for want of the secret
        paid = [Output("a.html", memo.blobs.put(PAID), PRO)]
        outputs = seal_outputs(Vault(ledger, SECRET), paid, memo)
    except Failed as failed:
        assert all(p.path == "keys.ledger" and p.line > 0 for p in failed.problems)
        return
    files = {output.path: memo.blobs.get(output.blob) for output in outputs}
    assert not any(PAID in content for content in files.values())
    for licence in LICENCES:
        key = licence_id(ledger.site, normalise(licence)).hex()
        if key in ledger.keys and key not in ledger.revoked:
            assert Buyer(files.get, licence).read("a.html") == PAID
        else:
            with pytest.raises(Refused):
                Buyer(files.get, licence)
