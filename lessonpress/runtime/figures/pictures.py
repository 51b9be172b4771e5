"""Wraps in SVG an image that a cell displays, such as a photograph or a Graphviz drawing."""

import io
import re
from base64 import b64decode, b64encode
from collections.abc import Mapping
from typing import Any

from PIL import Image

from lessonpress.cache.blobs import BlobStore
from lessonpress.model.results import Figure

PIXELS = {"": 1, "px": 1, "pt": 96 / 72, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4}


def store_picture(
    kind: str, data: str | bytes, asked: Mapping[str, Any], blobs: BlobStore
) -> Figure:
    if kind == "image/svg+xml":
        text = data if isinstance(data, str) else data.decode()
        if "xmlns=" not in text:
            text = text.replace("<svg", '<svg xmlns="http://www.w3.org/2000/svg"', 1)
        content, (width, height) = text.encode(), _svg_size(text)
    else:
        content = b64decode(data) if isinstance(data, str) else data
        width, height = Image.open(io.BytesIO(content)).size
    scale = float(asked.get("width") or 0) / width or float(asked.get("height") or 0) / height or 1
    width, height = max(round(width * scale), 1), max(round(height * scale), 1)
    # Inside an <image> it can run no script. It gets the white background that it expects.
    size = f'width="{width}" height="{height}"'
    blob = blobs.put(
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {width} {height}">'
        f'<rect {size} fill="#fff"/>'
        f'<image {size} href="data:{kind};base64,{b64encode(content).decode()}"/></svg>\n'.encode()
    )
    return Figure(blob, blob, width, height, str(asked.get("alt") or ""))


def _svg_size(text: str) -> tuple[int, int]:
    tag = text[text.find("<svg") :].partition(">")[0]
    found = [
        re.search(rf"\s{side}=[\"']([\d.]+)([a-z]*)[\"']", tag) for side in ("width", "height")
    ]
    sides = [float(side[1]) * PIXELS.get(side[2], 1) for side in found if side]
    if len(sides) < 2:
        box = re.search(r"viewBox=[\"'][^\"']*?([\d.]+)[\s,]+([\d.]+)\s*[\"']", tag)
        sides = [float(box[1]), float(box[2])] if box else [300, 150]
    return max(round(sides[0]), 1), max(round(sides[1]), 1)
