"""A company's own process, added to a rig's company file, and the people who take part in it."""

import json
import re

from tests.support.rig import text_of

GRACE, SAM, LEE = (f"{name}@nordlys.example" for name in ("grace", "facilities", "lee"))
MANAGED = {"manager_name": "Grace Hopper", "manager_email": GRACE}
FACILITIES = f'[teams.facilities]\nname = "Sam Ortiz"\nemail = "{SAM}"\nmembers = ["{LEE}"]\n'


def toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {toml(one)}" for key, one in value.items()) + "}"
    return "[" + ", ".join(map(toml, value)) + "]" if isinstance(value, list) else json.dumps(value)


def task(key, owner="people_ops", **more):
    entry = {"key": key, "title": key.replace("_", " ").capitalize(), "owner": owner} | more
    return "[[tasks]]\n" + "".join(f"{name} = {toml(value)}\n" for name, value in entry.items())


def field(key, kind="text", **more):
    return {"key": key, "label": key.capitalize(), "type": kind} | more


def with_process(rig, *tables):
    rig.edit_company("[reminders]\n", "\n".join([*tables, "[reminders]\n"]))


def results(rig, hire_id="ada"):
    return {item["task"]: item["result"] for item in rig.hire(hire_id)["checklist"]}


def task_mails(rig, to):
    return [mail for mail in rig.mails(to) if ": onboarding of" in mail["Subject"]]


def own_page(rig, to):
    """Opens the link in this person's latest mail that has one, and returns the path of the page."""
    links = re.findall(r"http://localhost(/portal/tasks/\S+)", "".join(map(text_of, rig.mails(to))))
    return rig.follow(links[-1])


def answering(key, hire_id="ada", **answers):
    """What the form of a task posts."""
    return {"hire_id": hire_id, "task": key} | {f"answer.{name}": value for name, value in answers.items()}
