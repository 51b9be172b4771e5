"""What `site.yml`, `course.yml` and a lesson's front matter may say."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

_WEB = r"https?://[\w.~%:@-]+([/?#][^\s\"<>\\]*)?"
WebAddress = Annotated[str, Meta(pattern=rf"^{_WEB}$", description="an https address")]
Address = Annotated[
    str,
    Meta(
        pattern=rf"^({_WEB}|mailto:(?!//)\S*|(?!//|www\.)[^:\s]*)$",
        description="an https or mailto address, or a page of this site such as plans/",
    ),
]
Language = Annotated[
    str, Meta(pattern=r"^[A-Za-z]{2,3}(-[A-Za-z0-9]+)*$", description="a code such as en or pt-BR")
]
GitHubFolder = Annotated[
    str,
    Meta(
        pattern=r"^https://github\.com/[\w.-]+/[\w.-]+/(tree|blob)/[^\s/?#][^\s?#]*$",
        description="the site's folder on GitHub, as https://github.com/OWNER/REPO/tree/BRANCH",
    ),
]
Minutes = Annotated[int, Meta(gt=0, le=100_000, description="a whole number of minutes")]


class SiteSettings(Struct, frozen=True):
    title: str
    url: WebAddress | None = None
    language: Language = "en"
    description: str = ""
    buy_url: Address | None = None
    feedback_url: Address | None = None
    colab: GitHubFolder | None = None


class CourseSettings(Struct, frozen=True):
    title: str
    description: str = ""
    outcomes: dict[str, str] = {}
    download: bool = False
    share: tuple[str, ...] = ()


class FrontMatter(Struct, frozen=True, omit_defaults=True):
    title: str
    summary: str = ""
    objectives: tuple[str, ...] = ()
    prerequisites: tuple[str, ...] = ()
    outcomes: tuple[str, ...] = ()
    minutes: Minutes | None = None
    uses: dict[str, str] = {}
    access: Literal["free", "pro"] = "free"
    draft: bool = False
    download: bool | None = None  # None leaves it to the course
    share: tuple[str, ...] = ()
