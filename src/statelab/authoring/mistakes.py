"""Report a mistake in an author's code as one sentence, with the file and line to look at."""

import ast
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from inspect import get_annotations
from pathlib import Path
from types import FrameType

from statelab.authoring.files import read_source
from statelab.core.errors import StatelabError
from statelab.core.words import shorten

#: How the name of every lab's package starts.
PREFIX = "statelab_lab_"


class ModelError(StatelabError):
    """The lab is at fault, and not the settings or the schedule that it was given."""


@contextmanager
def reporting_mistakes() -> Iterator[None]:
    """Turn an exception that came through an author's code into a ModelError."""
    try:
        yield
    except StatelabError:
        raise
    except (Exception, SystemExit) as error:
        from traceback import walk_tb

        lines = [(frame, line) for frame, line in walk_tb(error.__traceback__) if is_in_lab(frame)]
        if not lines:
            raise
        raise ModelError(f"{place_in(*lines[-1])}: {_cause(error)}") from error


def is_in_lab(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).startswith(PREFIX)


def place_in(frame: FrameType, line: int) -> str:
    function = frame.f_code.co_name
    inside = "" if function.startswith("<") else f", in {function}"
    return f"{frame.f_code.co_filename}, line {line}{inside}"


def mistake(owner: type, member: str, text: str) -> ModelError:
    """An error at the line where a class, or one that it inherits from, declares `member`."""
    own = [cls for cls in owner.__mro__ if cls.__module__.startswith(PREFIX)] or [owner]
    declarer = next((cls for cls in own if _declares(cls, member)), own[0])
    module = sys.modules[declarer.__module__]
    source = read_source(Path(str(module.__file__)))
    line = _line(ast.parse(source), declarer.__name__, member)
    path = getattr(module, "__shown_as__", module.__file__)
    return ModelError(f"{path}, line {line}: {text}" if line else f"{path}: {text}")


def _declares(cls: type, member: str) -> bool:
    return member in vars(cls) or member in get_annotations(cls)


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


def _cause(error: BaseException) -> str:
    first_line = shorten(str(error).strip().partition("\n")[0], 300).rstrip(".")
    cause = f"{type(error).__name__}: {first_line}." if first_line else f"{type(error).__name__}."
    if isinstance(error, FileNotFoundError):
        return f'{cause} A lab reads its files from Path(__file__).parent / "data", and only there.'
    return cause
