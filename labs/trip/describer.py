"""The trip lab's steps, in words."""

from typing import TYPE_CHECKING

from statelab.core.lab import Move
from statelab.core.words import shorten

from .params import Edit
from .plan import FIELDS
from .state import Draft, State

if TYPE_CHECKING:
    from .model import Trip


def describe(lab: "Trip", before: State, actor: str, after: State) -> Move:
    if actor == "you":
        edit = lab.edits[before.your_moves]
        return Move(edit.action, _your_move(edit, after))
    if actor == "person":
        path = after.rows[0].path
        if after.rows[0].result == "skipped":
            return Move(
                "skip", f"You have typed the {FIELDS[path]}, so the person leaves it alone."
            )
        value = _quoted(after.plan.get(path))
        return Move("set", f"The person changes the {FIELDS[path]} to {value}.")
    if after.draft is not None:
        return Move("draft", _draft(after.draft))
    if before.draft is not None:
        return Move("arrive", _arrival(before.draft, after))
    return Move("snapshot", "The agent sends the whole plan as a snapshot. Now both can edit it.")


def _draft(draft: Draft) -> str:
    intent, seen = draft
    if intent.kind == "activity":
        return f"The agent drafts a patch that adds {_quoted(intent.text)} to the activities."
    field = FIELDS[intent.path]
    saw = f"the {field} {_quoted(seen)}" if seen else f"an empty {field}"
    return f"The agent sees {saw} and drafts a patch with {_quoted(intent.text)}."


def _arrival(draft: Draft, after: State) -> str:
    if draft.intent.kind == "activity":
        return "The patch arrives and adds the dinner. Adding to a list overwrites nothing."
    field, row = FIELDS[draft.intent.path], after.rows[-1]
    patch = f"The patch for the {field}"
    if row.lost is not None:
        return f"{patch} arrives and silently overwrites the person's {_quoted(row.lost)}."
    return {
        "applied": f"{patch} arrives and is applied.",
        "held": f"The person's {field} stays, and the agent's patch is held for them to decide.",
        "rejected": f"{patch} fails its test. The person's stays, and they are shown a conflict.",
        "rebased": f"{patch} fails its test, so it is planned again from the current note.",
    }[row.result]


def _your_move(edit: Edit, after: State) -> str:
    field, ignored = FIELDS[edit.path], after.rows[0].result == "ignored"
    if edit.action != "set":
        if ignored:
            return f"Nothing is waiting to {edit.action} for the {field}, so nothing changes."
        return f"You {edit.action} the agent's text for the {field}."
    if ignored:
        return f"The plan has no {field} yet, so your edit changes nothing."
    return f"You change the {field} to {_quoted(edit.value)}."


def _quoted(value: object) -> str:
    return f"“{shorten(value, 40)}”" if isinstance(value, str) else str(value)
