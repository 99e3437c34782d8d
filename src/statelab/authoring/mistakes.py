"""Report what went wrong in an author's lab, with the file and the line to look at."""

import ast
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from inspect import get_annotations
from pathlib import Path
from types import FrameType

from statelab.authoring.files import read_source
from statelab.core.errors import ModelError, StatelabError
from statelab.programs.mistakes import cause, last_frame

#: How the name of every lab's package starts.
PREFIX = "statelab_lab_"


@contextmanager
def reporting_mistakes() -> Iterator[None]:
    """Turn an exception that came through a lab's code into a ModelError."""
    try:
        yield
    except StatelabError:
        raise
    except (Exception, SystemExit) as error:
        if not (last := last_frame(error, is_in_lab)):
            raise
        text = cause(error).partition("\n")[0]
        text += "" if text.endswith((".", "?")) else "."
        if isinstance(error, FileNotFoundError):
            text += ' A lab reads its files from Path(__file__).parent / "data", and only there.'
        raise ModelError(f"{place_in(*last)}: {text}") from error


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
