"""The form that the person sees, and what typing and clicking in it do to the list of edits."""

import re
from collections.abc import Collection, Iterator
from xml.etree.ElementTree import Element

from statelab import StatelabError
from statelab.core.runner import Run
from statelab.draw import panels
from statelab.draw.form import Input
from statelab.draw.markup import Child, tag
from statelab.draw.timing import over_time

from .params import MAX_EDITS, MAX_TEXT, Edit, TripParams, read_field
from .plan import ACTIVITIES, DINNER, FIELDS
from .state import Defer, Pending, State


def values(state: State) -> dict[str, str]:
    plan = state.plan.document
    fields = {f"/{name}": str(plan[name]) for name in ("title", "budget") if plan}
    for index, activity in enumerate(plan.get("activities", ())):
        fields |= {f"/activities/{index}/{part}": text for part, text in activity.items()}
    return fields


def draw(run: Run[State]) -> Element:
    """The controls are outside every slot, so that a new run never takes one from under a hand."""
    title = "What the person sees"
    waiting = panels.empty("The plan appears here at step 1. Then you can type into it.", until=1)
    rows = [_row(run, "lead", {"/title": "Title", "/budget": "Budget"})]
    for index in range(len(ACTIVITIES)):
        labels = {f"/activities/{index}/{part}": part.capitalize() for part in DINNER}
        rows.append(_row(run, "item", labels))
    return tag(
        "section.panel.document",
        tag("h2", title),
        tag("div.panel-action", _ways_back(run), data_slot="ways back"),
        tag("div.panel-body", tag("div", waiting, data_slot="no plan"), rows),
        tag("p.typing", role="status"),
        aria_label=title,
    )


def _ways_back(run: Run[State]) -> Child:
    """Undo takes back the edit that is nearest to the step on screen."""
    steps = [step for step in run.steps if step.actor == "you"]
    if not steps:
        return None

    def nearest(number: int) -> int:
        state = run.states[number]
        upcoming = run.schedule[number : number + 1] == ("you",)
        just_made = number > 0 and run.schedule[number - 1] == "you"
        return state.your_moves if upcoming and not just_made else max(state.your_moves - 1, 0)

    def undo(index: int) -> Element:
        label = f"Undo step {steps[index].number}"
        return tag("button.quiet", label, type="button", data_action="undo", data_target=index)

    clear = tag("button.quiet", "Clear my edits", type="button", data_clear=True)
    return over_time(map(nearest, range(len(run.states))), undo), clear


def _row(run: Run[State], kind: str, labels: dict[str, str]) -> Element:
    fields = (
        tag(
            "label",
            tag("span", label, aria_hidden="true"),
            tag(
                "input",
                data_field=path,
                aria_label=FIELDS[path].capitalize(),
                dir="auto",
                placeholder=label,
                autocomplete="off",
                maxlength=MAX_TEXT,
                inputmode="numeric" if path == "/budget" else None,
            ),
        )
        for path, label in labels.items()
    )
    waiting = (next((p for p in s.pending if p.intent.path in labels), None) for s in run.states)
    lost = over_time(_lost_words(run, labels), _loss)
    offers = tag("div", lost, over_time(waiting, _offer), data_slot=f"offers {next(iter(labels))}")
    return tag(f"div.field-row.{kind}", tag("div.fields", fields), offers, data_fields=True)


def _lost_words(run: Run[State], paths: Collection[str]) -> Iterator[str | None]:
    """At each step, the person's latest text that the agent has erased from these fields."""
    words = None
    for state in run.states:
        for row in state.rows:
            if row.path in paths and row.lost is not None:
                words = row.lost
        yield words


def _loss(words: str | None) -> Element | None:
    return None if words is None else tag("p.lost-words", "Lost: ", tag("s", tag("bdi", words)))


def _offer(pending: Pending | None) -> Element | None:
    if pending is None:
        return None
    path = pending.intent.path
    is_conflict = pending.kind is Defer.CONFLICT
    kind = "Conflict: the agent wrote" if is_conflict else "Agent's work, unused:"
    buttons = (
        tag(
            "button",
            action.capitalize(),
            type="button",
            data_action=action,
            data_target=path,
            aria_label=f"{action.capitalize()} the agent's {FIELDS[path]}",
        )
        for action in ("accept", "dismiss")
    )
    text = tag("p", tag("b", kind), " ", tag("q", pending.intent.text))
    return tag("div.offer.tone-violet", text, buttons)


def absorb(params: TripParams, done: Input) -> TripParams:
    edits = sorted(params.edits, key=lambda edit: edit.after)
    if done.action == "undo":
        del edits[int(done.field) : int(done.field) + 1]
    elif done.action == "withdraw":
        _withdraw_typing(edits, done)
    elif done.action == "set":
        edits.append(_typed(done))
    else:
        _answer_offer(edits, done)
    if len(edits) > MAX_EDITS:
        raise StatelabError(f"A run holds up to {MAX_EDITS} edits. Undo some to go on.")
    return params.model_copy(update={"edits": tuple(sorted(edits, key=lambda edit: edit.after))})


def _withdraw_typing(edits: list[Edit], done: Input) -> None:
    here = [index for index, edit in enumerate(edits) if edit.after == done.mark]
    if here and (edits[here[-1]].action, edits[here[-1]].path) == ("set", done.field):
        del edits[here[-1]]


def _typed(done: Input) -> Edit:
    if done.field == "/budget" and re.search(r"\d\.000", done.value):
        raise StatelabError("A point can mean thousands or decimals. Type the budget without it.")
    try:
        value = read_field(done.field, done.value)
    except ValueError as error:
        raise StatelabError(str(error)) from None
    return Edit(after=done.mark, action="set", path=done.field, value=value, claim=True)


def _answer_offer(edits: list[Edit], done: Input) -> None:
    """A field has at most one offer in a run, so a new answer replaces any older one."""
    answer = Edit.model_validate({"after": done.mark, "action": done.action, "path": done.field})
    older = [n for n, edit in enumerate(edits) if edit.path == done.field and edit.action != "set"]
    # In the older one's place, so that whatever was typed after that still comes after.
    place = older[0] if older and edits[older[0]].after == done.mark else len(edits)
    for index in reversed(older):
        del edits[index]
    edits.insert(place, answer)
