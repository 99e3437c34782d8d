"""The lab's tools run as real parallel tool calls, through each of the lab's schedules."""

import asyncio
import sqlite3
from collections import Counter, defaultdict
from contextlib import asynccontextmanager, closing, suppress
from importlib import import_module

import pytest
from google.adk.tools import ToolContext
from langgraph.errors import InvalidUpdateError
from langgraph.graph import MessagesState
from langgraph.prebuilt import ToolRuntime

from statelab.core.runner import play, set_up
from tests.conformance.lesson_code import load
from tests.conformance.one_turn import adk_turn, langgraph_turn
from tests.conformance.schedules import schedules
from tests.conformance.tally import check_inspector
from tests.conformance.turns import Turns

model = import_module("labs.tool-calls.model")
adk = load("labs/tool-calls/code/adk_booking.py")
langgraph = load("labs/tool-calls/code/langgraph_booking.py")

CALLS = [{"item": item, "price": price} for item, price in model.PRICES.items()]
SETTINGS = [
    {"design": "check_then_spend"},
    {"design": "reserve_first"},
    {"design": "one_lock"},
    {"design": "one_lock", "budget": 150},
    {"design": "two_locks"},
    {"design": "two_locks", "lock_order": "same"},
]


class Trip:
    """One run of the lab's own functions, with asyncio's locks and a real store."""

    def __init__(self, lab, schedule):
        self.turns, self.locks = Turns(schedule), defaultdict(asyncio.Lock)
        self.actors = {actor.name: actor for actor in lab.world()._actors}
        self.bookings, self.writes, self.stuck = [], [], []

    async def call(self, item, store):
        _, function, (_, *arguments), _ = self.actors[item]
        with suppress(TimeoutError):
            await function(RealWorld(self, item, store), *arguments)
        return "Done."


class RealWorld:
    def __init__(self, trip, item, store):
        self.trip, self.item, self.store = trip, item, store

    def turn(self):
        return self.trip.turns.of(self.item)

    async def get(self, key):
        return (await self.read(key))[0]

    async def read(self, key):
        async with self.turn():
            return self.store[key], len(self.trip.writes)

    async def put(self, key, value, if_revision):
        async with self.turn():
            return if_revision == len(self.trip.writes) and self.write(key, value)

    async def update(self, key, function):
        async with self.turn():
            self.write(key, function(self.store[key]))

    def write(self, key, value):
        self.store[key] = value
        self.trip.writes.append((self.item, value))
        return True

    async def send(self, to, item):
        async with self.turn():
            self.trip.bookings.append(item)

    @asynccontextmanager
    async def lock(self, name):
        lock = self.trip.locks[name]
        if self.item in self.trip.turns.waiting:
            async with self.turn():
                assert not lock.locked()
                await lock.acquire()
        else:  # The lab says that this wait never ends. A tool that times out keeps its locks.
            async with self.trip.turns.moved:
                await self.trip.turns.moved.wait_for(lambda: not self.trip.turns.waiting)
            self.trip.stuck.append(self.item)
            await asyncio.wait_for(lock.acquire(), 0.01)
            pytest.fail("The lock was free.")
        yield
        async with self.turn():
            lock.release()


def every_run(settings):
    """A trip for the caller to run in each schedule, which must then end as the lab does."""
    lab = set_up(model.ToolCalls, settings)
    for schedule in schedules(lab):
        trip, run = Trip(lab, schedule), play(lab, schedule)
        yield trip, lab.params.budget
        left = trip.writes[-1][1] if trip.writes else lab.params.budget
        assert {"budget": left, "bookings": trip.bookings} == lab.snapshot(run.states[-1])
        assert len(trip.stuck) == (2 if run.outcome.verdict == "deadlock" else 0)
        assert not trip.turns.waiting


def in_adk(trip, budget):
    async def book(item: str, price: int, tool_context: ToolContext) -> str:
        return await trip.call(item, tool_context.state)

    return adk_turn(book, CALLS, {"budget": budget})


def in_langgraph(trip, budget):
    store = {"budget": budget}

    async def book(item: str, price: int) -> str:
        """Book an item."""
        return await trip.call(item, store)

    return asyncio.run(langgraph_turn(book, CALLS))[1]


def test_adk_ends_each_schedule_as_the_lab_does_but_stores_the_last_calls_write():
    dumps, lost = [], Counter()
    for settings in SETTINGS:
        for trip, budget in every_run(settings):
            session, written = in_adk(trip, budget), dict(trip.writes)
            assert session.state["budget"] == written.get("hotel", written.get("flight", budget))
            is_lost = [item for item, _ in trip.writes] == ["hotel", "flight"]
            lost[settings["design"]] += is_lost
            dumps.append((session.model_dump_json(), is_lost))
    assert +lost == {"check_then_spend": 9, "one_lock": 1}
    check_inspector("Tool calls, ADK", dumps)


def test_a_tool_node_ends_each_schedule_as_the_lab_does_with_a_store_outside_the_graph():
    dumps = [in_langgraph(*run) for settings in SETTINGS for run in every_run(settings)]
    check_inspector("Tool calls, LangGraph", [(dump, False) for dump in dumps])


@pytest.mark.parametrize(
    ("tool", "budget", "left"),
    [(adk.book, 100, -30), (adk.reserve, 100, 30), (adk.reserve, 150, 20)],
)
def test_the_lessons_adk_tools(tool, budget, left):
    assert adk_turn(tool, CALLS, {"budget": budget}).state["budget"] == left


def test_a_budget_in_the_graphs_state_is_overspent_even_under_a_lock():
    lock = asyncio.Lock()

    async def locked(item: str, price: int, runtime: ToolRuntime) -> object:
        """Book an item."""
        async with lock:
            return await langgraph.book(item, price, runtime)

    for tool in (langgraph.book, locked):
        after, _ = asyncio.run(langgraph_turn(tool, CALLS, langgraph.State, budget=100))
        assert after["budget"] == -30


def test_a_plain_key_refuses_the_two_writes_after_both_have_booked():
    class Plain(MessagesState):
        budget: int

    booked = []

    async def book(item: str, price: int, runtime: ToolRuntime) -> object:
        """Book an item."""
        command = await langgraph.book(item, price, runtime)
        booked.append(item)
        return command

    with pytest.raises(InvalidUpdateError, match="budget"):
        asyncio.run(langgraph_turn(book, CALLS, Plain, budget=100))
    assert sorted(booked) == ["flight", "hotel"]


def test_a_reservation_in_a_database_keeps_to_the_budget():
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute("CREATE TABLE trip AS SELECT 100 AS budget")
        after, _ = asyncio.run(langgraph_turn(langgraph.reserving_in(db), CALLS))
        assert [reply.content for reply in after["messages"][1:]] == ["Booked.", "Over budget."]
        assert db.execute("SELECT budget FROM trip").fetchall() == [(30,)]
