"""Rectangles in the document's coordinates: points, from the figure's top left corner."""

import numpy as np

from lessonpress.model.problems import Mistake

Box = tuple[float, float, float, float]  # left, top, right and bottom

MOST_INCHES = 200


def box_of(points: np.ndarray, pad: float = 0) -> Box:
    if len(points) > 20:
        points = np.array([points.min(axis=0), points.max(axis=0)])
    xs, ys = points.T.tolist()  # for a few points, far quicker than NumPy
    return min(xs) - pad, min(ys) - pad, max(xs) + pad, max(ys) + pad


def padded(box: Box, pad: float) -> Box:
    return box[0] - pad, box[1] - pad, box[2] + pad, box[3] + pad


def union(a: Box, b: Box) -> Box:
    return min(a[0], b[0]), min(a[1], b[1]), max(a[2], b[2]), max(a[3], b[3])


def overlap(a: Box, b: Box) -> Box:
    return max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3])


def is_empty(box: Box) -> bool:
    return not (box[0] <= box[2] and box[1] <= box[3])


def longest_side(box: Box) -> float:
    return max(box[2] - box[0], box[3] - box[1])


def check_size(box: Box) -> None:
    """Refuse a mark so distant that the cropped picture would show the plot as a speck."""
    if longest_side(box) > MOST_INCHES * 72:
        raise Mistake(
            f"something is drawn so far outside this figure that it spans {MOST_INCHES} inches",
            "look for text or a line placed beyond the axis limits; move it, or pass clip_on=True",
        )
