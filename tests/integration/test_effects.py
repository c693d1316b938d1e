"""The mail and the account, as their recipients get them."""

from datetime import UTC, datetime

import httpx
import icalendar
import pytest

from dayone.integrations.mail.smtp import Client
from dayone.settings import Settings
from tests.support.rig import IT, PEOPLE_OPS, text_of


def test_the_welcome_comes_from_the_company_as_text_and_html(rig):
    rig.send("hire_created", preferred_name="Ada")
    [mail] = rig.mails()
    assert (mail["From"], mail["To"]) == ("Nordlys Robotics <welcome@nordlys.example>", "ada@example.com")
    assert mail["Reply-To"] == PEOPLE_OPS
    for kind in ("plain", "html"):
        for expected in (
            "Hello Ada,",
            "Monday, April 7, 2031",
            "Employment agreement",
            "http://localhost/portal/",
        ):
            assert expected in text_of(mail, kind)


def test_the_plan_carries_a_calendar_entry_in_the_hires_time_zone(rig):
    rig.journey(country="SG", manager_name="Grace Hopper")
    plan = rig.mails("ada@example.com")[-1]
    [attachment] = plan.iter_attachments()
    [event] = icalendar.Calendar.from_ical(attachment.get_content()).events
    assert (event.start, event.end) == (
        datetime(2031, 4, 7, 1, tzinfo=UTC),
        datetime(2031, 4, 7, 6, 45, tzinfo=UTC),
    )
    assert "Singapore" in event["location"]
    assert "Your first weeks, with Grace Hopper" in text_of(plan)


def test_a_hire_in_a_country_without_an_office_starts_online(rig):
    rig.journey(country="jp")
    assert "Where: online" in text_of(rig.mails()[-1])
    assert "Times are in Japan Standard Time" in text_of(rig.mails()[-1])


@pytest.mark.parametrize(
    ("existing", "logins"),
    [
        ({"userName": "ada.lovelace2@nordlys.example", "externalId": "dayone:ada"}, ["ada.lovelace2"]),
        (
            {"userName": "Ada.Lovelace@nordlys.example", "externalId": "ada"},
            ["Ada.Lovelace", "ada.lovelace2"],
        ),
    ],
    ids=["ours is found again", "someone else's is left alone"],
)
def test_an_existing_account_is_used_only_if_we_made_it(rig, existing, logins):
    user = {"schemas": ["urn:ietf:params:scim:schemas:core:2.0:User"], **existing}
    httpx.post(
        f"{rig.scim.url}/v2/Users", json=user, headers={"Authorization": "Bearer scim-token"}
    ).raise_for_status()
    rig.journey(2)
    assert [account["userName"] for account in rig.accounts()] == [
        f"{login}@nordlys.example" for login in logins
    ]
    assert rig.hire()["new_hire_details"]["corporate_email"] == f"{logins[-1]}@nordlys.example"


def test_without_a_directory_the_account_is_a_task_for_it(rig, cli):
    rig.configure(DAYONE_SCIM_URL=None, DAYONE_SCIM_TOKEN=None)
    assert rig.journey(2)["current_step"] == "DOCUMENTS_SIGNED"
    assert (rig.hire()["status"], rig.hire()["blocker"]["owner"]) == ("blocked", "it")
    assert "ada.lovelace@nordlys.example" in text_of(*rig.mails(IT))

    assert "corporate_email: is required" in cli(
        "close", "ada", "create-account", "--reason=Made", fails=True
    )
    cli(
        "close", "ada", "create-account", "--reason=Made", "--corporate-email=ada@nordlys.example", "--by=Dev"
    )
    assert (rig.step(), rig.hire()["status"]) == ("IT_PROVISIONED", "active")
    assert "Task closed: Made [Dev]" in cli("show", "ada")


def test_mail_is_not_sent_in_the_clear_to_a_server_off_loopback(rig, monkeypatch):
    monkeypatch.setattr("dayone.integrations.mail.smtp.is_loopback", lambda host: False)
    assert rig.send("hire_created") == {"hire_id": "ada", "current_step": "START", "outcome": "pending"}
    assert "STARTTLS" in rig.timeline()
    assert rig.mails() == []
    assert Client(Settings(smtp_url="smtps://mail.example.com")).client("me").validate_certs
