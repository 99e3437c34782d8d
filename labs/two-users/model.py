"""One agent object answers two users. script.py is the program."""

from typing import Any, ClassVar, Literal

from statelab import AsyncioProgram, Move, Params, ProgramStep, Thing, Verdict, setting

from .things import screens
from .words import OWNERS, in_words


class TwoUsersParams(Params):
    design: Literal[
        "on_the_agent", "shallow_copy", "one_lock", "per_request", "context_variable"
    ] = setting(
        "on_the_agent",
        "Design",
        "Where a request keeps the name of its user.",
        choices={"shallow_copy": "Copy the agent", "per_request": "Pass it along"},
        meanings={
            "on_the_agent": "The user is kept in a dict on the one agent.",
            "shallow_copy": "Each request gets copy.copy(agent).",
            "one_lock": "One request at a time may use the agent.",
            "per_request": "The user is passed to the tool as an argument.",
            "context_variable": "The user is kept in a ContextVar.",
        },
    )
    worker: bool = setting(
        False, "Worker task", "Tools run in one worker task, which the first request starts."
    )


class TwoUsers(AsyncioProgram[TwoUsersParams]):
    id = "two-users"
    parameters = TwoUsersParams
    script = "script.py"
    shared = ("agent.state", "screens")
    actors: ClassVar = {
        "ana": "Ana's request",
        "ben": "Ben's request",
        "worker": "Worker",
        "server": "Server",
    }
    verdicts: ClassVar = {
        "leaked": Verdict("Data leaked", "show a user the other's order"),
        "ok": Verdict("Nothing leaked", "show each user their own order", fault=False),
    }
    metric_labels: ClassVar = {"leaks": "Wrong screens", "ana": "Ana sees", "ben": "Ben sees"}

    def measure(self, state: dict[str, Any]) -> dict[str, Any]:
        seen = state["screens"]
        leaks = sum(OWNERS[order] != user for user, order in seen.items())
        return {"leaks": leaks, "ana": seen["Ana"], "ben": seen["Ben"]}

    def things(self) -> list[Thing]:
        return screens(self.params.design)

    def word(self, step: ProgramStep) -> Move:
        return in_words(step, self.params.design)
