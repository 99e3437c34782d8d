"""Check a learner's function in every schedule of each of an exercise's trials."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from statelab.core.explorer import explore
from statelab.core.jsontext import JsonObject
from statelab.core.lab import AnyLab, Lab, Move, Outcome, Verdict
from statelab.core.runner import Run, play
from statelab.exercises.exercise import Exercise, Trial
from statelab.exercises.submission import Call, Submission
from statelab.programs.mistakes import Mistake
from statelab.programs.printing import Output

#: A lab's state, and whether every answer on the way there was right.
_State = tuple[Hashable, bool]


class Tally(NamedTuple):
    trial: Trial
    schedules: int
    failing: int


@dataclass(frozen=True)
class FailingRun(Run[Any]):
    """Its verdict is that of the first wrong answer, which the final state may not show."""

    verdict: str
    #: The step with that answer.
    turning_point: int
    mistake: Mistake

    @cached_property
    def outcome(self) -> Outcome:
        return self.lab.outcome(self.states[-1])._replace(verdict=self.verdict)


class Report(NamedTuple):
    name: str
    #: Up to and including the first trial that failed.
    tallies: Sequence[Tally]
    failure: FailingRun | None


def check(exercise: Exercise, code: str, output: Output) -> Report:
    """Raises `Mistake` if the code does not give a pure function with usable answers."""
    submission = Submission(exercise, code, output)
    tallies, failure = [], None
    for trial in exercise.trials:
        found = explore(_refereed(exercise.lab(trial.params, submission), submission))
        if not found.complete:
            raise Mistake(f"{submission.name} leads to too many different states to check.")
        tallies.append(Tally(trial, found.schedules, found.verdicts.get("failed", 0)))
        if failed := next((end for end in found.outcomes if end.verdict == "failed"), None):
            # The lab's own schedule is the easiest to follow, so it is shown if it fails.
            replays = (_replay(exercise, trial, submission, s) for s in ((), failed.example))
            failure = next(run for run in replays if run)
            break
    submission.confirm()
    return Report(submission.name, tallies, failure)


def _replay(
    exercise: Exercise, trial: Trial, submission: Submission, schedule: Sequence[str]
) -> FailingRun | None:
    lab = exercise.lab(trial.params, submission)
    lab.custom_policy = submission.name
    run = play(lab, schedule)
    for number, (state, actor) in enumerate(zip(run.states, run.schedule, strict=False), 1):
        _, call = _step(lab, submission, state, actor)
        if call and call.fault:
            mistake = Mistake(call.fault.why, call.line, submission.spell(call.arguments))
            return FailingRun(lab, run.schedule, run.states, call.fault.verdict, number, mistake)
    return None


def _step(lab: AnyLab, submission: Submission, state: Any, actor: str) -> tuple[Any, Call | None]:
    """The next state, and the step's first wrong answer."""
    submission.faulty.clear()
    return lab.step(state, actor), next(iter(submission.faulty), None)


def _refereed(lab: AnyLab, submission: Submission) -> AnyLab:
    """The same schedules as `lab`, each of which has either held or failed."""

    class Refereed(Lab[Any, _State]):
        id = lab.id
        actors = lab.actors
        verdicts = {"failed": Verdict("Failed", "fail"), "held": Verdict("Held", "hold", False)}  # noqa: RUF012

        def initial(self) -> _State:
            return lab.initial(), True

        def enabled(self, state: _State) -> Sequence[str]:
            return lab.enabled(state[0])

        def step(self, state: _State, actor: str) -> _State:
            after, wrong = _step(lab, submission, state[0], actor)
            return after, state[1] and not wrong

        def identity(self, state: _State) -> Hashable:
            return lab.identity(state[0]), state[1]

        def outcome(self, state: _State) -> Outcome:
            return Outcome("held" if state[1] else "failed", {})

        def snapshot(self, state: _State) -> JsonObject:
            return lab.snapshot(state[0])

        def describe(self, before: _State, actor: str, after: _State) -> Move:
            return lab.describe(before[0], actor, after[0])

    return Refereed(lab.params)
