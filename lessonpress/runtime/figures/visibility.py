"""Detects marks that are visible in the light theme but would not be in the dark one."""

from functools import lru_cache

import numpy as np

from lessonpress.runtime.figures.colours import BARE_PAPER, RGB, RGBA, Backdrop, Colours
from lessonpress.runtime.figures.raster import Rasters

PROBES = 24
FAINT = 0.13  # black and white are 1 apart
AROUND = ((-1.7, -1.7), (-1.7, 1.7), (1.7, -1.7), (1.7, 1.7))  # in points
# Red, green and blue as lightness and two hues.
YCBCR = np.array([[0.299, -0.169, 0.5], [0.587, -0.331, -0.419], [0.114, 0.5, -0.081]])
HUE_OF_AN_AREA = (1, 3, 3)  # a tint is far easier to see in an area than in a line or a dot


def is_lost(light: Colours, dark: Colours, points: np.ndarray, fills: Rasters, area: bool) -> bool:
    """Whether, at any of these points, neither the face nor the edge would stand out."""
    if not fills.pixels:
        return _is_lost_on(BARE_PAPER, light, dark, area)
    for x, y in points.tolist():
        # All round it too: a line along the border of a fill still shows against the other side.
        if _is_lost_on(fills.beneath(x, y), light, dark, area) and all(
            _is_lost_on(fills.beneath(x + dx, y + dy), light, dark, area) for dx, dy in AROUND
        ):
            return True
    return False


def is_lost_against(backdrop: Backdrop, light: RGBA, dark: RGBA) -> bool:
    return _is_lost_on(backdrop, (light, light), (dark, dark), area=False)


def any_confused(colours: set[tuple[RGB, RGB]]) -> bool:
    """Whether two of these, each given for both themes, differ only on light paper."""
    if len(colours) < 2:
        return False
    light, dark = np.array([*colours]).transpose(1, 0, 2) @ YCBCR
    before, after = (np.linalg.norm(one[:, None] - one, axis=-1) for one in (light, dark))
    return bool(((before > 1.5 * FAINT) & (after < FAINT / 3)).any())


@lru_cache(maxsize=4096)
def _is_lost_on(backdrop: Backdrop, light: Colours, dark: Colours, area: bool) -> bool:
    return bool(_loss(np.array(light), np.array(dark), backdrop, area) > 0)


def faintest(light: np.ndarray, dark: np.ndarray, area: bool) -> int:
    """Which of many marks, each a row of its colours, fares worst on bare paper."""
    return int(_loss(light, dark, BARE_PAPER, area).argmax())


def any_lost(colours: np.ndarray) -> bool:
    """Whether an area of any of these colours, unchanged, would pass for dark paper."""
    return bool(_loss(colours[:, None], colours[:, None], BARE_PAPER, area=True).max() > 0)


def _loss(light: np.ndarray, dark: np.ndarray, backdrop: Backdrop, area: bool) -> np.ndarray:
    """Above zero for each mark that was clearly visible, and is now both faint and far fainter.

    A mark is a row of RGBA colours, and the one that stands out most counts.
    """
    weights = YCBCR * HUE_OF_AN_AREA if area else YCBCR
    before, after = (
        (np.linalg.norm((rows[..., :3] - ground) @ weights, axis=-1) * rows[..., 3]).max(axis=-1)
        for rows, ground in zip((light, dark), backdrop, strict=True)
    )
    loss: np.ndarray = np.where(before > 1.5 * FAINT, np.minimum(before / 3, FAINT) - after, -1)
    return loss


def some_of(points: np.ndarray) -> np.ndarray:
    return points[:: len(points) // PROBES + 1]


def inside(outline: np.ndarray) -> np.ndarray:
    points: np.ndarray = 0.75 * outline + 0.25 * outline.mean(axis=0)
    return points


def along(points: np.ndarray) -> np.ndarray:
    """Evenly spaced places on a line."""
    if len(points) == 1:
        return points
    places = points[:, 0] + 1j * points[:, 1]
    distances = np.abs(places - np.concatenate([places[:1], places[:-1]])).cumsum()
    found: np.ndarray = np.interp(
        (np.arange(PROBES) + 0.5) * (distances[-1] / PROBES), distances, places
    )
    return found.view(float).reshape(-1, 2)
