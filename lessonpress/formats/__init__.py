"""The forms in which lessons are published. Each takes the cut lessons and returns outputs."""

from collections.abc import Callable

from lessonpress.cache.memo import Memo
from lessonpress.formats import html, notebook, search
from lessonpress.model.lessons import Cut
from lessonpress.model.outputs import Rendered
from lessonpress.model.site import Site

Format = Callable[[Cut, Site, Memo], Rendered]

FORMATS: tuple[Format, ...] = (html.render, notebook.render, search.render)
