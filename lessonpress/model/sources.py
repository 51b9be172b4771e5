"""An author's file, read once."""

from msgspec import Struct

from lessonpress.model.problems import Failed, Problem

LITTER = (".DS_Store", "Thumbs.db", "desktop.ini")  # what merely opening a folder leaves


class Source(Struct, frozen=True, gc=False):
    path: str  # from the project root
    data: bytes

    def text(self) -> str:
        try:
            text = self.data.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            line = self.data.count(b"\n", 0, error.start) + 1
            hint = 'save it again with the encoding "UTF-8"'
            raise Failed(Problem(self.path, line, "this file is not UTF-8 text", hint)) from None
        return text.replace("\r\n", "\n").replace("\r", "\n")


def is_litter(name: str) -> bool:
    """What editors and file managers leave beside an author's files."""
    return (
        name.startswith((".", "~", "#"))
        or name.endswith(("~", ".swp", ".tmp", ".bak", ".orig"))
        or name in ("__pycache__", "__MACOSX", *LITTER)
    )
