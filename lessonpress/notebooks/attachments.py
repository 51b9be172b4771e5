"""An image pasted into a notebook's cell is published as a file, for that cell's audience."""

import io
from base64 import b64decode
from html import escape

from lessonpress.cache.blobs import digest
from lessonpress.document import Node, plain
from lessonpress.problems import Mistake
from lessonpress.render.fragment import Fragment

SUFFIXES = {f"image/{kind}": kind for kind in ("png", "jpeg", "jpg", "gif", "webp", "avif", "bmp")}
SUFFIXES["image/svg+xml"] = "svg"


def attachment(kind: str, encoded: str, alt: tuple[Node, ...], width: str, line: int) -> Node:
    """An `attachment` node: its children are its alt text; data has `type`, `bytes` and `size`."""
    from PIL import Image

    try:
        content = encoded.encode() if encoded.lstrip().startswith("<") else b64decode(encoded)
        size = (0, 0) if SUFFIXES[kind] == "svg" else Image.open(io.BytesIO(content)).size
    except (ValueError, KeyError, OSError, Image.DecompressionBombError):
        raise Mistake("this attached image is damaged", "paste it into the cell again") from None
    if size[0] and (asked := width.removesuffix("px")).isdecimal():
        size = int(asked), round(size[1] * int(asked) / size[0])
    return Node(
        "attachment", line, children=alt, data={"type": kind, "bytes": content, "size": size}
    )


def render_attachment(node: Node, page: Fragment) -> str:
    content, (width, height) = node.data["bytes"], node.data["size"]
    path = f"{page.path}files/{digest(content)[:12]}.{SUFFIXES[node.data['type']]}"
    source = page.attribute("src", page.publish(path, content))
    size = f' width="{width}" height="{height}" loading="lazy"' if width else ""
    return f'<img {source} alt="{escape(plain(node.children))}"{size}>'
