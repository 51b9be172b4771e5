"""Keeps unclipped images whole, which matplotlib would cut off at the figure's edge."""

from contextlib import ExitStack
from functools import partial
from types import SimpleNamespace
from typing import Any

from matplotlib.figure import Figure
from matplotlib.image import AxesImage, BboxImage
from matplotlib.transforms import Bbox

from lessonpress.runtime.figures.artists import all_axes, loose_artists


def keep_images_whole(figure: Figure, undo: ExitStack) -> None:
    holders = loose_artists(figure)
    for ax in all_axes(figure.axes):
        holders += [*ax.images, *ax.artists, *filter(None, [ax.get_legend()])]
    for image in {one for holder in holders for one in holder.findobj(_is_cut_off)}:
        image.make_image = partial(_whole, image)
        undo.callback(delattr, image, "make_image")


def _is_cut_off(artist: Any) -> bool:
    if isinstance(artist, AxesImage):
        return not artist.get_clip_on()
    return isinstance(artist, BboxImage)


def _whole(image: Any, renderer: Any, *arguments: Any, **options: Any) -> Any:
    make = partial(type(image).make_image, image)
    extent = image.get_window_extent(renderer).frozen()
    with ExitStack() as undo:
        if isinstance(image, AxesImage):
            undo.callback(image.set, clip_on=False, clip_box=image.get_clip_box())
            image.set(clip_on=True, clip_box=Bbox.from_extents(*extent.min, *extent.max))
            return make(renderer, *arguments, **options)
        # It is cut to the canvas, so it is made on one of its own and then moved.
        undo.callback(setattr, image, "bbox", image.bbox)
        image.bbox = extent.translated(-extent.xmin, -extent.ymin)
        canvas = SimpleNamespace(get_canvas_width_height=lambda: abs(extent.size) + 1)
        pixels, left, bottom, transform = make(canvas, *arguments, **options)
        return pixels, left + extent.xmin, bottom + extent.ymin, transform
