"""A cell's tags. Its metadata, its `#|` options and `# hide` are all reduced to these."""

import json
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from typing import Any
lazy from difflib import get_close_matches

from lessonpress.model.results import CellOptions
from lessonpress.syntax.privacy import AUDIENCE

TAGS = (
    *("remove-cell", "remove-input", "remove-output", "hide-cell", "hide-input", "hide-output"),
    *("skip-execution", "raises-exception", "instructor", "pro", "solution"),
)

_AUDIENCE_WORDS = {
    *("instructor", "teacher", "lecturer", "tutor", "staff", "faculty", "private", "secret"),
    *("confidential", "pro", "paid", "premium", "paywall", "subscriber", "draft"),
}
_SOLUTION_WORDS = {"solution", "soln", "answer", "rubric", "marking"}
_REMOVAL_WORDS = {"hide", "hidden", "remove", "removed", "exclude", "noinput", "nocode"}
# Switches that Jupyter's extensions and nbsphinx keep in a cell's metadata.
_SWITCHES = {"hide-input": "remove-input", "hide-code": "remove-input"}
_SWITCHES |= {"hide-output": "remove-output", "remove-cell": "remove-cell"}
_KEY = re.compile(r"""["']?([\w.-]++)["']?\s*[=:]\s*""")


def normal_form(tag: str) -> str:
    """`remove-cell` for `remove_cell` and `removeCell` too, since tools differ."""
    return "-".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", tag))).lower()


def listed_tags(text: str) -> list[str]:
    return [normal_form(tag) for tag in text.split(",") if tag.strip("[] ")]


def metadata_tags(metadata: dict[str, Any], is_code: bool) -> tuple[str, ...]:
    tags = []
    for key, value in metadata.items():
        name = normal_form(key)
        if name in ("tags", "tag", "access", "audience"):
            texts = value if isinstance(value, list) else [value]
            tags += [tag for text in texts for tag in listed_tags(str(text))]
        elif name == "nbgrader" and isinstance(value, dict) and value.get("solution") is True:
            tags.append("solution")
        elif name == "nbsphinx" and value == "hidden":
            tags.append("remove-cell")
        elif name == "lessonpress" and isinstance(value, dict):
            tags += metadata_tags(value, is_code)
        elif value in (True, "true", "hidden") and name in {*_AUDIENCE_WORDS, "solution"}:
            tags.append(name)
        elif value is True and name in _SWITCHES and (is_code or name == "remove-cell"):
            tags.append(_SWITCHES[name])
    jupyter = metadata.get("jupyter")
    is_collapsed = isinstance(jupyter, dict) and jupyter.get("source_hidden") is True
    if is_code and (is_collapsed or metadata.get("cellView") == "form"):  # the second is Colab's
        tags.append("hide-input")
    return tuple(tags)


def private_keys(metadata: dict[str, Any]) -> Iterator[str]:
    for key, value in metadata.items():
        if _AUDIENCE_WORDS.intersection(metadata_tags({key: value}, is_code=False)):
            yield key


def marker_tags(words: str) -> tuple[str, ...]:
    """From what follows `# %%`, where Jupytext writes a cell's metadata as `tags=["pro"]`."""
    metadata = {}
    for key in _KEY.finditer(words):
        if key[1] == "tags":
            metadata["tags"] = re.split(r"(?<=\])|\s\w+=", words[key.end() :], maxsplit=1)[0]
            continue
        with suppress(ValueError, RecursionError):
            metadata[key[1]] = json.JSONDecoder().raw_decode(words, key.end())[0]
    title = normal_form(words)
    is_audience = re.fullmatch(AUDIENCE, title.replace("-", " "))
    own = [title] if is_audience or (title in TAGS and title != "solution") else []
    return (*own, *metadata_tags(metadata, is_code=True))


def options_for(tags: Collection[str]) -> CellOptions:
    return CellOptions(
        hidden="remove-cell" in tags,
        no_code="remove-input" in tags,
        no_output="remove-output" in tags,
        folded="hide-input" in tags or "hide-cell" in tags,
        output_folded="hide-output" in tags or "hide-cell" in tags,
        skipped="skip-execution" in tags,
        may_fail="raises-exception" in tags,
        audience="instructor" if "instructor" in tags else "pro" if "pro" in tags else "free",
        solution=any(_SOLUTION_WORDS & _words(tag) for tag in tags),
    )


def near_misses(tags: Iterable[str]) -> Iterator[tuple[str, str]]:
    """A message and a hint for each tag that looks meant to keep something back, and does not.

    Any other tag is the author's own, or another tool's.
    """
    for tag in tags:
        if tag in TAGS or tag.startswith(("instruction", "constructor", "nbval")):
            continue
        close = get_close_matches(tag, TAGS, n=1, cutoff=0.8)
        message = f'the tag "{tag}" would have no effect'
        if close and close != ["solution"] and (close != ["pro"] or "pro" in _words(tag)):
            yield message, f'did you mean "{close[0]}"?'
        elif _AUDIENCE_WORDS & _words(tag):
            yield message, 'for a private cell write "instructor" or "pro"; otherwise rename it'
        elif _REMOVAL_WORDS & _words(tag) and not {"stderr", "prompt", "test"} & _words(tag):
            yield message, 'write "remove-cell", "remove-input" or "remove-output"'


def _words(tag: str) -> set[str]:
    return {word.removesuffix("s") for word in tag.split("-")}
