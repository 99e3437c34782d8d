"""Make a lab of a program: from its text, or from a world that is already built."""

import ast
import re
from collections.abc import Callable, Collection, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from statelab.core.lab import Verdict
from statelab.core.params import Params
from statelab.programs.asyncio_lab import AsyncioProgram
from statelab.programs.engine import Engine
from statelab.programs.lab import Program, State
from statelab.programs.listing import Listing, without_unused_variables
from statelab.programs.mistakes import LEARNERS_FILE, Mistake, ProgramError
from statelab.programs.runtime.printing import SILENCE, Output
from statelab.programs.worlds.actors import MAX_ACTOR_STEPS
from statelab.programs.worlds.building import Builder, GivenWorld, WorldFile, WorldFunction
from statelab.programs.worlds.standalone import functions_text
from statelab.programs.worlds.switching import SwitchingEngine
from statelab.programs.worlds.world import World

if TYPE_CHECKING:
    from statelab.programs.plain.script import Plain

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
        return lab_of(WorldFile(text, file, folder), output)
    # Only plain programs need asyncio, which is slow to import, and which lab pages may lack.
    from statelab.programs.plain.script import Script

    return lab_of_plain(Script(text, file, folder), output)


def lab_of_plain(program: "Plain", output: Output = SILENCE) -> type[Program[Params]]:
    from statelab.programs.plain.engine import Asyncio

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

        @classmethod
        def metric_label(cls, name: str) -> str:
            return name  # The name is a piece of the program's code, such as len(done).

        def _make_engine(self) -> Engine[Any]:
            return engine

    return Given


def _makes_a_world(text: str) -> bool:
    """Whether a file makes a `World`.

    Such a file does not run as `__main__`, so this must be known before it runs.
    """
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


def lab_of(
    program: World | Callable[[], World] | Builder, output: Output = SILENCE
) -> type[Program[Params]]:
    """The lab of a world, of a function that builds one, or of a file that does."""
    if not isinstance(program, Builder):
        program = GivenWorld(program) if isinstance(program, World) else WorldFunction(program)
    builder, built = program, program.first_world(output)
    checks = [check.__name__ for check in built._always + built._at_end]
    # A file may hold much else, such as secrets, so only its functions are ever exported.
    functions = functions_text(built)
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
        program_text = builder.text if isinstance(builder, WorldFile) else functions

        def _make_engine(self) -> Engine[Any]:
            return SwitchingEngine(builder, labels)

        def code_shown(self, state: State) -> str:
            return functions

        def untouched(self, states: Sequence[State]) -> Collection[str]:
            """A key that no step touches is still shown if the code names it, as a check may."""
            touched = {self._engine.last_step(state).key for state in states[1:]}
            keys = self.snapshot(states[0]).keys() - touched
            return {key for key in keys if not re.search(f"[\"']{re.escape(key)}[\"']", functions)}

        def listing(self, states: Iterable[State]) -> Listing:
            return without_unused_variables(super().listing(states))

    return Given
