"""The palette of figures and trees, and what each colour becomes in the dark theme."""

import colorsys
from functools import lru_cache
from math import log

RGB = tuple[float, float, float]
RGBA = tuple[float, float, float, float]
Colours = tuple[RGBA, RGBA]  # face and edge
Backdrop = tuple[RGB, RGB]  # what lies under a mark, in each theme

# Pairs of a light and a dark colour. A test compares PAPER, INK, MUTED and SERIES with the CSS.
PAPER = "#fdfcf9", "#17181c"
INK = "#22232a", "#e6e4df"
MUTED = "#5d5f68", "#a5a6ad"
AXIS = "#b4b2ac", "#55575f"
GRID = "#e7e4dc", "#2c2e35"
# Hues after Okabe and Ito, which stay apart under the common kinds of colour blindness.
# There are ten, as in matplotlib, so that a plot of ten classes repeats none.
SERIES = (
    ("#0072b2", "#56b4e9"),
    ("#d55e00", "#f0893e"),
    ("#009e73", "#3cc79f"),
    ("#b4588c", "#de94bd"),
    ("#b07d00", "#e6b93d"),
    ("#6a5acd", "#a79cf0"),
    ("#3b93c4", "#9bd4f5"),
    ("#70737c", "#a5a6ad"),
    ("#7a3e12", "#b9805a"),
    ("#7fa312", "#c3e066"),
)

GREY = 0.012  # spread of red, green and blue below which a colour has no tint
VANISHES = 2.2  # contrast with the paper below which a mark is hard to see
MARK_CONTRAST = 3.5
TEXT_CONTRAST = 4.5


def rgb(code: str) -> RGB:
    red, green, blue = bytes.fromhex(code[1:])
    return red / 255, green / 255, blue / 255


@lru_cache(maxsize=4096)
def code(colour: RGB) -> str:
    return "#" + bytes(round(part * 255) for part in colour).hex()


LIGHT_PAPER, DARK_PAPER = BARE_PAPER = rgb(PAPER[0]), rgb(PAPER[1])
_PAIRS = dict((PAPER, INK, MUTED, AXIS, GRID, *SERIES)) | {"#ffffff": PAPER[1], "#000000": INK[1]}
_SERIES = {light for light, _ in SERIES}


@lru_cache(maxsize=4096)
def luminance(colour: RGB) -> float:
    red, green, blue = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in colour)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def contrast(first: RGB, second: RGB) -> float:
    darker, lighter = sorted((luminance(first), luminance(second)))
    return (lighter + 0.05) / (darker + 0.05)


def mix(start: RGB, end: RGB, share: float) -> RGB:
    red, green, blue = (a + (b - a) * share for a, b in zip(start, end, strict=True))
    return red, green, blue


def inverted(colour: RGB) -> RGB:
    """The grey that stands out from dark paper as this one does from white."""
    return mix(rgb(INK[1]), DARK_PAPER, (sum(colour) / 3) ** 1.5)


@lru_cache(maxsize=4096)
def on_dark_paper(colour: RGB) -> RGB:
    if code(colour) in _PAIRS:
        return rgb(_PAIRS[code(colour)])
    tint = max(colour) - min(colour)
    if tint < GREY or (tint < 0.08 and max(colour) < 0.35):
        # Mid greys show on either paper.
        return colour if 0.4 < max(colour) < 0.62 else inverted(colour)
    if contrast(colour, DARK_PAPER) < VANISHES:
        return standing_out(colour, DARK_PAPER, MARK_CONTRAST)
    return colour


def standing_out(colour: RGB, backdrop: RGB, wanted: float) -> RGB:
    """The same hue, made just light or dark enough to reach a contrast."""
    hue, lightness, saturation = colorsys.rgb_to_hls(*colour)
    saturation = min(saturation, 0.7)  # lightened, a deep colour would turn neon
    step = 0.02 if luminance(backdrop) < 0.18 else -0.02
    while contrast(colour, backdrop) < wanted and 0 <= lightness + step <= 1:
        lightness += step
        colour = colorsys.hls_to_rgb(hue, lightness, saturation)
    return colour


def on_backdrops(colour: RGB, backdrops: list[Backdrop]) -> RGB:
    """The dark-theme colour of a mark that lies on these fills, each given in both themes.

    A heat map keeps its colours, so what is drawn on it must keep its own too.
    """
    changed = on_dark_paper(colour)
    if not backdrops or changed == colour or code(colour) in _SERIES:
        return changed
    for light, dark in backdrops:
        if contrast(light, dark) > 1.5 and luminance(dark) < 0.3:
            return changed  # the fill has darkened with the paper
        meant = contrast(colour, light)
        if abs(log(contrast(colour, dark) / meant)) >= abs(log(contrast(changed, dark) / meant)):
            return changed
    return colour


def readable(colour: RGB, backdrops: list[Backdrop]) -> RGB:
    """The dark-theme colour of text: as easy to read as it is in the light theme."""
    light, dark = backdrops[0] if backdrops else BARE_PAPER
    chosen = on_dark_paper(colour)
    if backdrops and contrast(colour, dark) > contrast(chosen, dark):
        chosen = colour
    wanted = min(contrast(colour, light), TEXT_CONTRAST)
    if contrast(chosen, dark) >= 0.75 * wanted:
        return chosen
    return standing_out(chosen, dark, wanted)
