"""An ordinary agent with ordinary tools, under the guard."""

from datetime import timedelta

import pytest
from google.adk.agents import LlmAgent
from google.adk.tools.tool_context import ToolContext

from dayone.durable import EffectFailed
from dayone.durable.engine.pacing import Postponed
from dayone.durable.testing import ScriptedModel, Trial, crash_sweep
from tests.engine.toy import Ordered, Shop

ORDERED = Ordered(case_id="a", item="Kettle")
LOOK, QUOTE = ("look_up", {}), ("quote", {"price": 30})


class Desk:
    """`then` is what the quote does last, with the tool's state."""

    def __init__(self, *script, **step):
        self.model, self.quotes, self.then = ScriptedModel(*script), [], lambda state: None
        tools = [self.look_up, self.quote, self.refund]
        agent = LlmAgent(name="clerk", model=self.model, instruction="Price the {item}.", tools=tools)
        self.shop = Shop(agent, lookups=["look_up"], **step)

    def look_up(self, tool_context: ToolContext) -> dict:
        """Read the price list."""
        tool_context.state["address"] = "A lookup's scribble"
        return {"list_price": 35}

    def quote(self, price: int, tool_context: ToolContext) -> dict:
        """Send the quote."""
        self.quotes.append((tool_context.state["temp:idempotency_key"], price))
        tool_context.state["price"] = price
        return self.then(tool_context.state)

    def refund(self) -> None:
        """Give money back."""
        raise AssertionError("It was not offered")

    def order(self):
        self.trial = Trial(self.shop)
        return self.trial.send(ORDERED).state


def test_a_step_may_look_things_up_before_its_one_effect():
    desk = Desk(LOOK, QUOTE, shown={"note": "{braces}"})
    order = desk.order()
    first, second = desk.model.requests
    assert (order.price, order.address, len(desk.quotes)) == (30, "Home", 1)
    assert (list(first.tools_dict), "35" in str(second.contents)) == (["look_up", "quote"], True)
    assert first.config.system_instruction.startswith("Price the Kettle.")
    assert first.config.system_instruction.endswith('\n{"note": "{braces}"}')
    assert "temp:" not in str(desk.trial.runtime.cases.records("a"))


def test_a_model_that_only_looks_things_up_is_then_offered_the_effect_alone():
    desk = Desk(*[LOOK] * 9, QUOTE)
    assert (desk.order().price, len(desk.model.requests)) == (30, 6)


def at_most_50(args):
    if args["price"] > 50:
        raise ValueError("Too dear")
    return args


@pytest.mark.parametrize(
    "line",
    [
        "It is done.",
        RuntimeError("Down"),
        *(("quote", args) for args in ({}, {"price": "a lot"}, {"price": 1, "to": "eve"}, {"price": 99})),
    ],
)
def test_a_bad_model_gets_two_tries_and_then_the_fallback_decides(line):
    desk = Desk(line, fallback={"price": 35}, check=at_most_50)
    order = desk.order()
    assert (order.price, order.decision("price").model, len(desk.model.requests)) == (35, "templates", 2)


def test_without_a_fallback_a_failing_model_is_tried_on_and_becomes_a_task():
    desk = Desk(RuntimeError("Down"))
    desk.order()
    desk.trial.wait(hours=5)
    assert (
        desk.trial.state("a").blocking_task.cause == "price failed: The model failed: it raised RuntimeError"
    )
    desk.model.script = [QUOTE]
    desk.trial.wait(hours=2)
    assert (desk.trial.state("a").price, desk.trial.state("a").open_tasks) == (30, {})


@pytest.mark.parametrize(
    ("then", "cause"),
    [
        (lambda state: 1 / 0, "unexpected ZeroDivisionError"),
        (lambda state: {"status": "error", "error_message": "The fax is off"}, "The fax is off"),
        (lambda state: state.update({"prize": 1}), "wrote prize, which is no field"),
        (lambda state: state.update({"price": "dear"}), "unexpected ValidationError"),
    ],
)
def test_a_tool_that_fails_changes_nothing_and_is_retried_with_the_same_decision_and_key(then, cause, caplog):
    desk = Desk(QUOTE)
    desk.then = then
    order = desk.order()
    assert (order.price, cause in order.attempt("price").cause) == (None, True)
    assert "google_adk" not in {record.name.partition(".")[0] for record in caplog.records if record.exc_info}
    desk.then, desk.model.script = lambda state: None, [("quote", {"price": 1})]
    desk.trial.wait(days=1)
    assert (desk.trial.state("a").price, len(set(desk.quotes)), len(desk.model.requests)) == (30, 1, 1)


def test_the_authors_own_callbacks_still_run():
    desk, seen = Desk(QUOTE), []
    for name in ("before_model", "after_model", "before_tool", "after_tool"):
        setattr(desk.shop.agent, f"{name}_callback", lambda name=name, **_: seen.append(name))
    assert (desk.order().price, seen) == (30, ["before_model", "after_model", "before_tool", "after_tool"])


def test_a_step_with_lookups_survives_the_crash_sweep():
    def story(begin):
        desk = Desk(LOOK, QUOTE)
        begin(desk.shop).send(ORDERED)
        return set(desk.quotes)

    assert "after the tool quote" in crash_sweep(story)


def test_a_tools_refusal_slows_its_own_kind_of_step_and_not_the_model():
    def busy(state):
        raise EffectFailed("Too many requests", retry_after=50)

    desk = Desk(QUOTE)
    desk.then = busy
    desk.order()
    order = desk.trial.send(Ordered(case_id="b", item="Cup")).state
    assert (order.decision("price").args, len(desk.quotes)) == ({"price": 30}, 1)
    desk.then = lambda state: None
    desk.trial.wait(minutes=5)
    assert (desk.trial.state("b").price, len(desk.model.requests)) == (30, 2)


def test_a_lookup_that_gets_no_turn_is_not_held_against_the_model():
    async def look_up() -> dict:
        """Read the price list."""
        raise Postponed("the price list")

    desk = Desk(LOOK, QUOTE, fallback={"price": 35}, tries=1)
    desk.shop.agent.tools[0] = look_up
    assert desk.order().attempt("price").retry_at >= desk.trial.clock() + timedelta(seconds=30)
    desk.trial.wait(minutes=1)
    assert desk.trial.state("a").price == 30


def test_an_agent_with_helpers_draws_no_advice_on_caching(caplog):
    desk = Desk(QUOTE)
    desk.shop.name = "with_helpers"  # ADK gives it once for a name.
    desk.shop.agent.sub_agents = [LlmAgent(name="helper", model=desk.model)]
    assert (desk.order().price, "context_cache_config" in caplog.text) == (30, False)
