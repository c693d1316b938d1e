"""The pages of the handbook that are for this hire."""

import posixpath
from collections.abc import Callable
from urllib.parse import unquote, urlsplit

from flask import Blueprint, g, render_template, url_for
from markupsafe import Markup

from dayone.onboarding import handbook
from dayone.onboarding.handbook import pages, passages
from dayone.web.pages import dayone


def add_to(routes: Blueprint) -> None:
    routes.add_url_rule("/handbook", view_func=handbook_index)
    routes.add_url_rule("/handbook/<path:key>", view_func=handbook_page)


def handbook_index() -> str:
    company = dayone().company()
    found = handbook.of(company).pages(g.case.traits(company), g.place.language)
    return _render(pages=[] if g.case.is_on_hold else sorted(found, key=lambda page: page.title.casefold()))


def handbook_page(key: str) -> tuple[str, int]:
    """A page for other hires looks just like one that does not exist."""
    if (page := _page(key)) is None:
        return _render(is_missing=True), 404
    return _render(page=page, body=html(page, _address)), 200


def _page(key: str) -> handbook.Page | None:
    company = dayone().company()
    page = handbook.of(company).page(key, g.case.traits(company), g.place.language)
    return None if g.case.is_on_hold else page


def _address(key: str) -> str | None:
    return url_for("portal.handbook_page", key=key) if _page(key) else None


def _render(**values: object) -> str:
    company = g.case.local(dayone().company())
    return render_template("portal/handbook.html", company=company, words=g.words, **values)


def html(page: handbook.Page, address: Callable[[str], str | None]) -> Markup:
    """Raw HTML stays text, and an image is its description. `address` gives that of another page, if any."""
    from markdown_it import MarkdownIt

    markdown = MarkdownIt("js-default")
    tokens = markdown.parse(passages.without_comments(page.text))
    for block in tokens:
        block.attrs.pop("style", None)  # A table's alignment, which the Content-Security-Policy refuses.
        if block.tag == "h1":
            block.tag = "h2"
        is_linked = False
        for token in block.children or ():
            if token.type == "image":
                token.type = "text"
            elif token.type == "link_open":
                target = _target(page, str(token.attrs["href"]), address)
                is_linked, token.attrs = bool(target), {"href": target or "", "rel": "noreferrer"}
            if token.type in {"link_open", "link_close"}:
                token.hidden = not is_linked
    return Markup(markdown.renderer.render(tokens, markdown.options, {}))  # noqa: S704 - it escapes all text


def _target(page: handbook.Page, href: str, address: Callable[[str], str | None]) -> str | None:
    try:
        url = urlsplit(href)
    except ValueError:
        return None
    if url.scheme or url.netloc:
        return href if url.scheme in {"https", "http", "mailto", "tel"} else None
    path = posixpath.normpath(posixpath.join(posixpath.dirname(page.key), unquote(url.path)))
    return address(pages.named(path.lstrip("/"))[0])
