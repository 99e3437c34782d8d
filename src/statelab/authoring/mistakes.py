"""Report what went wrong in a user's code, with the line to look at.

An author's lab gives a `ModelError`, which names the file. A learner's code gives a `Mistake`,
whose line the editor marks.
"""

import ast
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from inspect import get_annotations
from pathlib import Path
from types import FrameType
from typing import TypedDict

from statelab.authoring.files import read_source
from statelab.core.errors import StatelabError
from statelab.core.words import shorten

#: How the name of every lab's package starts.
PREFIX = "statelab_lab_"
#: The file name that a learner's code is compiled under.
LEARNERS_FILE = "<your code>"


class ModelError(StatelabError):
    """The lab is at fault, and not the settings or the schedule that it was given."""


class MistakeData(TypedDict):
    message: str
    line: int | None
    call: str | None


class Mistake(BaseException):
    """Like `KeyboardInterrupt`, it gets past a learner's `except Exception`."""

    def __init__(self, message: str, line: int | None = None, call: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.line = line
        #: The call that went wrong, as Python.
        self.call = call

    def to_data(self) -> MistakeData:
        return {"message": self.message, "line": self.line, "call": self.call}


@contextmanager
def reporting_mistakes() -> Iterator[None]:
    """Turn an exception that came through a lab's code into a ModelError."""
    try:
        yield
    except StatelabError:
        raise
    except (Exception, SystemExit) as error:
        if not (last := _last_line(error, is_in_lab)):
            raise
        cause = _cause(error).partition("\n")[0]
        cause += "" if cause.endswith((".", "?")) else "."
        if isinstance(error, FileNotFoundError):
            cause += ' A lab reads its files from Path(__file__).parent / "data", and only there.'
        raise ModelError(f"{place_in(*last)}: {cause}") from error


def explain(error: BaseException) -> Mistake:
    """An exception that came through a learner's code."""
    if isinstance(error, Mistake):
        return error
    if isinstance(error, SyntaxError) and error.filename == LEARNERS_FILE:
        return Mistake(f"{type(error).__name__}: {error.msg}", error.lineno)
    last = _last_line(error, lambda frame: frame.f_code.co_filename == LEARNERS_FILE)
    return Mistake(_cause(error), last[1] if last else None)


def _cause(error: BaseException) -> str:
    # Only traceback knows "Did you mean…?", and how to survive a broken __str__. It is imported
    # here so that a page starts without it.
    from traceback import TracebackException

    described = TracebackException.from_exception(error, limit=0, lookup_lines=False)
    text = next(iter(described.format_exception_only()), "")
    words = str(error) if isinstance(error, SyntaxError) else text.partition(": ")[2].strip()
    return shorten(f"{type(error).__name__}: {words}".removesuffix(": "), 500)


def _last_line(
    error: BaseException, is_users: Callable[[FrameType], bool]
) -> tuple[FrameType, int] | None:
    last, entry = None, error.__traceback__
    while entry:
        # A frame that has run nothing is only where a recursion ran out of room.
        if is_users(entry.tb_frame) and entry.tb_lasti > 0:
            last = entry.tb_frame, entry.tb_lineno
        entry = entry.tb_next
    return last


def is_in_lab(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).startswith(PREFIX)


def place_in(frame: FrameType, line: int) -> str:
    function = frame.f_code.co_name
    inside = "" if function.startswith("<") else f", in {function}"
    return f"{frame.f_code.co_filename}, line {line}{inside}"


def mistake_at(owner: type, member: str, text: str) -> ModelError:
    """An error at the line where a class, or one that it inherits from, declares `member`."""
    own = [cls for cls in owner.__mro__ if cls.__module__.startswith(PREFIX)] or [owner]
    declarer = next((c for c in own if member in vars(c) or member in get_annotations(c)), own[0])
    module = sys.modules[declarer.__module__]
    source = read_source(Path(str(module.__file__)))
    line = _line(ast.parse(source), declarer.__name__, member)
    path = getattr(module, "__shown_as__", module.__file__)
    return ModelError(f"{path}, line {line}: {text}" if line else f"{path}: {text}")


def _line(tree: ast.AST, class_name: str, member: str) -> int | None:
    for node in ast.walk(tree):
        if isinstance(node, ast.ClassDef) and node.name == class_name:
            return next((part.lineno for part in node.body if _name(part) == member), node.lineno)
    return None


def _name(statement: ast.stmt) -> str | None:
    match statement:
        case ast.FunctionDef(name=name) | ast.AnnAssign(target=ast.Name(id=name)):
            return name
        case ast.Assign(targets=[ast.Name(id=name)]):
            return name
    return None
