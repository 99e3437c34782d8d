"""A program in plain asyncio: a script, or an `async` function that a test has given."""

import asyncio
import inspect
import sys
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from math import isfinite
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from statelab.core.errors import StatelabError
from statelab.core.jsontext import JsonObject
from statelab.core.words import listing, shorten
from statelab.programs.engine import Failure
from statelab.programs.environment import Environment, Halt
from statelab.programs.heap import Checkpoint
from statelab.programs.loop import Observer, Scheduler
from statelab.programs.mistakes import Line, Mistake, ProgramError, cause, explain, raised_at
from statelab.programs.printing import SILENCE, Output
from statelab.programs.source import Sources, is_own_file
from statelab.programs.tree import Execution, Tree
from statelab.programs.watchdog import OUT_OF_MEMORY


class NothingToCheckError(ProgramError):
    """The script has run to its end, and never started asyncio."""


class Asyncio(Tree):
    def __init__(self, sources: Sources, output: Output = SILENCE) -> None:
        """Only the first execution prints to `output`."""
        super().__init__()
        self.sources, self._output = sources, output
        #: Whether any execution has started asyncio.
        self.has_loop = False

    def start(self, sources: Sources, scope: dict[str, Any]) -> None:
        """Run the program from its top to its end. A script keeps its globals in `scope`."""
        raise NotImplementedError

    def execute(self, execution: Execution) -> None:
        output, self._output = self._output, SILENCE
        self.observe(execution, self.sources, output, None)

    def observe(
        self, execution: Execution, sources: Sources, output: Output, observer: Observer | None
    ) -> None:
        """Execute the program once, as it is compiled in `sources`."""
        environment = Environment(sources, output)
        scheduler = Scheduler(environment, execution, observer)
        with environment, self._scope() as scope, scheduler:
            escaped = None
            try:
                self.start(sources, scope)
            except BaseException as error:
                escaped = error
            execution.failure = _verdict(scheduler, escaped)
            execution.values = _measured(environment)
            if observer:
                observer.see_end(scheduler, scope)
            # What the unfinished tasks do as they are unwound is no part of the run.
            environment.output, environment.is_halted = SILENCE, True
            self.asserted |= environment.asserted
        self.has_loop |= bool(scheduler.tasks)
        self.used_chance |= environment.used_chance
        if execution.is_cut and not self.cut_because:
            self.cut_because = _why_cut(environment)

    @contextmanager
    def _scope(self) -> Iterator[dict[str, Any]]:
        yield {}

    def caveats(self) -> list[str]:
        written = self._asserts()
        if not (written or self.asserted):
            return ["The program has no assert. This shows only that no schedule deadlocks or raises."]
        unreached = sorted(written - self.asserted)
        if not self.asserted:
            message = "No schedule reaches this assert, so nothing was checked. Call its function."
            raise ProgramError(Mistake.at(unreached[0], message))
        lines = listing(str(line.number) for line in unreached[:5])
        return [f"No schedule reaches the assert on line {lines}."] if unreached else []

    def _asserts(self) -> set[Line]:
        """The asserts that the program's author expects to run."""
        raise NotImplementedError


class Script(Asyncio):
    """It runs as `__main__`, and imports its own modules afresh."""

    def __init__(self, text: str, file: str, folder: Path | None, output: Output = SILENCE) -> None:
        super().__init__(Sources(folder), output)
        self.file = file
        try:
            self.sources.add_program(text, file)
        except (Mistake, SyntaxError, RecursionError, MemoryError) as error:
            raise ProgramError(explain(error, [file])) from None

    def start(self, sources: Sources, scope: dict[str, Any]) -> None:
        # Code with an await at its top level, as a notebook allows, gives a coroutine.
        if waiting := eval(sources[self.file].code, scope):
            asyncio.run(waiting)

    @contextmanager
    def _scope(self) -> Iterator[dict[str, Any]]:
        module = ModuleType("__main__")
        module.__file__ = self.file
        outer = sys.modules["__main__"], sys.argv
        sys.modules["__main__"], sys.argv = module, [self.file]
        try:
            yield vars(module)
        finally:
            vars(module).clear()  # Its objects end here, and not during some later run.
            sys.modules["__main__"], sys.argv = outer

    def _asserts(self) -> set[Line]:
        return set(self.sources[self.file].asserts)


class Function(Asyncio):
    """Its module cannot be imported again, since that would undo the fakes that a test has put in.

    So all that the function can reach is put back as it was after each run.
    """

    def __init__(self, function: Callable[[], Coroutine[Any, Any, object]]) -> None:
        super().__init__(Sources())
        self._function, self._code = function, plain_function(function).__code__
        home = self._code.co_filename
        self._checkpoint = Checkpoint(function, lambda file: file == home or is_own_file(file))
        self._originals = {own: own.__code__ for own in self._checkpoint.functions}
        for own in self._originals:
            self.sources.add_file_of(own)

    def start(self, sources: Sources, scope: dict[str, Any]) -> None:
        for own, code in self._originals.items():
            own.__code__ = sources.twin_of(code)
        asyncio.run(self._function())

    def observe(self, *arguments: Any) -> None:  # type: ignore[override]
        try:
            super().observe(*arguments)
        finally:
            for own, code in self._originals.items():
                own.__code__ = code
            lasting = self._checkpoint.restore()
        if lasting:
            raise StatelabError(
                f"{self._code.co_name} changes a {lasting} that outlives it, and statelab cannot put "
                "that back for the next run. Create it inside the function, or check a whole file."
            )

    def _asserts(self) -> set[Line]:
        file = self._code.co_filename
        own = {number for *_, number in self._code.co_lines()}
        return {line for line in self.sources[file].asserts if line.number in own}


def plain_function(function: Any) -> FunctionType:
    """The `def` behind a method, a partial or a decorator."""
    while inner := getattr(function, "func", None) or getattr(function, "__func__", None):
        function = inner
    found: FunctionType = inspect.unwrap(function)
    return found


def _verdict(scheduler: Scheduler, escaped: BaseException | None) -> Failure | None:
    environment = scheduler.environment
    if isinstance(escaped, SystemExit) and not escaped.code:
        escaped = None
    # asyncio clears this flag when someone asks a task for its exception.
    unheard = [task._exception for task in scheduler.tasks if task._log_traceback]  # type: ignore[attr-defined]
    errors = [e for e in (escaped, *unheard, *scheduler.logged) if e and not isinstance(e, Halt)]
    failure = environment.failure
    # A task that has died is the cause of whatever waits for it in vain.
    if not errors or environment.mistake or (failure and failure.verdict == "failed"):
        return failure
    error = errors[0]
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    line = raised_at(error, environment.sources)
    if isinstance(error, MemoryError):
        raise Mistake.at(line, OUT_OF_MEMORY)
    if not scheduler.tasks or isinstance(error, SyntaxError | ImportError) and error is escaped:
        raise explain(error, environment.sources)
    if isinstance(error, AssertionError):
        return Failure("failed", shorten(str(error).partition("\n")[0], 300) or cause(error), line)
    nobody = "" if errors[0] is escaped else " Nobody awaits the task that raised it."
    return Failure("raised", f"{cause(error).rstrip('.')}.{nobody}" if nobody else cause(error), line)


def _measured(environment: Environment) -> JsonObject:
    """What the last assert compared, if that is a number or a word. The chart is drawn by it."""
    code, value = environment.measured or ("", None)
    if type(value) is float and isfinite(value):
        value = round(value, 3)
    elif not (type(value) in (int, bool, str) and len(str(value) if type(value) is str else hex(value)) <= 16):  # type: ignore[arg-type]
        return {}
    return {shorten(code, 40): value}


def _why_cut(environment: Environment) -> str:
    if environment.waiting_loop:
        file, number = environment.waiting_loop
        place = f"line {number}" if len(environment.sources) == 1 else f"{file}:{number}"
        return f"The loop at {place} can go round any number of times while the other tasks wait."
    return "A run has more than 1,000 steps, and only the first 1,000 can be put in other orders."
