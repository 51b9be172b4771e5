import random
import shutil
from pathlib import Path

import pytest
from paywall.buyer import Buyer, Refused
from paywall.seller import PAID

from lessonpress.model.problems import Failed

VERSION_1 = Path(__file__).parent / "version-1"


def test_version_1_opens_for_ever(seller):
    """Buyers hold keys like these. If this fails, mend the code and never the fixture."""
    shutil.copy(VERSION_1 / "ledger", seller.ledger)
    shutil.copy(VERSION_1 / "sample-secret", seller.secret)
    revoked, *live = (VERSION_1 / "sample-licences").read_text().split()
    published = {
        path.relative_to(VERSION_1).as_posix(): path.read_bytes()
        for path in VERSION_1.rglob("*.bin")
    }
    assert seller.sealed() == published
    assert [Buyer(published.get, key).read("a.html") for key in live] == [PAID] * 3
    with pytest.raises(Refused, match="revoked"):
        Buyer(published.get, revoked)


@pytest.mark.parametrize(
    "save",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", " \n\n  ").replace(" ", "\t"),
        lambda text: text.replace(" ", "\u00a0").rstrip(),
        lambda text: "\n".join(sorted(text.splitlines())),
        lambda text: text + text,
    ],
    ids=["windows", "spaces", "pasted", "sorted", "doubled"],
)
def test_the_ledger_and_secret_survive_an_editor(seller, save):
    keys = seller.mint(2)
    seller.keys("rotate-secret")
    before = seller.sealed()
    for path in (seller.ledger, seller.secret):
        path.write_bytes(save(path.read_text()).encode())
    assert seller.sealed() == before
    assert all(map(seller.opens, keys + seller.mint(1, "more.txt")))


@pytest.mark.parametrize(
    ("spoil", "line", "cause"),
    [
        (lambda lines: [], 1, "empty"),
        (lambda lines: lines[:-1], 3, "had 2 keys, but the ledger has 1"),
        (lambda lines: [*lines[:-1], lines[-1][:50]], 5, "damaged"),
        (lambda lines: [*lines, "<<<<<<< HEAD"], 6, "conflict marker"),
        (lambda lines: [*lines, "revoke " + "0" * 32], 6, "not in the ledger"),
        (lambda lines: ["lessonpress-ledger 2 more"], 1, "format version 2"),
        (lambda lines: [*lines, f"lessonpress-ledger 1 {'0' * 32} {'0' * 16}"], 6, "two ledgers"),
    ],
)
def test_a_spoilt_ledger_is_refused_with_its_line(seller, spoil, line, cause):
    seller.mint(2)
    seller.ledger.write_text("\n".join(spoil(seller.ledger.read_text().splitlines())))
    with pytest.raises(Failed, match=cause) as failure:
        seller.sealed()
    assert failure.value.problems[0].place == f"keys.ledger:{line}"


def test_no_slip_in_the_ledger_silently_changes_what_is_published(seller):
    seller.keys("revoke", seller.mint(3)[0])
    seller.keys("rotate-secret")
    seller.mint(1, "more.txt")
    text, published = seller.ledger.read_text(), seller.sealed()
    chance, refusals = random.Random(5), 0
    for _ in range(600):
        at = chance.randrange(len(text))
        slip = text[:at] + chance.choice(["", *"0aZ=² \n\0é"]) + text[at + chance.randrange(3) :]
        seller.ledger.write_bytes(slip.encode())
        try:
            assert seller.sealed() == published
        except Failed:
            refusals += 1
    assert refusals > 300
