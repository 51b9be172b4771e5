"""No build locks a buyer out, or lets a refunded one back in, because a file was put back."""

import re
import shutil

import pytest
from paywall.buyer import Buyer, Refused


def opens(project, key):
    return b"Paid words." in Buyer(project.files().get, key).read("trees/one/paid-1.html")


@pytest.mark.parametrize("lost", ["nothing", ".lessonpress", "site", "the sealed files"])
def test_an_older_ledger_is_refused_until_its_keys_are_back(small, lost):
    refunded, kept = small.seller.mint(2)
    small.build()
    older = small.seller.ledger.read_bytes()
    later = small.seller.mint(50, "more.txt")
    small.seller.keys("revoke", refunded)
    small.build()
    if lost == "the sealed files":
        small.build("--free-only")
    shutil.rmtree(small.root / lost, ignore_errors=True)
    before = small.files()
    small.seller.ledger.write_bytes(older)
    for printed in (small.fails(), small.fails("--out", "new"), small.command("check")[1]):
        assert "buyers of 50 keys would be locked out, and 1 key that you revoked" in printed
        assert "keys import" in printed
    small.seller.keys("import", "more.txt")
    assert "1 key that you revoked would work again" in small.fails()
    assert small.files() == before
    small.seller.keys("revoke", refunded)
    small.build()
    assert opens(small, kept) and opens(small, later[0])


def test_a_sealed_site_outlives_its_ledger_its_secret_and_the_cache(small):
    refunded, kept = small.seller.mint(2)
    small.seller.keys("revoke", refunded)
    small.build()
    small.seller.ledger.unlink()
    small.seller.secret.unlink()
    shutil.rmtree(small.root / ".lessonpress")
    assert "buyers would be locked out" in small.fails()
    assert small.command("keys", "new", "1", "--out", "more.txt")[0] == 1
    small.seller.keys("import", "keys.txt")
    assert "would work again" in small.fails()
    small.seller.keys("revoke", refunded)
    small.build()
    assert opens(small, kept)


def test_keys_that_were_only_a_trial_can_be_forgotten(small):
    small.seller.git("init")
    (trial,) = small.seller.mint()
    small.seller.commit()
    small.build()
    small.seller.ledger.unlink()
    small.seller.secret.unlink()
    assert "--forget-keys" in small.fails()
    small.build("--forget-keys")
    assert "up to date" in small.build()
    (key,) = small.seller.mint(1, "real.txt")
    small.seller.commit()
    small.build()
    assert opens(small, key)
    with pytest.raises(Refused):
        opens(small, trial)


def test_a_reverted_ledger_is_refused_with_no_site_to_compare(small):
    seller = small.seller
    seller.git("init", "-b", "main")
    small.write(".gitignore", "site/\n.lessonpress/\n")
    refunded, _ = seller.mint(2)
    seller.commit()
    small.build()
    seller.git("switch", "-c", "autumn")
    (key,) = seller.mint(1, "autumn.txt")
    seller.keys("revoke", refunded)
    seller.commit()
    seller.git("switch", "main")
    small.build()  # a branch that is not merged yet has lost nothing
    seller.git("merge", "autumn")
    seller.git("revert", "--no-edit", "HEAD")
    printed = small.fails()
    assert "buyers of 1 key would be locked out, and 1 key that you revoked" in printed
    with seller.ledger.open("a") as ledger:
        ledger.write(seller.git("show", re.search("`git show (.*?)`", printed)[1]))
    small.build()
    assert opens(small, key)
    with pytest.raises(Refused, match="revoked"):
        opens(small, refunded)
