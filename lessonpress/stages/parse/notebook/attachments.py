"""An image pasted into a notebook's cell becomes a node that holds its bytes."""

import io
from base64 import b64decode

lazy from PIL import Image

from lessonpress.model.document import Node
from lessonpress.model.payloads import Attachment
from lessonpress.model.problems import Mistake

SUFFIXES = {f"image/{kind}": kind for kind in ("png", "jpeg", "jpg", "gif", "webp", "avif", "bmp")}
SUFFIXES["image/svg+xml"] = "svg"


def attachment(kind: str, encoded: str, alt: tuple[Node, ...], width: str, line: int) -> Node:
    try:
        content = encoded.encode() if encoded.lstrip().startswith("<") else b64decode(encoded)
        size = (0, 0) if SUFFIXES[kind] == "svg" else Image.open(io.BytesIO(content)).size
    except ValueError, KeyError, OSError, Image.DecompressionBombError:
        raise Mistake("this attached image is damaged", "paste it into the cell again") from None
    if size[0] and (asked := width.removesuffix("px")).isdecimal():
        size = int(asked), round(size[1] * int(asked) / size[0])
    return Node("attachment", line, "", alt, Attachment(kind, SUFFIXES[kind], content, size))
