"""Play one schedule of a lab."""

from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, TypeVar

from statelab.core.errors import StatelabError, quote
from statelab.core.jsontext import Json, JsonObject
from statelab.core.lab import AnyLab, Lab, Outcome
from statelab.core.parsing import match_name, read_params
from statelab.core.timeline import Result, Step, Timeline
from statelab.core.words import counted, listing

S = TypeVar("S", bound=Hashable)

MAX_STEPS = 1000


@dataclass(frozen=True)
class Run(Generic[S]):
    lab: Lab[Any, S]
    schedule: Sequence[str]
    #: The opening state, then the state after each step.
    states: Sequence[S]

    @cached_property
    def steps(self) -> Sequence[Step]:
        steps = []
        for number, actor in enumerate(self.schedule, 1):
            before, after = self.states[number - 1 : number + 1]
            move, snapshot = self.lab.describe(before, actor, after), self.snapshot(number)
            steps.append(Step(number, actor, move.action, move.text, snapshot, move.touches))
        return steps

    def snapshot(self, step: int) -> JsonObject:
        return self._shown(self.lab.snapshot(self.states[step]))

    def _shown(self, values: Mapping[str, Json]) -> JsonObject:
        return {name: value for name, value in values.items() if name not in self._untouched}

    @cached_property
    def _untouched(self) -> Collection[str]:
        return self.lab.untouched(self.states)

    def before(self, step: Step) -> S:
        return self.states[step.number - 1]

    def after(self, step: Step) -> S:
        return self.states[step.number]

    def timeline(self) -> Timeline:
        lab, (verdict, metrics) = self.lab, self.outcome
        faults = lab.faults(self.outcome)
        result = Result(
            " + ".join(lab.verdicts[name].label for name in faults or [verdict]),
            list(faults.values()),
            [(lab.metric_label(name), lab.value_label(value)) for name, value in metrics.items()],
        )
        steps = [Step(0, snapshot=self.snapshot(0)), *self.steps]
        able = {actor for state in self.states for actor in lab.enabled(state)}
        labels = lab.labels(self.states[-1])
        actors = {actor: labels.get(actor, actor) for actor in (*labels, *self.schedule)}
        return Timeline(lab.id, actors, steps, result, actors.keys() - able, lab.things())

    @cached_property
    def outcome(self) -> Outcome:
        outcome = self.lab.outcome(self.states[-1])
        return outcome._replace(metrics=self._shown(outcome.metrics))

    @cached_property
    def chosen(self) -> Sequence[str]:
        """The shortest prefix of the schedule that names this run."""
        for length in range(len(self.schedule), 0, -1):
            state = self.states[length - 1]
            if self.schedule[length - 1] != self.lab.choose(state, self.lab.enabled(state)):
                return self.schedule[:length]
        return ()


def set_up(lab: type[AnyLab], typed: Mapping[str, object]) -> AnyLab:
    """Make a lab from settings as someone typed them."""
    return lab(read_params(lab.parameters, typed))


def play(lab: Lab[Any, S], prefix: Sequence[str] = ()) -> Run[S]:
    """Follow `prefix`, then let the lab choose until nobody can move."""
    schedule: list[str] = []
    states = [lab.initial()]
    while enabled := lab.enabled(states[-1]):
        done = len(schedule)
        if done == MAX_STEPS:
            raise never_ends(lab)
        if done < len(prefix):
            actor = _require_enabled(prefix[done], enabled, done + 1)
        else:
            actor = lab.choose(states[-1], enabled)
        schedule.append(actor)
        states.append(lab.step(states[-1], actor))
    if len(prefix) > len(schedule):
        raise StatelabError(
            f"Step {len(schedule) + 1} of the schedule is {quote(prefix[len(schedule)])}, but "
            f"nobody can move: the run ends after {counted(len(schedule), 'step')}. Shorten it.",
            parameter="schedule",
        )
    return Run(lab, tuple(schedule), tuple(lab.whole_run(states)))


def valid_prefix(lab: AnyLab, schedule: Iterable[str]) -> list[str]:
    """As much of a schedule as the lab can follow."""
    state, followed = lab.initial(), []
    for actor in schedule:
        if actor not in lab.enabled(state):
            break
        state = lab.step(state, actor)
        followed.append(actor)
    return followed


def never_ends(lab: AnyLab) -> StatelabError:
    return StatelabError(
        f"A run of {lab.id} has not ended after {MAX_STEPS:,} steps. "
        "Every schedule must reach a state where no actor is enabled."
    )


def _require_enabled(typed: str, enabled: Sequence[str], step: int) -> str:
    actor = typed if typed in enabled else match_name(typed, enabled)
    if actor is None:
        raise StatelabError(
            f"Step {step} of the schedule is {quote(typed)}, who cannot move then. "
            f"Only {listing(enabled, 'or')} can.",
            parameter="schedule",
        )
    return actor
