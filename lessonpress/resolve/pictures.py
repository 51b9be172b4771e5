"""The size of an author's own image, so that the page can reserve its space."""

import re
from io import BytesIO

from lessonpress.cache.blobs import Blob, Shelf

_SVG_BOX = re.compile(rb"<svg[^>]*?viewBox=[\"'](?:[-\d.]+[ ,]+){2}(\d+\.?\d*)[ ,]+(\d+\.?\d*)")
_SVG_WIDTH = re.compile(rb"<svg[^>]*?\swidth=[\"'](\d+\.?\d*)(pt|px)?[\"']")


def picture_size(blob: Blob, shelf: Shelf) -> tuple[int, int]:
    """Zeros for a file whose size we cannot read; the browser may still show it."""
    from PIL import Image, ImageOps

    data = shelf.get(blob)
    if box := _SVG_BOX.search(data):
        width, height = float(box[1]), float(box[2])
        stated = _SVG_WIDTH.search(data)
        shown = float(stated[1]) * (4 / 3 if stated[2] == b"pt" else 1) if stated else width
        return round(shown), round(shown * height / (width or 1))
    try:
        return ImageOps.exif_transpose(Image.open(BytesIO(data))).size
    except (OSError, Image.DecompressionBombError):
        return 0, 0
