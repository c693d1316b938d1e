"""The words for a reader who is not known, or whose page has failed."""

from contextlib import suppress
from typing import Any

from flask import request

from dayone.onboarding.company import Company
from dayone.onboarding.company.texts import languages
from dayone.onboarding.mail.letters import BUNDLED, Letters
from dayone.web.pages import dayone


def wanted(company: Company | None) -> str:
    """The first of the browser's that the portal has words for."""
    folders = [BUNDLED, *([company.templates] if company and company.templates else [])]
    known = {file.parent.name for folder in folders for file in folder.glob("*/portal.txt")}
    for tag, quality in request.accept_languages:
        language = tag.lower().replace("_", "-").partition("-")[0]
        for one in languages(language)[:-1] if quality else ():
            if one in known:
                return one
    return "en"


def words(language: str) -> Any:
    with suppress(Exception):  # The company file, or its own wording, may be what failed.
        return dayone().letters().words(language)
    return Letters(Company.model_construct()).words(language)  # type: ignore[call-arg]
