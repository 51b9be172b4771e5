"""How each kind of node becomes HTML."""

from lessonpress.blocks import BLOCKS
from lessonpress.blocks.sections import render_wall
from lessonpress.notebooks.attachments import render_attachment
from lessonpress.render.citations import CITATIONS
from lessonpress.render.fragment import Renderer
from lessonpress.render.links import LINKS
from lessonpress.render.prose import PROSE

RENDERERS: dict[str, Renderer] = {
    **PROSE,
    **LINKS,
    **CITATIONS,
    **{name: block.render for name, block in BLOCKS.items()},
    "attachment": render_attachment,
    "wall": render_wall,
}
