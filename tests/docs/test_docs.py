"""The manual agrees with the code, and its links lead somewhere."""

import re
import shlex

import pytest
import yaml
from docs.manual import PAGES, ROOT, fences, read
from markdown_it import MarkdownIt

from lessonpress.blocks import BUILT_IN
from lessonpress.cli import lessonpress
from lessonpress.model.document import slugify
from lessonpress.model.settings import CourseSettings, FrontMatter, SiteSettings


def test_the_tutorial_works_as_written(project):
    text = read("tutorial.md")
    project.write("content/start/course.yml", "title: Start")
    project.lesson("The starter's lesson.", course="start")
    assert project.command(*shlex.split(fences("tutorial.md", "sh")[2])[1:])[0] == 0
    for path, language in (
        ("lessons_compute/start/02-dice.py", "python"),
        ("content/start/02-dice.md", "markdown"),
    ):
        assert f"`{path}`" in text
        assert (project.root / path).exists()
        project.write(path, fences("tutorial.md", language)[0])
    status, printed = project.command("check", "--strict")
    assert status == 0, printed
    project.build()
    assert "We simulated 2,000 rolls" in project.text("start/dice")


def test_the_syntax_pages_examples_show_what_it_says(project):
    text = read("syntax.md")
    rows = re.findall(r"^\| `(\\?<<.*?)` \| `(.*?)` \|$", text, re.MULTILINE)
    body = [f"{written};" for written, _ in rows] + fences("syntax.md", "markdown")
    project.lesson("\n\n".join(body), fences("syntax.md", "python")[0])
    project.build()
    assert len(rows) > 5
    assert project.text().startswith(" ".join(f"{shown};" for _, shown in rows))
    assert "Depth Test score 184.0% 290.0%" in project.text()


def test_every_block_option_setting_and_command_is_documented():
    syntax, commands = read("syntax.md"), read("commands.md")
    for name, block in BUILT_IN.items():
        row = re.search(rf"^\|[^|]*`{name}\b.*", syntax.partition("## Blocks")[2], re.MULTILINE)[0]
        assert all(f"`{option}`" in row for option in (*block.options, *block.flags)), name
    for schema in (SiteSettings, CourseSettings, FrontMatter):
        assert [key for key in schema.__struct_fields__ if f"`{key}`" not in syntax] == []
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    for name in lessonpress.list_commands(None):
        assert f"`lessonpress {name}" in commands
        options = [o for p in lessonpress.get_command(None, name).params for o in p.opts]
        assert [o for o in options if o.startswith("--") and o not in manual] == []


def test_each_hosts_steps_fit_the_starters_workflow():
    workflow = (ROOT / "lessonpress/cli/starter/workflow.yml.in").read_text("utf-8")
    before = len(yaml.safe_load(workflow)["jobs"]["build"]["steps"])
    hosts = fences("deploying.md", "yaml")
    assert len(hosts) == 3
    for steps in hosts:
        assert len(yaml.safe_load(workflow + steps)["jobs"]["build"]["steps"]) == before + 1


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_anchors_and_pictures_exist(page):
    html = MarkdownIt().enable("table").render(page.read_text("utf-8"))
    for target, anchor in re.findall(r'<(?:a|img) [^>]*?(?:href|src)="([^"#:]*)#?([^":]*)"', html):
        file = page.parent / target if target else page
        assert file.exists()
        if anchor:
            assert anchor in map(slugify, re.findall(r"(?m)^#+ (.*)", file.read_text("utf-8")))
