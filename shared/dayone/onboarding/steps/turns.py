"""What the steps that an agent takes have in common."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from dayone.durable import AgentStep, Facts, Json
from dayone.onboarding.case import Case
from dayone.onboarding.case.flow import FLOW
from dayone.onboarding.mail.sending import Sent
from dayone.onboarding.ports import World
from dayone.onboarding.steps import notes


def agent_step(case: Case, world: World, label: str, shown: Facts, **options: Any) -> AgentStep:
    """The turn that ends the current step. No address, link or secret may be among what is `shown`."""
    tool = FLOW[case.current_step].tool or ""
    known = {"role": case.hire.role, "department": case.hire.department, **shown}
    shown = {key: value for key, value in known.items() if value is not None}
    return AgentStep(
        tool, world.coordinator, tool, label=label, shown=shown, tries=world.model_tries, **options
    )


def mail_step(
    case: Case,
    world: World,
    label: str,
    facts: Facts,
    *,
    said: str,
    then: Callable[[], None] = lambda: None,
    shown: Facts | None = None,
    choices: Mapping[str, Sequence[str]] | None = None,
    check: Callable[[Json], Json] = lambda others: others,
) -> AgentStep:
    """A step that sends a mail with the model's note.

    `shown` adds to what the model is told. `choices` and `check` are for the other arguments.
    """
    place, tool = case.place(world.company), FLOW[case.current_step].tool or ""
    following = case.current_step.following
    told = {
        "name": case.hire.greeting_name,
        "manager": case.hire.manager_name,
        "office": place.office and place.office.name,
        "language": place.language,
        **(shown or {}),
    }

    def record(sent: Sent) -> None:
        case.move(following)
        case.note(said, mail=sent, **credit(case, tool))
        then()

    def checked(args: Json) -> Json:
        hire = case.hire
        names = [hire.name, hire.greeting_name, hire.manager_name, world.company.name]
        note = notes.checked(args.get("note"), place.language, {"role": hire.role, **told}, names)
        return {"note": note, **check({name: value for name, value in args.items() if name != "note"})}

    def standard() -> Json:
        return {"note": standard_note(case, world, tool)}

    options = {"choices": choices or {}, "check": checked, "fallback": standard}
    return agent_step(case, world, label, told, facts=facts, record=record, **options)


def standard_note(case: Case, world: World, tool: str) -> str:
    return world.letters.render(tool, case.place(world.company).language)[0]


def credit(case: Case, tool: str) -> dict[str, Any]:
    """Who decided, for the timeline."""
    made = case.decision(tool)
    return {"by": made.agent, "model": made.model, "tokens": made.tokens} if made else {}
