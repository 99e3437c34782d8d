"""A program in plain asyncio: a script, or an `async` function that a test has given."""

import asyncio
import inspect
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Coroutine, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import copy_context
from math import isfinite
from pathlib import Path
from types import ModuleType
from typing import Any

from statelab.core.jsontext import JsonObject
from statelab.core.words import shorten
from statelab.programs.mistakes import (
    Failure,
    Line,
    Mistake,
    ProgramError,
    explain,
    failure_from,
    first_of,
)
from statelab.programs.plain.loop import Observer
from statelab.programs.plain.scheduler import Scheduler
from statelab.programs.plain.threads import pools_at_once
from statelab.programs.runtime.environment import Environment
from statelab.programs.runtime.heap import Checkpoint
from statelab.programs.runtime.hooks import Halt
from statelab.programs.runtime.printing import SILENCE, Output
from statelab.programs.runtime.source import Site, Sources, is_own_file, nested_code
from statelab.programs.runtime.values import plain_function
from statelab.programs.runtime.watchdog import OUT_OF_MEMORY
from statelab.programs.tree import Execution


class Plain(ABC):
    """The code of a program in plain asyncio, and how to run it afresh."""

    sources: Sources

    @abstractmethod
    def afresh(self, sources: Sources) -> AbstractContextManager[dict[str, Any]]:
        """Set up one run of the code as `sources` has compiled it. Gives the program's globals."""

    @abstractmethod
    def start(self, sources: Sources, scope: dict[str, Any]) -> None:
        """Run the program from its top to its end."""

    @abstractmethod
    def asserts(self) -> set[Site]:
        """The asserts that the program's author expects to run."""

    def measure(self, environment: Environment, scope: dict[str, Any]) -> JsonObject:
        """The values that measure a run which has just ended."""
        return _measured(environment)

    def execute(
        self,
        execution: Execution,
        output: Output = SILENCE,
        sources: Sources | None = None,
        observer: Observer | None = None,
    ) -> Scheduler:
        """Run the program once. An observer may bring `sources` that report more of its work."""
        sources = self.sources if sources is None else sources
        environment = Environment(sources, output)
        scheduler = Scheduler(environment, execution, observer)
        with environment, self.afresh(sources) as scope, pools_at_once(), scheduler:
            escaped = None
            if observer:
                observer.see_start(scheduler, scope)
            try:
                copy_context().run(self.start, sources, scope)
            except BaseException as error:
                escaped = error
            execution.failure = _verdict(scheduler, escaped)
            execution.values = self.measure(environment, scope)
            if observer:
                observer.see_end(scheduler, scope)
            # What the unfinished tasks do as they are unwound is no part of the run.
            environment.output, environment.is_halted = SILENCE, True
            escaped = None  # The traceback refers to this frame, which makes a cycle.
        return scheduler


class Script(Plain):
    """A program in a file. It runs as `__main__`, and imports its own modules afresh."""

    def __init__(self, text: str, file: str, folder: Path | None = None) -> None:
        self.sources, self.file = Sources(folder), file
        try:
            self.sources.add_program(text, file)
        except (Mistake, SyntaxError, RecursionError, MemoryError) as error:
            raise ProgramError(explain(error, [file])) from None

    @contextmanager
    def afresh(self, sources: Sources) -> Iterator[dict[str, Any]]:
        module = ModuleType("__main__")
        module.__file__ = self.file
        outer = sys.modules["__main__"], sys.argv
        sys.modules["__main__"], sys.argv = module, [self.file]
        try:
            yield vars(module)
        finally:
            vars(module).clear()  # The module's objects are freed here, and not during a later run.
            sys.modules["__main__"], sys.argv = outer

    def start(self, sources: Sources, scope: dict[str, Any]) -> None:
        # Code with an await at its top level, as a notebook allows, gives a coroutine.
        if waiting := eval(sources[self.file].code, scope):
            asyncio.run(waiting)

    def asserts(self) -> set[Site]:
        return set(self.sources[self.file].asserts)


class Function(Plain):
    """A program that is an `async` function. Its module is not imported again, since that would
    undo a test's fakes.

    Instead, all that the function can reach is put back as it was after each run.
    """

    def __init__(self, function: Callable[[], Coroutine[Any, Any, object]]) -> None:
        self.sources, self._function = Sources(), function
        self._code = plain_function(function).__code__
        try:
            inspect.signature(function).bind()
        except TypeError as error:
            message = f"A program takes no arguments, but {self._code.co_name} does: {error}."
            raise ProgramError(Mistake(message)) from None
        home = self._code.co_filename
        self._checkpoint = Checkpoint(function, lambda file: file == home or is_own_file(file))
        self._originals = {own: own.__code__ for own in self._checkpoint.functions}
        for own in self._originals:
            self.sources.add_file_of(own)

    @contextmanager
    def afresh(self, sources: Sources) -> Iterator[dict[str, Any]]:
        for own, code in self._originals.items():
            own.__code__ = sources.twin_of(code)
        try:
            yield plain_function(self._function).__globals__
        finally:
            for own, code in self._originals.items():
                own.__code__ = code
            lasting = self._checkpoint.restore()
        if lasting:
            raise Mistake.at(
                Line(self._code.co_filename, self._code.co_firstlineno),
                f"This changes a {lasting} that outlives it, and statelab cannot put that back for "
                "the next run. Create it inside the function, or check a whole file.",
            )

    def start(self, sources: Sources, scope: dict[str, Any]) -> None:
        asyncio.run(self._function())

    def asserts(self) -> set[Site]:
        own = {number for code in nested_code(self._code) for *_, number in code.co_lines()}
        return {site for site in self.sources[self._code.co_filename].asserts if site[1] in own}


def _verdict(scheduler: Scheduler, escaped: BaseException | None) -> Failure | None:
    environment = scheduler.environment
    if isinstance(escaped, SystemExit) and not escaped.code:
        escaped = None
    # asyncio clears this flag when someone asks a task for its exception.
    unheard = [task._exception for task in scheduler.tasks if task._log_traceback]
    errors = [e for e in (escaped, *unheard, *scheduler.logged) if e and not isinstance(e, Halt)]
    failure = environment.failure
    # A task that has raised is reported first, since it causes other tasks to wait for ever.
    if not errors or environment.mistake or (failure and failure.verdict == "failed"):
        return failure
    error = first_of(errors[0])
    failure = failure_from(error, environment.sources)
    if isinstance(error, MemoryError):
        raise Mistake.at(failure.line, OUT_OF_MEMORY)
    if not scheduler.tasks or (isinstance(error, SyntaxError | ImportError) and error is escaped):
        raise explain(error, environment.sources)
    if failure.verdict == "failed" or errors[0] is escaped:
        return failure
    message = f"{failure.message.rstrip('.')}. Nobody awaits the task that raised it."
    return failure._replace(message=message)


def _measured(environment: Environment) -> JsonObject:
    """The value that the last assert compared, if it is a number or a word, for the chart."""
    code, value = environment.measured or ("", None)
    match value:
        case bool() | int() if type(value) in (bool, int) and abs(value) < 10**15:
            return {shorten(code, 40): value}
        case float() if isfinite(value):
            return {shorten(code, 40): round(value, 3)}
        case str() if type(value) is str and len(value) <= 20:
            return {shorten(code, 40): value}
    return {}
