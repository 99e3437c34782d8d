"""A model calls two booking tools in one turn. Each checks the budget, books, and spends."""

# Each lock has a line of its own, so that the page can point at it.
# ruff: noqa: SIM117

from collections.abc import Sequence
from typing import ClassVar, Literal

from statelab import Move, Only, Outcome, Params, Program, ProgramStep, Verdict, World, setting
from statelab.programs.lab import State

from .words import word

PRICES = {"flight": 70, "hotel": 60}
BOOKING_SECONDS = 3


class Settings(Params):
    design: Literal["check_then_spend", "reserve_first", "one_lock", "two_locks"] = setting(
        "check_then_spend",
        "Design",
        "How a tool keeps to the budget.",
        meanings={
            "check_then_spend": "Checks the budget, books, and then subtracts the price.",
            "reserve_first": "Subtracts the price if the budget has not changed, and then books.",
            "one_lock": "Holds one lock while it checks, books and spends.",
            "two_locks": "Holds a lock on the budget, and another on the calendar.",
        },
    )
    budget: int = setting(100, "Budget", "The flight costs 70, and the hotel 60.", between=(0, 200))
    lock_order: Literal["opposite", "same"] = setting(
        "opposite",
        "Lock order",
        meanings={
            "opposite": "The flight tool locks the budget first, and the hotel tool the calendar.",
            "same": "Both tools lock the budget first.",
        },
        only=Only(lambda params: params.design == "two_locks", "Only two locks have an order."),
    )


async def check_then_spend(world: World, item: str, price: int) -> None:
    if await world.get("budget") >= price:
        await world.send("bookings", item)  # Slow.
        await world.update("budget", lambda left: left - price)


async def reserve_first(world: World, item: str, price: int) -> None:
    while True:
        left, revision = await world.read("budget")
        if left < price:
            return
        if await world.put("budget", left - price, if_revision=revision):
            break
    await world.send("bookings", item)  # Slow.


async def one_lock(world: World, item: str, price: int) -> None:
    async with world.lock("budget"):
        await check_then_spend(world, item, price)


async def two_locks(world: World, item: str, price: int, first: str, second: str) -> None:
    async with world.lock(first):
        async with world.lock(second):
            await check_then_spend(world, item, price)


def overspent(state: dict[str, int]) -> None:
    assert state["budget"] >= 0, "The bookings cost more than the budget."


class ToolCalls(Program[Settings]):
    id = "tool-calls"
    parameters = Settings
    actors: ClassVar = {"flight": "Flight tool", "hotel": "Hotel tool"}
    verdicts: ClassVar = {
        "overspent": Verdict("Overspent", "overspend"),
        "deadlock": Verdict("Deadlock", "end in a deadlock"),
        "ok": Verdict("Within budget", "stay within the budget", fault=False),
    }
    metric_labels: ClassVar = {"left": "Budget left", "seconds": "Seconds spent booking"}

    def __init__(self, params: Settings) -> None:
        super().__init__(params)
        del self.identity  # Runs that end with equal values may have taken different times.

    def world(self) -> World:
        design, world = self.params.design, World(budget=self.params.budget, bookings=[])
        for item, price in PRICES.items():
            if design == "two_locks":
                locks = ["budget", "calendar"]
                if item == "hotel" and self.params.lock_order == "opposite":
                    locks.reverse()
                world.start(item, two_locks, world, item, price, *locks)
            else:
                tools = {"reserve_first": reserve_first, "one_lock": one_lock}
                world.start(item, tools.get(design, check_then_spend), world, item, price)
        world.at_end(overspent)
        return world

    def is_booking(self, state: State, tool: str) -> bool:
        """Whether the tool has called the shop, and is waiting for its answer."""
        return self.place(state, tool).next.kind == "send"

    def both_are_booking(self, state: State) -> bool:
        return all(self.is_booking(state, tool) for tool in PRICES)

    def choose(self, state: State, enabled: Sequence[str]) -> str:
        """The shop is slow, so both tools get as far as they can before it answers."""
        booked = self.snapshot(state)["bookings"]
        early = [tool for tool in enabled if not (tool in booked or self.is_booking(state, tool))]
        return super().choose(state, early or enabled)

    def outcome(self, state: State) -> Outcome:
        values, now, overlapped = self.snapshot(state), self.initial(), False
        for tool in self._schedule(state):
            now = self.step(now, tool)
            overlapped |= self.both_are_booking(now)
        bookings = len(values["bookings"])
        seconds = BOOKING_SECONDS * (1 if overlapped else bookings)
        metrics = {"left": values["budget"], "bookings": bookings, "seconds": seconds}
        return super().outcome(state)._replace(metrics=metrics)

    def word(self, step: ProgramStep) -> Move:
        return word(step)
