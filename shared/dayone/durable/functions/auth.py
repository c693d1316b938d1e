"""How callers prove who they are. Each check raises `Unauthorized`."""

import hmac
from functools import partial
from typing import Any

from flask import Request
from standardwebhooks.webhooks import Webhook, WebhookVerificationError
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import ServiceUnavailable, Unauthorized

from dayone.durable.settings import Settings

GOOGLE_CERTIFICATES = "https://www.googleapis.com/oauth2/v1/certs"


def check_signature(request: Request, body: bytes, settings: Settings) -> str:
    """Verify a Standard Webhooks signature under any current secret, and return the message's id."""
    cause = ""
    for verifier in map(Webhook, settings.webhook_secrets()):
        try:
            verifier.verify(body, dict(request.headers), json_parse=False)
        except (WebhookVerificationError, ValueError) as error:
            cause = str(error)
        else:
            return request.headers["webhook-id"]
    if settings.webhook_token and "webhook-signature" not in request.headers:
        cause += ". If you cannot sign, send the header Authorization: Bearer, with DAYONE_WEBHOOK_TOKEN"
    raise Unauthorized(
        f"webhook-id, webhook-timestamp and webhook-signature do not prove the sender: {cause}"
    )


def _bears(request: Request, expected: str) -> bool:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    return scheme.lower() == "bearer" and hmac.compare_digest(token.strip().encode(), expected.encode())


def is_by_token(request: Request) -> bool:
    """A signed request is judged by its signature alone, since a gateway may add a token of its own."""
    return "Authorization" in request.headers and "webhook-signature" not in request.headers


def check_webhook_token(request: Request, settings: Settings) -> None:
    if not any(_bears(request, token) for token in settings.webhook_tokens()):
        cause = (
            "must be the word Bearer, a space, and DAYONE_WEBHOOK_TOKEN"
            if settings.webhook_token
            else "no token is accepted, since DAYONE_WEBHOOK_TOKEN is not set. Set it, or sign the request"
        )
        raise Unauthorized(f"Authorization: {cause}", www_authenticate=WWWAuthenticate("bearer"))


def has_api_token(request: Request, settings: Settings) -> bool:
    if settings.api_token is None or not _bears(request, settings.api_token):
        return False
    if settings.api_token in (settings.webhook_token or "").split():
        settings.webhook_tokens()  # It refuses to let one token be both.
    return True


def check_api_token(request: Request, settings: Settings) -> None:
    if not has_api_token(request, settings):
        raise Unauthorized(
            "Authorization: a valid bearer token is required", www_authenticate=WWWAuthenticate("bearer")
        )


def check_scheduler(request: Request, settings: Settings) -> None:
    """Accept the API token, or Google's OIDC token for this audience from this one service account."""
    if has_api_token(request, settings) or not settings.nudge_caller:
        check_api_token(request, settings)
        return
    from google.auth.exceptions import GoogleAuthError, TransportError
    from google.auth.transport import requests
    from google.oauth2 import id_token

    token, audience = (
        request.headers.get("Authorization", "").partition(" ")[2],
        settings.require("nudge_audience"),
    )
    fetch: Any = partial(requests.Request(), timeout=5)
    try:
        claims = id_token.verify_token(token, fetch, audience, GOOGLE_CERTIFICATES, clock_skew_in_seconds=10)
    except TransportError:
        raise ServiceUnavailable("Google's certificates could not be fetched", retry_after=5) from None
    except (GoogleAuthError, ValueError):
        claims = {}
    caller = (claims.get("iss"), claims.get("email"), claims.get("email_verified"))
    if caller != ("https://accounts.google.com", settings.nudge_caller, True):
        raise Unauthorized("Authorization: the bearer token is not the scheduler's, for this function")
