"""Works out where each link and image in a lesson leads."""

import os
import posixpath
import re
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import unquote

from lessonpress.cache.blobs import Blob, digest
from lessonpress.cache.memo import Memo
from lessonpress.model.document import may_see, slugify
from lessonpress.model.lessons import Card
from lessonpress.model.paths import LESSON_SUFFIXES
from lessonpress.model.problems import Mistake, listed, nearest
from lessonpress.model.references import Destination, Mention, Target
from lessonpress.model.sources import is_litter
from lessonpress.stages.copies import private_parts
from lessonpress.stages.load.names import lesson_name
from lessonpress.stages.resolve.pictures import picture_size

_SCHEME = re.compile(r"([a-z][a-z0-9+.-]*):|//", re.IGNORECASE)
_UNSAFE = ("javascript", "vbscript", "file", "data")
_DOWNLOAD = re.compile(r"([^/]+/([^/]+))/\2\.ipynb")
# A notebook that is no lesson, not even a draft or a parked one.
_HANDOUT = re.compile(r"content(/[^_/][^/]*){3,}\.ipynb")


class Links:
    def __init__(self, cards: Mapping[str, Card], memo: Memo) -> None:
        self.cards, self.memo = cards, memo
        self._files: dict[str, list[str]] = {}  # in each folder, for hints

    def follow(self, mention: Mention, lesson: str, source: str) -> Destination:
        """`lesson` is the name of the lesson that has the link, and `source` is its path."""
        # Browsers ignore control characters in a scheme, so the check must too.
        href = re.sub(r"[\0-\x1f]", "", mention.text).strip()
        if scheme := _SCHEME.match(href):
            is_picture = mention.kind == "image" and href.startswith("data:image/")
            if len(scheme[1] or "//") == 1 or (
                (scheme[1] or "").lower() in _UNSAFE and not is_picture
            ):
                hint = "link to a web address, a lesson, or a file inside content/"
                raise Mistake(f'a link cannot lead to "{href[:60]}"', hint)
            return Destination(href, outside=True)
        address, _, anchor = href.partition("#")
        address, anchor = unquote(address.partition("?")[0]).replace("\\", "/"), unquote(anchor)
        folder = "content" if address.startswith("/") else posixpath.dirname(source)
        stored = address and self._stored(posixpath.normpath(f"{folder}/{address}"))
        page = _page(address, lesson)
        download = "/" in address and _DOWNLOAD.fullmatch(page)
        is_file = (download and download[1] in self.cards) or _HANDOUT.fullmatch(stored)
        if mention.kind != "image" and not is_file and (name := self._lesson(address, lesson)):
            return self._into_lesson(name, anchor, mention, lesson)
        if stored:
            return self._file(stored, anchor, mention, lesson)
        if mention.kind == "image" and re.search(r"\s[\d.]+[xw]\b", address):
            hint = "name one file with no size, or use src alone with the sharpest image"
            raise Mistake("a srcset with sizes cannot be published", hint)
        if mention.kind == "image" and not address.startswith("/"):
            raise Mistake(f'there is no image "{address}"', self._similar(folder, address))
        if page.rstrip("/") in self.cards:
            return self._into_lesson(page.rstrip("/"), anchor, mention, lesson)
        if mention.kind == "bare link":
            raise Mistake(f'this link to "{href}" has no text', "write some between the [ ]")
        return Destination(page, anchor, unchecked=True)

    def _lesson(self, address: str, here: str) -> str:
        if not address:
            return here
        name = lesson_name(address.removeprefix("./"), here.partition("/")[0])
        if address.endswith(LESSON_SUFFIXES):
            if name not in self.cards:
                hint = nearest(name, self.cards, "is it a draft?")
                raise Mistake(f'there is no published lesson "{address}"', hint)
            return name
        return name if name in self.cards and "." not in address else ""

    def _into_lesson(self, name: str, anchor: str, mention: Mention, here: str) -> Destination:
        card = self.cards[name]
        title = card.title if name != here or not anchor else ""
        if not anchor:
            return Destination(f"{name}/", lesson=title)
        spellings = (anchor, slugify(anchor), card.short_anchors.get(slugify(anchor), ""))
        found = next((spelling for spelling in spellings if spelling in card.targets), None)
        if found is None:
            hint = nearest(anchor, card.targets, f"its anchors are {listed(card.targets)}")
            raise Mistake(f'"{name}" has no anchor "#{anchor}"', hint)
        target = card.targets[found]
        if target.audience == "instructor" != mention.audience:
            raise Mistake(f'"#{anchor}" is in an instructor section', "readers cannot follow it")
        if not may_see(mention.audience, target.audience) and target.kind != "part":
            target = Target(target.kind, target.number, "", target.audience)
        if mention.kind == "bare link" and not (target.number or target.title):
            hint = "write the link's text between the [ ]"
            raise Mistake(f'"#{anchor}" has no number or public title for this link to show', hint)
        return Destination(f"{name}/", found, target=target, lesson=title)

    def _stored(self, path: str) -> str:
        """The file's name on disk, where a Mac may have kept an accent as a separate character."""
        spellings = (path, unicodedata.normalize("NFC", path), unicodedata.normalize("NFD", path))
        # Unlike `Path.is_file`, this takes a name that is too long for one that is absent.
        return next((s for s in spellings if os.path.isfile(self.memo.root / s)), "")  # noqa: PTH113

    def _file(self, path: str, anchor: str, mention: Mention, lesson: str) -> Destination:
        real, content = (self.memo.root / path).resolve(), (self.memo.root / "content").resolve()
        hidden = any(map(is_litter, path.split("/")))  # an editor's backup holds paid text too
        is_source = real.suffix.lower() in LESSON_SUFFIXES and not _HANDOUT.fullmatch(
            "/".join(["content", *real.parts[len(content.parts) :]])
        )
        if hidden or content not in real.parents or is_source:
            hint = "only images and downloads inside content/ are published; copy it there"
            raise Mistake(f'"{path}" is private', hint)
        blob = Blob(path, digest(real.read_bytes()))
        if found := private_parts([blob], mention.audience, self.memo):
            raise Mistake(f"at {found[0].place}, {found[0].message}", found[0].hint)
        size = self.memo.call(picture_size, blob, tuple[int, int])
        within = path.removeprefix("content/").removeprefix(lesson.partition("/")[0] + "/")
        published = unicodedata.normalize("NFC", f"{lesson}/files/{within}")
        return Destination(published, anchor, file=blob, size=size)

    def _similar(self, folder: str, address: str) -> str:
        if folder not in self._files:
            base = Path(self.memo.root, folder)
            names = (path.relative_to(base).as_posix() for path in base.rglob("*.*"))
            self._files[folder] = sorted(name for name in names if name.isprintable())
        return nearest(address, self._files[folder], f"its path starts from {folder}/")


def _page(address: str, lesson: str) -> str:
    """A site path, from an address as the browser would read it on the lesson's page."""
    path = posixpath.normpath(posixpath.join(f"/{lesson}/", address)).lstrip("/")
    if posixpath.basename(path) == "index.html":
        return path.removesuffix("index.html")
    return f"{path}/" if path and "." not in posixpath.basename(path) else path
