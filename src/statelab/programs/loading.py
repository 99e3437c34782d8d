"""Make a lab of a program: from its text, or from a world that is already built."""

import ast
import sys
from pathlib import Path
from types import CodeType, ModuleType
from typing import TYPE_CHECKING, Any

from statelab.core.lab import Verdict
from statelab.core.params import Params
from statelab.programs.asyncio_lab import AsyncioProgram
from statelab.programs.engine import Engine
from statelab.programs.lab import Program
from statelab.programs.listing import SOURCE, functions_text
from statelab.programs.mistakes import LEARNERS_FILE, Mistake, ProgramError
from statelab.programs.places import MAX_ACTOR_STEPS
from statelab.programs.printing import SILENCE, Output, printing_to
from statelab.programs.strict import StrictWatch
from statelab.programs.world import World

if TYPE_CHECKING:
    from statelab.programs.script import Plain

#: The id of every program that is not a lab's model.
PROGRAM_ID = "program"

_ENDINGS = {
    "raised": Verdict("Raised an exception", "raise an exception"),
    "endless": Verdict("Does not finish", f"keep an actor going for {MAX_ACTOR_STEPS} steps"),
    "deadlock": Verdict("Deadlock", "end in deadlock"),
}
_PLAIN_VERDICTS = {
    "failed": Verdict("An assert fails", "fail an assert"),
    "raised": _ENDINGS["raised"],
    "endless": Verdict("Does not finish", "run for ever"),
    "deadlock": _ENDINGS["deadlock"],
    "ok": Verdict("Passes", "pass", fault=False),
}


class NothingToCheckError(ProgramError):
    """The script has run to its end, and neither started asyncio nor made a World."""


def load_program(
    text: str, file: str = LEARNERS_FILE, output: Output = SILENCE, folder: Path | None = None
) -> type[Program[Params]]:
    """Run a program once, printing to `output`. Its own modules are in `folder`.

    Raises `ProgramError`.
    """
    if _makes_a_world(text):
        if folder and str(folder) not in sys.path:
            sys.path.append(str(folder))
        return _load_world(text, file, output)
    # Only plain programs need asyncio, which is slow to import, and which lab pages may lack.
    from statelab.programs.script import Script

    return lab_of_plain(Script(text, file, folder), output)


def lab_of_plain(program: "Plain", output: Output = SILENCE) -> type[Program[Params]]:
    from statelab.programs.plain import Asyncio

    engine = Asyncio(program, output)
    failure = engine.failure(engine.initial())
    if failure and not engine.has_tasks:
        raise ProgramError(Mistake.at(failure.line, f"AssertionError: {failure.message}"))
    if not engine.has_tasks:
        advice = "End it with asyncio.run(main()), or make a World."
        raise NothingToCheckError(Mistake(f"This program starts no task to check. {advice}"))

    class Given(AsyncioProgram[Params]):
        id = PROGRAM_ID
        parameters = Params
        actors = {}  # noqa: RUF012
        verdicts = _PLAIN_VERDICTS
        program_text = next(iter(program.sources.values())).text

        def _make_engine(self) -> Engine[Any]:
            return engine

    return Given


def _makes_a_world(text: str) -> bool:
    """Such a file does not run as `__main__`, so this must be known before it runs."""
    try:
        nodes = list(ast.walk(ast.parse(text)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    modules = [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    modules += [node.name for node in nodes if isinstance(node, ast.alias)]
    packages = {str(module).partition(".")[0] for module in modules}
    names = {getattr(node, field, None) for node in nodes for field in ("id", "attr", "name")}
    if "statelab" in packages and "World" in names:
        return True
    return "asyncio" not in packages and "world" in names and bool(names & {"start", "at_end"})


def _load_world(text: str, file: str, output: Output) -> type[Program[Params]]:
    module = sys.modules["statelab_program"] = ModuleType("statelab_program")
    scope = vars(module)
    scope.update({SOURCE: text, "__file__": file})
    try:
        with printing_to(output):
            StrictWatch([file]).run(lambda: exec(_compiled(text, file), scope))
        return lab_of(_find_world(scope, file), text)
    except Mistake as mistake:
        mistake.file = file
        raise ProgramError(mistake) from None


def lab_of(built: World, text: str | None = None) -> type[Program[Params]]:
    checks = [check.__name__ for check in built._always + built._at_end]
    if checks and text is None and sys.flags.optimize:
        raise ProgramError(Mistake("Python's -O drops the assert in each check. Run without it."))
    labels = {actor.name: actor.name[0].upper() + actor.name[1:] for actor in built._actors}
    labels |= {a.crash: f"Crash of {labels[a.name]}" for a in built._actors if a.crashes}
    passing = ("Every check holds", "pass every check") if checks else ("All finish", "finish")

    class Given(Program[Params]):
        id = PROGRAM_ID
        parameters = Params
        actors = labels
        verdicts = {  # noqa: RUF012
            **{name: Verdict(f"Fails {name}", f"fail {name}") for name in checks},
            **_ENDINGS,
            "ok": Verdict(*passing, fault=False),
        }
        # A world's own file may hold much else, such as secrets, so only its functions are taken.
        program_text = text or functions_text(built)

        def world(self) -> World:
            return built

    return Given


def _compiled(text: str, file: str) -> CodeType:
    """Refuses a test that cannot fail, with which every schedule would pass."""
    tree = ast.parse(text, file)
    for node in ast.walk(tree):
        match node:
            case ast.Assert(test=ast.Tuple()):
                problem = "With these brackets, this assert always holds."
            case ast.Expr(value=ast.Compare() | ast.Tuple(elts=[ast.Compare(), *_])):
                problem = "This comparison does nothing by itself."
            case _:
                continue
        raise Mistake(f'{problem} Write: assert CONDITION, "What went wrong."', node.lineno)
    # Checks are assertions, which `python -O` would drop.
    return compile(tree, file, "exec", dont_inherit=True, optimize=0)


def _find_world(scope: dict[str, Any], file: str) -> World:
    worlds = [value for value in scope.values() if isinstance(value, World)]
    named = scope.get("world")
    world = named if isinstance(named, World) else worlds[0] if len(worlds) == 1 else None
    lines = scope[SOURCE].split("\n")
    line = next((n for n, text in enumerate(lines, 1) if "World(" in text.partition("#")[0]), 1)
    if world is None:
        message = "This program has no world. At the top level, write: world = World(total=0)"
        raise Mistake(message, line, file=file)
    if not world._actors:
        message = "This world has no actor. Add one with world.start(name, function, *args)."
        if "__main__" in scope[SOURCE]:
            message += ' Code under if __name__ == "__main__" is not run.'
        raise Mistake(message, line, file=file)
    return world
