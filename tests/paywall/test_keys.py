import os
import random
import re
import string
import uuid
from pathlib import Path

import pytest
from paywall.buyer import Refused

from lessonpress.model.problems import Failed
from lessonpress.paywall import licence

SHOP_KEYS = [
    "7C1E90B4-52DA4F68-B3A7E015-9D46C82F",
    "5f0c2a7e-91b4-4d38-a6e2-c84b17d903f5",
    "QW7NX-4KD9P-ZH2TM-B6UVO",
]


def test_new_writes_one_key_a_line_and_says_what_comes_next(seller):
    said = seller.keys("new", "3", "--out", "keys.txt")
    text = (seller.root / "keys.txt").read_text()
    assert re.fullmatch(r"(([0-9A-HJKMNP-TV-Z]{4}-){6}[0-9A-HJKMNP-TV-Z]{4}\n){3}", text)
    assert re.search("Commit.*deploy.*Try one key.*Upload", said, re.DOTALL)
    for key in text.split():
        assert seller.opens(key)
        assert key not in said
        assert key.replace("-", "") not in seller.ledger.read_text().replace("-", "")
    if os.name == "posix":
        assert seller.secret.stat().st_mode & 0o777 == 0o600


def test_every_wrong_symbol_and_every_swap_fails_the_check():
    for key in (licence.mint() for _ in range(20)):
        assert licence.passes_check(key)
        slips = {key[:at] + s + key[at + 1 :] for at in range(28) for s in licence.ALPHABET}
        slips |= {key[:at] + key[at + 1] + key[at] + key[at + 2 :] for at in range(27)}
        assert not any(map(licence.passes_check, slips - {key}))


def test_typing_is_forgiving():
    assert licence.normalise(" o1Il–ab\u00a0c-d\u200b\r\n") == "0111ABCD"


def test_a_key_file_is_never_overwritten(seller):
    keys = seller.mint(2)
    ledger = seller.ledger.read_bytes()
    with pytest.raises(Failed, match="never overwritten"):
        seller.mint(2)
    assert (seller.root / "keys.txt").read_text().split() == keys
    assert seller.ledger.read_bytes() == ledger


@pytest.mark.parametrize(
    "out",
    [
        "site/keys.txt",
        "content/ml/keys.txt",
        "Templates/keys.txt",
        "lessons_compute/keys.txt",
        "shop/../site/keys.txt",
        ".lessonpress/keys.txt",
        "keys.ledger",
    ],
)
def test_keys_are_not_written_where_they_could_be_published_or_lost(seller, out):
    with pytest.raises(Failed):
        seller.mint(1, out)
    assert [path.name for path in seller.root.rglob("*")] == ["content", "site.yml"]


@pytest.mark.parametrize("repository_first", [True, False])
def test_git_ignores_key_files_and_secrets(seller, repository_first):
    if repository_first:
        seller.git("init")
    (seller.root / ".gitignore").write_bytes(b".lessonpress/\r\nlast-line-has-no-ending")
    for out in ["keys.txt", "shop/été [1].csv", "#1 !.txt"]:
        seller.mint(1, out)
    (seller.root / "export.txt").write_text(SHOP_KEYS[0])
    seller.keys("import", "export.txt")
    seller.keys("rotate-secret")
    seller.git("init")
    seller.commit()
    tracked = [".gitattributes", ".gitignore", "content/site.yml", "keys.ledger"]
    assert seller.git("ls-files").split() == tracked


@pytest.mark.parametrize("rotate", [False, True])
def test_two_branches_that_each_minted_keys_merge(seller, rotate):
    seller.git("init", "-b", "main")
    refunded, *keys = seller.mint(2)
    seller.commit()
    seller.git("switch", "-c", "autumn")
    keys += seller.mint(2, "autumn.txt")
    seller.keys("revoke", refunded)
    seller.commit()
    seller.git("switch", "main")
    keys += seller.mint(2, "spring.txt")
    if rotate:
        seller.keys("rotate-secret")
    seller.commit()
    assert "autumn.txt" not in seller.git("ls-files")
    seller.git("merge", "autumn", "-m", "Merge")
    assert all(map(seller.opens, keys))
    assert "6 keys: 5 live, 1 revoked" in seller.keys("list")


def test_revoking_changes_the_content_key_and_only_adds_a_line(seller):
    refunded, kept = seller.mint(2)
    before, ledger = seller.sealed(), seller.ledger.read_text()
    assert "Revoked" in seller.keys("revoke", *refunded.lower().split("-"))
    assert "already" in seller.keys("revoke", refunded)
    assert seller.ledger.read_text().startswith(ledger)
    assert before.keys() & seller.sealed().keys() == {"pro/slots.bin"}
    assert seller.opens(kept)
    assert "still revoked: 1 key" in seller.keys("import", "keys.txt")
    with pytest.raises(Refused, match="revoked"):
        seller.opens(refunded)
    assert re.search(f"{refunded} .* revoked\n{kept} .* live\n", seller.keys("list", "--show"))
    with pytest.raises(Failed, match="mistyped"):
        seller.keys("revoke", kept[:-1])
    with pytest.raises(Failed, match="not in the ledger"):
        seller.keys("revoke", licence.mint())


def test_keys_outlive_their_secret(seller):
    keys = seller.mint(1)
    leaked, before = seller.secret.read_text(), seller.sealed()
    for out in ["second.txt", "third.txt"]:
        seller.keys("rotate-secret")
        assert before.keys() & seller.sealed().keys() == {"pro/slots.bin"}
        keys += seller.mint(1, out)
    assert all(map(seller.opens, keys))
    assert leaked not in seller.secret.read_text()
    seller.secret.write_text(leaked)
    with pytest.raises(Failed, match="was replaced"):
        seller.sealed()


@pytest.mark.parametrize("command", [["rotate-secret"], ["new", "2", "--out", "keys.txt.2"]])
def test_a_failure_at_any_write_harms_no_key(seller, monkeypatch, command):
    (key,) = seller.mint(1)
    replace = Path.replace
    for allowed in range(10):
        writes = iter(range(allowed))

        def fill_the_disk(path, target, writes=writes):
            if next(writes, None) is None:
                raise OSError(28, "No space left on device")
            return replace(path, target)

        with monkeypatch.context() as patch:
            patch.setattr(Path, "replace", fill_the_disk)
            try:
                seller.keys(*command)
                break
            except Failed as failure:
                assert "No space left" in failure.problems[0].message
        assert seller.opens(key)
        assert not [*seller.root.glob("*.tmp"), *seller.root.glob("keys.txt.2")]
    assert 1 < allowed < 9
    assert seller.opens(key)


def test_import_reads_a_list_as_people_save_it(seller):
    first, second, third = SHOP_KEYS
    text = f'\ufeff{first} \r\n\r\n"{second}",\r\n\u00a0{third}\t\r\n{first.lower()}'
    (seller.root / "shop.csv").write_bytes(text.encode())
    assert "Imported 3 keys" in seller.keys("import", "shop.csv")
    assert all(map(seller.opens, SHOP_KEYS))
    assert "Already in the ledger: 3 keys" in seller.keys("import", "shop.csv")


def test_import_takes_thousands_of_random_keys(seller):
    bits = random.Random(1).getrandbits
    keys = [str(uuid.UUID(int=bits(128), version=4)) for _ in range(2000)]
    (seller.root / "shop.txt").write_text("\n".join(keys))
    assert "Imported 2,000 keys" in seller.keys("import", "shop.txt")


def test_import_takes_keys_of_any_alphabet_and_ours_with_spaces(seller):
    draw = random.Random(2).choices
    keys = [licence.grouped(licence.mint()).replace("-", " "), "QWHNX-KZDPR-ZHVTM-BGUVO"]
    for alphabet, length in [
        (string.ascii_uppercase, 24),
        (string.ascii_lowercase + "234567", 26),
        (string.ascii_letters + string.digits + "-_", 43),
    ]:
        keys += ["".join(draw(alphabet, k=length)) for _ in range(300)]
    (seller.root / "shop.txt").write_text("\n".join(keys))
    assert "Imported 902 keys" in seller.keys("import", "shop.txt")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"Licence key", "too short"),
        (b"SPRING-2027", "too short"),
        (b"A" * 40, "not random"),
        (b"123456789012345678901234567890", "not random"),
        (b"decision-trees-course-launch-2027", "not random"),
        (SHOP_KEYS[0][:-1].encode() + b"0", "nearly the same"),
        (SHOP_KEYS[1].encode() + b",buyer@example.com", "not just a key"),
        (f"{SHOP_KEYS[1]} {SHOP_KEYS[2]}".encode(), "more than one"),
        (f"1 {SHOP_KEYS[1]}".encode(), "more than one"),
        (f"{SHOP_KEYS[1]} unused".encode(), "more than one"),
        (f"{SHOP_KEYS[2]}\u00a0-\u00a0SOLD".encode(), "more than one"),
        (b"XQQS XFFD THD4 7C8T X3T7 NF59 Q0RV USED", "more than one"),
        (f"key={SHOP_KEYS[1]}".encode(), "not just a key"),
        (b"product_license_key_value", "heading"),
        (b"ProductLicenseKeyValue", "heading"),
        (b"LIZENZSCHLUESSELNUMMER2", "heading"),
        (b"export/licenseKeys_2027", "heading"),
        (SHOP_KEYS[1].encode("utf-16"), "not UTF-8"),
    ],
)
def test_import_refuses_the_whole_list_and_names_the_line(seller, line, cause):
    (seller.root / "shop.txt").write_bytes(SHOP_KEYS[0].encode() + b"\n" + line)
    with pytest.raises(Failed, match=cause) as failure:
        seller.keys("import", "shop.txt")
    assert failure.value.problems[0].place == "shop.txt:2"
    assert not seller.ledger.exists()
    assert not seller.secret.exists()
