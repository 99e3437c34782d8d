"""What went wrong in a learner's code, and the line to look at."""

import re
from collections.abc import Callable, Container
from dataclasses import dataclass, field
from types import FrameType
from typing import NamedTuple

from statelab.core.errors import ModelError, StatelabError
from statelab.core.words import shorten

#: The file name that code from an editor is compiled under.
LEARNERS_FILE = "<your code>"


_STEPS = "Its steps are get, put, read, update, wait, send, think and lock."
#: Python's words for a misuse of the world, and the fix. Python's own guess for world.set is
#: world.get.
_FIXES = {
    r"name 'World' is not defined": "Start with: from statelab import World",
    r"'World' object has no attribute '(set|write|save)'": "Write await world.put(key, value).",
    r"'World' object has no attribute 'run'": "Leave this out: statelab runs the actors.",
    r"'World' object has no attribute '\w+'": _STEPS,
    r"'World' object (is not subscriptable|does not support item assignment)": (
        "Write await world.get(key), or await world.put(key, value)."
    ),
    r"World.__init__\(\) takes 1 positional argument": "Name each key, as in World(total=0).",
    r"World.(always|at_end)\(\) missing 1 required": "Write the decorator without ().",
}


@dataclass(frozen=True, order=True)
class Line:
    file: str
    number: int
    #: The lines of the calls that led here, the outermost first.
    callers: tuple[int, ...] = field(default=(), compare=False)


class Failure(NamedTuple):
    """Why a run failed, and the line that says so, if one does."""

    verdict: str
    message: str
    line: Line | None = None


class Mistake(BaseException):
    """An error in how a program is written.

    Like `KeyboardInterrupt`, it is not caught by a learner's `except Exception`.
    """

    def __init__(
        self,
        message: str,
        line: int | None = None,
        *,
        file: str = LEARNERS_FILE,
        callers: tuple[int, ...] = (),
    ) -> None:
        super().__init__(message)
        self.message = message
        self.line = line
        self.file = file
        self.callers = callers

    @classmethod
    def at(cls, line: Line | None, message: str) -> "Mistake":
        if line is None:
            return cls(message)
        return cls(message, line.number, file=line.file, callers=line.callers)


class ProgramError(ModelError):
    """A mistake in a program, once it is out of reach of the program's own `except`."""

    def __init__(self, mistake: Mistake) -> None:
        place = [mistake.file] if mistake.file != LEARNERS_FILE else []
        place += [f"line {mistake.line}"] if mistake.line else []
        super().__init__(f"{', '.join(place)}: {mistake.message}".removeprefix(": "))
        self.mistake = mistake


def explain(error: BaseException, files: Container[str]) -> Mistake:
    """Turn an exception that passed through a learner's files into a `Mistake`."""
    if isinstance(error, Mistake):
        return error
    if isinstance(error, SyntaxError) and error.filename and error.filename in files:
        return Mistake(f"{type(error).__name__}: {error.msg}", error.lineno, file=error.filename)
    message = str(error) if isinstance(error, StatelabError) else cause(error)
    return Mistake.at(raised_at(error, files), message)


def first_of(error: BaseException) -> BaseException:
    """A `TaskGroup` wraps the exception that matters in a group."""
    return first_of(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error


def failure_from(error: BaseException, files: Container[str]) -> Failure:
    line = raised_at(error, files)
    if isinstance(error, AssertionError):
        words = without_addresses(str(error).partition("\n")[0])
        return Failure("failed", shorten(words, 300) or cause(error), line)
    return Failure("raised", cause(error), line)


def raised_at(error: BaseException, files: Container[str]) -> Line | None:
    last = last_frame(error, lambda frame: frame.f_code.co_filename in files)
    if last is None:
        return None
    from traceback import walk_tb  # This is imported here so that a page starts without it.

    lines = [n for frame, n in walk_tb(error.__traceback__) if frame.f_code.co_filename in files]
    return Line(last[0].f_code.co_filename, last[1], tuple(lines[:-1]))


def cause(error: BaseException) -> str:
    # Only traceback knows "Did you mean…?", and how to survive a broken __str__. It is imported
    # here so that a page starts without it.
    from traceback import TracebackException

    described = TracebackException.from_exception(error, limit=0, lookup_lines=False)
    text = next(iter(described.format_exception_only()), "")
    words = str(error) if isinstance(error, SyntaxError) else text.partition(": ")[2].strip()
    for slip, fix in _FIXES.items():
        if re.match(slip, words):
            words = f"{words.partition('. Did you')[0]}. {fix}"
            break
    return shorten(f"{type(error).__name__}: {without_addresses(words)}".removesuffix(": "), 500)


def without_addresses(text: str) -> str:
    """An object's address differs between runs, so `<app.Conn object at 0x7f…>` is `<Conn>`."""
    text = re.sub(r"<(?:[\w.]|<locals>)*?\b(\w+) object at 0x[0-9a-fA-F]+>", r"<\1>", text)
    return re.sub(r" at 0x[0-9a-fA-F]+>", ">", text)


def last_frame(
    error: BaseException, is_users: Callable[[FrameType], bool]
) -> tuple[FrameType, int] | None:
    last, entry = None, error.__traceback__
    while entry:
        # A frame that has run nothing is only where a recursion reached its limit.
        if is_users(entry.tb_frame) and entry.tb_lasti > 0:
            last = entry.tb_frame, entry.tb_lineno
        entry = entry.tb_next
    return last
