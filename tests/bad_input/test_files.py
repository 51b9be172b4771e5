"""Files as people save, type and name them."""

import os
import re
import sys
from pathlib import Path

import pytest
from bad_input.press import press

from lessonpress import pipeline
from lessonpress.cli import main
from lessonpress.cli.terminal import INTERNAL_ERROR

LESSON = "content/trees/01-one.md"
FRONT = "---\ntitle: One\n---\n"
FILES = {
    "content/site.yml": "title: Café\nlanguage: fr\n",
    "content/trees/course.yml": "title: Trees\noutcomes:\n  A1: Read one\n",
    "templates/words.yml": "part: Étape {number}\n",
    LESSON: "---\ntitle: One\nobjectives:\n  - Read\n---\n\n## A\n\n<< 1 / 4:.0% >>\n\n"
    "$$\nx\n$$\n\n::: note\n| a |\n|---|\n| 1 |\n:::\n\n::: pro\nPaid.\n:::\n\nEnd.\n",
}
SAVED = {
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "old mac": lambda text: text.replace("\n", "\r"),
    "trailing spaces": lambda text: text.replace("\n", " \t\n"),
    "no last newline": str.rstrip,
    "empty lines around": lambda text: f"\n\n{text}\n\n",
    "tab after a colon": lambda text: text.replace(": ", ":\t"),
    "pasted": lambda text: re.sub(r"(?m)^  |(?<=[:-]) ", "\xa0", text).replace("\n\n", "\n\xa0\n"),
}
posix = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's links, pipes and names")


def pages(project):
    return {path: path.endswith(".html") and data for path, data in project.files().items()}


def test_however_it_is_saved_the_site_is_the_same(project):
    def built(save):
        for path, text in FILES.items():
            project.write(path, save(text))
        project.build()
        return pages(project)

    clean = built(str)
    for name, save in SAVED.items():
        assert built(save) == clean, name
    (project.root / "content/site.yml").unlink()
    project.write("content/site.yaml", f"---\n{FILES['content/site.yml']}---\n")
    litter = [".DS_Store", "01-one.md~", "~$01-one.md", "#01-one.md#", "._01-one.md"]
    for name in [*litter, ".ipynb_checkpoints/01-one-checkpoint.md"]:
        for folder in ("content/trees", "lessons_compute/trees", "templates/static"):
            project.write(f"{folder}/{name}", b"\xff")
    project.build()
    assert pages(project) == clean


@pytest.mark.parametrize(
    ("front", "line", "said"),
    [
        ("title: Lesson #1", 2, 'would drop "#1"'),
        ("title: Été\nobjectives:\n  - Rule #2", 3, 'would drop "#2"'),
        ("title: !important rules", 2, 'leave out "!important"'),
        ("title: &more rules", 2, 'leave out "&more"'),
        ("title: A\naccess:pro", 3, "a space after the colon"),
        ("title: A\nobjectives:\n\t- a", 4, "not tabs"),
        ("title: A\nsummary: a\x1b", 3, "unseen character"),
        ('title: A\nsummary: "open\nminutes: 3', 3, "in quotes"),
        ("title: A\nuses:\n  a: b\n  a: c", 3, '"a" is given twice'),
        ("title: << '' >>", 2, "title is empty"),
        ("title: A\nsummary: >\n  Text\n  access: pro", 5, "with no indent"),
        ("title: A\n---\naccess: pro", 4, "below the front matter"),
    ],
)
def test_a_slip_in_the_front_matter_is_named(front, line, said):
    assert re.search(rf"md:{line}: .*{re.escape(said)}", press("Text.", front=front).said)


@pytest.mark.parametrize(
    ("written", "line", "said"),
    [
        ("# Title\n\n---\naccess: pro\n---", 7, "below the front matter"),
        ("<!-- access: paid -->", 4, "below the front matter"),
        ("::: pro\nPaid,\nall of it.\n---\nMore.\n:::", 5, "the wall would publish"),
        ("Text.\nMore. <!-- a\n\nb -->", 5, "the rest would be published"),
        ("<div>\n<!-- a\n\nb\n-->\n</div>", 5, "the rest would be published"),
        ('<picture><source srcset="gone.png"></picture>', 4, 'no image "gone.png"'),
        ('<img srcset="a.png 2x" alt="">', 4, "srcset with sizes"),
        ("- a\n-\xa0b", 5, 'non-breaking space follows "-"'),
        ("- a\n\xa0\xa0- b", 5, 'non-breaking space comes before "-"'),
        ("\t::: note\n\tText.\n\t:::", 4, "indented so far"),
        ("::: pro\n<div>\n::: note\n\n:::\nPaid.\n<div>\n:::", 6, "part of the HTML above"),
        ("Text.\n\n<!-- to do\n\n## More", 6, "comment is not closed"),
        ("<style>\n\n## More", 4, "<style> is not closed"),
        ("## A {#lp-main}", 4, "the theme's"),
        (f"[a]({'a' * 300})", 4, "no page or file"),
        ("<< '\\ud800' >> << a '\\ud800' >>", 4, "cannot read"),
        ("<< __len >> << {1, 2} >>", 4, "more than a placeholder can do"),
        ('::: quiz answer="10**300"\nHow many?\n:::', 4, "too large"),
        (f"::: exercise minutes={'9' * 30}\n:::", 4, "too large"),
    ],
)
def test_a_slip_in_the_body_is_named(written, line, said):
    assert re.search(rf"md:{line}: .*{re.escape(said)}", press(written).said)


def test_a_file_that_cannot_be_used_is_named(project):
    faults = {
        "content/trees/02-wide.md": ("not UTF-8", FRONT.encode("utf-16")),
        "content/trees/03-notepad.md.txt": ("ends in .md or .ipynb", FRONT),
        "content/trees/04-index.html.md": ("cannot use the address", FRONT),
        "content/trees/05-glossary.md": ("two different files", f"{FRONT}::: definition a\nb\n:::"),
        "content/a-b/course.yml": ("has the same address", "title: A"),
        "content/site.yml": ("must be an https address", "url: http://[x\ntitle: A"),
        "lessons_compute/01-one.py": ("is in no course", "record(key, 1)"),
    }
    project.write("content/a b/course.yml", "title: A")
    project.lesson("Text.", course="a b")
    project.lesson("Text.", name="01-two", course="a-b")
    for path, (_, content) in faults.items():
        project.write(path, content)
    printed = project.fails()
    for path, (said, _) in faults.items():
        assert re.search(rf"{path}:1: .*{said}", printed), path


@posix
def test_no_name_or_link_leaves_the_project(project, tmp_path):
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/a.png").write_text("private")
    project.lesson("![a](../../../outside/a.png)\n\n[a](01-one.md~)")
    project.write(f"{LESSON}~", "an editor's copy of paid text")
    project.lesson("Text.", course=" ..")
    project.lesson("Text.", name="02-a\\..\\..\\b")
    project.lesson("Text.", name=os.fsdecode(b"03-\xe9"))
    (project.root / "templates").symlink_to(tmp_path / "outside")
    (project.root / "content/trees/04-loop.md").symlink_to("04-loop.md")
    os.mkfifo(project.root / "content/trees/05-pipe.md")
    printed = project.fails()
    assert printed.count("is private") == printed.count("cannot use the address") == 2
    assert "03-?.md:1: this name is not UTF-8" in printed
    assert "templates:1: this is a link to something outside" in printed
    assert "04-loop.md:1: this is a link to nothing" in printed
    assert "05-pipe.md:1: this is not an ordinary file" in printed


def test_accents_match_however_they_are_stored_and_odd_images_are_published(project):
    project.write("content/trees/cafe\u0301.png", b"\x89PNG\r\n\x1a\n\0\0\0\x01IHDRaaaaaaaaa")
    project.write("content/trees/vast.svg", f'<svg viewBox="0 0 {"9" * 400} 1"/>')
    project.lesson("![a](café.png) ![a](vast.svg) [[café]]\n::: definition cafe\u0301\nA.\n:::")
    project.build()
    assert "files/caf%C3%A9.png" in project.prose()


def test_our_own_fault_is_owned_up_to_and_tests_still_see_it(project, monkeypatch, capsys):
    monkeypatch.setattr(pipeline, "load", lambda root: 1 / 0)
    monkeypatch.setattr("tempfile.tempdir", str(project.root))
    monkeypatch.chdir(project.root)
    with pytest.raises(SystemExit) as stopped:
        main(["build"])
    printed = capsys.readouterr().err
    assert stopped.value.code == INTERNAL_ERROR
    assert "a fault in Lessonpress" in printed
    assert "Traceback" not in printed
    assert "Traceback" in Path(printed.partition("details in ")[2].strip()).read_text("utf-8")
    with pytest.raises(ZeroDivisionError):
        project.command("build")
