"""A model calls two booking tools in one turn. Each checks the budget, books, and spends."""

# Each lock has a line of its own, so that the page can point at it.
# ruff: noqa: SIM117

from typing import Any, ClassVar, Literal

from statelab import (
    Move,
    Only,
    Outcome,
    Params,
    Program,
    ProgramStep,
    Thing,
    Verdict,
    World,
    setting,
)

from . import things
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
            "opposite": "Each tool starts with a different lock.",
            "same": "Both tools lock the budget first.",
        },
        only=Only(lambda params: params.design == "two_locks", "Only two locks have an order."),
    )


async def check_then_spend(world: World, item: str, price: int) -> None:
    if await world.get("budget") >= price:
        await world.send("bookings", item)  # Slow.
        await world.update("budget", lambda n: n - price)


async def reserve_first(world: World, item: str, price: int) -> None:
    while True:
        left, seen = await world.read("budget")
        if left < price:
            return
        if await world.put("budget", left - price, if_revision=seen):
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


def _waits(history: list[tuple[str, str]]) -> int:
    """How many bookings came one after another. Each begins with its tool's step before."""
    answers = [number for number, (_, operation) in enumerate(history) if operation == "send"]
    if len(answers) < 2:
        return len(answers)
    first, second = answers
    began_later = any(tool == history[second][0] for tool, _ in history[first:second])
    return 2 if began_later else 1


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

    def default_schedule(self) -> list[str]:
        """The shop is slow, so a tool that is refused tries again before the shop answers."""
        retries = self.params.design == "reserve_first"
        return ["flight", "hotel", "flight", "hotel", "hotel", "hotel"] if retries else []

    def identity(self, state: Any) -> Any:
        """Runs that end with equal values may have taken different times, so none are merged."""
        return state

    def outcome(self, state: Any) -> Outcome:
        values, seconds = self.snapshot(state), BOOKING_SECONDS * _waits(self.history(state))
        metrics = {
            "left": values["budget"],
            "bookings": len(values["bookings"]),
            "seconds": seconds,
        }
        return super().outcome(state)._replace(metrics=metrics)

    def things(self) -> list[Thing]:
        return things.wallet_and_bookings(PRICES)

    def word(self, step: ProgramStep) -> Move:
        return word(step)
