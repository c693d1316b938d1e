"""Signals for a hire that Dayone does not know. They are kept, and People Ops hears of each."""

from dayone.durable import BaseMessage, Cases
from dayone.onboarding.case import Case
from dayone.onboarding.messages import DocumentSigned, HardwareDelivered, HireChanged, HireIncomplete
from dayone.onboarding.ports import World


def described(message: BaseMessage) -> str:
    if isinstance(message, HireChanged) and message.cancelled:
        return "a cancellation"
    if isinstance(message, HireIncomplete):
        return message.cause
    return message.kind + (
        f" ({message.status})" if isinstance(message, DocumentSigned | HardwareDelivered) else ""
    )


async def report(messages: list[BaseMessage], key: str, cases: Cases[Case], world: World) -> None:
    hire_id, tasks_page = messages[0].case_id, world.links.console() + "tasks"
    spellings = dict.fromkeys([hire_id.lower(), hire_id.upper(), hire_id.title()])
    mail = world.letters.write(
        "held",
        key=key,
        to=world.company.people_ops.email,
        hire_id=hire_id,
        signals=list(dict.fromkeys(map(described, messages))),
        is_a_hire=any(isinstance(one, HireIncomplete) for one in messages),
        similar=[one for one in spellings if isinstance(cases.owner(one), str)],
        console=tasks_page,
        links=[tasks_page],
    )
    await world.mailer.send(mail)
