"""A lane for each author, above one for the state."""

from collections.abc import Sequence

from statelab.core.timeline import Step
from statelab.core.words import counted
from statelab.draw.diagram import Arrow, Card, Diagram, Key, Lane
from statelab.traces.view.cards import STATE, state_card
from statelab.traces.view.selection import Selection
from statelab.traces.view.text import KINDS, fitted

#: With more authors than fit, only a few keep a lane, and the rest share one.
_MOST_LANES, _FEW_LANES = 10, 5
_OTHERS = "others"
_NAME_WIDTH = 125


def diagram(selection: Selection, steps: Sequence[Step], centre: int) -> Diagram:
    present = _by_relevance(selection, steps, centre)
    everyone = selection.inspection.actors
    # While they all fit, they keep their lanes from one window to the next.
    authors = everyone if len(everyone) <= _MOST_LANES and selection.keys is None else present
    named = set(authors if len(authors) <= _MOST_LANES else authors[:_FEW_LANES])
    lanes = {
        actor: Lane(f"@{actor}", fitted(actor, _NAME_WIDTH), selection.tone(actor))
        for actor in everyone
        if actor in named
    }
    others = len(authors) - len(named)
    shared = [Lane(_OTHERS, counted(others, "other"), note="named on each card")] if others else []
    drawn = Diagram(
        [step.number for step in steps],
        [*lanes.values(), *shared, Lane(STATE, "State")],
        legend=[
            Key("card", "the value after a write"),
            Key("dashed", "a write with no effect to show"),
            Key("lost", "lost at this step", "lost"),
        ],
        spread=760,
    )
    for step in steps:
        _draw(drawn, selection, step, lanes.get(step.actor))
    return drawn


def _by_relevance(selection: Selection, steps: Sequence[Step], centre: int) -> list[str]:
    """The authors in a window: those of a finding at its centre, then the nearest to that."""
    moves = sorted((step for step in steps if step.number), key=lambda s: abs(s.number - centre))
    nearest = dict.fromkeys(step.actor for step in moves)
    blamed = (a for step in moves[:1] for f in selection.findings_at(step) for a in f.actors)
    return [actor for actor in dict.fromkeys([*blamed, *nearest]) if actor in nearest]


def _draw(drawn: Diagram, selection: Selection, step: Step, lane: Lane | None) -> None:
    findings, tone = selection.findings_at(step), selection.tone(step.actor)
    if written := state_card(step, findings, tone):
        drawn.cards.append(written)
    if not step.number:
        return
    place = lane.id if lane else _OTHERS
    deed = (findings and KINDS[findings[0].kind].deed) or step.action
    name = "" if lane else fitted(step.actor, _NAME_WIDTH)
    drawn.cards.append(Card(place, step.number, deed, name, tone=tone))
    if written:
        drawn.arrows.append(Arrow(step.number, place, STATE, tone))
