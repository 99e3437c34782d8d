"""A whole run as the player takes it."""

from typing import Any

from statelab.core.params import settings_of
from statelab.core.parsing import spell, spell_changes
from statelab.core.runner import Run
from statelab.core.words import counted
from statelab.draw.markup import Child, html, tag
from statelab.draw.scene_data import Choice, LabFrame, LabScene, RunName, Scene
from statelab.draw.still import svg_file
from statelab.draw.swimlane import Swimlane
from statelab.draw.timing import Span, during
from statelab.draw.view import AnyView
from statelab.replays.format import record


def scene(view: AnyView) -> Scene:
    """What the player needs in order to show a view."""
    sentences = [view.opening(), *(step.text for step in view.run.steps)]
    tones = ["plain", *map(view.tone, view.run.schedule)]
    seconds = [0, *view.durations()]
    return {
        "layout": f"{type(view).__name__} of {view.lab.id}",
        "banner": html(_verdict(view)),
        "picture": html(view.picture()),
        "details": html(view.details()),
        "frames": [
            {"text": text, "tone": tones[n], "seconds": seconds[n], "readout": view.readout(n)}
            for n, text in enumerate(sentences)
        ],
    }


def lab_scene(view: AnyView) -> LabScene:
    """A scene, with all else that a lab page needs to know about the run."""
    run, params = view.run, view.lab.params
    played = scene(view)
    frames: list[LabFrame] = []
    shown: dict[str, str] = {}
    for step, frame in enumerate(played["frames"]):
        fields = view.fields(step)
        changed = {name: text for name, text in fields.items() if text != shown.get(name)}
        frames.append(
            {**frame, "mark": view.mark(step), "choices": _choices(view, step), "fields": changed}
        )
        shown = fields
    idle = {name: s.why_idle(params) for name, s in settings_of(view.lab.parameters).items()}
    return {
        **played,
        "frames": frames,
        "run": run_name(run),
        "values": {name: spell(value) for name, value in params.model_dump(mode="json").items()},
        "idle": {name: why for name, why in idle.items() if why},
        "decided": dict(view.decided_by_schedule()),
        "schedule": list(run.schedule),
        "verdict": run.outcome.verdict,
        "replay": record(run).to_json(),
        "recorded": None,
    }


def run_name(run: Run[Any]) -> RunName:
    return {"params": spell_changes(run.lab.params), "schedule": list(run.chosen)}


def standalone_svg(view: AnyView, step: int) -> str:
    if step == view.last_step:
        caption = f"{view.lab.verdicts[view.run.outcome.verdict].label}. {view.summary()}"
    else:
        caption = f"Step {step}. {view.run.steps[step - 1].text if step else ''}"
    title = f"statelab {view.lab.id}: {what_was_chosen(view)}"
    return svg_file(Swimlane(view.diagram()), step, [title, caption])


def what_was_chosen(view: AnyView) -> str:
    """All that sets a run apart from its lab's default run, for a caption."""
    settings, decided = settings_of(view.lab.parameters), view.decided_by_schedule()
    choices = []
    for name, value in spell_changes(view.lab.params).items():
        if view.reader and name == view.reader.parameter:
            moves = view.run.schedule.count(view.reader.actor)
            choices.append(f"{counted(moves, 'move')} by the reader")
        elif name not in decided:
            is_long = settings[name].kind == "structured"
            choices.append(f"{name} changed" if is_long else f"{name}={value}")
    if view.run.chosen:
        choices.append("a chosen schedule")
    return ", ".join(choices) or "default settings"


def _verdict(view: AnyView) -> Child:
    lab, outcome = view.lab, view.run.outcome
    faults = lab.faults(outcome)
    labels = " + ".join(lab.verdicts[name].label for name in faults or [outcome.verdict])
    # Red is for loss. A run that fails loudly, or repeats itself, has lost nothing.
    lossy = any(harm and harm.loss for harm in faults.values())
    kind = "good" if not faults else "loss" if lossy else "warning"
    waiting = tag(
        "p.verdict.waiting", tag("strong", "Verdict"), tag("span", "at the end of the run")
    )
    verdict = tag(f"p.verdict.{kind}", tag("strong", labels), " ", tag("span", view.summary()))
    return [during(Span(0, view.last_step), waiting), during(Span(view.last_step), verdict)]


def _choices(view: AnyView, step: int) -> list[Choice]:
    """Who may move after a step, and what each would do."""
    lab, state = view.lab, view.run.states[step]
    keys = {actor: str(number) for number, actor in enumerate(lab.actors, 1)}

    def would(actor: str) -> str:
        if actor == view.run.schedule[step]:
            return view.run.steps[step].text
        return lab.describe(state, actor, lab.step(state, actor)).text

    return [
        {
            "actor": a,
            "key": keys.get(a, ""),
            "name": lab.actors.get(a, a),
            "tone": view.tone(a),
            "text": would(a),
        }
        for a in lab.enabled(state)
    ]
