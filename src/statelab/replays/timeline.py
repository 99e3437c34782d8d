"""A replay as a timeline, from nothing but what its file says."""

from statelab.core.timeline import Result, Step, Timeline
from statelab.replays.labels import Labels, faults_of
from statelab.replays.verification import Checked


def recorded_timeline(checked: Checked) -> Timeline:
    replay, labels = checked.replay, Labels(checked.lab)
    steps = [Step(0, snapshot=replay.initial)]
    steps += [Step(n, s.actor, s.action, s.text, s.state) for n, s in enumerate(replay.steps, 1)]
    moved = [step.actor for step in replay.steps]
    actors = {a: labels.actor(a) for a in (*(checked.lab.actors if checked.lab else ()), *moved)}
    # Never without a fault, because green would vouch for the file.
    faults = faults_of(checked) or {replay.outcome.verdict: None}
    result = Result(
        " + ".join(map(labels.verdict, faults)),
        list(faults.values()),
        [(labels.metric(name), value) for name, value in replay.outcome.metrics.items()],
    )
    return Timeline(replay.lab, actors, steps, result, absent=actors.keys() - moved)
