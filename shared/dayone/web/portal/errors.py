"""The portal's error pages: in the reader's language, with a way back and someone to write to.

Whatever failed may fail again here, so each part that a page can do without is only tried.
"""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from flask import current_app, request
from flask.typing import ResponseReturnValue

from dayone.durable.functions import explain
from dayone.errors import DayoneError, NotFound
from dayone.onboarding.company import Company
from dayone.onboarding.mail.links import PREFIXES, Kind
from dayone.web.pages import dayone
from dayone.web.portal import entrance, language


@dataclass(frozen=True)
class _Reader:
    language: str
    is_link_dead: bool
    company: Company | None
    console: str | None = None


def page(error: Exception) -> ResponseReturnValue:
    problem, company = explain(error), None
    with suppress(DayoneError):
        company = dayone().company()
    kind: Kind = next(
        (one for one, at in PREFIXES.items() if at and request.path.startswith(f"{at}/")), "portal"
    )
    # Only a handle is repeated from the address, since anything else may be a token.
    found = re.match(rf"{PREFIXES[kind]}/({entrance.HANDLE})(/|$)", request.path)
    handle, is_staff = found[1] if found else "", kind != "portal"
    reader = _colleague(company, problem.status) if is_staff else _hire(handle, company, problem.status)
    words = language.words(reader.language)
    title, text = _said(words, problem.status, is_dead=reader.is_link_dead)
    if is_staff and isinstance(error, NotFound) and problem.detail != title:
        text = f"{problem.detail}."
    html = current_app.jinja_env.get_template("portal/error.html").render(
        words=words,
        company=reader.company,
        title=words.expired if problem.status == 410 else title,
        text=text,
        back=None if reader.is_link_dead else entrance.home(kind, handle),
        console=reader.console,
    )
    return html, problem.status, problem.headers | {"Referrer-Policy": "no-referrer"}


def _hire(handle: str, company: Company | None, status: int) -> _Reader:
    reader = _Reader(language.wanted(company), not handle and status == 404, company)
    try:
        if (link := entrance.held("portal", handle)) is None:
            return reader
        world, case = dayone().world(), dayone().views().case(link.about[0])
        return _Reader(case.place(world.company).language, not link.opens(case), case.local(world.company))
    except Exception as error:  # noqa: BLE001 - `explain` has logged what is wrong
        return replace(reader, is_link_dead=isinstance(error, NotFound))


def _colleague(company: Company | None, status: int) -> _Reader:
    if status not in {404, 410}:
        return _Reader("en", False, company)
    with suppress(DayoneError):
        return _Reader("en", True, company, dayone().world().links.console() + "mine")
    return _Reader("en", True, company)


def _said(words: Any, status: int, *, is_dead: bool) -> tuple[str, str]:
    if status >= 500:
        return words.broken, words.broken_help
    if is_dead:
        return words.dead_link, words.dead_link_help
    if status == 404:
        return words.not_found, words.not_found_help
    return words.refused, {413: words.too_large, 429: words.too_fast}.get(status, words.refused_help)
