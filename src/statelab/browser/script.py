"""The free cell: any Python, run as a script."""

import ast
import asyncio
from inspect import CO_COROUTINE
from typing import Any

from statelab.programs.mistakes import LEARNERS_FILE, explain
from statelab.programs.printing import Output, printing_to


def run_cell(code: str, output: Output) -> None:
    """As in a notebook, a closing expression is shown and `await` works. Raises `Mistake`."""
    scope = {"__name__": "__main__"}
    with printing_to(output):
        try:
            script = ast.parse(code, LEARNERS_FILE)
            last = script.body[-1] if script.body else None
            if isinstance(last, ast.Expr):
                script.body.pop()
            _evaluate(script, "exec", scope)
            if isinstance(last, ast.Expr):
                value = _evaluate(ast.Expression(last.value), "eval", scope)
                if value is not None:
                    print(repr(value))
        except BaseException as error:
            if not (isinstance(error, SystemExit) and error.code in (None, 0)):
                raise explain(error, [LEARNERS_FILE]) from None


def _evaluate(tree: ast.Module | ast.Expression, mode: str, scope: dict[str, Any]) -> object:
    code = compile(tree, LEARNERS_FILE, mode, ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    value: Any = eval(code, scope)
    return asyncio.run(value) if code.co_flags & CO_COROUTINE else value
