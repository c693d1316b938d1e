"""Calendar invitations: for each meeting's host, and for the hire's meetings after day one.

They go out with the plan, or at the warning if the plan is late, and follow every change from then on.
"""

from collections.abc import Iterator
from functools import partial

from dayone.durable import Job, Timer, digest
from dayone.onboarding.case import Case, moments
from dayone.onboarding.case.flow import OnboardingStep
from dayone.onboarding.case.notified import Invitation
from dayone.onboarding.company import Company, translate
from dayone.onboarding.mail.sending import Sent, mail_job, send
from dayone.onboarding.ports import World
from dayone.onboarding.steps import calendar
from dayone.onboarding.steps.plan import PLAN

_TIME, _DAY_ONE = "invite-hosts", "withdraw-day-one"


def _wanted(case: Case, company: Company) -> Iterator[Invitation]:
    hire = case.hire
    for meeting, event in calendar.meetings(case, company):
        if meeting.day and case.done(PLAN):
            yield Invitation(to=hire.email, is_for_the_hire=True, event=event)
        if meeting.host and meeting.invite and case.standing_in(meeting.host) == meeting.host:
            about = ", ".join(filter(None, [hire.name, hire.role]))
            theirs = {
                "title": f"{translate(meeting.title, 'en')}: {hire.name}",
                "description": "\n".join(filter(None, [f"You host this for {about}.", event.link])),
            }
            yield Invitation(
                to=case.contact(meeting.host, company).email, event=event.model_copy(update=theirs)
            )


def settle(case: Case, company: Company) -> None:
    notified, known = case.notified, case.notified.invitations
    if case.cancelled_at:
        wanted = {key: one for key, one in known.items() if one.is_for_the_hire and not one.is_off}
        wanted = {} if notified.withdraws_invitation else wanted
    elif (
        not (case.done(PLAN) or case.done(_TIME))
        or case.is_on_hold
        or case.place(company).is_unknown
        or notified.invited_by_hand_for == case.hire.start_date
        or case.erase_requested
    ):
        return
    else:
        notified.invited_by_hand_for = None
        wanted = {digest(one.event.uid, one.to.casefold()): one for one in _wanted(case, company)}

    for key, new in wanted.items():
        old = known.get(key)
        if new.event.end > case.now and (old is None or old.is_off or old.event != new.event):
            known[key] = new.model_copy(update={"sequence": old.sequence + 1 if old else 0})
    for key, old in known.items():
        is_wanted = key in wanted and wanted[key].event.end > case.now
        if not is_wanted and not old.is_off and old.event.end > case.now:
            old.is_off, old.sequence = True, old.sequence + 1


def jobs(case: Case, world: World) -> Iterator[Job]:
    if case.current_step is OnboardingStep.IT_PROVISIONED and not (case.cancelled_at or case.done(PLAN)):
        yield Timer(
            _TIME, label="Invite the hosts, if the plan is late", due=moments.warning(case, world.company)
        )
    for key, one in case.notified.invitations.items():
        job = f"invite:{key}"
        # An earlier address of the hire's may be a stranger's, who is sent nothing more.
        is_theirs = not one.is_for_the_hire or not case.hire.is_someone_else(one.to)
        may_have_it = bool(case.done(job) or case.attempt(job))
        is_owed = may_have_it if one.is_off else not (case.cancelled_at or case.is_on_hold)
        if is_theirs and is_owed and one.event.end > case.now:
            who = "the hire" if one.is_for_the_hire else one.to
            label = f"Withdraw an invitation from {who}" if one.is_off else f"Invite {who}"
            run = partial(_send, case, world, one, is_update=case.done(job) is not None)
            yield mail_job(case, job, label, run, facts={"sequence": one.sequence}, if_it_fails="skip")
    if case.cancelled_at and case.notified.withdraws_invitation and (case.done(PLAN) or case.attempt(PLAN)):
        event, sequence = case.notified.day_one or calendar.day_one(case, world), case.times_done(PLAN) + 1
        if event.end > case.now:
            day = Invitation(
                to=case.hire.email, is_for_the_hire=True, event=event, sequence=sequence, is_off=True
            )
            run = partial(_send, case, world, day, is_update=True)
            yield mail_job(case, _DAY_ONE, "Withdraw the first day from the hire", run, if_it_fails="skip")


async def _send(case: Case, world: World, one: Invitation, key: str, *, is_update: bool) -> Sent:
    place, event = case.place(world.company), one.event
    file = calendar.file(
        case, world.company, "CANCEL" if one.is_off else "REQUEST", [(event, one.sequence)], one.to
    )
    return await send(
        case,
        world,
        "invitation",
        key,
        to=one.to,
        language=place.language if one.is_for_the_hire else "en",
        attachments=[file],
        links=[event.link] if event.link else [],
        invitation=one,
        start=event.start.astimezone(place.meeting_zone),
        end=event.end.astimezone(place.meeting_zone),
        is_update=is_update,
        is_cancelled=case.cancelled_at is not None,
    )
