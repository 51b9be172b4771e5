"""The CSS and JavaScript are bundled once each, in an order that their dependencies allow."""

import re
from collections import Counter
from pathlib import Path

import lessonpress
from lessonpress.blocks import BLOCKS
from lessonpress.theme.files import theme_files
from lessonpress.theme.order import AFTER_BLOCKS, BEFORE_BLOCKS

PACKAGE = Path(lessonpress.__file__).parent
BLOCK_ASSETS = [name for block in BLOCKS.values() for name in block.assets]
ORDER = [*BEFORE_BLOCKS, *BLOCK_ASSETS, *AFTER_BLOCKS]
CORE = {"root", "widget", "enhance", "say", "load"}
# These are needed only after a call or a click, when the file that defines them has run.
LATE = {("00-core.js", "openPaid"), ("search.js", "openSearch")}


def defines(path):
    return set(
        re.findall(r"\bLessonpress\.(\w+)(?:\.\w+)* (?:\?\?|\|\|)?= ", path.read_text("utf-8"))
    )


def uses(path):
    text = path.read_text("utf-8")
    unpacked = " ".join(re.findall(r"\{([^{}]*)\} = Lessonpress;", text))
    return {*re.findall(r"\bLessonpress\.(\w+)", text), *re.findall(r"\w+", unpacked)}


def test_every_stylesheet_and_script_is_listed_once():
    folders = [PACKAGE / "theme/css", PACKAGE / "theme/js", PACKAGE / "blocks"]
    paths = [path for folder in folders for path in folder.rglob("*")]
    assert sorted(ORDER) == sorted(path.name for path in paths if path.suffix in (".css", ".js"))
    assert len(set(ORDER)) == len(ORDER)


def test_no_two_blocks_use_a_name_that_a_project_can_replace():
    paths = [*PACKAGE.glob("blocks/*/*"), *PACKAGE.glob("theme/templates/blocks/*")]
    names = Counter(path.name for path in paths if path.suffix in (".css", ".js", ".html"))
    assert [name for name, count in names.items() if count > 1] == []


def test_no_script_overwrites_a_member_that_another_defines():
    members = Counter([*CORE, *(name for path in PACKAGE.rglob("*.js") for name in defines(path))])
    assert [name for name, count in members.items() if count > 1] == []


def test_a_script_comes_after_those_that_it_uses():
    owners = dict.fromkeys(CORE, PACKAGE / "theme/js/00-core.js")
    for name in (name for name in ORDER if name.endswith(".js")):
        path = Path(theme_files()[f"js/{name}"])
        owners |= dict.fromkeys(defines(path), path)
        for member in uses(path) - {member for file, member in LATE if file == name}:
            assert member in owners, f"{name} uses Lessonpress.{member} before it is defined"
            owner = owners[member]
            is_allowed = owner.name not in BLOCK_ASSETS or owner.parent == path.parent
            assert is_allowed, f"{name} depends on another block's {owner.name}"


def test_the_bundles_hold_each_file_in_order_and_keep_only_a_projects_comments(project):
    own = {"js/copy.js": "// Replaced\n", "css/tools.css": "/* Replaced */\n"}
    added = {"js/00.js": "// Added\n", "css/00.css": "/* Added */\n"}
    for name, text in (own | added).items():
        project.write(f"templates/{name}", text)
    project.lesson("Words.")
    project.build()
    for kind in ("css", "js"):
        expected = []
        for name in (f"{kind}/{name}" for name in ORDER if name.endswith(f".{kind}")):
            text = Path(theme_files()[name]).read_text("utf-8")
            code = re.sub(r"(?ms)^ */\*((?!\*/).)*\*/$", "", text).splitlines()
            code = [line for line in code if line.strip() and not line.lstrip().startswith("//")]
            expected += own[name].splitlines() if name in own else code
        expected += added[f"{kind}/00.{kind}"].splitlines()
        lines = (project.site / f"assets/site.{kind}").read_text("utf-8").splitlines()
        words = "const LessonpressWords"
        assert [line for line in lines if line and not line.startswith(words)] == expected
