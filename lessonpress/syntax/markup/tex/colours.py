"""A colour in a formula, as CSS spells it."""

import re

from lessonpress.model.problems import Mistake
from lessonpress.syntax.markup.tex.tokens import Reader

_SCALES = {"rgb": 255, "RGB": 1, "gray": 255}


def read_colour(command: str, reader: Reader) -> str:
    model = "".join(reader.optional(command) or ())
    written = reader.word(command).replace(" ", "")
    if model in _SCALES and re.fullmatch(r"(?:(?:\d{1,3}(?:\.\d*)?|\.\d+)(?:,|$)){1,3}", written):
        parts = [float(part) * _SCALES[model] for part in written.split(",") if part]
        return "#" + "".join(f"{min(round(part), 255):02x}" for part in (parts * 3)[:3])
    if model == "HTML":
        written = f"#{written}"
    # A tint, `red!50`, is drawn at full strength.
    if model in ("", "HTML") and (found := re.fullmatch(r"([#\w(),.]{3,})(?:!.*)?", written)):
        return found[1]
    raise Mistake(f"{command} in this formula lacks a colour", "give a name, or #rrggbb")
