"""Cuts HTML that code produced down to text and tables: nothing that runs, styles or fetches."""

import re

import nh3

NEEDS_MORE = re.compile(
    r"<(script|iframe|video|audio|svg)\b|<img[^>]+src=[\"']?(?!data:|[\"'])", re.I
)
# Headings and landmarks would join the page's own outline.
TAGS = nh3.ALLOWED_TAGS - {"h1", "h2", "h3", "h4", "h5", "h6"}
TAGS -= {"article", "aside", "header", "footer", "nav"}
TAGS -= {"map", "area", "center", "tt", "strike", "acronym", "hgroup"}
ATTRIBUTES = {
    "a": {"href"},
    "td": {"colspan", "rowspan"},
    "th": {"colspan", "rowspan"},
    "ol": {"start"},
}


def safe_html(html: str) -> str:
    html = re.sub(r"(?i)<h[1-6]\b[^>]*>", "<p><b>", re.sub(r"(?i)</h[1-6]\s*>", "</b></p>", html))
    return nh3.clean(
        html,
        tags=(TAGS | {"tfoot"}) - {"img"},
        clean_content_tags={"script", "style", "iframe", "svg", "video", "audio"},
        attributes=ATTRIBUTES,
        attribute_filter=_absolute_links_only,
    ).strip()


def _absolute_links_only(tag: str, attribute: str, value: str) -> str | None:
    # A relative link would point at the author's disk.
    return value if attribute != "href" or value.startswith(("https://", "http://")) else None
