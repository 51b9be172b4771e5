"""The size of an author's own image, so that the page can reserve its space."""

import re
import warnings
from io import BytesIO

lazy from PIL import ExifTags, Image

from lessonpress.cache.blobs import Blob, BlobStore

_SIZE = rb"(\d{1,9}(?:\.\d*)?)"
_SVG_BOX = re.compile(rb"<svg[^<>]*?viewBox=[\"'](?:[-\d.]+[ ,]+){2}%b[ ,]+%b" % (_SIZE, _SIZE))
_SVG_WIDTH = re.compile(rb"<svg[^<>]*?\swidth=[\"']%b(pt|px)?[\"']" % _SIZE)
_ON_ITS_SIDE = (5, 6, 7, 8)  # EXIF orientations


def picture_size(blob: Blob, blobs: BlobStore) -> tuple[int, int]:
    """Zeros for a file whose size we cannot read; the browser may still show it."""
    data = blobs.get(blob)
    if box := _SVG_BOX.search(data):
        width, height = float(box[1]), float(box[2])
        stated = _SVG_WIDTH.search(data)
        shown = float(stated[1]) * (4 / 3 if stated[2] == b"pt" else 1) if stated else width
        return round(shown), round(shown * height / max(width, 0.5))
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(BytesIO(data))  # reads the header alone
            turn = image.getexif().get(ExifTags.Base.Orientation) if "exif" in image.info else 1
    except Exception:  # each format's reader fails in its own way
        return 0, 0
    return (image.height, image.width) if turn in _ON_ITS_SIDE else image.size
