"""The portal's error pages: in the reader's language, with a way back and someone to write to.

Whatever failed may fail again here, so each part that a page can do without is only tried.
"""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import quote

from flask import current_app, request
from flask.typing import ResponseReturnValue

from dayone.durable.functions import explain
from dayone.errors import DayoneError, NotFound
from dayone.onboarding.company import Company
from dayone.onboarding.company.texts import languages
from dayone.onboarding.mail.letters import BUNDLED, Letters
from dayone.web.pages import dayone


@dataclass(frozen=True)
class _Reader:
    """`path` is that of their own page."""

    language: str
    path: str
    is_link_dead: bool
    company: Company | None
    console: str | None = None


def page(error: Exception) -> ResponseReturnValue:
    problem, company = explain(error), None
    with suppress(DayoneError):
        company = dayone().company()
    first, second, *_ = f"{request.path.strip('/')}/".split("/")
    is_staff = first in {"tasks", "write"}
    reader = _colleague(f"{first}/{second}", company, problem.status) if is_staff else _hire(first, company)
    words = _words(reader.language)
    title, text = _said(words, problem.status, is_dead=reader.is_link_dead)
    if is_staff and isinstance(error, NotFound) and problem.detail != title:
        text = f"{problem.detail}."
    html = current_app.jinja_env.get_template("portal/error.html").render(
        words=words,
        company=reader.company,
        title=words.expired if problem.status == 410 else title,
        text=text,
        back=None if reader.is_link_dead else f"{request.script_root}/{quote(reader.path)}",
        console=reader.console,
    )
    return html, problem.status, problem.headers


def _hire(token: str, company: Company | None) -> _Reader:
    reader = _Reader(_wanted_language(company), token, False, company)
    try:
        world = dayone().world()
        link = world.links.read(token)
        case = dayone().views().case(link.hire_id)
        return _Reader(
            case.place(world.company).language, token, not link.opens(case), case.local(world.company)
        )
    except Exception as error:  # noqa: BLE001 - `explain` has logged what is wrong
        return replace(reader, is_link_dead=isinstance(error, NotFound))


def _colleague(path: str, company: Company | None, status: int) -> _Reader:
    if status not in {404, 410}:
        return _Reader("en", path, False, company)
    with suppress(DayoneError):
        return _Reader("en", path, True, company, dayone().world().links.console() + "mine")
    return _Reader("en", path, True, company)


def _wanted_language(company: Company | None) -> str:
    """The first of the browser's that the portal has words for."""
    folders = [BUNDLED, *([company.templates] if company and company.templates else [])]
    known = {file.parent.name for folder in folders for file in folder.glob("*/portal.txt")}
    for tag, quality in request.accept_languages:
        language = tag.lower().replace("_", "-").partition("-")[0]
        for one in languages(language)[:-1] if quality else ():
            if one in known:
                return one
    return "en"


def _words(language: str) -> Any:
    with suppress(Exception):  # The company file, or its own wording, may be what failed.
        return dayone().letters().words(language)
    return Letters(Company.model_construct()).words(language)  # type: ignore[call-arg]


def _said(words: Any, status: int, *, is_dead: bool) -> tuple[str, str]:
    if status >= 500:
        return words.broken, words.broken_help
    if is_dead:
        return words.dead_link, words.dead_link_help
    if status == 404:
        return words.not_found, words.not_found_help
    return words.refused, {413: words.too_large, 429: words.too_fast}.get(status, words.refused_help)
