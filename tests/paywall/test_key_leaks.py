"""No live key, secret or ledger reaches the site, or a message."""

import bz2
import gzip
import io
import json
import lzma
import random
import re
import shutil
import tarfile
import uuid
import zipfile

import pytest

from lessonpress.paywall.finder import KeyFinder
from lessonpress.paywall.ledger import read_ledger
from lessonpress.paywall.licence import grouped, mint, normalise

SHOP_KEYS = ["5f0c2a7e-91b4-4d38-a6e2-c84b17d903f5", "Zq3_hT9+wKx2/Lm8VbN4cRy7Ud=="]


@pytest.fixture
def shop(small):
    small.key, small.revoked = small.seller.mint(2)
    small.seller.keys("revoke", small.revoked)
    small.write("shop.txt", "\n".join(SHOP_KEYS))
    small.seller.keys("import", "shop.txt")
    return small


def zipped(text):
    return holding("xl/sharedStrings.xml", f"<si><t>key</t></si><si><t>{text}</t></si>")


def holding(name, data):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, data)
    return buffer.getvalue()


def tarred(data):
    entry = tarfile.TarInfo("inner")
    entry.size = len(data)
    return entry.tobuf() + data + bytes(1024 + -len(data) % 512)


def refusal(shop, *options):
    printed = shop.fails(*options)
    assert not any(normalise(key)[:12] in normalise(printed) for key in (shop.key, *SHOP_KEYS))
    assert not re.search("[0-9a-f]{32}", printed)
    assert not shop.site.exists()
    return printed


def test_files_of_every_kind_are_refused_by_name_even_without_the_secret(shop):
    secret = shop.seller.secret.read_text()
    files = {
        "shown.txt": shop.seller.keys("list", "--show"),
        "sales.csv": f"key,status\n{shop.key},sold\n",
        "late.csv": "a,b\n" * 5000 + f"1,{SHOP_KEYS[0].upper()}",
        "windows.txt": shop.key.replace("-", "–").encode("utf-16"),
        "sales.xlsx": zipped(SHOP_KEYS[1]),
        "sales.csv.gz": gzip.compress(shop.key.encode()),
        "sales.csv.bz2": bz2.compress(shop.key.encode()),
        "all.tar.xz": lzma.compress(tarred(zipped(shop.key))),
        "nested.zip": holding("sales.xlsx", zipped(shop.key)),
        "receipts.zip": holding(f"{shop.key}.txt", "Thanks"),
        "keys.json": json.dumps(["sold\n" + shop.key.replace("-", "‑")]),
        "thanks.html": f'<a href="https://example.com/?key={shop.key.replace("-", "%20")}">',
        ".backup": secret,
        "hex.js": f"const secret = '{secret[-65:-1].upper()}'",
        "ledger.txt": shop.seller.ledger.read_text(),
    }
    for name, content in files.items():
        shop.write(f"templates/static/{name}", content)
    shop.lesson("[Sales](sales.csv)\n\n::: pro\n[More](more.json)\n:::")
    shop.write("content/trees/sales.csv", f"{shop.key},sold\n")
    shop.write("content/trees/more.json", f'["{shop.key}"]')
    shop.seller.secret.unlink()
    printed = refusal(shop, "--free-only")
    assert set(re.findall(r"from templates/static/(.*):", printed)) == files.keys()
    for place in ("static/late.csv:5001", "content/trees/sales.csv:1", "trees/more.json:1"):
        assert place in printed


def test_prose_output_and_carried_data_are_refused(shop):
    shop.lesson(f"Words.\n\nTry {shop.key.lower().replace('-', ' ')} today.")
    shop.lesson(f"```python\nkey = {shop.key}\n```", name="02-two")
    shop.write("lessons_compute/trees/sales.csv", f"key\n{shop.key}\n")
    read = "text = open('lessons_compute/trees/sales.csv').read()"
    shop.lesson("::: cell show\n:::", f"# %% show\n{read}\nprint(text)", name="03-three")
    front = "title: Four\ndownload: true\nshare: ['**/*.csv']"
    shop.lesson("<< n >>", f"{read}\nrecord('n', len(text))", name="04-four", front=front)
    printed = refusal(shop)
    for place in ("01-one.md:6", "02-two.md:5", "03-three.py", "04-four.py"):
        assert place in printed


def test_another_problem_on_a_keys_line_does_not_quote_it(shop):
    shop.lesson(f"[Unlock](gone.md) with {shop.key}.")
    assert "01-one.md:4" in refusal(shop)


def test_a_file_named_after_a_key_is_refused(shop):
    shop.write(f"templates/static/receipts/{shop.key}.txt", shop.key)
    assert "the name of a file" in refusal(shop)


def test_examples_revoked_keys_and_private_sections_are_no_leak(shop):
    private = f"::: pro\n{shop.key}\n:::\n\n::: instructor\n{shop.key}\n:::"
    shop.lesson(f"{shop.revoked} {grouped(mint())} {uuid.uuid4()} {'ab' * 32}\n\n{private}")
    shop.write("templates/static/broken.zip", zipped("words")[:40])
    shop.build()
    shop.build("--instructor")


def test_a_page_is_searched_again_when_its_key_goes_live(shop):
    key = str(uuid.uuid4())
    shop.lesson(key)
    shop.build()
    shutil.rmtree(shop.site)
    shop.write("more.txt", key)
    shop.seller.keys("import", "more.txt")
    assert "01-one.md:4" in refusal(shop)


def test_a_key_is_found_however_it_is_typed_and_one_wrong_symbol_is_not(shop):
    find, luck = KeyFinder(read_ledger(shop.root)).finds, random.Random(4)
    gaps = ["", "", "", "", " ", "-", " - ", "\r\n", "\u00a0", "–", "&nbsp;", "</b><b>"]
    spellings = {"0": "0Oo", "1": "1Il"}
    for _ in range(300):
        symbols = list(normalise(luck.choice([shop.key, *SHOP_KEYS])))
        if is_wrong := luck.random() < 0.3:
            symbols[luck.randrange(len(symbols))] = "UU"
        typed = "".join(
            luck.choice(spellings.get(s, [s, s.lower()])) + luck.choice(gaps) for s in symbols
        )
        text = luck.choice(["{}", "row 12 {} sold", "key_{}.", "a/{}/b", '"{}",1']).format(typed)
        assert find(text.encode()) != is_wrong, text
