"""What IT is asked about the laptop: to send it, to lend one, and to get it back."""

from collections.abc import Iterator
from functools import partial

from dayone.durable import Job, Json, Timer
from dayone.onboarding.case import Case, moments, tasks
from dayone.onboarding.case.flow import OnboardingStep
from dayone.onboarding.checklist import plan
from dayone.onboarding.company import Company
from dayone.onboarding.mail.sending import mail_job, send
from dayone.onboarding.ports import World
from dayone.onboarding.steps.accounts import access

_REQUEST = "laptop-request"


def settle(case: Case, company: Company) -> None:
    """The role and the employment have a say in the hardware, until the account has opened."""
    if not case.account.belongs_to_it:
        choose(case, company)


def choose(case: Case, company: Company) -> None:
    before = case.hire.hardware
    case.hire.hardware = now = company.hardware(case.hire, case.role(company), case.asked_hardware)
    if before != now == "ship" and case.current_step.reached(OnboardingStep.HARDWARE_DELIVERED):
        remedy = "Ship it in time for the first day. The delivery closes this task."
        case.open_task(tasks.LATE_LAPTOP, "The laptop must now be shipped", remedy)


def request(case: Case, world: World) -> Iterator[Job]:
    """IT is asked once, and told of changes until the laptop has arrived or the hire has started."""
    hire, company, is_update = case.hire, world.company, case.done(_REQUEST) is not None
    laptop, place, arrived = access.laptop(case, company), case.place(company), case.parcel.delivered_at
    is_settled = arrived or case.start_has_passed(company)
    if (
        hire.corporate_email
        and not place.is_unknown
        and (not is_settled if is_update else hire.hardware != "none")
    ):
        ship_to = plan.where_to_ship(case, company) if hire.hardware == "ship" else []
        facts = {
            "ship_to": ship_to,
            "laptop": laptop,
            "hardware": hire.hardware,
            "start_date": hire.start_date,
            "email": hire.email,
            "office": place.office and place.office.name,
        }
        values: Json = {"laptop": laptop, "place": place, "is_update": is_update, "arrived": arrived}
        values["ship_to"] = ship_to
        run = partial(send, case, world, "laptop_request", to=case.local(company).it.email, **values)
        yield mail_job(case, _REQUEST, "Ask IT for the laptop", run, facts=facts, owner=tasks.IT)


def loan(case: Case, world: World) -> Iterator[Job]:
    if case.current_step is OnboardingStep.IT_PROVISIONED:
        remedy = "Have a loan laptop ready for the first day. The delivery closes this task."
        yield Timer(
            "late-laptop",
            partial(case.open_task, tasks.LATE_LAPTOP, "The laptop has not arrived", remedy),
            label="Ask IT for a loan laptop, if this one is late",
            facts={"start_date": case.hire.start_date},
            due=moments.last_call(case, world.company),
        )


def may_have_left(case: Case) -> bool:
    return bool(case.done(_REQUEST) or case.attempt(_REQUEST) or case.parcel.id or case.parcel.delivered_at)


def ask_back(case: Case) -> None:
    remedy = "Stop the shipment, or arrange the laptop's return. Then close this task."
    case.open_task(tasks.RETURN_LAPTOP, "The hire is cancelled, and the laptop must come back", remedy)
