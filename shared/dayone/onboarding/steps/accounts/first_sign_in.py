"""How a hire gets into their account on the day."""

from collections.abc import Iterator
from datetime import datetime
from functools import partial
from typing import Literal

from dayone.durable import Job, Json
from dayone.onboarding.case import Case, tasks
from dayone.onboarding.company import Company
from dayone.onboarding.mail.sending import Sent, mail_job, send_to_hire
from dayone.onboarding.ports import SetsPasswords, World
from dayone.onboarding.steps.accounts.account import ACTIVATION, OPENED, opening_of, switched


def way_in(case: Case, world: World) -> Literal["password", "company", "it"]:
    """By a password that Dayone mails, as the company file's `sign_in_help` says, or with IT's help."""
    if isinstance(world.directory, SetsPasswords) and not case.account.by_hand:
        return "password"
    return "company" if world.company.sign_in_help else "it"


def _is_enabled(case: Case) -> bool:
    """Where IT enables accounts by hand, it is asked the day before, and must have said that it has."""
    is_switched = case.is_done(ACTIVATION, switched(case, active=True))
    is_asked = case.open_task_of(tasks.SWITCH_ACCOUNT) is not None
    return is_switched and not (is_asked or case.cancelled_at or case.account.is_gone)


def opening(case: Case, company: Company) -> datetime:
    return case.place(company).hours.at(case.hire.start_date, company.accounts_open_at)


def is_open(case: Case, company: Company) -> bool:
    return _is_enabled(case) and case.now >= opening(case, company)


def settle(case: Case, world: World) -> None:
    if case.hire.corporate_email and not case.account.belongs_to_it:
        case.account.needs_it_to_sign_in = way_in(case, world) == "it"


async def send(case: Case, world: World, key: str, password: str | None = None) -> Sent:
    values: Json = {"password": password, "way_in": way_in(case, world)}
    values["links"] = [world.company.sign_in_url] if world.company.sign_in_url else []
    return await send_to_hire(case, world, "password" if password else "account_open", key, **values)


def told(case: Case) -> None:
    case.notified.hire_knows = case.hire.start_date


def jobs(case: Case, world: World) -> Iterator[Job]:
    """The mail with a first password says all that this one would."""
    if _is_enabled(case) and (case.account.has_password or way_in(case, world) != "password"):
        yield mail_job(
            case,
            OPENED,
            "Tell the hire that the account is open",
            partial(send, case, world),
            partial(told, case),
            facts=opening_of(case),
            due=opening(case, world.company),
            by_hand=True,
        )
