"""What an engineer is told after a slip, and that nothing is lost by it."""

from datetime import datetime, timedelta

import pytest
from pydantic import create_model

from dayone.durable import Call, CloseTask, Message, Timer, Workflow
from dayone.durable.testing import Trial
from dayone.errors import Misconfigured
from tests.engine.test_agent_steps import QUOTE, Desk
from tests.engine.toy import Moved, Order, Ordered, Paid, Shop

ORDERED, PAID = Ordered(case_id="a", item="Kettle"), Paid(case_id="a")


async def later():
    pass


def like_shop(**members):
    return type("Other", (Shop,), members)()


@pytest.mark.parametrize(
    ("job", "told"),
    [
        (lambda order: Timer("t", due=order.now + timedelta(days=1)), "t is never due"),
        (lambda order: Timer("t", due=datetime.fromisoformat("2031-01-01")), "time zone"),
        (lambda order: Timer("t", order.shipped("x")), "`jobs` must change nothing, and changed parcel"),
        (lambda order: Call("c", lambda key: order.shipped("x")), "`run` of c must change nothing"),
        (lambda order: Call("c", print, if_it_fails="skipp"), "if_it_fails"),
        (lambda order: Timer("t", due=timedelta(days=1)), "time zone"),
        (lambda order: Call("c", lambda: None), "takes the idempotency key"),
        (lambda order: Call("c", None), "must have a function for `run`"),
        (lambda order: Timer("t", later), "may be async"),
        (lambda order: Timer("t", lambda: setattr(order, "item", None)), "item"),
    ],
)
def test_a_trial_raises_a_slip_in_the_jobs(job, told):
    with pytest.raises((AssertionError, TypeError, ValueError), match=told):
        Trial(like_shop(jobs=lambda self, order: [job(order)])).send(ORDERED)


def test_a_due_time_without_a_zone_is_refused_where_the_job_is_listed():
    with pytest.raises(ValueError, match="The job t must be due at a datetime that has a time zone"):
        Timer("t", due=datetime.fromisoformat("2031-01-01"))


def test_a_trial_raises_when_apply_returns_a_new_state():
    trial = Trial(like_shop(apply=lambda self, order, _: order.model_copy(update={"is_paid": True})))
    trial.send(ORDERED)
    with pytest.raises(AssertionError, match="`apply` must change the state"):
        trial.send(PAID)


@pytest.mark.parametrize("part", ["name", "state", "messages", "jobs"])
def test_a_workflow_is_told_what_it_lacks(part):
    members = {one: getattr(Shop, one) for one in ("name", "state", "messages", "jobs") if one != part}
    with pytest.raises(Misconfigured, match=f"Bare must define `{part}`"):
        Trial(type("Bare", (Workflow,), members)())


def test_one_message_without_its_comma_is_refused():
    with pytest.raises(Misconfigured, match="tuple of classes"):
        Trial(like_shop(messages=Ordered))


@pytest.mark.filterwarnings("ignore:Field name")
@pytest.mark.parametrize("name", ["is_urgent", "received_at", "sent_by"])
def test_a_field_that_a_property_would_hide_is_refused(name):
    hiding = create_model("Hiding", __base__=Message, **{name: (str, "x")})
    with pytest.raises(Misconfigured, match=f"`{name}` is a property"):
        Trial(like_shop(messages=(Ordered, hiding)))


def test_a_message_that_would_store_the_wrong_type_is_set_aside():
    trial = Trial(like_shop(apply=lambda self, order, message: setattr(order, "item", None)))
    trial.send(ORDERED)
    assert (trial.send(PAID).outcome, trial.state("a").item) == ("ignored", "Kettle")


def test_a_first_message_must_fit_the_state():
    class Asked(Message):
        item: str
        address: str
        colour: str

    with pytest.raises(Misconfigured, match="`colour`"):
        Trial(like_shop(messages=(Asked,)))


def test_an_upgrade_that_returns_only_fields_repeats_nothing():
    trial = Trial(Shop())
    trial.send(ORDERED)
    trial.send(PAID)
    shop = like_shop(upgrades=[lambda old: {"item": "Urn", "address": old["address"], "is_paid": True}])
    trial.deploy(shop)
    trial.nudge()
    assert (trial.state("a").item, shop.calls) == ("Urn", [])


def test_a_field_that_a_deploy_lacks_is_still_there_afterwards():
    class Wider(Order):
        colour: str = "red"

    first = Trial(like_shop(state=Wider, apply=lambda self, order, _: setattr(order, "colour", "blue")))
    first.send(ORDERED)
    first.send(PAID)
    Trial(Shop(), first.database_url).send(Moved(case_id="a", address="Work"))
    assert (first.state("a").colour, first.state("a").address) == ("blue", "Work")


def test_a_private_field_is_in_no_event_and_a_spread_one_only_as_it_changes():
    class Quiet(Order):
        private, spread = ("parcel",), ("stops",)
        stops: dict[str, int] = {"Depot": 1}

    trial = Trial(like_shop(state=Quiet, settle=lambda self, order: order.stops.setdefault(order.address, 2)))
    for message in (ORDERED, Moved(case_id="a", address="Work"), PAID):
        trial.send(message)
    order, events = trial.state("a"), str(trial.runtime.cases.records("a")["events"])
    assert (order.parcel, list(order.stops)) == ("parcel to Work", ["Depot", "Home", "Work"])
    assert ("parcel to" in events, events.count("Depot")) == (False, 1)


def test_closing_a_task_that_never_opened_is_no_duplicate():
    trial = Trial(Shop())
    trial.send(ORDERED)
    trial.wait(days=8)
    said = [
        trial.send(CloseTask(case_id="a", task=task, reason="Done")) for task in ("upaid", "unpaid", "unpaid")
    ]
    assert [reply.outcome for reply in said] == ["ignored", "applied", "duplicate"]


@pytest.mark.parametrize(
    ("step", "told"),
    [
        ({"lookups": ["look"]}, "The agent has no tool named look"),
        ({"choices": {"cost": ["1"]}}, "There are choices for cost, which is no argument of quote"),
        ({"check": lambda args: None}, "The step's check must return the arguments"),
        (
            {"fallback": {"cost": 1}, "tries": 0},
            "The fallback and the tool quote differ in the argument cost",
        ),
    ],
)
def test_a_step_that_does_not_fit_its_agent_is_not_blamed_on_the_model(step, told):
    desk = Desk(QUOTE)
    desk.shop.step |= step
    assert (desk.order().blocking_task.cause, desk.quotes) == (f"price failed: {told}", [])


def test_a_scripted_model_can_fail_and_then_recover():
    desk = Desk(ValueError("No API key was provided"), QUOTE)
    assert desk.order().price == 30
    assert "set GOOGLE_API_KEY" in desk.trial.timeline("a")[0]
