"""A person's own tasks, behind a signed link."""

from flask import g, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import Gone

from dayone.onboarding.checklist.desks import Viewer
from dayone.web import desk
from dayone.web.pages import dayone
from dayone.web.portal.entrance import behind_a_link

routes = behind_a_link("desk", "desk")


@routes.route("", methods=["GET", "POST"])
def mine() -> ResponseReturnValue:
    if g.link.has_expired:
        console = dayone().world().links.console()
        raise Gone(f"This link has expired. Use a newer mail from us, or sign in at {console}mine")
    viewer = Viewer(g.link.about[0], dayone().company())
    return desk.finish(viewer) if request.method == "POST" else desk.page(viewer)
