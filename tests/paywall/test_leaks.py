import base64
import gzip
import html
import io
import re
import shutil
import zipfile
from urllib.parse import unquote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from paywall.buyer import Buyer
from paywall.course import CANARY, write_course
from paywall.seller import Seller
from support.project import Project


def readings(data, depth=3):
    """The bytes as text, and whatever they hold once decoded."""
    text = data.decode(errors="ignore")
    text = re.sub(r"\\u([0-9a-fA-F]{4})", lambda code: chr(int(code[1], 16)), text)
    yield unquote(html.unescape(text))
    yield re.sub(r"<[^>]*>", "", text)  # highlighting and MathML split words
    inner = [gzip.decompress(data)] if data.startswith(b"\x1f\x8b\x08") else []
    if data.startswith(b"PK\3\4"):
        archive = zipfile.ZipFile(io.BytesIO(data))
        inner += [name.encode() + b" " + archive.read(name) for name in archive.namelist()]
    for run in re.findall(r"[A-Za-z0-9+/]{24,}", text.replace("\\n", "")):
        inner.append(base64.b64decode(run[: len(run) - (len(run) % 4 == 1)] + "=="))
    for found in inner if depth else ():
        yield from readings(found, depth - 1)


def canaries(files):
    return {
        word
        for path, data in files.items()
        for text in (path, *readings(data))
        for word in re.findall(rf"{CANARY}\w*", text.lower())
    }


def opened(project):
    files = project.files()
    buyer = Buyer(files.get, project.keys[0])
    return {path: buyer.read_at(path) for path in files if re.fullmatch(r"pro/\w+/.*", path)}


def copy(project, folder):
    other = Project(folder)
    shutil.copytree(project.root, folder, dirs_exist_ok=True)
    return other


def public(project):
    return {path: data for path, data in project.files().items() if not path.startswith("pro/")}


def test_the_search_for_leaks_sees_through_encodings():
    hidden = base64.b64encode(gzip.compress(b'"\\u0063anary9"' + bytes(range(40))))
    assert canaries({"page": b"data:," + hidden}) == {"canary9"}


def test_no_private_word_is_in_a_public_file(sold):
    assert [path for path in sold.files() if path.endswith(".ipynb")] == ["trees/two/two.ipynb"]
    assert canaries(sold.files()) == set()


def test_buyers_get_every_paid_word_and_no_instructors(sold):
    found = canaries(opened(sold))
    assert not [word for word in found if "teach" in word]
    source = {path.name: path.read_bytes() for path in (sold.root / "content/trees").iterdir()}
    written = {word for word in canaries(source) if word.startswith(f"{CANARY}1paid")}
    assert len(written) > 30
    assert written - found <= {f"{CANARY}1paidcomment"}
    assert {f"{CANARY}1paid{name}" for name in ("value", "row3", "bar", "question")} <= found


def test_changing_all_that_is_paid_changes_only_sealed_files(sold, tmp_path):
    changed = copy(sold, tmp_path)
    write_course(changed, edition=2)
    changed.build()
    assert public(changed) == public(sold)
    assert changed.files()["pro/slots.bin"] == sold.files()["pro/slots.bin"]
    changed.keys = sold.keys
    assert not [word for word in canaries(opened(changed)) if word.startswith(f"{CANARY}1")]


def test_keys_change_no_public_file_and_a_free_build_leaks_nothing(sold, tmp_path):
    changed = copy(sold, tmp_path)
    Seller(changed.root).mint(2, "more.txt")
    changed.build()
    assert public(changed) == public(sold)
    changed.build("--free-only")
    assert canaries(changed.files()) == set()
    assert changed.files().keys() == public(sold).keys()


def test_neither_cache_nor_site_holds_a_secret_or_a_key(sold):
    secret = bytes.fromhex((sold.root / ".lessonpress-secret").read_text().strip()[-64:])
    content_key = Buyer(sold.files().get, sold.keys[0]).key
    spellings = [key.encode() for key in (sold.keys[0], sold.keys[0].replace("-", ""))]
    for value in (secret, content_key):
        spellings += [value, value.hex().encode(), base64.b64encode(value)]
    everything = b"".join([*sold.files().values(), *sold.files(".lessonpress").values()])
    assert not [spelling for spelling in spellings if spelling in everything]


@pytest.mark.parametrize("keys", [True, False])
def test_nothing_is_left_of_a_lesson_that_turns_paid(project, keys):
    project.write(f"content/trees/{CANARY}.csv", f"{CANARY}data")
    body = f"[{CANARY}link]({CANARY}.csv)\n\n::: definition {CANARY}term\n{CANARY}meaning\n:::"
    project.lesson(body)
    if keys:
        Seller(project.root).mint()
    project.build()
    assert len(canaries(project.files())) > 3
    # Two builds, since the site before last is the next one's starting point.
    for title in ("One", "Two"):
        project.lesson(body, front=f"title: {title}\naccess: pro")
        project.build()
        assert canaries(project.files()) == set()


@pytest.mark.parametrize("name", ["pro", "instructor"])
@pytest.mark.parametrize(
    "body",
    [
        "Text.\n\n    ::: NAME\n    WORD\n    :::",
        "Text ::: NAME\nWORD",
        "<div>\n::: NAME\nWORD\n:::\n</div>",
        "<!--\n::: NAME\n-->\nWORD",
        ":: NAME\nWORD\n::",
        "::: NAME\nWORD",
        "::: NAME\n:::\nWORD\n:::",
        "\\::: NAME\nWORD",
        "$$\n::: NAME\nWORD\n$$",
        "```python\n\n::: NAME\nWORD\n\n```python\n```",
        "A note.[^a]\n\n::: NAME\n[^a]: WORD\n:::",
        "A [link].\n\n::: NAME\n[LINK]: https://example.com/WORD\n:::",
        "::: definition leaf\n::: NAME\nWORD\n:::\n:::\n\nA [[leaf]].",
    ],
)
def test_a_section_that_might_be_published_stops_the_build(project, body, name):
    project.lesson(body.replace("NAME", name).replace("WORD", CANARY))
    assert "content/trees/01-one.md:" in project.fails()
    assert not project.site.exists()


LINES = [
    *["", "", "Text.", "## Part", "- item", "> quote", "[^n]", "[n]", "[[leaf]]", "[](#part)"],
    *["[^n]: WORD", "[n]: https://example.com/WORD", "### WORD", "WORD", "<b id='WORD'>"],
    *["::: note WORD\nWORD\n:::", "::: definition leaf\nWORD\n:::", "<!-- WORD -->"],
    *["<div>", "</div>", "<!--", "-->", "```", "$$", "`", "| a |\n|---|", "==="],
]
PASSAGES = st.lists(st.sampled_from(LINES), max_size=4).map("\n".join)


def test_no_mixture_of_constructs_leaks(project):
    built = []

    @settings(max_examples=80)
    @given(PASSAGES, st.sampled_from(["pro", "instructor"]), PASSAGES, PASSAGES)
    def attempt(before, name, inside, after):
        inside = f"{inside}\n\nWORD".replace("WORD", CANARY)
        project.lesson(f"{before}\n::: {name}\n{inside}\n:::\n{after}")
        if project.command("build")[0] == 0:
            built.append(name)
            # Alone between two fences, the section is an example that the author shows.
            assert before.endswith("```") or canaries(project.files()) == set()

    attempt()
    assert len(built) > 10
