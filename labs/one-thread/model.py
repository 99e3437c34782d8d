"""A user sends two messages to one thread. Each starts a run, which loads, thinks and saves."""

from typing import Any, ClassVar, Literal

from statelab import (
    Harm,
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
from .actors import ANSWERS, chat
from .words import THREADS, in_words, messages_in


class OneThreadParams(Params):
    design: Literal["unguarded", "reject", "enqueue"] = setting(
        "unguarded",
        "Design",
        "What happens to a message that arrives during a run.",
        meanings={
            "unguarded": "A second message starts its run at once.",
            "reject": "A message that arrives during a run is refused.",
            "enqueue": "A message that arrives during a run waits.",
        },
    )
    summariser: bool = setting(
        False, "Summariser", "A background job replaces the thread with a summary."
    )
    conditional: bool = setting(
        False,
        "Conditional write",
        "The summary is stored only if the thread has not changed.",
        only=Only(lambda params: params.summariser, "There is no summariser."),
    )


def vanished(state: dict[str, Any]) -> list[str]:
    """The questions that were accepted, and are in neither the thread nor its summary."""
    known = " ".join(state["thread"] + state.get("refused", []))
    return [question for question in ANSWERS if question not in known]


class OneThread(Program[OneThreadParams]):
    id = "one-thread"
    parameters = OneThreadParams
    actors: ClassVar = {"first": "Run 1", "second": "Run 2", "summariser": "Summariser"}
    verdicts: ClassVar = {
        "messages_lost": Verdict("Messages lost", "lose a question and its answer"),
        "user_refused": Verdict("Question refused", "refuse a question"),
        "ok": Verdict("Every message kept", "keep every message", fault=False),
    }
    metric_labels: ClassVar = {"refused": "Questions refused", "thread": "The thread holds"}
    value_labels: ClassVar = THREADS

    def world(self) -> World:
        world = chat(**self.params.model_dump())

        @world.at_end
        def messages_lost(state: dict[str, Any]) -> None:
            assert not vanished(state), "A question and its answer are gone."

        @world.at_end
        def user_refused(state: dict[str, Any]) -> None:
            assert not state.get("refused"), "A question must be sent again."

        return world

    def default_schedule(self) -> list[str]:
        """The runs overlap if they can. With a summariser they take turns, and it overlaps one."""
        if not self.params.summariser:
            return []
        steps = 3 if self.params.design == "unguarded" else 5
        return ["first"] * steps + ["summariser"] * 2 + ["second"] * steps

    def measure(self, state: dict[str, Any]) -> dict[str, Any]:
        return {
            "messages_kept": len(messages_in(state["thread"])),
            "messages_lost": 2 * len(vanished(state)),
            "refused": len(state.get("refused", [])),
            "thread": " ".join(state["thread"]),
        }

    def faults(self, outcome: Outcome) -> dict[str, Harm | None]:
        lost, refused = (outcome.metrics[name] for name in ("messages_lost", "refused"))
        harms = {
            "messages_lost": Harm("lost", lost, "message"),
            "user_refused": Harm("refused", refused, "question"),
        }
        return {verdict: harm for verdict, harm in harms.items() if harm.amount}

    def things(self) -> list[Thing]:
        return [things.CHAT]

    def word(self, step: ProgramStep) -> Move:
        return in_words(step)
