"""Render: the theme's files are bundled, and the cut lessons are put into every format."""

from lessonpress.cache.memo import Memo
from lessonpress.formats import FORMATS
from lessonpress.model.lessons import Cut
from lessonpress.model.outputs import Rendered, combined
from lessonpress.model.site import Site
from lessonpress.model.sources import Source
from lessonpress.stages.render.bundle import Assets, prepare_theme


def render(cut: Cut, templates: tuple[Source, ...], selling: bool, memo: Memo) -> Rendered:
    assets = memo.call(prepare_theme, templates, Assets)
    site = Site(cut.resolved.site, cut.edition, selling, assets.theme, assets.version, assets.pages)
    return combined(assets.rendered, *(make(cut, site, memo) for make in FORMATS))
