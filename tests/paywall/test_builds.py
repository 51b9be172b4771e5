import json
import re
import shutil

import pytest
from paywall.buyer import Buyer
from paywall.seller import Seller

from lessonpress.paywall import publish


def paid_text(project, key):
    return Buyer(project.files().get, key).read("trees/one/paid-1.html").decode()


def sealed(project):
    return [path for path in project.files() if path.startswith("pro/")]


def test_with_no_keys_the_wall_shows_and_one_line_says_how_to_make_them(small):
    assert small.build().count("lessonpress keys new") == 1
    assert "Paid part" in small.text()
    assert not sealed(small)
    assert not small.seller.ledger.exists()
    assert not small.seller.secret.exists()


def test_the_secret_can_come_from_the_environment_and_builds_repeat(small, monkeypatch):
    (key,) = small.seller.mint()
    small.build()
    assert "Paid words." in paid_text(small, key)
    first = small.files()
    monkeypatch.setenv("LESSONPRESS_SECRET", small.seller.secret.read_text())
    small.seller.secret.unlink()
    shutil.rmtree(small.root / ".lessonpress")
    shutil.rmtree(small.site)
    small.build()
    assert small.files() == first


@pytest.mark.parametrize("secret", ["missing", "empty", "cut short", "different", "variable"])
def test_without_the_right_secret_only_a_free_build_is_allowed(small, seller, monkeypatch, secret):
    small.seller.mint()
    small.build()
    before, file = small.files(), small.seller.secret
    seller.mint()
    match secret:
        case "missing":
            file.unlink()
            monkeypatch.setenv("LESSONPRESS_SECRET", "")
        case "empty":
            file.write_text("\n")
        case "cut short":
            file.write_text(file.read_text()[:-5])
        case "different":
            shutil.copy(seller.secret, file)
        case "variable":
            monkeypatch.setenv("LESSONPRESS_SECRET", seller.secret.read_text())
    printed = small.fails()
    assert "lock buyers out" in printed
    assert "--free-only" in printed
    assert not re.search("[0-9a-f]{32}", printed)
    assert small.command("keys", "new", "1", "--out", "more.txt")[0] == 1
    assert small.files() == before
    small.build("--free-only")
    assert not sealed(small)


def test_a_lost_ledger_stops_builds_and_new_keys(small):
    small.seller.mint()
    small.seller.ledger.unlink()
    assert "the ledger is missing" in small.fails()
    status, printed = small.command("keys", "new", "1", "--out", "more.txt")
    assert (status, "the ledger is missing" in printed) == (1, True)
    assert not small.site.exists()


def test_a_rebuild_seals_only_what_changed(small, monkeypatch):
    (key,) = small.seller.mint()
    small.lesson("Other words.", name="02-two", front="title: Two\naccess: pro")
    small.build()
    before, paths, seal_file = small.files(), [], publish.ContentKey.seal_file
    monkeypatch.delattr(publish, "make_slots")
    monkeypatch.setattr(
        publish.ContentKey, "seal_file", lambda *call: paths.append(call[1]) or seal_file(*call)
    )
    small.lesson("Free words.\n\n::: pro\n## Paid part\n\nNew words.\n:::")
    small.build()
    assert "New words." in paid_text(small, key)
    assert not [path for path in paths if "two" in path]
    assert small.files()["pro/slots.bin"] == before["pro/slots.bin"]


@pytest.mark.parametrize("private", ["keys.txt", "shop.txt", ".lessonpress-secret"])
@pytest.mark.parametrize("place", ["templates/static/list.txt", "content/trees/list.txt"])
def test_a_key_file_moved_into_the_site_stops_the_build(project, private, place):
    seller = Seller(project.root)
    seller.mint(200)
    project.write("shop.txt", "5f0c2a7e-91b4-4d38-a6e2-c84b17d903f5\r\n")
    seller.keys("import", "shop.txt")
    project.lesson("[A list](list.txt)" if place.startswith("content") else "Words.")
    project.write(place, "0e7d41c9-3b68-4f25-9a1c-6d52f8b07e34\n")
    project.build()
    project.write(place, (project.root / private).read_bytes())
    assert "would publish licence keys" in project.fails("--free-only")


def test_keys_are_not_written_into_a_site_with_another_name(small):
    small.build("--out", "public")
    status, printed = small.command("keys", "new", "1", "--out", "public/a/keys.txt")
    assert (status, "published site" in printed) == (1, True)


def test_pages_tell_search_engines_and_readers_what_is_paid(sold):
    def data(path):
        return json.loads(re.search(r'ld\+json">(.*?)</script>', sold.page(path))[1])

    assert data("trees/one")["isAccessibleForFree"] is False
    assert data("trees/one")["hasPart"]["cssSelector"] == ".paid"
    assert 'class="paid"' in sold.page()
    assert data("trees/two")["isAccessibleForFree"] is True
    assert re.findall(r'"badge">([\w ]+)', sold.page("trees")) == [
        "Partly Pro",
        "Pro",
        "Partly Pro",
    ]


def test_the_wall_leads_to_the_shop_or_else_the_plans_page(small):
    small.build()
    assert "Get Pro" not in small.text()
    small.write("templates/pages/plans.html", '{% extends "base.html" %}')
    small.build()
    assert 'href="../../plans/index.html">Get Pro' in small.prose()
    small.write("content/site.yml", "title: Shop\nbuy_url: https://example.com/buy?a=1&b=2\n")
    small.build()
    assert 'href="https://example.com/buy?a=1&amp;b=2">Get Pro' in small.prose()
