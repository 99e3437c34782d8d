"""Find the parts of a world's program that do nothing. A check that cannot fail is no pass."""

import ast
from collections.abc import Sequence, Set

from statelab.programs.mistakes import Line, Mistake, ProgramError
from statelab.programs.runtime.source import WRITE_AN_ASSERT, Site, Sources, nested_code
from statelab.programs.runtime.values import plain_function
from statelab.programs.worlds.reach import OwnCode, Reach
from statelab.programs.worlds.world import Check

_MOST_CAVEATS = 3


def caveats_of(
    checks: Sequence[Check], sources: Sources, own_code: OwnCode, asserted: Set[Site]
) -> list[str]:
    """What a pass does not show, given the asserts that ran. Raises if it shows nothing."""
    unreached: list[Site] = []
    for check in checks:
        code = plain_function(check).__code__
        file = code.co_filename
        if not Reach([check], own_code).can_fail_an_assert():
            problem = f"The check {check.__name__} has no assert, so it cannot fail."
            raise _refusal(file, code.co_firstlineno, f"{problem} {WRITE_AN_ASSERT}")
        lines = {(file, number) for inner in nested_code(code) for *_, number in inner.co_lines()}
        if file in sources:
            unreached += sorted((sources[file].asserts & lines) - asserted)
    if unreached and not asserted:
        raise _refusal(*unreached[0], "No schedule reaches this assert, so nothing was checked.")
    if not checks and not asserted:
        return ["The program has no check. This shows only that no schedule deadlocks or raises."]
    return [f"No schedule reaches the assert on line {n}." for _, n in unreached[:_MOST_CAVEATS]]


def refuse_unused_checks(scope: ast.AST, file: str) -> None:
    """Refuse a function that looks like a check, has no decorator, and is named nowhere."""
    nodes = list(ast.walk(scope))
    used = {node.id for node in nodes if isinstance(node, ast.Name)}
    methods = {member for node in nodes if isinstance(node, ast.ClassDef) for member in node.body}
    for node in nodes[1:]:
        match node:
            case ast.FunctionDef(name=name, args=ast.arguments(args=[_]), decorator_list=[]):
                is_called = name in used or node in methods or name.startswith("test")
                if not is_called and any(isinstance(n, ast.Assert) for n in ast.walk(node)):
                    fix = "Write @world.at_end or @world.always on the line above it."
                    message = f"Nothing calls {name}, so its assert cannot fail. {fix}"
                    raise _refusal(file, node.lineno, message)


def refuse_unused_locks(scope: ast.AST, file: str) -> None:
    for node in ast.walk(scope):
        match node:
            case ast.Expr(value=ast.Call(func=ast.Attribute(value=ast.Name("world"), attr="lock"))):
                fix = "Write: async with world.lock(name):"
                raise _refusal(file, node.lineno, f"world.lock(…) takes no lock by itself. {fix}")


def _refusal(file: str, number: int, message: str) -> ProgramError:
    return ProgramError(Mistake.at(Line(file, number), message))
