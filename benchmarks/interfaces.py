"""Every function, page and command once, with the example company and real mail and SCIM."""

import json
from contextlib import ExitStack

from benchmarks.bench import Row, in_turn, request
from dayone.durable import system_clock
from dayone.onboarding.company import EXAMPLE
from tests.support.bamboohr import BambooHR
from tests.support.rig import IT, JOURNEY, soon

_HIRES = 60
_CONSOLE = (
    *("/?show=All", "/?q=h7", "/hires/h7", "/tasks", "/reports", "/preview", "/add", "/import", "/chat"),
    *("/hires.csv", "/hires/h7/export.json", "/api/hires"),
)


def _rows(kind, acts, repeats, warm_up):
    times = in_turn(list(acts.values()), repeats, warm_up)
    return Row(
        kind,
        ", ".join(f"`{name}` {seconds * 1000:.0f} ms" for name, seconds in zip(acts, times, strict=True)),
    )


def _functions(site, running):
    answers = {"contact": "Mum", "phone": "+1 512 555 0177"}
    bodies = {
        **{name: {} for name in JOURNEY},
        "task_done": {"task": "about_you", "answers": answers},
        "hire_changed": {"department": "Robotics"},
    }
    functions = {name: running.enter_context(site.side("real", name)) for name in (*bodies, "nudge")}
    acts = {
        name: lambda n, name=name: site.deliver(functions[name], name, f"h{n}", **bodies[name])
        for name in bodies
    }
    return acts | {"nudge": lambda _: request(functions["nudge"], "POST", headers=site.bearer)}


def _bamboohr(site, running):
    """In this process, as its stand-in sends them: the event of a new record, and the nudge that adds the hire."""
    bamboo = BambooHR(site)
    running.callback(bamboo.stop)
    site.configure(**bamboo.settings, DAYONE_MODEL=None)

    def create(n):
        bamboo.create(
            str(100 + n), homeEmail=f"b{n}@example.com", lastName=f"B{n}", hireDate=soon()["start_date"]
        )
        assert site.step(f"bamboohr-{100 + n}") == "WELCOME_SENT"

    return {"bamboohr": create}


def _pages(site, running):
    console, portal = (running.enter_context(site.side("real", name)) for name in ("console", "portal"))
    acts = {path: site.page(console, path) for path in _CONSOLE}
    acts["/mine"] = site.page(console, "/mine", site.cookie(IT))

    def chat(_):
        body = json.dumps({"message": "When does she start?"})
        headers = site.bearer | {"Content-Type": "application/json"}
        assert request(console, "POST", "/api/hires/h7/chat", body, headers)[0] == 200

    cookie = site.client.get_cookie("dayone-link", path=site.link("h7@example.com"))
    home = cookie.path.removeprefix("/portal")
    for name, path in {"portal": "", "handbook": "/handbook/pay", "calendar": "/day-one.ics"}.items():
        acts[name] = site.page(portal, home + path, cookie)

    def ask(_):
        headers = {
            "Cookie": f"{cookie.key}={cookie.value}",
            "Content-Type": "application/x-www-form-urlencoded",
        }
        assert request(portal, "POST", f"{home}/chat", "message=When+do+I+start%3F", headers)[0] == 303

    return acts | {"staff's chat": chat, "a hire's chat": ask}


def _commands(site):
    start = soon()["start_date"]
    lines = [
        *("--help", "list", "show h7", "export h7", "preview", "schema", "nudge", "migrate"),
        f"add --hire-id c{{0}} --name Cy --email c{{0}}@example.com --start-date {start} --yes",
        *(
            "change h{} --department Sales",
            "task skip h{} pick_buddy --reason Made",
            "retry --all",
            f"init {site.folder}/new",
        ),
    ]
    return {line.split()[0]: site.command(*line.split()) for line in lines}


def interfaces(bench):
    with bench.site() as site, ExitStack() as running:
        site.configure(DAYONE_COMPANY=EXAMPLE)
        site.clock.now = system_clock()
        yield _rows("Functions", _functions(site, running), _HIRES - 10, 10)
        yield _rows(f"Pages, with {_HIRES} hires", _pages(site, running), 12, 3)
        yield _rows("Commands", _commands(site), 1, 0)
        yield _rows("From an HR system", _bamboohr(site, running), 20, 5)
