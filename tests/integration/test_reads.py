"""The JSON API and the command line."""

import json

from tests.support.marks import on_both_databases


@on_both_databases
def test_hires_are_paged_by_start_date(rig):
    for number, day in enumerate([9, 7, 7, 8, 7]):
        rig.send(
            "hire_created", hire_id=f"h_{number}", email=f"{number}@example.com", start_date=f"2031-04-0{day}"
        )
    pages = [rig.get("/api/hires?limit=2").json]
    while pages[-1]["next"]:
        pages.append(rig.get(f"/api/hires?limit=2&after={pages[-1]['next']}").json)
    assert [[hire["hire_id"] for hire in page["hires"]] for page in pages] == [
        ["h_1", "h_2"],
        ["h_4", "h_3"],
        ["h_0"],
    ]
    assert rig.get("/api/hires?status=completed").json["hires"] == []


def test_bad_reads_name_their_cause(rig):
    for query in ("limit=0", "limit=many", "limit=501", "after=%00", "status=happy"):
        response = rig.get(f"/api/hires?{query}")
        assert (response.status_code, response.json["errors"][0]["field"]) == (400, query.partition("=")[0])
    assert [rig.get(path).status_code for path in ("/api/hires/nobody", "/api/hires/%00", "/api/x")] == [
        404
    ] * 3


def test_the_command_line_shows_what_the_api_shows(rig, cli):
    cli("add", "--hire-id=ada", "--name=Ada Lovelace", "--email=ada@example.com", "--start-date=2031-04-07")
    assert json.loads(cli("show", "ada", "--json")) == rig.get("/api/hires/ada").json
    assert "WELCOME_SENT" in cli("list")
    assert "Welcome packet sent [onboarding_coordinator, templates]" in cli("show", "ada")


def test_the_command_line_explains_mistakes(cli):
    assert "no hire with this id" in cli("retry", "nobody", fails=True)
    assert "start_date: is not a real date" in cli(
        "add", "--name=A", "--email=a@example.com", "--start-date=2031-02-30", fails=True
    )


def test_chat_agrees_with_the_api_that_a_hire_with_a_side_task_is_ready(rig):
    rig.journey(role="Barista")
    reply = rig.client.post("/api/hires/ada/chat", json={"message": "Status?"}, headers=rig.bearer).json
    assert (rig.hire()["ready"], rig.tasks()) == (True, ["unknown-role"])
    assert 'Ready, with a task open. The job title "Barista"' in reply["reply"]
