"""Write the trip's conflict resolver."""

from collections.abc import Sequence
from typing import Any, ClassVar

from statelab.core.errors import quote
from statelab.core.jsontext import JsonObject
from statelab.core.lab import Move, Verdict
from statelab.exercises.exercise import CustomLab, Exercise, Fault, Policy, Trial

from .model import RESOLVERS, Trip
from .params import TripParams, read_field
from .plan import FIELDS, OPENING_PLAN
from .state import Arrival, Defer, State

STARTER = """\
def resolve(patch):
    # Has the field changed under the agent?
    if patch.stale:
        return Defer.CONFLICT
    return patch.planned
"""


class CustomTrip(CustomLab, Trip):
    verdicts: ClassVar = {
        **Trip.verdicts,
        "work_dropped": Verdict("Agent’s work dropped", "drop the agent's work"),
        "work_withheld": Verdict("Agent’s work withheld", "withhold the agent's work"),
        "text_invented": Verdict("Text invented", "invent text"),
    }

    def __init__(self, params: TripParams, policy: Policy) -> None:
        super().__init__(params)
        self.resolve = policy
        self.guarded = False

    def step(self, state: State, actor: str) -> State:
        """The lab knows one way to join two notes. A learner may find another."""
        after = super().step(state, actor)
        if state.draft and state.draft.intent.kind == "note" and after.rows:
            row = after.rows[-1]
            if row.lost is not None and row.lost in after.plan.get(row.path):
                return after._replace(edits_lost=state.edits_lost, rows=(row._replace(lost=None),))
        return after

    def describe(self, before: State, actor: str, after: State) -> Move:
        move = super().describe(before, actor, after)
        if move.action != "arrive" or (row := after.rows[-1]).path not in FIELDS or row.lost:
            return move
        if row.result == "held":
            decision = "leaves it to the person"
        elif after.plan == before.plan:
            decision = "changes nothing"
        else:
            decision = f"writes “{after.plan.get(row.path)}”"
        return move._replace(text=f"The {FIELDS[row.path]} patch arrives. The resolver {decision}.")


def _typed(after: int, path: str, value: object) -> JsonObject:
    return {"after": after, "action": "set", "path": path, "value": value}


class ResolverExercise(Exercise):
    title = "Write the conflict resolver"
    task = (
        "An agent and a person edit one plan. When a patch of the agent's arrives, your function "
        "decides what becomes of the field. Lose nothing that either of them wrote."
    )
    function = "resolve"
    arguments = ("patch",)
    meanings: ClassVar = {
        "patch.kind": '`"title"`, which the agent replaces, or `"note"`, which it adds to.',
        "patch.text": "What the agent has to say.",
        "patch.current": "The field's text now.",
        "patch.planned": "What the patch would write, from the text that the agent saw.",
        "patch.replanned": "What the agent would write if it saw the current text.",
        "patch.stale": "Whether the field has changed since the agent saw it.",
        "patch.edited": "Whether the person has ever edited the field.",
    }
    returns = (
        "The field's new text. Or `Defer.SUGGESTION` or `Defer.CONFLICT`, "
        "to keep the field and show the person the agent's text."
    )
    rules = (
        "The person's title is never changed, and their note is at most added to.",
        "The agent's text is written, or deferred if the person has edited the field.",
        "Nothing is made up: only spaces and punctuation may join two notes.",
    )
    hint = (
        "The person may type a title before the agent looks at it. "
        "Is the patch stale then? Is the title the agent's to replace?"
    )
    starter = STARTER
    names: ClassVar = {"Arrival": Arrival, "Defer": Defer}
    built_in = tuple(RESOLVERS.values())
    trials = (
        Trial("The agent's four writes and the person's three edits", {}),
        Trial(
            "You also write the tram note, and clear it",
            {
                "edits": [
                    _typed(1, "/activities/0/note", "Buy tickets"),
                    _typed(3, "/activities/0/note", ""),
                ]
            },
        ),
        Trial(
            "You also put the first title back",
            {"edits": [_typed(4, "/title", OPENING_PLAN["title"])]},
        ),
    )

    def lab(self, params: JsonObject, policy: Policy) -> CustomTrip:
        return CustomTrip(TripParams(**params), policy)

    def why_unusable(self, answer: object) -> str | None:
        if type(answer) is Defer:
            return None
        if type(answer) is not str:
            return "Return the field's new text, Defer.SUGGESTION or Defer.CONFLICT."
        try:
            read_field("/title", answer)
        except ValueError as refusal:
            return str(refusal)
        return None

    def judge(self, arguments: Sequence[Any], answer: Any) -> Fault | None:
        (patch,) = arguments
        kind, text, current = patch.kind, patch.text, patch.current
        if isinstance(answer, Defer):
            if patch.edited:
                return None
            why = f"The resolver holds back the agent's {kind}, though the person never edited it."
            return Fault("work_withheld", f"{why} They would have to approve every write.")
        kept = current in answer if kind == "note" else current == answer
        if patch.edited and not kept:
            why = f"The resolver replaces the person's {kind}, {quote(current)}"
            return Fault("edits_lost", f"{why}, with {quote(answer)}.")
        if text not in answer:
            why = f"The resolver answers {quote(answer)}, so the agent's {quote(text)} is dropped"
            return Fault("work_dropped", f"{why}: neither written, nor shown to the person.")
        if _adds_words(patch, answer):
            why = f"The resolver writes {quote(answer, 120)}"
            return Fault("text_invented", f"{why}, which is more than the {kind} should say.")
        return None


def _adds_words(patch: Arrival, answer: str) -> bool:
    rest = answer.replace(patch.text, "", 1)
    if patch.kind == "title":
        return bool(rest)
    return any(character.isalnum() for character in rest.replace(patch.current, "", 1))
