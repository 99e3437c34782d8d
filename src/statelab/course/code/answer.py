"""Put a learner's answer into a challenge's program.

The answer runs with globals of its own, and only its functions are taken from there. So no name
that it defines reaches a check. That keeps an answer to the task. It is not a sandbox.
"""

import __future__

import ast
import inspect
import re
from collections.abc import Collection
from copy import deepcopy
from types import FunctionType
from typing import Any

from statelab.course.code.fstrings import for_this_python
from statelab.course.code_source import Function, Source
from statelab.programs.listing import SOURCE
from statelab.programs.mistakes import LEARNERS_FILE, Mistake, ProgramError
from statelab.programs.printing import SILENCE, printing_to
from statelab.programs.strict import StrictWatch
from statelab.programs.values import is_data

_WAYS_OUT = re.compile(
    r"__\w+__|breakpoint|compile|eval|exec|(get|set|del)attr|globals|locals|open|vars"
)
_INNER_ATTRIBUTE = re.compile(r"_|(ag|cr|gi|tb)_|(start|always|at_end)$")


def load(source: Source, answer: str, hidden: Collection[str]) -> dict[str, Any]:
    """The globals of the fixed code, once the whole program has run. Raises `ProgramError`."""
    text = source.above + answer + source.below
    fixed: dict[str, Any] = {SOURCE: text, "__name__": "challenge"}

    def run() -> None:
        _execute(_parse(source.above, 1), fixed)
        tree = _parse(for_this_python(answer), source.first_line)
        _keep_to_the_task(tree)
        own = {
            name: deepcopy(value) if is_data(value) else value
            for name, value in fixed.items()
            if name not in hidden
        }
        # The page's Python does not evaluate annotations, so no other Python may.
        _execute(tree, own, __future__.annotations.compiler_flag)
        for wanted in source.functions:
            fixed[wanted.name] = _like(wanted, own.get(wanted.name), source.first_line)
        _execute(_parse(source.below, source.first_line + answer.count("\n")), fixed)

    try:
        with printing_to(SILENCE):
            StrictWatch([LEARNERS_FILE]).run(run)
    except Mistake as mistake:
        raise ProgramError(mistake) from None
    return fixed


def _parse(text: str, first_line: int) -> ast.Module:
    return ast.parse("\n" * (first_line - 1) + text, LEARNERS_FILE)


def _execute(tree: ast.Module, scope: dict[str, Any], flags: int = 0) -> None:
    # Checks are assertions, which `python -O` would drop.
    exec(compile(tree, LEARNERS_FILE, "exec", flags, dont_inherit=True, optimize=0), scope)


def _keep_to_the_task(tree: ast.Module) -> None:
    for node in ast.walk(tree):
        match node:
            case ast.Import() | ast.ImportFrom():
                problem = "An answer imports nothing. Use world, and the code above your own."
            case ast.Attribute(ctx=ast.Store() | ast.Del()):
                problem = "An answer cannot change an attribute. Use a variable, or a key."
            case ast.Attribute(attr=name) | ast.MatchClass(kwd_attrs=[name, *_]) if (
                _INNER_ATTRIBUTE.match(name) or isinstance(node, ast.MatchClass)
            ):
                problem = f"An answer cannot use .{name}. The actors and the checks are fixed."
            case ast.Name(id=name) if _WAYS_OUT.fullmatch(name):
                problem = f"An answer cannot use the name {name}."
            case _:
                continue
        raise Mistake(problem, node.lineno)


def _like(wanted: Function, given: object, first_line: int) -> FunctionType:
    """`given`, if it can be called as the starter's function is."""
    is_async = isinstance(wanted, ast.AsyncFunctionDef)
    heading = f"{'async ' * is_async}def {wanted.name}({ast.unparse(wanted.args)}):"
    advice = f"The fixed code calls {wanted.name}. Keep its first line as it was: {heading}"
    if not isinstance(given, FunctionType):
        raise Mistake(advice, first_line)
    try:
        inspect.signature(given).bind(*wanted.args.args)
    except TypeError:
        raise Mistake(advice, given.__code__.co_firstlineno) from None
    if inspect.iscoroutinefunction(given) != is_async:
        raise Mistake(advice, given.__code__.co_firstlineno)
    return given
