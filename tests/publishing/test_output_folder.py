"""The last good site stays whole, and only a folder that Lessonpress made is replaced."""

import random
import re
import shutil
from urllib.request import Request, urlopen

import pytest


@pytest.fixture
def project(project):
    project.lesson("## Part\nText.")
    return project


def test_a_second_build_writes_nothing(project):
    project.build()
    before = (project.site / "trees/one/index.html").stat()
    assert "up to date" in project.build()
    assert (project.site / "trees/one/index.html").stat().st_mtime_ns == before.st_mtime_ns


def test_a_failed_build_leaves_the_last_good_site(project):
    project.build()
    good = project.files()
    project.lesson("<< gone >>")
    project.lesson("New.", name="02-two")
    project.fails()
    assert project.files() == good


def test_a_removed_lesson_leaves_nothing_behind(project):
    project.build()
    clean = project.files()
    extra = project.lesson("New.", name="02-two")
    project.build()
    extra.unlink()
    project.build()
    assert project.files() == clean
    assert not (project.site / "trees/two").exists()


def test_edited_deleted_and_stray_output_is_put_right(project):
    project.build()
    clean = project.files()
    page = project.site / "trees/one/index.html"
    harms = [
        lambda: page.write_bytes(page.read_bytes().replace(b"Text", b"Edit")),
        page.unlink,
        (project.site / ".lessonpress-site").unlink,
        lambda: (project.site / "stray.html").write_text("x"),
        lambda: shutil.rmtree(project.site),
    ]
    for harm in harms:
        harm()
        project.build()
        assert project.files() == clean


@pytest.mark.parametrize("out", [".", "..", "content", "content/new", "mine", "mine/notes.txt"])
def test_a_folder_with_other_files_is_refused(project, out):
    project.write("mine/notes.txt", "precious")
    before = project.files(".")
    assert "cannot publish here" in project.fails("--out", out)
    assert project.files(".") == before


def test_out_takes_a_new_folder_and_again(project, tmp_path):
    for word in ("Text", "Edit"):
        project.lesson(word)
        project.build("--out", str(tmp_path / "deep/public"))
        assert word in (tmp_path / "deep/public/trees/one/index.html").read_text()
    assert not project.site.exists()


def test_the_instructors_edition_cannot_go_where_the_site_does(project):
    assert "shows paid text" in project.fails("--instructor", "--out", "site")


def test_many_lessons_come_out_the_same_from_one_process_or_several(project):
    for number in range(2, 50):
        project.lesson(f"## Part\n$x^{number}$ [back](01-one.md)", name=f"{number}-l{number}")
    assert project.process("build", "--jobs", "2").returncode == 0
    shutil.rmtree(project.root / ".lessonpress")
    project.build("--jobs", "1", "--out", "serial")
    assert project.files() == project.files("serial")


def test_a_file_added_to_our_folder_is_never_lost(project):
    project.build("--out", "public")
    project.build()
    for folder in ("public", "site"):
        project.write(f"{folder}/CNAME", "example.com")
    shutil.rmtree(project.root / ".lessonpress")
    assert "did not make: CNAME" in project.fails("--out", "public")
    assert "set-aside/1/: CNAME." in project.build()
    assert project.files("set-aside") == {"1/CNAME": b"example.com"}
    (project.root / "public/CNAME").unlink()
    project.build("--out", "public")
    assert project.files("public") == project.files()


def test_every_version_of_an_authors_file_is_kept_outside_the_cache(project):
    project.build()
    written = [("notes.txt", "first"), ("notes.txt", "second"), ("notes.txt", "first")]
    written += [("notes.txt/a", "third"), ("pro/pricing.html", "prices"), ("404.html", "mine")]
    for path, text in written:
        project.write(f"site/{path}", text)
        shutil.rmtree(project.root / ".lessonpress")
        assert f": {path}." in project.build()
    assert project.files("set-aside") == {
        "1/notes.txt": b"first",
        "2/notes.txt": b"second",
        "3/notes.txt/a": b"third",
        "4/pro/pricing.html": b"prices",
        "5/404.html": b"mine",
    }
    assert "cannot publish here" in project.fails("--out", "set-aside/6")


def test_out_loses_no_file_whatever_its_name(project):
    project.build("--out", "public")
    for path in ("pro/pricing.html", "pro/1/firmware.bin", ".lessonpress-site.txt"):
        file = project.write(f"public/{path}", "mine")
        assert f"did not make: {path}" in project.fails("--out", "public")
        file.unlink()
    project.write("public/index.html", "my own home page")
    project.build("--out", "public")
    assert project.files("set-aside") == {"1/index.html": b"my own home page"}


def test_a_site_whose_marker_has_no_digests_is_still_ours(project):
    project.build("--out", "public")
    marker = project.root / "public/.lessonpress-site"
    marker.write_text(re.sub("\t.*", "", marker.read_text()))
    shutil.rmtree(project.root / ".lessonpress")
    assert "Moved" not in project.build("--out", "public")


def test_a_returning_reader_gets_each_price(project, reader):
    project.lesson("Price is 10.")
    project.build()
    address, date = reader.address(project.site) + "trees/one/", "Thu, 01 Jan 1970 00:00:00 GMT"
    for price in (10, 99, 10, 99):
        project.lesson(f"Price is {price}.")
        project.build()
        with urlopen(Request(address, headers={"If-Modified-Since": date})) as answer:
            assert f"Price is {price}." in answer.read().decode()
            date = answer.headers["Last-Modified"]


def test_a_date_moves_on_exactly_when_its_file_changes(project):
    luck, last, before = random.Random(3), {}, {}
    for _ in range(24):
        project.lesson(f"Price is {luck.choice([10, 99])}.")
        extra = project.write("templates/static/offer.txt", luck.choice("ab"))
        if luck.random() < 0.3:
            extra.unlink()
        gone = luck.choice(["site", ".lessonpress", "nothing", "nothing"])
        shutil.rmtree(project.root / gone, ignore_errors=True)
        project.build()
        files = project.files()
        for path, data in files.items():
            date = int((project.site / path).stat().st_mtime)
            if gone != "site" and before.get(path) == data:
                assert date == last[path]
            else:
                assert date > last.get(path, 0)
            last[path] = date
        before = files


def test_dot_files_for_hosts_are_published_but_not_litter_or_passwords(project):
    wanted = {".nojekyll", ".htaccess", ".well-known/security.txt", "old/.htaccess", ".domains"}
    unwanted = ".DS_Store ._a.png .git/config .gitkeep .env .env.local .htpasswd .htaccess.swp"
    unwanted += " .htaccess~ .#a .lessonpress-secret .well-known/.DS_Store .ipynb_checkpoints/a"
    project.build()
    before = project.files().keys()
    for path in (*wanted, *unwanted.split(), "../assets/.hidden"):
        project.write(f"templates/static/{path}", "text")
    project.build()
    assert project.files().keys() - before == wanted
    project.write("templates/static/pro/pricing.html", "Prices")
    assert "pro/ is kept for paid files" in project.fails()
