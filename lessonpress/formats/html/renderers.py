"""How each kind of node becomes HTML."""

from lessonpress.blocks import BLOCKS
from lessonpress.blocks.sections import render_wall
from lessonpress.formats.html.citations import CITATIONS
from lessonpress.formats.html.links import LINKS
from lessonpress.formats.html.prose import PROSE
from lessonpress.theme.fragment import Renderer

RENDERERS: dict[str, Renderer] = {
    **PROSE,
    **LINKS,
    **CITATIONS,
    **{kind: block.render for kind, block in BLOCKS.items()},
    "wall": render_wall,
}
