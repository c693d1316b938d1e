"""Mail from templates. Each is written once, as text; its HTML is that text, escaped and laid out."""

import re
from collections import ChainMap
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Literal
from zoneinfo import ZoneInfo

import jinja2

from dayone.durable import EffectFailed
from dayone.errors import Misconfigured
from dayone.onboarding.company import Company, translate
from dayone.onboarding.company.brand import Logo
from dayone.onboarding.company.texts import languages

BUNDLED = Path(__file__).parents[1] / "templates"
LOGO_ID = "logo@dayone"


@dataclass(frozen=True)
class Attachment:
    """A text file. `subtype` is what follows `text/` in its type."""

    name: str
    subtype: str
    text: str


@dataclass(frozen=True)
class PdfAttachment:
    name: str
    data: bytes


@dataclass(frozen=True)
class Mail:
    message_id: str
    sender_name: str
    sender: str
    reply_to: str
    to: str
    subject: str
    text: str
    html: str
    attachments: Sequence[Attachment | PdfAttachment] = ()
    logo: Logo | None = None
    is_secret: bool = False  # It opens the hire's account, so the sender should keep no copy.


class TooLarge(EffectFailed):
    """The mail was not sent, but a smaller one could be."""

    def __init__(self, cause: str) -> None:
        super().__init__(cause, permanent=True, mendable=True)


class Letters:
    def __init__(self, company: Company) -> None:
        self._company = company
        self._words: dict[str, SimpleNamespace] = {}
        self._templates = jinja2.Environment(
            loader=jinja2.FileSystemLoader([folder for folder in (company.templates, BUNDLED) if folder]),
            autoescape=jinja2.select_autoescape(["html"]),
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )

    def words(self, language: str) -> Any:
        """The portal's wording, as attributes. What a company's own file lacks is Dayone's."""
        if language not in self._words:
            folders = [folder for folder in (BUNDLED, self._company.templates) if folder]
            files = [
                folder / one / name
                for one in reversed(languages(language))
                for folder in folders
                for name in ("portal_handbook.txt", "portal.txt")
            ]
            files = [file for file in files if file.is_file()]
            modules = [self._templates.from_string(file.read_text(encoding="utf-8")).module for file in files]
            self._words[language] = SimpleNamespace(**ChainMap(*map(vars, reversed(modules))))
        return self._words[language]

    def check(self) -> None:
        """Compile every template, so that a syntax error shows before any hire meets it."""
        for name in self._templates.list_templates(extensions=["txt", "html"]):
            try:
                self._templates.get_template(name)
            except jinja2.TemplateSyntaxError as error:
                raise Misconfigured(f"The template {name}, line {error.lineno}: {error.message}") from None

    def render(self, name: str, language: str, **values: object) -> tuple[str, str]:
        """The text of a template and the language that it is in: English, if there is no translation."""
        try:
            template = self._templates.select_template([f"{one}/{name}.txt" for one in languages(language)])
            language = (template.name or "").partition("/")[0]
            text = template.render(
                {"company": self._company},
                day=partial(format_day, language=language),
                clock=partial(format_time, language=language),
                zone_name=partial(format_zone, language=language),
                translate=partial(translate, language=language),
                **values,
            )
        except jinja2.TemplateError as error:
            cause = f"The template {name}.txt has a mistake: {error}"
            raise EffectFailed(cause, permanent=True, mendable=True) from None
        return re.sub(r"\n{3,}", "\n\n", text).strip(), language

    def page(self, name: str, **values: object) -> str:
        return self._templates.get_template(name).render(company=self._company, **values)

    def write(
        self,
        name: str,
        *,
        key: str,
        to: str,
        language: str = "en",
        links: Sequence[str] = (),
        attachments: Sequence[Attachment | PdfAttachment] = (),
        company: Company | None = None,
        reply_to: str | None = None,
        **values: object,
    ) -> Mail:
        """A template's first line is the subject. Only the addresses in `links` become links in the HTML.

        The Message-ID is `key`, so a mail that is sent again is recognisably the same mail.
        """
        company = company or self._company
        whole, language = self.render(name, language, company=company, **values)
        subject, _, text = whole.partition("\n")
        text = text.strip() + "\n"
        html = self._templates.get_template("mail.html").render(
            company=self._company,
            language=language,
            subject=subject,
            paragraphs=[paragraph.splitlines() for paragraph in text.split("\n\n")],
            links=links,
            logo=f"cid:{LOGO_ID}" if company.brand.logo else None,
        )
        return Mail(
            message_id=f"<{key}@{self._company.domain}>",
            sender_name=self._company.name,
            sender=self._company.sender,
            reply_to=reply_to or company.people_ops.email,
            to=to,
            subject=subject,
            text=text,
            html=html,
            attachments=attachments,
            logo=company.brand.logo if f"cid:{LOGO_ID}" in html else None,
            is_secret=name == "password",
        )


def format_day(day: date, language: str = "en") -> str:
    from babel.dates import format_date

    return format_date(day, "full", locale=language)


def format_time(moment: time, language: str = "en") -> str:
    from babel import dates

    return dates.format_time(moment, "short", locale=language)


def format_zone(zone: ZoneInfo | datetime, language: str = "en") -> str:
    """Such as "Central Time", or for a moment "Central Daylight Time"."""
    from babel.dates import get_timezone_name

    if isinstance(zone, datetime) and any(_is_set_back(zone.replace(month=one, day=1)) for one in (1, 7)):
        # Irish law has summer time as the standard, and sets winter back from it. Babel expects the reverse.
        variant: Literal["standard", "daylight"] = "standard" if _is_set_back(zone) else "daylight"
        return get_timezone_name(zone, locale=language, zone_variant=variant)
    return get_timezone_name(zone, locale=language)


def _is_set_back(moment: datetime) -> bool:
    return (moment.dst() or timedelta()) < timedelta()
