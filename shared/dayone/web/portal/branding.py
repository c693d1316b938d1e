"""The company's logo and colour on the portal's pages. The policy allows only files for them."""

import hashlib

from flask import Flask, Response, url_for

from dayone.errors import Misconfigured, NotFound
from dayone.onboarding.company.brand import Brand
from dayone.web.pages import dayone

# For light and for dark, the background that leaves the least contrast: the other ones are further out.
_WASHES = ("#e9edf1", "#26313d")
_KEPT = {"Cache-Control": "public, max-age=86400"}


def add_to(flask: Flask) -> None:
    """They are served among the static files, to which no link is needed."""
    own = {"brand.css": _sheet, "logo": _logo}

    def asset(filename: str) -> Response:
        return own[filename]() if filename in own else flask.send_static_file(filename)

    flask.view_functions["static"] = asset
    flask.jinja_env.globals["branding"] = _addresses


def _addresses() -> dict[str, str]:
    """Each changes with what it serves, so a browser can keep it."""
    try:
        company = dayone().company()
    except Misconfigured:  # The page that says so is shown all the same.
        return {}
    brand, found = company.brand, {"name": company.name}
    if "colour" in brand.model_fields_set:
        found["sheet"] = url_for("static", filename="brand.css", v=brand.colour[1:])
    if brand.logo:
        found["logo"] = url_for("static", filename="logo", v=hashlib.sha256(brand.logo.data).hexdigest()[:12])
    return found


def _style(brand: Brand) -> str:
    accents, washes = ", ".join(map(brand.readable_on, _WASHES)), ", ".join(_WASHES)
    return (
        f":root {{ --accent: light-dark({accents}); --accent-wash: light-dark({washes}); }}\n"
        f"body {{ border-top: 6px solid {brand.colour}; }}\n"
    )


def _sheet() -> Response:
    return Response(_style(dayone().company().brand), mimetype="text/css", headers=_KEPT)


def _logo() -> Response:
    if (logo := dayone().company().brand.logo) is None:
        raise NotFound("The company has no logo")
    return Response(logo.data, mimetype=f"image/{logo.subtype}", headers=_KEPT)
