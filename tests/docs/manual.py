"""The manual's pages, and the examples on them."""

from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def read(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def fences(name, language):
    tokens = MarkdownIt().parse(read(name))
    return [t.content for t in tokens if t.type == "fence" and t.info == language]
