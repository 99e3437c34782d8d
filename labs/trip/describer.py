"""The trip lab's steps, in words."""

from statelab.core.lab import Move
from statelab.core.words import shorten

from .params import Edit
from .plan import FIELDS
from .state import Draft, Row, State


def your_move(edit: Edit, after: State) -> Move:
    return _write(edit.action, _your_move(edit, after), after.rows[0])


def person_move(after: State) -> Move:
    (row,) = after.rows
    field = FIELDS[row.path]
    if row.result == "skipped":
        return Move("skip", f"You have typed the {field}, so the person leaves it alone.")
    value = _quoted(after.plan.get(row.path))
    return _write("set", f"The person changes the {field} to {value}.", row)


def agent_move(before: State, after: State) -> Move:
    if after.draft is not None:
        return Move("draft", _draft(after.draft), read=f"plan{after.draft.intent.path}")
    if before.draft is not None:
        return _write("arrive", _arrival(before.draft, after), after.rows[-1])
    text = "The agent sends the whole plan as a snapshot. Now both can edit it."
    return Move("snapshot", text, wrote="plan")


def _write(action: str, text: str, row: Row) -> Move:
    key = f"plan{row.path}"
    if row.result in ("applied", "rebased"):
        return Move(action, text, wrote=key, erased=() if row.lost is None else key)
    return Move(action, text, refused=key)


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
