"""The console's extra pages under `dayone dev`. This package is in no deployed archive."""

import hmac
import io
from datetime import timedelta

from flask import (
    Blueprint,
    Flask,
    Response,
    flash,
    redirect,
    render_template,
    request,
    send_file,
    send_from_directory,
    url_for,
)
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import Forbidden, NotFound

from dayone.local import samples
from dayone.local.clock import SkippingClock
from dayone.local.mailbox import Kept, Mailbox, name_of, parse, parts
from dayone.onboarding.views import paged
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

    @routes.post("/samples")
    def fill() -> ResponseReturnValue:
        added = samples.add(dayone().commands())
        flash(
            f"Sample hires added: {added}."
            if added
            else "The sample hires were added before, so nothing changed."
        )
        return redirect(url_for("lists.index", show="All"), 303)

    @routes.post("/skip")
    def skip() -> ResponseReturnValue:
        days = min(max(request.form.get("days", 1, type=int), 1), 60)
        for _ in range(days * 24):
            clock.skip(timedelta(hours=1))
            dayone().commands().nudge()
        flash(f"Days skipped: {days}.")
        return redirect(url_for(".home"), 303)

    _add_mailbox(routes, mailbox, clock)
    console.register_blueprint(routes)
    console.config["MORE_PAGES"] = [("dev.home", "Local")]


def _add_mailbox(routes: Blueprint, mailbox: Mailbox, clock: SkippingClock) -> None:
    @routes.get("/")
    def home() -> ResponseReturnValue:
        query, everything = request.args, mailbox.kept()
        to = query.get("to", "").strip().lower()
        mails = [(name, kept) for name, kept in everything.items() if not to or to in kept.to]

        def read(limit: int, after: str, before: str) -> dict[str, Kept]:
            if before:
                return dict([mail for mail in mails if mail[0] > before][-limit:])
            return dict([mail for mail in mails if not after or mail[0] < after][:limit])

        return render_template(
            "dev.html",
            page=paged(read, query.get("after", ""), query.get("before", "")),
            count=len(mails),
            to=to,
            recipients=sorted({address for kept in everything.values() for address in kept.to} | {to} - {""}),
            now=clock(),
        )

    @routes.get("/mail/<name>")
    def mail(name: str) -> Response:
        response = send_from_directory(mailbox.folder.resolve(), name)
        response.headers["Content-Security-Policy"] = (
            "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
        )
        return response

    @routes.get("/mail/<name>/<int:number>")
    def part(name: str, number: int) -> Response:
        try:
            found = parts(parse(mailbox.kept()[name].path.read_bytes()))[number]
        except LookupError:
            raise NotFound("There is no such mail or attachment") from None
        content, kind = found.get_content(), found.get_content_type()
        file = io.BytesIO(content.encode() if isinstance(content, str) else content)
        return send_file(file, kind, as_attachment=kind != "text/plain", download_name=name_of(found))
