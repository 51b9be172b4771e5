"""Small plots of synthetic data, each with several of the things that a renderer can get wrong."""

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib import patches, patheffects
from matplotlib.collections import LineCollection, RegularPolyCollection
from matplotlib.offsetbox import AnnotationBbox, OffsetImage
from sklearn.metrics import ConfusionMatrixDisplay
from sklearn.tree import DecisionTreeClassifier, plot_tree

X = np.linspace(0, 6, 60)
WAVE = np.sin(X)
HILL = np.outer(np.hanning(8), np.hanning(10))
PLOTS = {}


def plot(tight=True, reach=2, on_light_paper=False):
    """Hatching needs a longer `reach`, as its pattern starts wherever the picture does."""

    def add(function):
        PLOTS[function.__name__] = function, tight, reach, on_light_paper
        return function

    return add


def cloud(count):
    return np.random.default_rng(0).normal(size=(2, count))


@plot()
def lines_and_labels(ax):
    ax.plot(X, WAVE, label="one")
    ax.plot(X[::6], -WAVE[::6], "k--o", label="two")
    ax.errorbar([2], [0], 0.4, fmt="1", color="C6", mec="k", ms=12, capsize=4)
    ax.annotate(r"$\sqrt{x^2}$", (3, 0), (4, 0.5), arrowprops={}, bbox={"fc": "wheat"})
    ax.set(title="Title", ylabel="Score")
    ax.legend(loc="lower left")


@plot()
def colour_bar_in_an_inset(ax):
    picture = ax.imshow(HILL, aspect="auto")
    ax.figure.colorbar(picture, cax=ax.inset_axes([1.14, 0, 0.05, 1]), ticks=[0.5])
    ax.text(
        1, 4, "halo", size=16, path_effects=[patheffects.withStroke(linewidth=4, foreground="w")]
    )


@plot(reach=9)
def hatched_bars_with_a_legend_outside(ax):
    for place, (hatch, colour) in enumerate([("//", "w"), ("xx", "wheat")]):
        ax.bar(place, 1, hatch=hatch, label=hatch, facecolor=colour, edgecolor="k")
    ax.legend(loc="upper left", bbox_to_anchor=(1.15, 1), handleheight=3, handlelength=4)


@plot(reach=9)
def hatched_fills(ax):
    ax.fill_between(X, 1, 3 + WAVE, hatch="xx", facecolor="none", edgecolor="k", linewidth=0)
    ax.fill_between(X, -1, WAVE - 3, hatch="xx", facecolor="lightyellow", edgecolor="k")


@plot(reach=4)
def marginal_plots(ax):
    x, y = cloud(3_000)
    ax.scatter(x, y, s=6, color="k")
    ax.inset_axes([0, 1.2, 1, 0.3], xticks=[], yticks=[]).scatter(x, y, c=x, s=6)
    ax.inset_axes([1.2, 0, 0.3, 1], xticks=[], yticks=[]).plot(x, y, ".")


@plot()
def far_outside(ax):
    inset = ax.inset_axes([2.6, 0, 0.5, 1], xticks=[], yticks=[])
    inset.plot(X, WAVE)
    inset.text(1, 0, "far", bbox={"fc": "wheat"})
    ax.scatter(*cloud(1_500) / 4 + 1, c=np.arange(1_500), clip_on=False)
    ax.set(xlim=(0, 1), ylim=(0, 1))


@plot()
def images_outside(ax):
    ax.imshow(HILL, extent=(1, 1.6, 0, 1), clip_on=False, aspect="auto")
    ax.add_artist(AnnotationBbox(OffsetImage(HILL, zoom=3), (-0.3, -0.3), annotation_clip=False))
    ax.set(xlim=(0, 1), ylim=(0, 1))


@plot(tight=False)
def placed_by_pixels(ax):
    ax.figure.figimage(HILL.repeat(6, 0).repeat(6, 1), 200, 120, zorder=3)
    ax.annotate("here", (90, 60), xycoords="figure pixels")
    ax.figure.add_artist(patches.Circle((100, 150), 20, transform=None))


@plot()
def meshes_and_clips(ax):
    mesh = ax.pcolormesh(HILL, shading="gouraud")
    mesh.set_clip_path(patches.Circle((2, 4), 2, transform=ax.transData))
    ax.fill([6, 14, 14], [1, 1, 6])[0].set_clip_path(
        patches.Circle((9, 2), 2, transform=ax.transData)
    )
    ax.contour(HILL, [0.5], colors="r")
    ax.set_xlim(0, 9)


@plot()
def arrows_and_polygons(ax):
    ax.quiver([1, 2], [1, 2], [1, 0], [1, 1])
    ax.barbs([3], [1], [30], [40])
    polygons = RegularPolyCollection(
        5, sizes=[300], offsets=[(3, 2)], offset_transform=ax.transData
    )
    ax.add_collection(polygons)
    ax.set(xlim=(0, 4), ylim=(0, 3))


@plot()
def one_panel_over_another(ax):
    ax.plot(X, WAVE, linewidth=6, rasterized=True)
    ax.twinx().semilogy(X, np.exp(X))
    ax.figure.add_axes((0.2, 0.6, 0.3, 0.25), projection="polar", xticks=[], yticks=[]).plot(X, X)


@plot()
def three_dimensions(ax):
    ax.axis("off")
    ax.figure.add_subplot(projection="3d", xticks=[], yticks=[]).bar3d([0, 1], 0, 0, 0.5, 1, [1, 2])


@plot()
def pale_bars_and_a_table(ax):
    pd.Series([1, 0, 2]).plot.bar(
        ax=ax, color="lightyellow", edgecolor="k", ylim=(-1, 3), xticks=[]
    )
    ax.table([["a", "b"]] * 3, cellColours=[["w", "wheat"]] * 3, bbox=(0, -0.5, 1, 0.4))


@plot()
def confusion_matrix(ax):
    ConfusionMatrixDisplay(np.array([[9, 1], [0, 4]])).plot(ax=ax, cmap="Greys", colorbar=False)


@plot()
def fitted_tree(ax):
    model = DecisionTreeClassifier().fit([[0], [1]], [0, 1])
    plot_tree(model, ax=ax, filled=True, impurity=False, label="none", fontsize=12)


@plot(on_light_paper=True)
def heat_map_with_holes(ax):
    sns.heatmap(HILL[2:5, 2:5], mask=np.eye(3, dtype=bool), cmap="gray", cbar=False, ax=ax)


@plot(on_light_paper=True)
def black_line_across_a_pale_band(ax):
    ax.axvspan(0.4, 0.6, color="lightyellow")
    ax.axhline(0.5, color="k")
    ax.set_xlim(0, 1)


@plot(on_light_paper=True)
def black_dots_from_a_colour_map(ax):
    ax.scatter(*cloud(40), c=np.arange(40), cmap="Greys", linewidths=0)


@plot(on_light_paper=True)
def grey_lines_with_a_colour_bar(ax):
    lines = LineCollection([[(0, y), (1, y)] for y in (0.2, 0.8)], array=[0, 1], cmap="Greys")
    ax.figure.colorbar(ax.add_collection(lines), ticks=[])


@plot(on_light_paper=True)
def legend_of_a_line_on_a_pale_band(ax):
    ax.fill_between(X, WAVE - 0.5, WAVE + 0.5, color="wheat")
    ax.plot(X[5:-5], WAVE[5:-5], "k", label="fit")
    ax.legend(loc="upper right")


@plot(on_light_paper=True)
def blue_beside_navy(ax):
    ax.plot(X, WAVE, "blue", X, -WAVE, "navy")


@plot(on_light_paper=True)
def black_icon(ax):
    ax.imshow(np.eye(5)[..., None] * (0, 0, 0, 1))


@plot(on_light_paper=True)
def filtered(ax):
    def negative(pixels, dpi):
        return abs((1, 1, 1, 0) - pixels), dpi / 5, dpi / 10

    ax.bar(0, 1, color="b", agg_filter=negative)
    ax.text(1, 0.5, "Hi", size=30, color="c", agg_filter=negative)
    ax.set(xlim=(-1, 2), ylim=(0, 2))


@plot(on_light_paper=True)
def dark_background_with_a_legend_outside(ax):
    ax.figure.set_facecolor("#112")
    ax.plot(X, WAVE, label="white words")
    ax.legend(loc="upper left", bbox_to_anchor=(1.1, 1), labelcolor="w", frameon=False)
