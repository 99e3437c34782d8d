"""Write the researchers' merge function."""

from collections.abc import Sequence
from typing import Any, ClassVar

from statelab.core.jsontext import JsonObject
from statelab.core.lab import Move, Verdict
from statelab.core.words import counted, listing
from statelab.exercises.exercise import CustomLab, Exercise, Fault, Policy, Trial

from .model import Researchers, ResearchersParams, State, overwrite, reducer

MAX_ITEMS = 60
MAX_ID = 12

STARTER = """\
def merge(stored, written):
    # The newest write wins.
    return written
"""


class CustomResearchers(CustomLab, Researchers):
    verdicts: ClassVar = {
        **Researchers.verdicts,
        "findings_invented": Verdict("Findings invented", "invent a finding"),
    }

    def __init__(self, params: ResearchersParams, policy: Policy) -> None:
        super().__init__(params)
        self.merge = policy

    def describe(self, before: State, actor: str, after: State) -> Move:
        """The lab's own sentence assumes that a write is stored whole."""
        move = super().describe(before, actor, after)
        if move.action != "write" or self.holds_writes:
            return move
        wrote, stored = after.branch(actor).wrote or (), self.stored(after, actor)
        text = f"{self.actors[actor]} writes {listing(wrote)}."
        return move._replace(text=f"{text} The merge function stores {listing(stored)}.")


class MergeExercise(Exercise):
    title = "Write the merge function"
    task = (
        "Two branches write their findings to one key, and the framework asks your function what "
        "the key should then hold. Get every finding into the report once, however they write."
    )
    function = "merge"
    arguments = ("stored", "written")
    meanings: ClassVar = {
        "stored": 'What the key holds now: a list of findings, such as `["A1", "A2"]`.',
        "written": "What a branch writes: its own findings, perhaps after the list that it read.",
    }
    returns = "The list that the key should hold, in any order."
    rules = ("No finding is lost, doubled or made up.", "Neither argument is changed.")
    hint = (
        "Joining the two lists loses nothing. But a branch that appends writes back what it read, "
        "and some of that may be stored already."
    )
    starter = STARTER
    built_in = (overwrite, reducer)
    trials = (
        Trial("Each branch writes its own findings", {}),
        Trial("Each branch appends to the list that it read", {"write": "append"}),
        Trial("Appending 1 and 6 findings", {"write": "append", "findings_a": 1, "findings_b": 6}),
        Trial("Appending 4 findings each", {"write": "append", "findings_a": 4, "findings_b": 4}),
        Trial(
            "Writes held until the merge", {"merge": "reducer", "findings_a": 6, "findings_b": 1}
        ),
    )

    def lab(self, params: JsonObject, policy: Policy) -> CustomResearchers:
        return CustomResearchers(ResearchersParams(**params), policy)

    def why_unusable(self, answer: object) -> str | None:
        if type(answer) is not list:
            return "Return a list of findings."
        if len(answer) > MAX_ITEMS:
            return f"That is {counted(len(answer), 'item')}, far more than the branches find."
        if not all(type(f) is str and f.isprintable() and 0 < len(f) <= MAX_ID for f in answer):
            return "Each item must be a finding from one of the two lists, such as 'A1'."
        return None

    def judge(self, arguments: Sequence[Any], answer: Any) -> Fault | None:
        stored, written = arguments
        known = dict.fromkeys(stored + written)
        if invented := [f for f in dict.fromkeys(answer) if f not in known]:
            why = f"The merge makes up {listing(invented)}, which neither list holds."
            return Fault("findings_invented", why)
        if lost := [f for f in known if f not in answer]:
            return Fault("findings_lost", f"The merge leaves out {listing(lost)}.")
        if doubled := [f for f in known if answer.count(f) > 1]:
            why = f"The merge stores {listing(doubled)} more than once."
            return Fault("findings_duplicated", why)
        return None
