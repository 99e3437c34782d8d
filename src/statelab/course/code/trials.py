"""Run an answer under each of its challenge's trials, and every schedule of each."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from statelab.core.errors import StatelabError, quote
from statelab.core.explorer import Progress, explore
from statelab.core.jsontext import Json
from statelab.core.params import Params
from statelab.core.runner import Run
from statelab.core.summary import Summary
from statelab.course.challenges import MendCode
from statelab.course.code.answer import Answer
from statelab.course.code.demands import AnsweredWorld, SlowWork
from statelab.programs.lab import Program, State
from statelab.programs.loading import lab_of_plain
from statelab.programs.mistakes import Mistake, ProgramError

MAX_STATES = 100_000
MAX_CHARACTERS = 10_000
#: A sentence of advice for the author of a whole program. A learner cannot follow it here.
_FOR_AUTHORS = re.compile(r"(?<=\.) [^.]*(World\b|by assert|world\.(think|start)).*?\.(?= |$)")
_NOT_DEFINED = re.compile(r"name '(\w+)' is not defined")

Report = Callable[[Progress], None]


class Trial(NamedTuple):
    title: str
    #: The trial's verdict, such as "64 of 70 schedules fail".
    headline: str
    #: The shortest run that fails, or else the default one.
    run: Run[State]
    #: Why the trial failed. It is empty if the trial passed.
    reason: str = ""
    #: The line at which the trial failed, counted in the whole program.
    line: int | None = None


def run_trials(challenge: MendCode, answer: Json, report: Report | None = None) -> Iterator[Trial]:
    """Run the answer in this process. A mistake in the answer raises `ProgramError`."""
    if not isinstance(answer, str):
        raise StatelabError(f"The answer must be Python code, not {quote(answer)}.")
    if len(answer) > MAX_CHARACTERS:
        raise ProgramError(Mistake(f"An answer may have {MAX_CHARACTERS:,} characters at most."))
    code = answer.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n") + "\n"
    first = challenge.program.first_line
    own_lines = range(first, first + code.count("\n"))
    for title in challenge.trials:
        try:
            yield _try(challenge, title, code, report)
        except ProgramError as error:
            mistake = error.mistake
            line = _innermost(own_lines, *mistake.callers, mistake.line)
            message = _for_a_learner(challenge, _FOR_AUTHORS.sub("", mistake.message))
            raise ProgramError(Mistake(message, line)) from None


def fault_in(challenge: MendCode, answer: Json) -> str:
    """The first reason why an answer does not solve its challenge. Empty if it does."""
    try:
        return next((trial.reason for trial in run_trials(challenge, answer) if trial.reason), "")
    except ProgramError as error:
        return error.mistake.message


def flaws(challenge: MendCode) -> Iterator[str]:
    """The problems that the author of a challenge must mend."""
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


def _for_a_learner(challenge: MendCode, message: str) -> str:
    """Add the advice that only an answer needs, because it sits inside fixed code."""
    missing = _NOT_DEFINED.search(message)
    if missing and missing[1] in challenge.hidden_names:
        return f"{message[: missing.end()]}. Only the fixed code may use {missing[1]}."
    if re.match(r"The check \w+ raised ", message):
        return (
            f"{message} Your code stored a value that it cannot read. Give world.put the whole "
            "new value, and return the whole new value from a function for world.update."
        )
    return message


def _innermost(own_lines: range, *stack: int | None) -> int | None:
    """The learner's own line in a stack of calls, which may end in the fixed code."""
    return next((line for line in reversed(stack) if line in own_lines), None)


def _lab_of(challenge: MendCode, answer: Answer, slow_work: SlowWork) -> Program[Params]:
    if not challenge.program.is_plain:
        return AnsweredWorld(challenge, answer, slow_work)
    from statelab.course.code.plain import AnsweredScript  # This imports asyncio, which is slow.

    return lab_of_plain(AnsweredScript(answer, slow_work))(Params())


def _try(challenge: MendCode, title: str, code: str, report: Report | None) -> Trial:
    answer = Answer(challenge.program.under(challenge.trials[title]), code, challenge.hidden_names)
    slow_work: SlowWork = {}
    lab = _lab_of(challenge, answer, slow_work)
    found = explore(
        lab, report=report, max_states=MAX_STATES, until=lambda outcome: outcome.verdict != "ok"
    )
    summary = Summary(lab, found)
    run = summary.run
    if failure := lab.failure(run.states[-1]):
        at = failure.line  # A check that fails has no line of the learner's, and shows its own.
        line = (_innermost(answer.lines, *at.callers, at.number) or at.number) if at else None
        return Trial(title, summary.headline, run, _for_a_learner(challenge, failure.message), line)
    if not found.complete:
        # A world's states are not merged if its code changes memory that is outside the world.
        advice = "" if challenge.program.is_plain else "Make each variable that you change local. "
        reason = f"There are too many states. {advice}Take fewer steps."
        return Trial(title, summary.headline, run, reason)
    for line, at_once in slow_work.items():
        if challenge.must_overlap(title) and not at_once:
            work = f"the slow work of line {line}" if line else "their slow work"
            reason = f"The checks hold, but in no schedule do two actors do {work} at once."
            return Trial(title, "The slow work never overlaps", run, reason, line)
    return Trial(title, summary.headline, run)
