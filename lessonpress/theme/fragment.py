"""One piece of HTML for one audience, and the files that it needs."""

import re
from collections.abc import Callable, Iterable, Mapping
from html import escape
from typing import Any

from markupsafe import Markup

from lessonpress.cache.blobs import Blob, BlobStore
from lessonpress.model.diagnostics import Diagnostics
from lessonpress.model.document import Audience, Node
from lessonpress.model.outputs import Output
from lessonpress.model.problems import Origin
from lessonpress.model.references import Connections, Entry
from lessonpress.model.results import Figure
from lessonpress.theme.jinja import Templates

Renderer = Callable[[Node, "Fragment"], str]


class Fragment:
    """The free text, a paid section or a slider's state. Each is rendered by a new one."""

    def __init__(
        self,
        renderers: Mapping[str, Renderer],
        templates: Templates,
        connections: Connections,
        blobs: BlobStore,
        name: str = "",
        product: str = "",
    ) -> None:
        self.renderers, self.templates, self.blobs = renderers, templates, blobs
        self.connections, self.name, self.product = connections, name, product
        self.path, self.edition = templates.page, templates.site.edition
        self.say, self.url = templates.say, templates.url
        self.audience: Audience = "pro" if product else "free"  # of the text being rendered
        self.outputs: list[Output] = []
        self.report = Diagnostics(Origin(""))
        self.footnotes: dict[str, Node] = {}
        self.terms: dict[str, Entry] = {}
        self._ids = 0

    def another(self, name: str, product: str | None = None) -> Fragment:
        """A fragment for the same page, whose files are published with this one's."""
        product = self.product if product is None else product
        other = Fragment(
            self.renderers, self.templates, self.connections, self.blobs, name, product
        )
        other.outputs, other.report = self.outputs, self.report
        if product == self.product:
            other.audience = self.audience
        return other

    def html(self, nodes: Iterable[Node]) -> Markup:
        return Markup(self.string(nodes))

    def string(self, nodes: Iterable[Node]) -> str:
        """`html`, without the cost of marking it safe for a template."""
        renderers = self.renderers
        return "".join([renderers[node.kind](node, self) for node in nodes])

    def whole(self, nodes: Iterable[Node]) -> Markup:
        """The nodes, then the footnotes and definitions that they cite."""
        return self.html([*nodes, Node("citations")])

    def template(self, name: str, /, **context: Any) -> Markup:
        return self.templates.render(name, html=self.html, **context)

    def id(self, name: str = "") -> str:
        """An id that no other fragment of the page has; with no name, a new one each time."""
        self._ids += not name
        return "-".join(filter(None, ("lp", self.name, name or str(self._ids))))

    def publish(self, path: str, content: Blob | bytes) -> str:
        """Publish a file for this fragment's audience. `path` is from the site's root."""
        blob = content if isinstance(content, Blob) else self.blobs.put(content)
        self.outputs.append(Output(path, blob, self.product))
        return path

    def attribute(self, name: str, path: str, anchor: str = "") -> Markup:
        """`src` or `href` for a file from `publish`. A paid file has no address to give."""
        if self.product:
            return Markup(f'data-paid-{name}="{escape(path)}"')
        return Markup(f'{name}="{escape(self.url(path, anchor))}"')

    def figure(self, figure: Figure, name: str, alt: str) -> Markup:
        """A figure's light and dark images; the stylesheet shows the reader's."""
        stem = self.path.split("/")[-2] + "." + re.sub(r"[^\w.-]", "-", name)
        sources = {
            theme: self.attribute("src", self.publish(f"{self.path}{stem}.{theme}.svg", blob))
            for theme, blob in (("light", figure.light), ("dark", figure.dark))
        }
        return self.template("blocks/picture.html", figure=figure, sources=sources, alt=alt)
