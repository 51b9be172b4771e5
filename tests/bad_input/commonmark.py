"""Our Markdown alone, and HTML in a form that can be compared with CommonMark's."""

import re
from html import escape, unescape
from html.parser import HTMLParser
from types import SimpleNamespace

from lessonpress.formats.html.renderers import RENDERERS
from lessonpress.model.diagnostics import Diagnostics
from lessonpress.model.problems import Origin
from lessonpress.model.references import Connections, Destination, link_key
from lessonpress.model.results import Results
from lessonpress.model.settings import FrontMatter
from lessonpress.stages.parse.body import parse_markdown
from lessonpress.stages.resolve.cards import make_card
from lessonpress.syntax.scope import Scope
from lessonpress.theme.fragment import Fragment

BLOCK = r"</?(?:p|li|ul|ol|blockquote|h\d|hr|pre|br|div|table|tr|td|th|thead|tbody)\b[^>]*>"


def ours(markdown):
    """The HTML and the problems. Links are taken on trust, as there is no site to lead into."""
    report = Diagnostics(Origin("lesson.md"))
    nodes = Scope(Results(), {}, "", report, {}).fill(parse_markdown(markdown, report))
    mentions = make_card(FrontMatter(""), "", "", (), nodes).mentions
    links = {link_key(mention): Destination(mention.text, outside=True) for mention in mentions}
    site = SimpleNamespace(page="", site=SimpleNamespace(edition="public"), say=None, url=None)
    page = Fragment(RENDERERS, site, Connections(links, {}, ()), None)
    return page.string(nodes), report.problems


class _Respelling(HTMLParser):
    text = ""

    def handle_starttag(self, tag, attrs):
        words = [f'{name}="{escape(value or "")}"' for name, value in sorted(attrs, key=str)]
        self.text += f"<{' '.join([tag, *words])}>"

    handle_startendtag = handle_starttag

    def handle_endtag(self, tag):
        self.text += f"</{tag}>"

    def handle_data(self, data):
        self.text += escape(data).replace("&lt;", "<")  # a tag that never ends is not text

    def handle_entityref(self, name):
        self.text += escape(unescape(f"&{name};"))

    def handle_charref(self, name):
        self.handle_entityref(f"#{name}")

    def handle_comment(self, data):
        self.text += f"<!--{data}-->"


def normal(html):
    """One spelling for tags, entities and spaces, without the theme's own wrapping of code."""
    html = re.sub(
        r'<div class="highlight"><pre tabindex="0">(.*?)</pre></div>',
        lambda code: "<pre>" + re.sub("</?span[^>]*>", "", code[1]) + "</pre>",
        html,
        flags=re.DOTALL,
    )
    respelling = _Respelling(convert_charrefs=False)
    respelling.feed(html)
    respelling.close()
    parts = re.split(r"(<pre>.*?</pre>)", respelling.text, flags=re.DOTALL)
    parts[::2] = [
        re.sub(rf" ?({BLOCK}) ?", r"\1", re.sub(r"[ \t\n]+", " ", part)).strip(" ")
        for part in parts[::2]
    ]
    return "".join(parts)
