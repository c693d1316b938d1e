"""Resumes over HTTP, beside the recipe."""

import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial

from benchmarks.bench import Row, faster, in_turn, request, timed, within
from tests.support.rig import JOURNEY

SIGNED = "document_signed"

# 200 turns as each side stores them: an event for the question and one for the answer.
_CHAT = """
INSERT INTO events (id, app_name, user_id, session_id, invocation_id, timestamp, event_data)
SELECT 'chat' || n, app_name, user_id, id, CASE app_name WHEN 'dayone' THEN 'chat-staff' ELSE 'e' || n / 2 END,
  update_time + n * interval '1 microsecond',
  json_build_object(
    'author', CASE n % 2 WHEN 0 THEN 'user' ELSE 'onboarding_coordinator' END,
    'content', json_build_object('role', CASE n % 2 WHEN 0 THEN 'user' ELSE 'model' END, 'parts', json_build_array(
      json_build_object('text', CASE n % 2 WHEN 0 THEN 'Where does her onboarding stand today?'
        ELSE 'The welcome packet has gone out, and we are waiting for her signature. The account comes next.' END))))
FROM sessions, generate_series(2, 401) n WHERE id LIKE '%chatty%'
"""


def _signatures(site, parked, repeats, warm_up):
    """`parked` holds (side, hires). For each: the median signature, and the local servers' CPU time."""
    used = [[] for _ in parked]

    def sign(place, number):
        (side, ids), before = parked[place], time.process_time() - time.thread_time()
        site.deliver(functions[side], SIGNED, ids[number])
        used[place].append(time.process_time() - time.thread_time() - before)

    with ExitStack() as running:
        functions = {side: running.enter_context(site.side(side, SIGNED)) for side in dict(parked)}
        times = in_turn([partial(sign, place) for place in range(len(parked))], repeats, warm_up)
    return times, [statistics.median(one[warm_up:]) for one in used]


def warm(bench):
    for delayed in (False, True):
        with bench.site(delayed=delayed) as site:
            parked = [(side, site.park(side, 60)) for side in ("recipe", "ours", "real")]
            (recipe, ours, real), (*_, servers) = _signatures(site, parked, 40, 20)
        where = ", Postgres 1 ms away" if delayed else ""
        yield faster(f"Warm signature{where}", recipe, ours, None if delayed else 5)
        measure = f"The same with real mail and SCIM, less the servers' own {servers * 1000:.1f} ms"
        yield faster(measure, recipe, real - servers, None if delayed else 3)


def history(bench):
    with bench.site() as site:
        parked = [(side, site.park(side, 20, "chatty")) for side in ("recipe", "ours")]
        parked.append(("ours", site.park("ours", 20)))
        bench.postgres.sql(_CHAT, site.database)
        (recipe, ours, fresh), _ = _signatures(site, parked, 15, 5)
    yield faster("Warm signature after 200 chat turns", recipe, ours, 50)
    yield within("The same, against our own with no history", ours, fresh, 1.2)


def traffic(bench):
    seen = {}
    with bench.site() as site:
        for side in ("recipe", "ours"):
            bench.model()
            for webhook in JOURNEY:
                with site.side(side, webhook) as function:
                    site.deliver(function, webhook, side)
            seen[side] = bench.model()
    theirs, ours = seen["recipe"], seen["ours"]
    for what, limit in (("calls", 3), ("bytes", 12_000)):
        figures = f"{theirs[what]:,} against {ours[what]:,}"
        yield Row(
            f"Model {what}, whole onboarding",
            figures,
            theirs[what] / ours[what],
            f"at most {limit:,}",
            ours[what] <= limit,
        )


def cold(bench):
    repeats = 5
    with bench.site() as site:
        ids = {side: site.park(side, 3 * repeats) for side in ("recipe", "ours")}

        def starting(side, name, act):
            def start_and_ask(number):
                with site.side(side, name) as function:
                    act(function, number)

            return start_and_ask

        def resumes(first):
            return [
                starting(side, SIGNED, lambda f, n, side=side: site.deliver(f, SIGNED, ids[side][first + n]))
                for side in ids
            ]

        without_adk = {
            "refused webhook": starting("real", SIGNED, lambda f, n: request(f, "POST")),
            "repeated webhook": starting(
                "real", SIGNED, lambda f, n: site.deliver(f, SIGNED, ids["ours"][n])
            ),
            "held webhook": starting(
                "real", SIGNED, lambda f, n: site.deliver(f, SIGNED, f"new{n}", reaches=False)
            ),
            "idle nudge": starting("real", "nudge", lambda f, n: request(f, "POST", headers=site.bearer)),
        }
        recipe, ours, *others = in_turn([*resumes(0), *without_adk.values()], repeats)
        for name, seconds in zip(without_adk, others, strict=True):
            yield faster(f"Cold start to a{'n' * name.startswith('i')} {name}", recipe, seconds, 4)
        yield faster("Cold start to a finished resume", recipe, ours, 1.4)
        bench.model(delay=0.5)
        yield faster("The same, each model call taking 500 ms", *in_turn(resumes(repeats), repeats), 2)
        bench.model()
        site.configure(WITH_CONNECTOR=1)
        yield faster(
            "The same cold resume, both sides loading the Cloud SQL connector",
            *in_turn(resumes(2 * repeats), repeats),
        )


def throughput(bench):
    rates = {}
    with bench.site() as site:
        for side in ("recipe", "ours"):
            ids = site.park(side, 48 + 200)
            # The limits that Terraform gives an instance.
            site.configure(THREADS=16, DAYONE_POOL_SIZE=2)
            with site.side(side, SIGNED) as function, ThreadPoolExecutor(16) as senders:

                def send_all(hires, function=function):
                    list(senders.map(lambda hire_id: site.deliver(function, SIGNED, hire_id), hires))

                send_all(ids[:48])
                rates[side] = 200 / timed(send_all, ids[48:])
    ratio = rates["ours"] / rates["recipe"]
    figures = f"{rates['recipe']:.0f} against {rates['ours']:.0f}, no errors"
    yield Row("Resumes a second, 16 senders", figures, ratio, "6x", ratio >= 6)
