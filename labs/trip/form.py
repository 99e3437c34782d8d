"""The form that the person sees."""

from xml.etree.ElementTree import Element

from statelab.core.runner import Run
from statelab.draw import panels
from statelab.draw.markup import Child, tag
from statelab.draw.timing import over_time

from .params import MAX_TEXT
from .plan import ACTIVITIES, DINNER, FIELDS
from .policies import Defer
from .state import Pending, State


def values(state: State) -> dict[str, str]:
    plan = state.plan.document
    fields = {f"/{name}": str(plan[name]) for name in ("title", "budget") if plan}
    for index, activity in enumerate(plan.get("activities", ())):
        fields |= {f"/activities/{index}/{part}": text for part, text in activity.items()}
    return fields


def draw(run: Run[State]) -> Element:
    """The controls are outside every slot, so that a new run never takes one from under a hand."""
    title = "What the person sees"
    invitation = "" if run.lab.custom_policy else " Then you can type into it."
    waiting = panels.empty(f"The plan appears here at step 1.{invitation}", until=1)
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
    offers = tag("div", over_time(waiting, _offer), data_slot=f"offers {next(iter(labels))}")
    return tag(f"div.field-row.{kind}", tag("div.fields", fields), offers, data_fields=True)


def _offer(pending: Pending | None) -> Element | None:
    if pending is None:
        return None
    path = pending.intent.path
    kind = (
        "Conflict: the agent wrote" if pending.kind is Defer.CONFLICT else "Agent's work, unused:"
    )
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
