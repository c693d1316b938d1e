"""What a kind of hire would get. Nothing is sent or stored."""

from functools import partial
from typing import get_args

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from dayone.errors import Invalid
from dayone.onboarding.hire import Employment
from dayone.onboarding.preview import Kind, preview
from dayone.web.pages import dayone

routes = Blueprint("preview", __name__)


@routes.route("/preview", methods=["GET", "POST"])
def page() -> ResponseReturnValue:
    """The form is posted, since it can hold a name and the platform records addresses."""
    options = {name: request.form.get(name, "") for name in Kind.model_fields}
    show = partial(render_template, "console/preview.html", employments=get_args(Employment))
    try:
        return show(sections=preview(dayone().company(), options, dayone().clock()), problems={})
    except Invalid as error:
        return show(sections=[], problems=error.problems), 400
