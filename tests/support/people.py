"""What people do to hires, the company file and the directory. Each act is also told to the oracle.

The oracle looks before each act, so that no act excuses what Dayone did earlier.
"""

import itertools
import json
import re
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta
from functools import lru_cache

from tests.support.company import Company
from tests.support.gemini import REASON, behave, call, candidate, instruction, offered
from tests.support.oracle import Oracle
from tests.support.process import answering
from tests.support.rig import IT, PEOPLE_OPS, hidden

A_YEAR = timedelta(days=365)


def propose_every_group(request):
    """A reply for the Gemini stand-in."""
    if offered(request) != ["provision_software_accounts"]:
        return behave(request)
    facts = json.loads(instruction(request).splitlines()[-1])
    groups = facts["optional_groups"]
    picks = {"optional_groups": groups, "reasons": [REASON] * len(groups), "laptop": facts["laptops"][0]}
    return candidate(call("provision_software_accounts", **picks))


def manager_of(hire_id):
    return f"{hire_id}@boss.example"


def misspelt(title):
    return title[0] + title[2:]


@lru_cache(8)
def _signed_in(rig, _deployment, who):
    """The page that has the token lists the hires, so it is loaded once."""
    visitor = rig.visitor(who)
    return visitor, hidden(visitor.get("/").text)["csrf_token"]


class People:
    def __init__(self, rig, company=None):
        self.rig, self.company = rig, company or Company()
        self.oracle = Oracle(rig, self.company)
        self.numbers = itertools.count(2)
        (file := rig.folder / "company.toml").write_text(self.company.text())
        rig.configure(DAYONE_COMPANY=file)

    def _about(self, hire_id):
        self.oracle.look(hire_id)
        return self.oracle.hires[hire_id]

    def _submit(self, who, hire_id, form, **fields):
        visitor, token = _signed_in(self.rig, self.rig.app, who)
        response = visitor.client.post(f"/hires/{hire_id}/{form}", data={"csrf_token": token, **fields})
        assert response.status_code == 303, response.text

    def _task(self, hire_id, kind):
        return next((task for task in self.rig.tasks(hire_id) if task.startswith(kind)), None)

    def hire(self, hire_id, country, start, title, *, last_year=False, **details):
        self.oracle.hired(hire_id, country, start, title, details.get("employment", "employee"))
        self.oracle.hires[hire_id].is_on_hold = last_year
        details = {"name": f"Person {hire_id}", "email": f"{hire_id}@example.com"} | details
        details |= {"country": country, "role": title, "start_date": str(start - last_year * A_YEAR)}
        self.rig.send("hire_created", hire_id=hire_id, manager_email=manager_of(hire_id), **details)

    def sign(self, hire_id):
        self._about(hire_id).is_signed = True
        self.rig.send("document_signed", hire_id=hire_id)

    def resend(self, hire_id):
        self._submit(PEOPLE_OPS, hire_id, "resend")

    def move(self, hire_id, start, *, last_year=False):
        hire = self._about(hire_id)
        hire.start, hire.is_on_hold = start, last_year
        self.rig.send("hire_changed", hire_id=hire_id, start_date=str(start - last_year * A_YEAR))

    def retitle(self, hire_id, title):
        self.oracle.retitled(self._about(hire_id), title)
        self.rig.send("hire_changed", hire_id=hire_id, role=title)

    def cancel(self, hire_id, *, in_console=False):
        self._about(hire_id).is_cancelled = True
        if in_console:
            self._submit(PEOPLE_OPS, hire_id, "cancel")
        else:
            self.rig.send("hire_changed", hire_id=hire_id, cancelled=True)

    def cancel_in_capitals(self, hire_id):
        """It cancels nobody. Returns the subject of the mail that People Ops is then owed."""
        self.rig.send("hire_changed", hire_id=hire_id.upper(), cancelled=True)
        return f"Held: a cancellation for the unknown hire {hire_id.upper()}"

    def answer_proposal(self, hire_id, is_ticked):
        if task := self._task(hire_id, "optional-groups"):
            hire, manager = self._about(hire_id), manager_of(hire_id)
            page = self.rig.visitor(manager).get(f"/hires/{hire_id}").text
            proposed = re.findall(r'name="groups" value="([^"]+)"', page)
            assert proposed, page
            groups = list(filter(is_ticked, proposed))
            hire.picked.update(groups)
            hire.regrant()
            self._submit(manager, hire_id, "grant", task=task, approved="true", groups=groups)
        return bool(task)

    def answer_approval(self, hire_id, *, approves):
        if task := self._task(hire_id, "approve:"):
            hire = self._about(hire_id)
            (hire.approved if approves else hire.denied).add(re.split("[:/]", task)[1])
            hire.regrant()
            self._submit(IT, hire_id, "close", task=task, approved=str(approves).lower(), reason="Checked")
        return bool(task)

    def report(self, hire_id, key, answers, *, fails=False):
        """By the webhook. Returns whether it was taken."""
        hire = self._about(hire_id)
        result = {"result": "failed", "reason": "It fell through"} if fails else {"answers": answers or None}
        is_taken = self.rig.send("task_done", hire_id=hire_id, task=key, **result)["outcome"] != "ignored"
        if is_taken:
            hire.ended(key, fails=fails)
        return is_taken

    def fill_in(self, page, hire_id, key, answers, *, fails=False):
        """On the page behind a mailed link. Returns whether it was taken."""
        hire = self._about(hire_id)
        typed = {name: one["email"] if isinstance(one, dict) else str(one) for name, one in answers.items()}
        form = answering(key, hire_id, **typed) | (
            {"result": "failed", "reason": "It fell through"} if fails else {}
        )
        response = self.rig.client.post(page, data=form)
        assert response.status_code == 303, response.text
        is_taken = "said=gone" not in response.location
        if is_taken:
            hire.ended(key, fails=fails)
        return is_taken

    def answer_failure(self, who, hire_id, task, *, approves):
        """Denying a gate cancels the hire."""
        if is_open := task in self.rig.tasks(hire_id):
            hire = self._about(hire_id)
            hire.ended(re.split("[:/]", task)[1], fails=not approves)
            hire.is_cancelled |= not approves
            verdict = {"approved": str(approves).lower()} if task.startswith("gate-failed") else {}
            self._submit(who, hire_id, "close", task=task, reason="We have talked", **verdict)
        return is_open

    def have_account_made_again(self, hire_id):
        if task := self._task(hire_id, "account-gone"):
            self._about(hire_id).may_get_account = True
            self._submit(IT, hire_id, "close", task=task, reason="A slip")
        return bool(task)

    @contextmanager
    def editing(self):
        """Yields the company. What is done to it is deployed, and nudged through to every hire."""
        self.oracle.look()
        old = self.company.text()
        yield self.company
        self.oracle.company_edited()
        self.rig.edit_company(old, self.company.text())
        while (counts := self.rig.nudge())["resumed"]:
            assert counts["failed"] == 0

    def toggle_role_group(self, role, group):
        with self.editing() as company:
            company.roles[role].groups = sorted({*company.roles[role].groups} ^ {group})

    def rename_title(self, role):
        with self.editing() as company:
            company.roles[role].titles = [f"Grade {next(self.numbers)} {role}"]

    def rename_office(self, country, *parts):
        """With both "key" and "name" it is another office, and hires keep the old one."""
        with self.editing() as company:
            if len(parts) == 2:
                company.offices[country] = replace(company.offices[country])
            for part in parts:
                setattr(company.offices[country], part, f"site{next(self.numbers)}")

    def move_office(self, country, timezone=None):
        with self.editing() as company:
            office = company.offices[country]
            office.address = f"{next(self.numbers)} Harbour Street"
            office.timezone = timezone or office.timezone

    def open_accounts_at(self, hour):
        with self.editing() as company:
            company.opening_hour = hour

    def toggle_member(self, hire_id, group):
        account = self._about(hire_id).account
        found = [one for one in self.rig.directory.resources("Group") if one["displayName"] == group]
        if group in account.held:
            self.rig.remove_from(group, account.seen)
            if account.has_opened:
                account.groups.discard(group)
            else:
                account.may_lack.add(group)
        elif found:
            member = [{"value": account.seen["id"]}]
            self.rig.by_hand("PATCH", f"/Groups/{found[0]['id']}", op="add", path="members", value=member)
            account.groups.add(group)
            account.may_lack.discard(group)
        else:
            return
        account.regrouped.add(group)

    def edit_account(self, hire_id, attribute):
        """`attribute` is "displayName", "externalId", or "active" to suspend it."""
        account = self._about(hire_id).account
        value = False if attribute == "active" else f"By hand {next(self.numbers)}"
        self.rig.edit_account(account.seen, **{attribute: value})
        if account.has_opened and (attribute != "active" or account.seen["active"]):
            account.edits[attribute] = value

    def delete_account(self, hire_id):
        hire = self._about(hire_id)
        self.rig.by_hand("DELETE", f"/Users/{hire.account.seen['id']}")
        hire.account = None
