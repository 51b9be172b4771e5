"""Keeps a notebook's raw HTML balanced, and free of scripts, styles and obsolete tags."""

import re

from msgspec.structs import replace

from lessonpress.model.document import Node
from lessonpress.model.payloads import Tag
from lessonpress.syntax.safe_html import TAGS, safe_html

VOID = {"br", "hr", "img", "col", "wbr", "source"}
SELF_ENDING = {"p", "li", "dt", "dd", "tr", "td", "th"}
RENAMED = {"center": "div", "font": "span", "big": "span", "tt": "code", "strike": "s", "h1": "h2"}
ALLOWED = TAGS | {"img", "tfoot", "video", "audio", "source", "h2", "h3", "h4", "h5", "h6"}
ATTRIBUTES = {"href", "src", "alt", "title", "id", "colspan", "rowspan", "start", "open", "lang"}
ATTRIBUTES |= {"controls", "poster"}
TONES = {"info": "note", "success": "tip", "warning": "warning", "danger": "mistake"}
LAUNCHERS = re.compile(
    r"https?://(colab\.research\.google\.com/github|(www\.)?kaggle\.com/kernels/welcome)"
)


def is_launcher(href: str) -> bool:
    """Where an "Open in Colab" badge leads: the source notebook, with any paid text in it."""
    return LAUNCHERS.match(href) is not None


class Opened:
    """The tags that are open now."""

    def __init__(self) -> None:
        self._names: list[str] = []

    def holds(self, name: str) -> bool:
        return name in self._names

    def opening(self, tag: Node) -> list[Node]:
        name = RENAMED.get(tag.text, tag.text)
        if name not in ALLOWED:
            return []
        is_whole = name in VOID or tag.payload_as(Tag).closed
        if not is_whole and not (name in SELF_ENDING and self._names[-1:] == [name]):
            self._names.append(name)
        ending = [Node("html", tag.line, f"</{name}>")] if is_whole and name not in VOID else []
        return [replace(tag, text=name, payload=Tag(_attributes(tag))), *ending]

    def closing(self, html: Node) -> list[Node]:
        """For an `html` node: a closing tag, or a whole `<pre>`, `<code>`, script or style."""
        closer = re.fullmatch(r"</([\w-]+)\s*>", html.text)
        if not closer:
            is_opener = re.fullmatch(r"<(code|pre)\b[^>]*>", html.text, re.IGNORECASE)
            if is_opener:
                self._names.append(is_opener[1].lower())
            text = f"<{self._names[-1]}>" if is_opener else safe_html(html.text)
            return [replace(html, text=text)]
        name = RENAMED.get(closer[1].lower(), closer[1].lower())
        if name == "br":
            return [replace(html, text="<br>")]
        closers = ""
        while name in self._names and not closers.endswith(f"</{name}>"):
            closers += f"</{self._names.pop()}>"
        return [replace(html, text=closers)]

    def close_all(self) -> list[Node]:
        closers = "".join(f"</{name}>" for name in reversed(self._names))
        self._names.clear()
        return [Node("raw", children=(Node("html", text=closers),))] if closers else []


def _attributes(tag: Node) -> dict[str, str | None]:
    written = tag.payload_as(Tag).attributes
    kept = {name: text for name, text in written.items() if name in ATTRIBUTES}
    if tag.text == "a" and written.get("name"):
        kept.setdefault("id", written["name"])
    if tag.text == "img":
        kept.setdefault("alt", "")
        if width := re.fullmatch(r"(\d+)(px)?", written.get("width") or ""):
            kept["width"] = width[1]
    looks = f"{written.get('align')} {written.get('style')}".replace(" ", "")
    if alert := re.search(rf"\balert-({'|'.join(TONES)})\b", written.get("class") or ""):
        kept["class"] = f"box {TONES[alert[1]]}"
    elif tag.text == "center" or looks.startswith("center") or "text-align:center" in looks:
        kept["class"] = "center"
    return kept
