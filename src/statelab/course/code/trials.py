"""Run an answer under each of its challenge's trials, and every schedule of each."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from statelab.core.errors import StatelabError, quote
from statelab.core.explorer import Progress, explore
from statelab.core.jsontext import Json
from statelab.core.runner import Run
from statelab.core.summary import Summary
from statelab.course.challenges import MendCode
from statelab.course.code.demands import Answered
from statelab.programs.lab import State
from statelab.programs.mistakes import Mistake, ProgramError

MAX_STATES = 100_000
MAX_CHARACTERS = 10_000


class Trial(NamedTuple):
    title: str
    #: Such as "64 of 70 schedules fail".
    headline: str
    #: The shortest run that fails, or else the default one.
    run: Run[State]
    #: Why it failed. Empty if it passed.
    reason: str = ""
    #: The line that says so, in the whole program.
    line: int | None = None


def run_trials(challenge: MendCode, answer: Json, report: Callable[[Progress], None] | None = None) -> Iterator[Trial]:
    """This runs the answer, in this process. A mistake in it is a `ProgramError`."""
    if not isinstance(answer, str):
        raise StatelabError(f"The answer must be Python code, not {quote(answer)}.")
    if len(answer) > MAX_CHARACTERS:
        raise ProgramError(Mistake(f"An answer may have {MAX_CHARACTERS:,} characters at most."))
    code = answer.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n") + "\n"
    for title in challenge.trials:
        yield _try(Answered(challenge, title, code), title, challenge.overlap, report)


def fault_in(challenge: MendCode, answer: Json) -> str:
    """The first reason why an answer does not solve its challenge. Empty if it does."""
    try:
        return next((trial.reason for trial in run_trials(challenge, answer) if trial.reason), "")
    except ProgramError as error:
        return error.mistake.message


def flaws(challenge: MendCode) -> Iterator[str]:
    """What its author must mend."""
    source = challenge.program
    if fault := fault_in(challenge, source.solution):
        yield f"the solution fails: {fault}"
    wrong = {f"wrong answer {number}": code for number, code in enumerate(source.wrong, 1)}
    for name, code in {
        "the starter": source.starter,
        "doing nothing": source.idle,
        **wrong,
    }.items():
        if not fault_in(challenge, code):
            yield f"{name} passes"


def _try(lab: Answered, title: str, must_overlap: bool, report: Callable[[Progress], None] | None) -> Trial:
    found = explore(lab, report=report, max_states=MAX_STATES, until=lambda outcome: outcome.verdict != "ok")
    summary = Summary(lab, found)
    run = summary.run
    if failure := lab.failure(run.states[-1]):
        line = failure.line.number if failure.line else None
        return Trial(title, summary.headline, run, failure.message, line)
    if not found.complete:
        return Trial(title, summary.headline, run, "There are too many states. Take fewer steps.")
    if must_overlap and lab.two_thought and not lab.overlapped:
        reason = "The checks hold, but in no schedule do two actors do their slow work at once."
        return Trial(title, "The slow work never overlaps", run, reason)
    return Trial(title, summary.headline, run)
