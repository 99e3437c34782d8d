"""A whole run as the player takes it."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from statelab.core.params import Params, settings_of
from statelab.core.parsing import spell, spell_changes
from statelab.core.runner import Run
from statelab.core.timeline import Step
from statelab.core.words import counted
from statelab.draw.figure import Parts, code_of, scene_of, things_of
from statelab.draw.form import FormView
from statelab.draw.markup import html
from statelab.draw.scene_data import Choice, FigureScene, Frame, LabScene, RunName, Scene
from statelab.draw.still import svg_file
from statelab.draw.swimlane import Swimlane
from statelab.draw.timeline_view import TimelineView
from statelab.draw.view import AnyView, View
from statelab.replays.format import Replay, record

#: A program may have hundreds of tasks that can all move.
_MOST_CHOICES = 9


def scene(view: TimelineView) -> Scene:
    """What the player needs in order to show a view."""
    return {
        "layout": view.layout(),
        "banner": html(view.banner()),
        "picture": html(view.picture()),
        "details": html(view.details()),
        "frames": [_frame(view, step) for step in view.timeline.steps],
    }


def replay_scene(view: TimelineView, replay: Replay, params: Params) -> LabScene:
    """A scene for a lab page, with its settings at `params`, that nobody can take over."""
    played = scene(view)
    return {
        **played,  # type: ignore[typeddict-item]  # mypy wants even the optional keys here.
        "frames": [
            {**frame, "mark": step, "choices": [], "fields": {}}
            for step, frame in enumerate(played["frames"])
        ],
        "run": {"params": spell_changes(params), "schedule": []},
        "values": {name: spell(value) for name, value in params.model_dump(mode="json").items()},
        "idle": {},
        "decided": {},
        "schedule": [step.actor for step in replay.steps],
        "verdict": replay.outcome.verdict,
        "faults": [],
        "replay": replay.to_json(),
        "recorded": None,
    }


def lab_scene(view: AnyView, *, with_figure: bool = False) -> LabScene:
    """A scene, with all else that a lab page needs to know about the run."""
    run, params = view.run, view.lab.params
    played = replay_scene(view, record(run), params)
    played["run"] = run_name(run)
    played["faults"] = list(view.lab.faults(run.outcome))
    settings = settings_of(view.lab.parameters).values()
    played["idle"] = {s.name: why for s in settings if (why := s.why_idle(params))}
    played["decided"] = dict(view.decided_by_schedule())
    if with_figure:
        played["figure"] = titled_figure(view, with_code=False)  # An embed's figure stays small.
    shown: dict[str, str] = {}
    for step, frame in enumerate(played["frames"]):
        frame["choices"] = list(_choices(view, step))
        if isinstance(view, FormView):
            before, shown = shown, view.fields(step)
            frame["mark"] = view.mark(step)
            frame["fields"] = {key: text for key, text in shown.items() if text != before.get(key)}
    return played


def titled_figure(view: TimelineView, *, with_code: bool = True) -> FigureScene:
    """One run, with its chat, list or document above its lanes, and its code below them."""
    shown = {"": view}
    parts = Parts(things_of(shown), code=code_of(shown) if with_code else None)
    return {**scene_of(shown, parts), "title": _title(view)}


def _title(view: TimelineView) -> str:
    chosen = what_was_chosen(view) if isinstance(view, View) else "as recorded"
    return f"statelab {view.timeline.subject}: {chosen}"


def run_name(run: Run[Any]) -> RunName:
    return {"params": spell_changes(run.lab.params), "schedule": list(run.chosen)}


def standalone_svg(view: TimelineView, step: int) -> str:
    if step == view.last_step:
        verdict = view.timeline.result.verdict
        if isinstance(view, View):
            verdict = view.lab.verdicts[view.run.outcome.verdict].label
        caption = f"{verdict}. {view.summary()}"
    else:
        caption = f"Step {step}. {view.timeline.steps[step].text}"
    return svg_file(Swimlane(view.diagram()), step, [_title(view), caption])


def what_was_chosen(view: AnyView) -> str:
    """All that sets a run apart from its lab's default run, for a caption."""
    settings, decided = settings_of(view.lab.parameters), view.decided_by_schedule()
    choices = []
    for name, value in spell_changes(view.lab.params).items():
        if isinstance(view, FormView) and name == view.reader.parameter:
            moves = view.run.schedule.count(view.reader.actor)
            choices.append(f"{counted(moves, 'move')} by the reader")
        elif name not in decided:
            is_long = settings[name].kind == "structured"
            choices.append(f"{name} changed" if is_long else f"{name}={value}")
    if view.run.chosen:
        choices.append("a chosen schedule")
    return ", ".join(choices) or "default settings"


def _frame(view: TimelineView, step: Step) -> Frame:
    number = step.number
    frame: Frame = {
        "text": step.text if number else view.opening(),
        "tone": view.tone(step.actor) if number else "plain",
        "seconds": view.seconds(step) if number else 0,
        "readout": view.readout(number),
    }
    if view.is_folded(number):
        frame["folded"] = True
    if clocks := view.clocks(number):
        frame["clocks"] = clocks
    return frame


def _choices(view: AnyView, step: int) -> Iterator[Choice]:
    """Who may move after a step, and what each would do."""
    lab, state = view.lab, view.run.states[step]
    labels, enabled = view.timeline.actors, lab.enabled(state)
    keys = {actor: str(number) for number, actor in enumerate(islice(labels, 9), 1)}
    if len(enabled) > _MOST_CHOICES:
        enabled = [*dict.fromkeys([view.run.schedule[step], *enabled[:_MOST_CHOICES]])]
    for actor in enabled:
        if view.story and lab.program_text:
            # Describing the move exactly would need a run for each choice.
            text = view.story.preview(step, actor)
        elif actor == view.run.schedule[step]:
            text = view.run.steps[step].text
        else:
            text = lab.describe(state, actor, lab.step(state, actor)).text
        key, name = keys.get(actor, ""), labels.get(actor, actor)
        yield Choice(actor=actor, key=key, name=name, tone=view.tone(actor), text=text)
