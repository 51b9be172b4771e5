"""Renders the theme's Jinja templates, or a project's own versions of them."""

import marshal
import re
import traceback
from collections.abc import Callable, MutableMapping
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

from jinja2 import (
    BaseLoader,
    Environment,
    StrictUndefined,
    Template,
    TemplateNotFound,
    TemplateSyntaxError,
)
from markupsafe import Markup

from lessonpress.cache.blobs import Blob, BlobStore
from lessonpress.cache.functions import disk_cached
from lessonpress.model.problems import Failed, Problem
from lessonpress.model.site import Site, Theme, relative_url
from lessonpress.theme.files import theme_files

_RIGHT_TO_LEFT = ("ar", "ckb", "dv", "fa", "he", "ps", "sd", "ug", "ur", "yi")
_DIALECT: dict[str, Any] = {
    "autoescape": True,
    "undefined": StrictUndefined,
    "trim_blocks": True,
    "lstrip_blocks": True,
}
_environments: dict[Blob, _Environment] = {}


class _Loader(BaseLoader):
    def __init__(self, own: dict[str, str]) -> None:
        self.own = own

    def get_source(self, environment: Environment, template: str) -> tuple[str, str, None]:
        if template in self.own:
            return self.own[template], f"templates/{template}", None
        if not (path := theme_files().get(template.removeprefix("theme/"))):
            raise TemplateNotFound(template)
        return Path(path).read_text("utf-8"), path, None

    def load(
        self, environment: Environment, name: str, globals: MutableMapping[str, Any] | None = None
    ) -> Template:
        source, filename, _ = self.get_source(environment, name)
        code = marshal.loads(_compiled(source, name, filename))
        return Template.from_code(environment, code, globals or {})


@disk_cached
def _compiled(source: str, name: str, filename: str) -> bytes:
    return marshal.dumps(Environment(**_DIALECT).compile(source, name, filename))


class _Environment(Environment):
    def __init__(self, theme: Theme) -> None:
        super().__init__(loader=_Loader(theme.templates), auto_reload=False, **_DIALECT)
        self.words = theme.words
        self.globals = {**self.globals, "say": self.say}

    def say(self, key: str, **values: object) -> str:
        return re.sub(r"\{(\w+)\}", lambda name: str(values.get(name[1], name[0])), self.words[key])

    def join_path(self, template: str, parent: str) -> str:
        """A project's `lesson.html` that extends "lesson.html" means the theme's."""
        return f"theme/{template}" if template == parent else template


class Templates:
    """Templates for the page in one folder of the site."""

    def __init__(self, site: Site, page: str, blobs: BlobStore) -> None:
        if site.theme not in _environments:
            _environments.clear()
            _environments[site.theme] = _Environment(blobs.fetch(site.theme, Theme))
        self._environment = _environments[site.theme]
        self.site, self.page = site, page
        self.say = self._environment.say
        self.url: Callable[..., str] = partial(relative_url, page)

    def render(self, template: str, /, **context: Any) -> Markup:
        settings = self.site.settings
        shared = {
            "site": settings,
            "edition": self.site.edition,
            "selling": self.site.selling,
            "version": self.site.version,
            "pages": tuple(self.site.pages.values()),
            "path": self.page,
            "url": self.url,
            "link": self.link,
            "address": self.address,
            "direction": "rtl" if settings.language.split("-")[0] in _RIGHT_TO_LEFT else "ltr",
        }
        try:
            return Markup(self._environment.get_template(template).render(shared | context))
        except TemplateSyntaxError as error:
            raise _failed(str(error.filename), error.lineno, str(error.message)) from None
        except Exception as error:  # a project's template can raise anything
            frames = traceback.extract_tb(error.__traceback__)
            own = [frame for frame in frames if frame.filename.startswith("templates/")]
            if not own:
                raise
            cause = f"{type(error).__name__}: {error}"
            raise _failed(own[-1].filename, own[-1].lineno or 1, cause) from None

    def link(self, address: str) -> str:
        """An address from `site.yml`, which may be a page of this site."""
        if urlsplit(address).scheme:
            return address
        path, _, anchor = address.lstrip("/").partition("#")
        return self.url(path if "." in path or not path else path.rstrip("/") + "/", anchor)

    def address(self, path: str) -> str:
        """The whole address of a site path; just the path when `url` is not set."""
        return f"{(self.site.settings.url or '').rstrip('/')}/{quote(path)}"


def _failed(path: str, line: int, cause: str) -> Failed:
    hint = "docs/theming.md lists the templates, their blocks and what they are given"
    return Failed(Problem(path, line, f"this template failed: {cause}", hint))
