"""Text that matplotlib draws as outlines: a formula, or words with a path effect.

Letters that its font lacks would come out as boxes, so those words are left to the reader's fonts.
"""

import re
from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.path import Path
from matplotlib.textpath import TextToPath
from msgspec import Struct

from lessonpress.model.problems import Mistake

DOLLAR = re.compile(r"(?<!\\)\$")
MISSING_GLYPH = "¤"  # what mathtext draws for a missing glyph


class Words(Struct):
    text: str
    font: FontProperties
    start: float  # along the baseline, in the outline's own units
    width: float


class TextPaths(TextToPath):
    def __init__(self, measure: Callable[[str, FontProperties, bool], float]) -> None:
        super().__init__()
        self._ems = measure
        self._latest: tuple[np.ndarray | None, list[Words]] = None, []

    def pieces(self, s: str, prop: FontProperties, ismath: Any) -> list[tuple[str, bool]]:
        """The line's pieces, each with whether it is a formula; empty if no glyph is missing."""
        if ismath == "TeX" or s.isascii():
            return []
        pieces = [(s, False)]
        if ismath:
            pieces = [
                (f"${text}$", True) if place % 2 else (text.replace(r"\$", "$"), False)
                for place, text in enumerate(DOLLAR.split(s))
                if text
            ]
        for text, is_formula in pieces:
            if is_formula and not text.isascii():
                self._check_formula(text, prop)
        font = get_font(findfont(prop))
        words = "".join(text for text, is_formula in pieces if not is_formula)
        return [] if all(font.get_char_index(ord(letter)) for letter in words) else pieces

    def _check_formula(self, text: str, prop: FontProperties) -> None:
        glyphs = self.mathtext_parser.parse(text, self.DPI, prop).glyphs
        if sum(glyph[2] == ord(MISSING_GLYPH) for glyph in glyphs) > text.count(MISSING_GLYPH):
            raise Mistake(
                f"matplotlib's maths fonts lack some of the letters in {text}",
                "write those words outside the dollar signs",
            )

    def get_text_path(
        self, prop: FontProperties, s: str, ismath: Any = False, **options: Any
    ) -> Any:
        if not (pieces := self.pieces(s, prop, ismath)):
            return super().get_text_path(prop, s, ismath, **options)
        parts, codes, words, start = [np.empty((0, 2))], [], [], 0.0
        for text, is_formula in pieces:
            width = self._ems(text, prop, is_formula) * self.FONT_SCALE
            if is_formula:
                vertices, more = super().get_text_path(prop, text, True)
                parts.append(np.reshape(vertices, (-1, 2)) + np.array([start, 0]))
                codes += list(more)
            else:
                words.append(Words(text, prop, start, width))
            start += width
        self._latest = np.concatenate(parts), words
        return self._latest[0], codes

    def left_out_of(self, path: Path) -> list[Words]:
        """The words missing from this outline, which is recognised by its array of vertices."""
        return self._latest[1] if path.vertices is self._latest[0] else []
