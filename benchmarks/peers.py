"""The durable core alone, beside LangGraph and DBOS: a signal in, one step, committed. No agent, no HTTP."""

from typing import TypedDict

from benchmarks.bench import faster, in_turn
from dayone.durable.storage.records import Signal, Summary

COUNT, WARM_UP = 200, 20


def _ours(site):
    store = site.store

    def step(case_id, name):
        lease = store.receive(case_id, Signal(name, name, {}, "bench", store.clock())).lease
        lease.consume()
        lease.update({"step": name})
        lease.release(Summary(stage=name), None)

    for number in range(COUNT + WARM_UP):
        step(str(number), "waiting")
    return lambda number: step(str(number), "signed")


def _langgraph(bench):
    from langgraph.checkpoint.postgres import PostgresSaver
    from langgraph.graph import START, StateGraph
    from langgraph.types import Command, interrupt

    class State(TypedDict):
        step: str

    saver = bench.enter_context(PostgresSaver.from_conn_string(bench.postgres.new_database("template0")))
    saver.setup()
    graph = (
        StateGraph(State)
        .add_node("wait", lambda state: {"step": interrupt("signature")})
        .add_edge(START, "wait")
    )
    graph = graph.compile(saver)

    def run(given, number):
        return graph.invoke(given, {"configurable": {"thread_id": str(number)}})

    for number in range(COUNT + WARM_UP):
        run({"step": "waiting"}, number)
    return lambda number: run(Command(resume="signed"), number)


def _dbos(bench):
    from dbos import DBOS, SetWorkflowID

    DBOS(
        config={
            "name": "bench",
            "system_database_url": bench.postgres.new_database("template0"),
            "log_level": "ERROR",
        }
    )

    @DBOS.step()
    def step():
        return "signed"

    # Its waits hold a thread, which a function cannot. The stateless form is a workflow keyed by the signal.
    @DBOS.workflow()
    def on_signal():
        return step()

    DBOS.launch()
    bench.callback(DBOS.destroy)

    def run(number):
        with SetWorkflowID(f"signal-{number}"):
            on_signal()

    return run


def core(bench):
    with bench.site() as site:
        ours, langgraph, dbos = in_turn([_ours(site), _langgraph(bench), _dbos(bench)], COUNT, WARM_UP)
    yield faster("The durable core alone, against LangGraph", langgraph, ours, 2)
    yield faster("The durable core alone, against DBOS", dbos, ours, 2)
