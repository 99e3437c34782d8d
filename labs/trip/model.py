"""An agent and a person edit one trip plan, through JSON Patch."""

from collections.abc import Hashable, Mapping, Sequence
from typing import ClassVar

from statelab import Harm, Lab, Move, Outcome, Thing, Verdict
from statelab.core.jsontext import Json, JsonObject
from statelab.core.words import shorten

from . import plan as script
from . import things
from .params import Edit, TripParams
from .plan import FIELDS, Operations, guard, replacement
from .state import Arrival, Defer, Draft, Pending, Result, Row, State


# A resolver returns the field's new text, or a way to leave it to the person.
def last_writer_wins(patch: Arrival) -> str | Defer:
    return patch.planned


def ownership(patch: Arrival) -> str | Defer:
    if patch.edited:
        return Defer.SUGGESTION
    return patch.planned


def rebase(patch: Arrival) -> str | Defer:
    if not patch.stale:
        return patch.planned
    if patch.kind == "note":
        return patch.replanned
    return Defer.CONFLICT


RESOLVERS = {resolver.__name__: resolver for resolver in (last_writer_wins, ownership, rebase)}


class Trip(Lab[TripParams, State]):
    id = "trip"
    parameters = TripParams
    actors: ClassVar = {"agent": "Agent", "person": "Person", "you": "You"}
    verdicts: ClassVar = {
        "edits_lost": Verdict("Edits lost", "lose an edit"),
        "all_kept": Verdict("All edits kept", "keep every edit", fault=False),
    }

    def __init__(self, params: TripParams) -> None:
        super().__init__(params)
        self.edits = sorted(params.edits, key=lambda edit: edit.after)
        self.resolve = RESOLVERS[params.strategy]
        self.guarded = params.strategy == "rebase"

    def initial(self) -> State:
        return State()

    def enabled(self, state: State) -> Sequence[str]:
        upcoming = self.edits[state.your_moves : state.your_moves + 1]
        if upcoming and upcoming[0].after == state.scripted_steps:
            return ["you"]
        can_move = {
            "agent": state.agent_moves < script.AGENT_STEPS,
            "person": state.agent_moves > 0 and state.person_moves < len(script.PERSON_EDITS),
        }
        return [actor for actor, can in can_move.items() if can]

    def choose(self, state: State, enabled: Sequence[str]) -> str:
        scripted = "person" if state.scripted_steps + 1 in script.PERSON_EDITS else "agent"
        return scripted if scripted in enabled else enabled[0]

    def step(self, state: State, actor: str) -> State:
        if actor == "agent":
            return self._move_agent(state)._replace(agent_moves=state.agent_moves + 1)
        if actor == "person":
            return self._move_person(state)._replace(person_moves=state.person_moves + 1)
        edit = self.edits[state.your_moves]
        moved = _set(state, edit.path, edit.value) if edit.action == "set" else _settle(state, edit)
        return moved._replace(your_moves=state.your_moves + 1)

    def operations(self, draft: Draft) -> Operations:
        """The STATE_DELTA that the agent sends for a draft."""
        intent, seen = draft
        if intent.kind == "activity":
            return [{"op": "add", "path": intent.path, "value": dict(script.DINNER)}]
        write = replacement(intent.path, intent.planned_from(seen))
        return guard(intent.path, seen) + write if self.guarded else write

    def _move_person(self, state: State) -> State:
        path, value = list(script.PERSON_EDITS.values())[state.person_moves]
        if any(edit.claim and edit.path == path for edit in self.edits[: state.your_moves]):
            return state._replace(rows=(Row.of(path, "skipped", []),))
        return _set(state, path, value)

    def _move_agent(self, state: State) -> State:
        if state.agent_moves == 0:
            return _apply(state, "", replacement("", script.OPENING_PLAN))
        if state.draft is None:
            intent = script.AGENT_WRITES[state.agent_moves // 2]
            seen = "" if intent.kind == "activity" else state.plan.get(intent.path)
            return state._replace(draft=Draft(intent, seen), rows=())
        if state.draft.intent.kind == "activity":
            landed = _apply(state, state.draft.intent.path, self.operations(state.draft))
            return landed._replace(draft=None)
        return self._arrive(state._replace(draft=None), state.draft)

    def _arrive(self, state: State, draft: Draft) -> State:
        intent, path, sent = draft.intent, draft.intent.path, self.operations(draft)
        current = state.plan.get(path)
        patch = Arrival(
            kind=intent.kind,
            planned=intent.planned_from(draft.seen),
            replanned=intent.planned_from(current),
            stale=current != draft.seen,
            edited=path in state.edited,
        )
        decision = self.resolve(patch)
        rejected = self.guarded and patch.stale
        state = state._replace(writes_rejected=state.writes_rejected + rejected)
        if isinstance(decision, Defer):
            return state._replace(
                pending=(*state.pending, Pending(intent, decision)),
                writes_held=state.writes_held + (decision is Defer.SUGGESTION),
                conflicts=state.conflicts + (decision is Defer.CONFLICT),
                rows=(Row.of(path, "rejected" if rejected else "held", sent),),
            )

        builds_on_current = intent.kind == "note" and decision == patch.replanned
        lost = patch.edited and decision != current and not builds_on_current
        write = (guard(path, current) if self.guarded else []) + replacement(path, decision)
        result: Result = "rebased" if rejected else "applied"
        row = Row.of(path, result, write, current if lost else None)
        return state._replace(
            plan=state.plan.patched(write),
            edits_lost=state.edits_lost + lost,
            rows=(Row.of(path, "rejected", sent), row) if rejected else (row,),
        )

    def identity(self, state: State) -> Hashable:
        return state._replace(rows=())

    def outcome(self, state: State) -> Outcome:
        title, sail_note = state.plan.get("/title"), state.plan.get("/activities/1/note")
        verdict = "edits_lost" if state.edits_lost else "all_kept"
        return Outcome(verdict, {**state.totals, "title": title, "sail_note": sail_note})

    def faults(self, outcome: Outcome) -> Mapping[str, Harm | None]:
        lost = outcome.metrics["edits_lost"]
        return {"edits_lost": Harm("lost", lost, "edit")} if lost else {}

    def snapshot(self, state: State) -> JsonObject:
        return {
            "plan": state.plan.document,
            "in_flight": self.operations(state.draft) if state.draft else None,
            "edited": sorted(state.edited),
            "pending": [
                {"path": intent.path, "kind": kind.value, "text": intent.text}
                for intent, kind in state.pending
            ],
            "totals": state.totals,
        }

    def things(self) -> list[Thing]:
        return [things.PLAN]

    def describe(self, before: State, actor: str, after: State) -> Move:
        if actor == "agent" and after.draft:
            return Move("draft", _drafted(after.draft), read=f"plan{after.draft.intent.path}")
        row = after.rows[-1]
        if actor == "you":
            edit = self.edits[before.your_moves]
            action, text = str(edit.action), _edited(edit, row)
        elif row.result == "skipped":
            text = f"You have typed the {FIELDS[row.path]}, so the person leaves it alone."
            return Move("skip", text)
        elif actor == "person":
            value = _quoted(after.plan.get(row.path))
            action, text = "set", f"The person changes the {FIELDS[row.path]} to {value}."
        elif before.draft:
            action, text = "arrive", _arrived(row)
        else:
            text = "The agent sends the whole plan as a snapshot. Now both can edit it."
            return Move("snapshot", text, wrote="plan")
        key = f"plan{row.path}"
        if row.result in ("applied", "rebased"):
            return Move(action, text, wrote=key, erased=() if row.lost is None else key)
        return Move(action, text, refused=key)


def _apply(state: State, path: str, operations: Operations) -> State:
    plan = state.plan.patched(operations)
    return state._replace(plan=plan, rows=(Row.of(path, "applied", operations),))


def _set(state: State, path: str, value: Json) -> State:
    write = replacement(path, value)
    if state.plan.get(path) is None:
        return state._replace(rows=(Row.of(path, "ignored", write),))
    plan, row = state.plan.with_field(path, value), Row.of(path, "applied", write)
    return state._replace(plan=plan, edited=state.edited | {path}, rows=(row,))


def _settle(state: State, edit: Edit) -> State:
    waiting = next((p for p in state.pending if p.intent.path == edit.path), None)
    if waiting is None:
        return state._replace(rows=(Row.of(edit.path, "ignored", []),))
    state = state._replace(pending=tuple(p for p in state.pending if p is not waiting))
    if edit.action == "dismiss":
        return state._replace(rows=(Row.of(edit.path, "dismissed", []),))
    return _set(state, edit.path, waiting.intent.planned_from(state.plan.get(edit.path)))


def _drafted(draft: Draft) -> str:
    intent, seen = draft
    if intent.kind == "activity":
        return f"The agent drafts a patch that adds {_quoted(intent.text)} to the activities."
    field = FIELDS[intent.path]
    saw = f"the {field} {_quoted(seen)}" if seen else f"an empty {field}"
    return f"The agent sees {saw} and drafts a patch with {_quoted(intent.text)}."


def _arrived(row: Row) -> str:
    if row.path not in FIELDS:
        return "The patch arrives and adds the dinner. Adding to a list overwrites nothing."
    field = FIELDS[row.path]
    patch = f"The patch for the {field}"
    if row.lost is not None:
        return f"{patch} arrives and silently overwrites the person's {_quoted(row.lost)}."
    return {
        "applied": f"{patch} arrives and is applied.",
        "held": f"The person's {field} stays, and the agent's patch is held for them to decide.",
        "rejected": f"{patch} fails its test. The person's stays, and they are shown a conflict.",
        "rebased": f"{patch} fails its test, so it is planned again from the current note.",
    }[row.result]


def _edited(edit: Edit, row: Row) -> str:
    field, ignored = FIELDS[edit.path], row.result == "ignored"
    if edit.action != "set":
        if ignored:
            return f"Nothing is waiting to {edit.action} for the {field}, so nothing changes."
        return f"You {edit.action} the agent's text for the {field}."
    if ignored:
        return f"The plan has no {field} yet, so your edit changes nothing."
    return f"You change the {field} to {_quoted(edit.value)}."


def _quoted(value: object) -> str:
    return f"“{shorten(value, 40)}”" if isinstance(value, str) else str(value)
