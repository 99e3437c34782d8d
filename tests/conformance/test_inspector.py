"""The inspector's verdict on real dumps of each lab's designs."""

import asyncio
from contextlib import suppress
from dataclasses import asdict, replace

from google.adk.sessions import InMemorySessionService
from google.adk.sessions.sqlite_session_service import SqliteSessionService
from langgraph.errors import InvalidUpdateError
from pydantic_core import to_json

import statelab
from labs.counter.model import Counter
from labs.trip.agui import agui_events
from labs.trip.model import Trip
from statelab.core.runner import set_up
from tests.conformance.adk import Session
from tests.conformance.researchers import adk_parallel_agent, adk_workflow, langgraph_graph
from tests.conformance.schedules import schedules
from tests.conformance.tally import check_inspector
from tests.conformance.test_counter import IDS, follow
from tests.conformance.test_researchers import CHOICES
from tests.conformance.trip import trip_run


def test_the_researchers_on_adk():
    def run(engine, choice):
        verdict = statelab.run("researchers", asdict(choice)).outcome.verdict
        return Session(engine(choice)).run().stored.model_dump_json(), verdict != "all_kept"

    engines = (adk_workflow, adk_parallel_agent)
    check_inspector("Researchers, ADK", (run(e, choice) for e in engines for choice in CHOICES))


def test_the_researchers_on_langgraph():
    def run(choice):
        thread, graph = {"configurable": {"thread_id": "thread"}}, langgraph_graph(choice)
        with suppress(InvalidUpdateError):
            asyncio.run(graph.ainvoke({}, thread))
        verdict = statelab.run("researchers", asdict(choice)).outcome.verdict
        return to_json(list(graph.get_state_history(thread))), verdict != "all_kept"

    choices = [replace(c, merge=merge) for c in CHOICES for merge in ("reject", "reducer")]
    check_inspector("Researchers, LangGraph", map(run, choices))


def test_the_counter_on_adk(tmp_path):
    async def run(service, params, schedule):
        replay = statelab.run("counter", params, schedule)
        await follow(service, replay)
        stored = await service.get_session(**IDS)
        await service.delete_session(**IDS)
        return stored.model_dump_json(), replay.outcome.verdict == "updates_lost"

    sqlite = SqliteSessionService(str(tmp_path / "sessions.db"))
    designs = [
        (InMemorySessionService(), {"policy": "last_write_wins", "crash": False}),
        (sqlite, {"policy": "compare_and_swap", "crash": False, "rounds": 1}),
        (sqlite, {"policy": "compare_and_swap", "crash": False, "rounds": 1, "retry": False}),
    ]
    runs = (
        asyncio.run(run(service, params, schedule))
        for service, params in designs
        for schedule in schedules(set_up(Counter, params))
    )
    check_inspector("Counter, ADK", runs)


def test_the_trips_exports():
    runs = (
        trip_run({"strategy": strategy}, schedule)
        for strategy in ("last_writer_wins", "ownership", "rebase")
        for schedule in schedules(set_up(Trip, {"strategy": strategy}))
    )
    exports = ((agui_events(run), run.outcome.verdict == "edits_lost") for run in runs)
    check_inspector("Trip, AG-UI", exports)
