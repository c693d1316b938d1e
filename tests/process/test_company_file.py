"""What a company file may say about its process, and what it is told when it cannot be right."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dayone.durable.tasks import FAILED, SET_ASIDE
from dayone.errors import Invalid, Misconfigured
from dayone.onboarding.case import tasks
from dayone.onboarding.company import Company, Duty, forms, process
from tests.support.process import FACILITIES, field, task
from tests.support.rig import PLAIN, ROOT


@pytest.fixture
def load(tmp_path):
    def load(*tables):
        (tmp_path / "company.toml").write_text("\n".join([PLAIN.read_text(), *tables]))
        return Company.load(tmp_path / "company.toml")

    return load


@pytest.mark.parametrize(
    ("tables", "told"),
    [
        (
            task("a", "facilites"),
            "tasks.a.owner: must be one of people_ops, it, manager, buddy, hire, and not",
        ),
        (task("a", share_with=["hr"]), "tasks.a.share_with: must be one of"),
        (task("a", after=["b"]), "tasks.a.after: must be one of signature, account, laptop, a, and not b"),
        (
            task("a", after=["b"]) + task("b", after=["a"]),
            "tasks.a.after: is a cycle: a waits for b waits for a",
        ),
        (task("a", after=["a"]), "tasks.a.after: is a cycle"),
        (
            task("a", after=["laptop"], blocks="account"),
            "tasks.a.after: is a cycle: .*laptop waits for account",
        ),
        (
            task("a", opens=3) + task("b", after=["a"], blocks="activation"),
            "tasks.b.after: names a, which opens",
        ),
        (task("a", due=1, blocks="account"), "must open and be due by the start date"),
        (task("a", opens=-2, due=-3), "due must not be before opens"),
        (task("a") + task("a"), "tasks.a.key: is used twice"),
        (task("approve"), "the key approve is one of Dayone's own"),
        (task("a", when={"office": ["olso"]}), "tasks.a.when.office: must be one of austin, oslo, singapore"),
        (task("a", when={"role": ["Engineer"]}), "tasks.a.when.role: must be one of staff"),
        (task("a", when={"country": ["UK"]}), "when.country.0: must be a two-letter ISO country code"),
        (task("a", when={"employment": []}), "when.employment: List should have at least 1"),
        (task("a", when={"team": ["x"]}), "when.team: is not a known field"),
        (task("a", fields=[field("x", "choice")]), "options must be given"),
        (task("a", fields=[field("x"), field("x")]), "two fields have the same key"),
        (task("a", fields=[field(f"x{n}") for n in range(31)]), "at most 30"),
        ("".join(task(f"t{n}") for n in range(201)), "tasks: List should have at most 200"),
        (
            '[offices.oslo.teams]\nhr = { name = "A", email = "a@b.example" }',
            "offices.oslo.teams: must be one of",
        ),
        (FACILITIES.replace("teams.facilities", "teams.manager"), "teams.manager: is not free"),
        ('[employment.contractor]\nwithout_groups = ["evryone"]', "employment.contractor.without_groups"),
    ],
    ids=lambda text: text[:24],
)
def test_a_process_that_cannot_work_is_refused_with_its_key_and_cause(load, tables, told):
    with pytest.raises(Misconfigured, match=told):
        load(tables)


def test_the_recipes_in_the_docs_load_one_by_one_and_together(load):
    recipes = re.findall(r"```toml\n(.*?)```", (ROOT / "docs" / "process.md").read_text(), re.DOTALL)
    assert sum(len(load(recipe).tasks) for recipe in recipes) == len(load(*recipes).tasks) == 8


def test_people_ops_and_it_take_members_under_teams_too(load):
    company = load('[teams.it]\nmembers = ["Priya@nordlys.example"]')
    assert (company.it.name, company.is_in("it", "priya@nordlys.example")) == ("Dev Raman", True)
    assert not company.is_staff("priya@nordlys.example")


def test_no_task_can_have_the_key_of_one_of_dayones_own():
    own = {kind.name for kind in vars(tasks).values() if isinstance(kind, tasks.Kind)} - {""}
    assert own | {FAILED.name, SET_ASIDE.name, *process.MILESTONES} == process.RESERVED


@given(st.dictionaries(st.sampled_from("abcdef"), st.sets(st.sampled_from("abcdef"), max_size=2)))
def test_tasks_are_put_behind_what_they_wait_for_or_a_true_cycle_is_named(waits):
    duties = [
        Duty(key=key, title="T", owner="it", after=sorted(one & waits.keys())) for key, one in waits.items()
    ]
    try:
        order = [duty.key for duty in process.in_order(duties)]
    except Invalid as error:
        cycle = str(error).rpartition(": ")[2].split(" waits for ")
    else:
        assert all(order.index(key) < order.index(duty.key) for duty in duties for key in duty.after)
        return
    assert cycle[0] == cycle[-1]
    assert all(cycle[n + 1] in waits[cycle[n]] for n in range(len(cycle) - 1))


@pytest.mark.parametrize(
    ("kind", "typed", "stored", "bad"),
    [
        ("text", " Ada ", "Ada", "two\nlines"),
        ("long_text", "One\r\n\r\nTwo ", "One\n\nTwo", "x" * 4001),
        ("address", "Gata 1\r\n0250 Oslo", "Gata 1\n0250 Oslo", "a\x00b"),
        ("choice", "passport", "Passport", "Licence"),
        ("date", "2031-04-07", "2031-04-07", "2031-02-30"),
        ("yes_no", "no", False, "perhaps"),
        ("phone", "+47 (22) 12-34 56", "+47 (22) 12-34 56", "ring me"),
        ("person", "Kim Ro <kim@nordlys.example>", {"name": "Kim Ro", "email": "kim@nordlys.example"}, "Kim"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_an_answer_is_checked_by_its_type_and_never_repeated_in_the_error(kind, typed, stored, bad):
    fields = [forms.FormField(**field("x", kind, options=["Passport"] if kind == "choice" else []))]
    assert forms.checked(fields, {"x": typed}) == {"x": stored}
    for answer in (bad, [bad], " ", None):
        with pytest.raises(Invalid, match=r"^answers\.x: ") as refusal:
            forms.checked(fields, {"x": answer})
        assert bad not in str(refusal.value)
