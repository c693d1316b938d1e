"""The laptop on its way: news of it from anywhere, and following it with the carrier."""

from collections.abc import Iterator
from dataclasses import asdict

from dayone.durable import Call, Job, Outcome, Timer, digest
from dayone.onboarding.case import Case, tasks
from dayone.onboarding.messages import CODE_PERIOD, ParcelNews, code_alias, plain_code, tracker_alias
from dayone.onboarding.ports import Carrier, World
from dayone.onboarding.steps import waits


def apply(case: Case, news: ParcelNews) -> Outcome:
    parcel, number = case.parcel, news.tracking_id
    if number:  # Carriers respell what people type.
        known = filter(None, [parcel.id, *parcel.superseded])
        number = next((one for one in known if plain_code(one) == plain_code(number)), number)
    if number in parcel.superseded and news.reinstate:
        parcel.superseded.remove(number)
    if number in parcel.superseded:
        return waits.replaced(case, news, tasks.IT, f"parcel {number}")
    if parcel.delivered_at:
        return _after_the_delivery(case, news, number)
    if news.status == "delivered":
        return _delivered(case, news, number)
    outcome = waits.other_news(case, news, parcel, number, tasks.PARCEL)
    if outcome is Outcome.APPLIED:
        case.close_task(tasks.LAPTOP_TROUBLE, f"The parcel is {news.status}", by=news.sent_by)
    return Outcome.APPLIED if number == parcel.id and _progress(case, news) else outcome


def _delivered(case: Case, news: ParcelNews, number: str | None) -> Outcome:
    """A disputed delivery that is only reported again settles nothing. A person's word does."""
    parcel, is_by_a_person = case.parcel, news.reason or news.link_epoch is not None
    if parcel.disputed and number in {None, parcel.id} and not is_by_a_person:
        return Outcome.DUPLICATE
    parcel.id, parcel.delivered_at, parcel.disputed = number or parcel.id, news.received_at, None
    parcel.detail, parcel.estimate = news.detail, None
    return waits.arrival(case, news)


def _after_the_delivery(case: Case, news: ParcelNews, number: str | None) -> Outcome:
    """Only a loss is news. That of the delivered parcel puts the delivery in doubt."""
    parcel = case.parcel
    if news.status not in {"lost", "returned"} or (number or parcel.id) in parcel.failed:
        return Outcome.DUPLICATE
    if number and parcel.id and number != parcel.id:
        parcel.failed.append(number)
        cause = f"The parcel {number} is {news.status}, though {parcel.id} was delivered"
        remedy = "Check that the hire has a laptop, and what was in the other parcel. Then close this task."
        case.open_task(tasks.REPLACED, cause, remedy, subject=digest(number)[:6], owner=tasks.IT)
        return Outcome.APPLIED
    parcel.dispute(case.now)
    case.note("The recorded delivery no longer counts", by=news.sent_by)
    return waits.other_news(case, news, parcel, number or parcel.id, tasks.PARCEL)


def _progress(case: Case, news: ParcelNews) -> bool:
    """Keep what the carrier says. IT hears of a late estimate at once, while there is time to act."""
    parcel, detail, estimate = case.parcel, news.detail, news.estimate
    if detail is None or (detail, estimate) == (parcel.detail, parcel.estimate):
        return False
    if estimate and estimate != parcel.estimate and estimate >= case.hire.start_date:
        remedy = "Speed it up, or have a loan laptop ready for the first day. The delivery closes this task."
        case.open_task(tasks.LATE_LAPTOP, f"The carrier expects the laptop on {estimate}", remedy)
    parcel.detail, parcel.estimate = detail, estimate
    case.note(f"The parcel is {detail}" + (f", expected on {estimate}" if estimate else ""), by=news.sent_by)
    return True


def settle(case: Case) -> None:
    if not case.awaits_laptop:
        for kind in (tasks.PARCEL, tasks.LATE_LAPTOP, tasks.LAPTOP_TROUBLE):
            case.close_task(kind, "No parcel is awaited any more")


def jobs(case: Case, world: World) -> Iterator[Job]:
    parcel = case.parcel
    if not parcel.id or parcel.delivered_at:
        return
    if world.carrier:
        yield _follow(case, world.carrier, parcel.id)
        return
    # With no carrier to ask, events find the hire by the code, if their tracker was made near this time.
    since = parcel.since or case.step_since
    for key, at in (("code:before", since - CODE_PERIOD / 2), ("code:after", since + CODE_PERIOD / 2)):
        alias = code_alias(parcel.id, at)
        yield Timer(key, label="Listen for the tracking number", facts={"alias": alias}, alias=alias)


def _follow(case: Case, carrier: Carrier, tracking_id: str) -> Job:
    def keep(tracker: str) -> None:
        case.parcel.tracker = tracker

    def catch_up(news: ParcelNews | None) -> None:
        if news:
            apply(case, news)

    if (tracker := case.parcel.tracker) is None:
        facts = {"number": case.times_done("track")}
        label = "Register the tracking number"
        return Call(
            "track", lambda _: carrier.track(tracking_id), keep, label=label, facts=facts, owner=tasks.IT
        )
    # Events find the hire from now on. Asking covers any that came before.
    return Call(
        "first-news",
        lambda _: ask(case, carrier),
        catch_up,
        label="Ask the carrier",
        facts={"tracker": tracker},
        alias=tracker_alias(tracker),
        if_it_fails="skip",
    )


async def ask(case: Case, carrier: Carrier) -> ParcelNews | None:
    if (status := await carrier.status(case.parcel.tracker or "")) is None:
        return None
    news = {"hire_id": case.hire_id, "tracking_id": case.parcel.id, **asdict(status)}
    return ParcelNews.parse(news).received("the carrier", case.now)
