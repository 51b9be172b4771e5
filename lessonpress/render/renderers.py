"""How each kind of node becomes HTML."""

from lessonpress.blocks import BLOCKS
from lessonpress.blocks.sections import render_wall
from lessonpress.render.citations import CITATIONS
from lessonpress.render.links import LINKS
from lessonpress.render.prose import PROSE
from lessonpress.templating.fragment import Renderer

RENDERERS: dict[str, Renderer] = {
    **PROSE,
    **LINKS,
    **CITATIONS,
    **{name: block.render for name, block in BLOCKS.items()},
    "wall": render_wall,
}
