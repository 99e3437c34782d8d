"""An agent sends emails through a tool, and saves its progress. It may crash at any step."""

from collections.abc import Sequence
from typing import Any, ClassVar

from statelab import Harm, Move, Outcome, Program, ProgramStep, Thing, Verdict, World

from . import agents, things
from .params import EMAILS, EmailParams
from .words import in_words

_AGENTS = {
    "never": agents.send_first,
    "after_send": agents.ask_last,
    "before_send": agents.ask_first,
    "fixed": agents.same_key,
    "rewritten": agents.new_draft,
    "saved": agents.saved_draft,
}
#: What an agent needs beside an empty inbox and checkpoint. Some inboxes hold a text for each key.
_VALUES: dict[object, dict[str, Any]] = {
    agents.ask_last: {"asked": []},
    agents.ask_first: {"asked": []},
    agents.new_key: {"calls": 0},
    agents.new_draft: {"inbox": {}, "calls": 0},
    agents.saved_draft: {"inbox": {}, "calls": 0, "drafts": {}},
}


class SentTwice(Program[EmailParams]):
    id = "sent-twice"
    version = 2
    parameters = EmailParams
    actors: ClassVar = {"agent": "Agent", "crash": "Crash"}
    verdicts: ClassVar = {
        "sent_once": Verdict("Sent exactly once", "send each email once", fault=False),
        "sent_twice": Verdict("Sent again", "repeat an email"),
        "never_sent": Verdict("Never sent", "skip an email"),
        "raised": Verdict("Error 409", "fail with error 409"),
    }

    def world(self) -> World:
        emails = list(EMAILS[: self.params.emails])
        keyed = agents.new_key if self.params.key == "per_attempt" else _AGENTS[self.params.draft]
        agent = {
            "checkpoint_after": _AGENTS[self.params.interrupt],
            "checkpoint_before": agents.save_first,
            "idempotency_key": keyed,
        }[self.params.design]
        world = World(**{"inbox": [], "checkpoint": [], **_VALUES.get(agent, {})})
        world.start("agent", agent, world, emails, crashes=self.params.crashes)

        @world.at_end
        def never_sent(state: dict[str, Any]) -> None:
            for email in emails:
                assert email in state["inbox"], f"The {email} never arrived."

        @world.at_end
        def sent_twice(state: dict[str, Any]) -> None:
            for email in emails:
                copies = list(state["inbox"]).count(email)
                assert copies == 1, f"The {email} arrived {copies} times."

        return world

    def initial(self) -> Any:
        """The agent has read its empty checkpoint, so each read that is shown is a resume."""
        return self.step(super().initial(), "agent")

    def choose(self, state: Any, enabled: Sequence[str]) -> str:
        """Crash in the gap between sending and saving. An interrupt is shown without a crash."""
        design = self.params.design
        closes_the_gap = "inbox" if design == "checkpoint_before" else "checkpoint"
        asks = design == "checkpoint_after" and self.params.interrupt != "never"
        coming = self.pending(state)["agent"]
        in_the_gap = coming.key == closes_the_gap and coming.operation != "get" and not asks
        return "crash" if in_the_gap and "crash" in enabled else "agent"

    def snapshot(self, state: Any) -> dict[str, Any]:
        values = super().snapshot(state)
        if isinstance(inbox := values["inbox"], dict):
            return {**values, "inbox": list(inbox), "texts": inbox}
        return {"checkpoint": values["checkpoint"], "inbox": inbox}

    def outcome(self, state: Any) -> Outcome:
        verdict, inbox = super().outcome(state).verdict, self.snapshot(state)["inbox"]
        metrics = {
            "delivered": len(inbox),
            "repeats": len(inbox) - len(set(inbox)),
            "missing": self.params.emails - len(set(inbox)),
            "crashes": self.history(state).count(("agent", "crash")),
            "inbox": inbox,
        }
        return Outcome("sent_once" if verdict == "ok" else verdict, metrics)

    def faults(self, outcome: Outcome) -> dict[str, Harm | None]:
        harms = {
            "sent_twice": Harm("sent", outcome.metrics["repeats"], "extra email"),
            "never_sent": Harm("lost", outcome.metrics["missing"], "email"),
        }
        failed = {"raised": None} if outcome.verdict == "raised" else {}
        return {**failed, **{verdict: harm for verdict, harm in harms.items() if harm.amount}}

    def things(self) -> list[Thing]:
        return things.progress_and_inbox(EMAILS[: self.params.emails])

    def word(self, step: ProgramStep) -> Move:
        return in_words(step)
