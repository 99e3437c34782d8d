"""An agent sends emails through a tool, and saves its progress. It may crash at any step."""

from collections.abc import Sequence
from typing import ClassVar, Literal, NamedTuple

from statelab import Harm, Lab, Move, Only, Outcome, Params, Verdict, setting

EMAILS = ("receipt", "ticket", "survey")


class EmailParams(Params):
    design: Literal["checkpoint_after", "checkpoint_before", "idempotency_key"] = setting(
        "checkpoint_after",
        "Design",
        meanings={
            "checkpoint_after": "Send the email, then record that it was sent.",
            "checkpoint_before": "Record that the email was sent, then send it.",
            "idempotency_key": "Send, then record. The mail service ignores a key that it knows.",
        },
    )
    key: Literal["per_email", "per_attempt"] = setting(
        "per_email",
        "One key for each",
        choices={"per_email": "Email", "per_attempt": "Attempt"},
        only=Only(lambda params: params.design == "idempotency_key", "This design sends no key."),
    )
    emails: int = setting(1, "Emails to send", between=(1, len(EMAILS)))
    crashes: int = setting(1, "Crashes, at most", between=(0, 3))


class State(NamedTuple):
    # In the agent's memory, which a crash wipes.
    position: int | None = 0  # Its place in the plan, or None while it is down.
    # On disk.
    checkpoint: int = 0  # How many emails are recorded as sent.
    # In the outside world, which no crash takes back.
    inbox: tuple[str, ...] = ()
    keys: tuple[str, ...] = ()
    crashes: int = 0


class SentTwice(Lab[EmailParams, State]):
    id = "sent-twice"
    parameters = EmailParams
    actors: ClassVar = {"agent": "Agent", "crash": "Crash"}
    verdicts: ClassVar = {
        "sent_once": Verdict("Sent exactly once", "send each email once", fault=False),
        "sent_twice": Verdict("Sent twice", "repeat an email"),
        "never_sent": Verdict("Never sent", "skip an email"),
    }

    def __init__(self, params: EmailParams) -> None:
        super().__init__(params)
        before = params.design == "checkpoint_before"
        self.routine = ("draft", "save", "send") if before else ("draft", "send", "save")
        self.emails = EMAILS[: params.emails]
        self.plan = [(action, email) for email in self.emails for action in self.routine]
        self.plan.append(("finish", ""))

    def initial(self) -> State:
        return State()

    def enabled(self, state: State) -> list[str]:
        if state.position == len(self.plan):
            return []
        may_crash = state.position is not None and state.crashes < self.params.crashes
        return ["agent", "crash"] if may_crash else ["agent"]

    def step(self, state: State, actor: str) -> State:
        if actor == "crash":
            return state._replace(position=None, crashes=state.crashes + 1)
        if state.position is None:
            return state._replace(position=state.checkpoint * len(self.routine))
        action, email = self.plan[state.position]
        state = state._replace(position=state.position + 1)
        if action == "save":
            return state._replace(checkpoint=state.checkpoint + 1)
        return self.send(state, email) if action == "send" else state

    def send(self, state: State, email: str) -> State:
        """The mail service. It stores a key and delivers its email in one step."""
        if self.params.design == "idempotency_key":
            key = email if self.params.key == "per_email" else f"{email}-{state.crashes + 1}"
            if key in state.keys:
                return state
            state = state._replace(keys=(*state.keys, key))
        return state._replace(inbox=(*state.inbox, email))

    def choose(self, state: State, enabled: Sequence[str]) -> str:
        """Crash at the worst moment: between sending and saving, whichever comes first."""
        in_the_gap = "crash" in enabled and (state.position or 0) % len(self.routine) == 2
        return "crash" if in_the_gap else "agent"

    def outcome(self, state: State) -> Outcome:
        missing = len(set(self.emails) - set(state.inbox))
        repeats = len(state.inbox) - len(set(state.inbox))
        verdict = "never_sent" if missing else "sent_twice" if repeats else "sent_once"
        metrics = {"delivered": len(state.inbox), "repeats": repeats, "missing": missing}
        return Outcome(verdict, {**metrics, "crashes": state.crashes, "inbox": state.inbox})

    def faults(self, outcome: Outcome) -> dict[str, Harm]:
        harms = {
            "sent_twice": Harm("sent", outcome.metrics["repeats"], "extra email"),
            "never_sent": Harm("lost", outcome.metrics["missing"], "email"),
        }
        return {verdict: harm for verdict, harm in harms.items() if harm.amount}

    def snapshot(self, state: State) -> dict[str, object]:
        uses_keys = self.params.design == "idempotency_key"
        keys = {"known_keys": state.keys} if uses_keys else {}
        return {**keys, "inbox": state.inbox, "checkpoint": f"{state.checkpoint} sent"}

    def describe(self, before: State, actor: str, after: State) -> Move:
        if actor == "crash":
            return Move("crash", "The agent crashes. Its memory is gone, but not what it has sent.")
        if before.position is None:
            sent = f"{after.checkpoint} of {len(self.emails)} sent"
            text = f"The agent restarts, and trusts its checkpoint: {sent}."
            return Move("resume", text, read="checkpoint")
        action, email = self.plan[before.position]
        if action == "send" and after.inbox == before.inbox:
            text = f"The mail service knows this key, and drops the second {email}."
            return Move("resend", text, refused="inbox")
        if action == "send" and email in before.inbox:
            return Move("resend", f"The agent sends the {email} again, and another copy arrives.")
        sentences = {
            "draft": f"The agent drafts the {email}.",
            "send": f"The agent calls its email tool, and the {email} arrives.",
            "save": f"The agent saves a checkpoint, which says that the {email} was sent.",
            "finish": "The agent has nothing left to do, and reports success.",
        }
        return Move(action, sentences[action])
