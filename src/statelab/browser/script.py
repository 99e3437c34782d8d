"""A script in the playground: code that has no schedules, and so simply runs and prints."""

import ast

from statelab.programs.mistakes import LEARNERS_FILE, ProgramError, explain
from statelab.programs.runtime.printing import Output, printing_to, show


def is_script(code: str) -> bool:
    """Whether code uses neither asyncio nor a World.

    Such code needs no fixed clock or random numbers.
    """
    try:
        nodes = list(ast.walk(ast.parse(code)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return True  # Running the code as a script reports the error.
    fields = "id", "attr", "module", "name"
    names = {getattr(node, field, None) for node in nodes for field in fields}
    waits = any(isinstance(node, ast.Await | ast.AsyncFunctionDef) for node in nodes)
    return not (waits or names & {"asyncio", "World"})


def run_script(code: str, output: Output) -> None:
    """As in a notebook, the value of a closing expression is shown. Raises `ProgramError`."""
    scope = {"__name__": "__main__"}
    with printing_to(output):
        try:
            script = ast.parse(code, LEARNERS_FILE)
            last = script.body[-1] if script.body else None
            closing = last.value if isinstance(last, ast.Expr) else None
            script.body = script.body[:-1] if closing else script.body
            exec(compile(script, LEARNERS_FILE, "exec", dont_inherit=True), scope)
            if closing:
                show(eval(compile(ast.Expression(closing), LEARNERS_FILE, "eval"), scope))
        except BaseException as error:
            if not (isinstance(error, SystemExit) and error.code in (None, 0)):
                raise ProgramError(explain(error, [LEARNERS_FILE])) from None
