"""Names and logins, through each interface."""

import pytest

from tests.support.rig import IT, PEOPLE_OPS, body_of, hidden, text_of

YAMADA = "山田 太郎"


def logins(rig):
    return sorted(account["userName"].partition("@")[0] for account in rig.accounts())


def spell(rig, typed):
    return rig.client.post(rig.link().rstrip("/") + "/spelling", data={"latin_name": typed})


def test_the_directory_and_the_mail_get_the_name_as_it_is_read(rig):
    rig.journey(2, name="van Dam, Joris (he/him)")
    [account] = rig.accounts()
    assert account["name"] == {"formatted": "Joris van Dam", "givenName": "Joris", "familyName": "van Dam"}
    assert "Hello Joris van Dam," in text_of(rig.mails("ada@example.com")[0])
    rig.send("hire_changed", given_name="Joris Jan", family_name="van Dam")
    assert (rig.accounts()[0]["name"]["givenName"], logins(rig)) == ("Joris Jan", ["joris.vandam"])


def test_a_source_that_begins_to_pass_the_parts_repeats_the_same_hire(rig):
    rig.journey(1)
    rig.send("hire_changed", name="Ada King")
    again = rig.send("hire_created", given_name="Ada", family_name="Lovelace")
    assert (again["outcome"], rig.tasks()) == ("duplicate", [])


def test_the_hire_spells_their_name_before_signing(rig):
    rig.journey(1, name=YAMADA, language="nb")
    assert "Navnet ditt med latinske bokstaver" in rig.client.get(rig.link()).text
    assert [spell(rig, typed).status_code for typed in ("", YAMADA, "a@b", "Taro Yamada")] == [400] * 3 + [
        303
    ]
    spell(rig, "Someone Else")
    assert "taro.yamada@nordlys.example" in rig.visitor(PEOPLE_OPS).get("/hires/ada").text
    rig.send("document_signed")
    assert (logins(rig), rig.tasks(), rig.accounts()[0]["displayName"]) == (["taro.yamada"], [], YAMADA)
    assert "The hire spells their name Taro Yamada" in rig.timeline()


@pytest.mark.parametrize("has_directory", [True, False])
def test_an_account_that_is_due_waits_for_the_spelling_and_people_ops_is_told(rig, cli, has_directory):
    if not has_directory:
        rig.configure(DAYONE_SCIM_URL=None, DAYONE_SCIM_TOKEN=None)
    rig.journey(2, name=YAMADA)
    assert (logins(rig), rig.tasks()) == ([], ["spelling"])
    assert f"Blocked: onboarding of {YAMADA}" in rig.subjects(PEOPLE_OPS)
    assert "--latin-name" in cli("close", "ada", "spelling", "--reason=Done", fails=True)
    cli("change", "ada", "--latin-name=Taro Yamada")
    assert logins(rig) == ["taro.yamada"] if has_directory else "taro.yamada@" in text_of(rig.mails(IT)[-1])


@pytest.mark.parametrize("typed", ["Boss", "IT Support", "Dr. Ceo"])
def test_a_spelling_that_is_no_name_waits_for_people_ops(rig, typed):
    rig.journey(2, name=YAMADA)
    spell(rig, typed)
    assert (logins(rig), rig.hire()["status"]) == ([], "blocked")
    assert f'The hire wrote "{typed}"' in rig.hire()["blocker"]["remedy"]


def test_a_chosen_login_gets_no_number_and_cannot_change_once_it_exists(rig, cli):
    rig.journey(2, login="AL")
    rig.journey(2, hire_id="al", name="Al Long", email="al@example.com", login="al")
    assert (logins(rig), rig.tasks("al")) == (["al"], ["login-taken"])
    cli("close", "al", "login-taken", "--reason=It is free now")
    assert (logins(rig), rig.tasks("al")) == (["al"], ["login-taken/2"])
    cli("change", "al", "--login=")
    assert (logins(rig), rig.tasks("al")) == (["al", "al.long"], [])
    refused = rig.post("hire_changed", body_of("hire_changed", login="ada"))
    assert (refused.status_code, "the account al@nordlys.example exists" in refused.text) == (400, True)


def test_the_commands_and_the_console_take_the_parts_and_point_out_a_doubt(rig, cli):
    cli(
        "add",
        "--hire-id=ada",
        "--given-name=Anna",
        "--family-name=Nagy",
        "--email=a@example.com",
        "--start-date=2031-04-07",
    )
    assert rig.hire()["new_hire_details"]["name"] == "Anna Nagy"
    assert "owen.tanner@nordlys.example" in cli("preview", "--name=Tanner, Owen")
    staff, form = (
        rig.visitor(PEOPLE_OPS),
        {"email": "t@example.com", "start_date": "2031-04-07", "hire_id": "t"},
    )
    form |= {"name": "", "given_name": "太郎", "family_name": "山田"}
    asked = staff.post("/add", **form).text
    assert f"No login can be made from {YAMADA}" in asked
    assert staff.post("/add", **form, seen=hidden(asked)["seen"]).status_code == 303
