"""The console's extra pages under `dayone dev`. This package is in no deployed archive."""

import hmac
from datetime import timedelta

from flask import (
    Blueprint,
    Flask,
    Response,
    flash,
    redirect,
    render_template,
    request,
    send_from_directory,
    url_for,
)
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import Forbidden

from dayone.local import samples
from dayone.local.clock import SkippingClock
from dayone.local.mailbox import Mailbox, parse
from dayone.web.console.sign_in import begin_session, open_to
from dayone.web.pages import dayone


def add_to(console: Flask, mailbox: Mailbox, clock: SkippingClock) -> None:
    routes = Blueprint("dev", __name__, url_prefix="/dev", template_folder="templates")

    @routes.get("/sign-in")
    @open_to("anyone")
    def sign_in() -> ResponseReturnValue:
        if not hmac.compare_digest(
            request.args.get("key", "").encode(), dayone().settings.require("api_token").encode()
        ):
            raise Forbidden("Use the link that `dayone dev` printed")
        return begin_session(request.args.get("as", dayone().company().people_ops.email))

    @routes.get("/")
    def home() -> ResponseReturnValue:
        mails = [
            (path.with_suffix(".html").name, parse(path.read_bytes())) for path in mailbox.files()[-100:]
        ]
        return render_template("dev.html", mails=reversed(mails), now=clock())

    @routes.get("/mail/<name>")
    def mail(name: str) -> Response:
        response = send_from_directory(mailbox.folder.resolve(), name)
        response.headers["Content-Security-Policy"] = "default-src 'none'; style-src 'unsafe-inline'"
        return response

    @routes.post("/samples")
    def fill() -> ResponseReturnValue:
        samples.add(dayone().commands())
        return redirect(url_for("lists.index"), 303)

    @routes.post("/skip")
    def skip() -> ResponseReturnValue:
        days = min(max(request.form.get("days", 1, type=int), 1), 60)
        for _ in range(days * 24):
            clock.skip(timedelta(hours=1))
            dayone().commands().nudge()
        flash(f"Days skipped: {days}.")
        return redirect(url_for(".home"), 303)

    console.register_blueprint(routes)
    console.config["MORE_PAGES"] = [("dev.home", "Local")]
