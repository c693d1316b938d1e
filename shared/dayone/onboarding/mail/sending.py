"""Sending a mail about a hire, and the job of doing so."""

from collections.abc import Awaitable, Callable
from typing import Any, TypedDict

from dayone.durable import Call
from dayone.onboarding.case import Case, papers
from dayone.onboarding.ports import World


class Sent(TypedDict):
    to: str
    subject: str
    message_id: str


async def send(case: Case, world: World, template: str, key: str, *, to: str, **values: Any) -> Sent:
    """`key` is the job's idempotency key, and becomes the Message-ID."""
    console = world.links.console(case.hire_id)
    packet = papers.for_reading(papers.in_the_packet(case, world.company), case, world.company)
    company = case.local(world.company).model_copy(update={"documents": packet})
    write_to = world.links.note(case, to)
    values = {
        "company": company,
        "console": console,
        "write_to": write_to,
        "unsigned": case.unsigned,
        "has_passed": case.start_has_passed(world.company),
        **values,
        "links": [console, *filter(None, [write_to]), *values.get("links", [])],
    }
    mail = world.letters.write(template, key=key, to=to, hire=case.hire, hire_id=case.hire_id, **values)
    await world.mailer.send(mail)
    return Sent(to=mail.to, subject=mail.subject, message_id=mail.message_id)


async def send_to_hire(case: Case, world: World, template: str, key: str, **values: Any) -> Sent:
    """In the hire's language, with a fresh link to their pages."""
    place, link = case.place(world.company), world.links.portal(case)
    links = [link, *(document.url for document in world.company.documents if document.url)]
    links += values.get("links", [])
    values |= {"language": place.language, "place": place, "link": link, "links": links}
    values["to_sign"] = papers.for_reading(papers.to_sign(case, world.company), case, world.company)
    return await send(case, world, template, key, to=case.hire.email, **values)


def mail_job(
    case: Case,
    key: str,
    label: str,
    run: Callable[[str], Awaitable[Sent]],
    then: Callable[[], None] = lambda: None,
    **options: Any,
) -> Call:
    """`then` follows the mail, also one that is passed over, unless there is an `otherwise`."""

    def record(sent: Sent) -> None:
        case.note(f"Mail sent: {sent['subject']}", mail=sent)
        then()

    return Call(key, run, record, label=label, **{"otherwise": then, **options})
