"""Compares our SVGs, as Chromium shows them, with matplotlib's own pixels."""

import io
import re
from base64 import b64encode
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.transforms import Bbox
from PIL import Image
from scipy import ndimage

from lessonpress.runtime.figures.colours import PAPER
from lessonpress.runtime.figures.renderer import draw
from lessonpress.runtime.figures.svg import FONTS

DPI = 100
WINDOW = 16  # pixels each way: about one letter, or one marker
ALLOWED = 6  # wrong pixels in any one window


class Viewer:
    """A page that sets text in matplotlib's font, so that the letters can be compared too."""

    def __init__(self, browser):
        folder = Path(matplotlib.get_data_path(), "fonts", "ttf")
        faces = "".join(
            f"@font-face {{ font-family: Same; font-weight: {weight}; src: url(data:font/ttf;"
            f"base64,{b64encode((folder / f'{name}.ttf').read_bytes()).decode()}) }}"
            for name, weight in (("DejaVuSans", 400), ("DejaVuSans-Bold", 600))
        )
        self.page = browser.new_page(viewport={"width": 400, "height": 300})
        self.page.set_content(
            f"<style>{faces} body {{ margin: 0 }} svg {{ display: block }}"
            "text { text-rendering: geometricPrecision }</style><body>"
        )
        self.page.evaluate("Promise.all([...document.fonts].map(font => font.load()))")

    def show(self, documents, frame, figure_height):
        """The part of each theme's document that lies in `frame`, which is in inches."""
        width, height = (int(side * DPI) for side in frame.size)
        top = (figure_height - frame.y0) * 72 - height * 72 / DPI
        view = f"{frame.x0 * 72} {top} {width * 72 / DPI} {height * 72 / DPI}"
        html = ""
        for document, paper in zip(documents, PAPER, strict=True):
            x, y, across, down = re.search('viewBox="([^"]*)"', document)[1].split()
            place = f'x="{x}" y="{y}" width="{across}" height="{down}"'
            inner = re.sub(r'width="\d+" height="\d+"', place, document, count=1)
            html += (
                f'<svg width="{width}" height="{height}" viewBox="{view}" '
                f'style="background: {paper}">{inner.replace(FONTS, "Same")}</svg>'
            )
        self.page.set_viewport_size({"width": width, "height": 2 * height})
        self.page.evaluate(
            """html => {
                document.body.innerHTML = html;
                return Promise.all([...document.querySelectorAll("image")].map(i => i.decode()));
            }""",
            html,
        )
        return np.split(_pixels(self.page.screenshot()), 2)


def drawn_both_ways(figure, tight=True):
    """Our two documents, matplotlib's picture, and the frame of that picture."""
    documents = [document.decode() for document in draw(figure)[:2]]
    file = io.BytesIO()
    frame = Bbox.from_bounds(0, 0, *figure.get_size_inches())
    with matplotlib.rc_context({"text.hinting": "no_hinting"}):
        if tight:
            figure.draw_without_rendering()
            frame = figure.get_tightbbox().padded(0.05)
        figure.savefig(file, dpi=DPI, bbox_inches=frame if tight else None)
    return documents, _pixels(file.getvalue()), frame


def _pixels(png):
    picture = Image.open(io.BytesIO(png)).convert("RGBA")
    paper = Image.new("RGBA", picture.size, "white")
    return np.asarray(Image.alpha_composite(paper, picture), np.float32)[..., :3]


def _range(pixels, reach):
    size = (2 * reach + 1, 2 * reach + 1, 1)
    return ndimage.minimum_filter(pixels, size), ndimage.maximum_filter(pixels, size)


def unlike(ours, theirs, reach=2):
    """Where either picture has a colour that the other has nowhere within `reach` pixels."""
    rows, columns, _ = np.minimum(ours.shape, theirs.shape)
    # Matplotlib snaps lines to whole pixels; a slight blur evens that out.
    both = [ndimage.gaussian_filter(one[:rows, :columns], (1, 1, 0)) for one in (ours, theirs)]
    wrong = np.zeros((rows, columns), bool)
    for one, other in (both, both[::-1]):
        low, high = _range(other, reach)
        slack = 12 + 0.45 * (high - low)
        wrong |= ((one < low - slack) | (one > high + slack)).any(axis=2)
    return wrong


def vanished(light, dark):
    """Where the light picture has a clear edge and the dark one has next to none."""
    before, after = (
        np.ptp(_range(pixels, reach), axis=0).max(axis=2)
        for pixels, reach in ((light, 1), (dark, 2))
    )
    return (before > 60) & (after < np.minimum(before / 4, 32))


def worst(wrong):
    """The most wrong pixels in one window, so that a small loss is not lost in an average."""
    return round(ndimage.uniform_filter(wrong.astype(float), WINDOW).max() * WINDOW**2)
