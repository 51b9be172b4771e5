"""The last good site stays whole, and only a folder that Lessonpress made is replaced."""

import shutil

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
    assert "set-aside/: CNAME." in project.build()
    assert project.files(".lessonpress/set-aside") == {"CNAME": b"example.com"}
    (project.root / "public/CNAME").unlink()
    project.build("--out", "public")
    assert project.files("public") == project.files()
