"""A lease runs out while its holder is still working."""

from typing import Any, ClassVar, Literal

from statelab import Harm, Move, Outcome, Params, Program, ProgramStep, Verdict, World, setting

from . import replicas
from .words import in_words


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
    actors: ClassVar = {"a": "Replica A", "clock": "Clock", "b": "Replica B"}
    verdicts: ClassVar = {
        "ok": Verdict("Every write kept", "keep every write", fault=False),
        "write_lost": Verdict("Write lost", "lose a write"),
    }

    def world(self) -> World:
        design = self.params.design
        report = {"fence": 0} if design in ("fence_writes", "fence_reads") else {}
        world = World(lease={"free": 0}, report=report, saved=[])
        world.start("a", getattr(replicas, design), world, "A")
        world.start("clock", replicas.clock, world)
        world.start("b", getattr(replicas, design), world, "B")

        @world.at_end
        def write_lost(state: dict[str, Any]) -> None:
            for name in state["saved"]:
                assert name in state["report"], f"{name} was told that its part was saved."

        return world

    def default_schedule(self) -> list[str]:
        """A stalls at the worst moment: as late as it can, before its write."""
        before_the_stall = 4 if self.params.design == "check_first" else 2
        b_steps = 7 if self.params.design == "check_first" else 6
        return ["a"] * before_the_stall + ["clock"] * 2 + ["b"] * b_steps

    def measure(self, state: dict[str, Any]) -> dict[str, Any]:
        kept = [name for name in "AB" if name in state["report"]]
        return {"saved": len(state["saved"]), "kept": kept}

    def faults(self, outcome: Outcome) -> dict[str, Harm | None]:
        return {"write_lost": Harm("lost", 1, "write")} if outcome.verdict == "write_lost" else {}

    def word(self, step: ProgramStep) -> Move:
        return in_words(step)
