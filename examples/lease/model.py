"""A lease runs out while its holder is still working."""

from typing import Any, ClassVar, Literal

from statelab import (
    Document,
    Harm,
    Move,
    Number,
    Outcome,
    Params,
    Program,
    ProgramStep,
    Thing,
    Verdict,
    World,
    setting,
)

from . import replicas
from .words import in_words, parts


class Settings(Params):
    design: Literal["lease_only", "check_first", "fence_writes", "fence_reads"] = setting(
        "lease_only",
        "Design",
        choices={"fence_reads": "Fence reads too"},
        meanings={
            "lease_only": "A replica trusts its lease until it has finished.",
            "check_first": "A replica checks its lease just before it writes.",
            "fence_writes": "The store refuses a token older than that of its last write.",
            "fence_reads": "The store refuses a token older than that of its last read or write.",
        },
    )


class Lease(Program[Settings]):
    id = "lease"
    parameters = Settings
    actors: ClassVar = {"a": "Replica A", "b": "Replica B"}
    verdicts: ClassVar = {
        "ok": Verdict("Every write kept", "keep every write", fault=False),
        "write_lost": Verdict("Write lost", "lose a write"),
    }

    def world(self) -> World:
        design = self.params.design
        report = {"token": 0} if design in ("fence_writes", "fence_reads") else []
        world = World(report=report, lease="A", confirmed=0)
        world.start("a", getattr(replicas, design), world, "A")
        world.start("b", getattr(replicas, design), world, "B")

        @world.at_end
        def write_lost(state: dict[str, Any]) -> None:
            assert len(parts(state)) == state["confirmed"], "A confirmed part is gone."

        return world

    def default_schedule(self) -> list[str]:
        """A stops as late as it can before its write, and B does all of its work."""
        checks = self.params.design == "check_first"
        return ["a"] * (2 + checks) + ["b"] * (6 + checks)

    def measure(self, state: dict[str, Any]) -> dict[str, Any]:
        return {"confirmed": state["confirmed"], "kept": parts(state)}

    def faults(self, outcome: Outcome) -> dict[str, Harm | None]:
        return {"write_lost": Harm("lost", 1, "write")} if outcome.verdict == "write_lost" else {}

    def things(self) -> list[Thing]:
        return [Document("report"), Number("confirmed", "Parts confirmed")]

    def word(self, step: ProgramStep) -> Move:
        return in_words(step)
