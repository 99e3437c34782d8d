"""Build a program's world afresh, from its file or with a function."""

import ast
import linecache
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import TYPE_CHECKING, Any

from statelab.core.errors import quote
from statelab.programs.listing import SOURCE, source_of
from statelab.programs.mistakes import Line, Mistake, ProgramError, explain, raised_at
from statelab.programs.runtime.hooks import Halt
from statelab.programs.runtime.printing import SILENCE, Output
from statelab.programs.runtime.source import Source, Sources, is_own_file
from statelab.programs.runtime.values import plain_function
from statelab.programs.worlds.actors import Findings, WorldEnvironment
from statelab.programs.worlds.idle_checks import (
    caveats_of,
    refuse_unused_checks,
    refuse_unused_locks,
)
from statelab.programs.worlds.isolation import Isolation
from statelab.programs.worlds.reach import Reach, is_standard_module
from statelab.programs.worlds.world import World

if TYPE_CHECKING:
    from statelab.programs.runtime.heap import Checkpoint

_NO_ACTOR = "world has no actor. Add one with world.start(name, function, *args)."


class Builder(ABC):
    """The code of a program that has a world."""

    def __init__(self, folder: Path | None = None) -> None:
        self.sources, self.findings = Sources(folder), Findings()

    @abstractmethod
    def build(self) -> World:
        """Run the code that makes the world. The caller has entered an environment."""

    def environment(self, output: Output = SILENCE) -> WorldEnvironment:
        return WorldEnvironment(self.sources, self.findings, output)

    def first_world(self, output: Output = SILENCE) -> World:
        """A world that is kept beyond its environment. Raises `ProgramError`."""
        with self.environment(output) as environment:
            return self._built_in(environment)
        raise AssertionError("An environment that halts a build raises its mistake.")

    @contextmanager
    def afresh(self, environment: WorldEnvironment) -> Iterator[World]:
        """A world for one execution."""
        try:
            yield self._built_in(environment)
        finally:
            environment.close_actors()

    @contextmanager
    def rewritten(self, functions: Iterable[FunctionType]) -> Iterator[None]:
        """Give some functions the code that statelab can follow, unless they have it already."""
        yield

    def require_afresh(self, reason: str) -> None:
        """Called before the program is re-executed, with why it cannot take the shortcut."""
        return

    def own_code(self, function: FunctionType) -> CodeType | None:
        """A function's code, if it is the program's. Those that `dataclass` writes have no file."""
        file, scope = function.__code__.co_filename, function.__globals__
        is_in_a_lab = "__shown_as__" in scope
        is_own = is_in_a_lab or file.startswith("<") or is_own_file(file)
        is_own &= not is_standard_module(scope.get("__name__"))
        return function.__code__ if is_own or file in self.sources else None

    def caveats(self, world: World) -> list[str]:
        """What a complete check with no failure does not show. Raises if a check cannot fail."""
        checks = world._always + world._at_end
        return caveats_of(checks, self.sources, self.own_code, self.findings.asserted)

    def _built_in(self, environment: WorldEnvironment) -> World:
        try:
            world = self.build()
        except (Halt, KeyboardInterrupt):
            raise
        except BaseException as error:
            if isinstance(error, RuntimeError) and str(error).startswith("asyncio.run()"):
                message = "Leave out asyncio.run. With a World, world.start adds each actor."
                environment.stop(message, raised_at(error, self.sources))
            environment.refuse_error(error)
        if environment.is_halted:
            raise Halt
        return world


class WorldFile(Builder):
    """A file that makes a world. It does not run as `__main__`."""

    def __init__(self, text: str, file: str, folder: Path | None = None) -> None:
        super().__init__(folder)
        self.text, self.file = text, file
        #: The globals of the latest build.
        self.scope: dict[str, Any] = {}
        try:
            self.compile()
            refuse_unused_locks(ast.parse(text, file), file)
        except (Mistake, SyntaxError, RecursionError, MemoryError) as error:
            raise ProgramError(explain(error, [file])) from None
        if "asyncio" in text:  # The environment must stand in for its loop from the first line on.
            import_module("asyncio")

    def compile(self) -> None:
        self.sources.add_program(self.text, self.file)
        refuse_unused_checks(ast.parse(self.text, self.file), self.file)

    def execute(self, scope: dict[str, Any]) -> None:
        if waiting := eval(self.sources[self.file].code, scope):
            waiting.close()
            raise Mistake(
                "Only an actor can await. Move this into an async def.",
                self._line_with("await "),
                file=self.file,
            )

    def build(self) -> World:
        module = sys.modules["statelab_program"] = ModuleType("statelab_program")
        scope = self.scope = vars(module)
        scope.update({SOURCE: self.text, "__file__": self.file})
        self.execute(scope)
        worlds = [value for value in scope.values() if isinstance(value, World)]
        named = scope.get("world")
        world = named if isinstance(named, World) else worlds[0] if len(worlds) == 1 else None
        if world and world._actors:
            return world
        message = "This program has no world. At the top level, write: world = World(total=0)"
        if world:
            hint = ' Code under if __name__ == "__main__" is not run.'
            message = f"This {_NO_ACTOR}{hint if '__main__' in self.text else ''}"
        raise Mistake(message, self._line_with("World("), file=self.file)

    @contextmanager
    def afresh(self, environment: WorldEnvironment) -> Iterator[World]:
        try:
            with super().afresh(environment) as world:
                yield world
        finally:
            self.scope.clear()  # The file's objects are freed here, and not during a later run.

    def _line_with(self, words: str) -> int:
        lines = enumerate(self.text.split("\n"), 1)
        return next((number for number, text in lines if words in text.partition("#")[0]), 1)


class WorldFunction(Builder):
    """A function that returns a new world, such as a lab's `world`.

    Its module is not imported again. What it can reach there is put back after each execution.
    """

    def __init__(self, function: Callable[[], World]) -> None:
        super().__init__()
        self._function = function
        self._checkpoint: Checkpoint | None = None
        self._add_file_of(plain_function(function))
        self._functions = Reach([plain_function(function)], self.own_code).functions

    def build(self) -> World:
        with self.rewritten(self._functions):
            return self._checked(self._function())

    def _checked(self, world: World) -> World:
        if not isinstance(world, World):
            name = plain_function(self._function).__name__
            raise Mistake(f"{name}() returned {quote(world)}. Return the World.")
        if not world._actors:
            raise Mistake(f"The {_NO_ACTOR}")
        for function in (*(a.function for a in world._actors), *world._always, *world._at_end):
            self._add_file_of(plain_function(function))
        return world

    def _built_in(self, environment: WorldEnvironment) -> World:
        """An exception in the function is the caller's to report, with its traceback."""
        return self.build()

    def caveats(self, world: World) -> list[str]:
        for function in self._functions[:1]:
            code = function.__code__
            with suppress(SyntaxError):  # The text of a lambda may be no whole statement.
                tree = ast.parse("\n".join(source_of(function).values()))
                for statement in ast.increment_lineno(tree, code.co_firstlineno - 1).body:
                    refuse_unused_checks(statement, code.co_filename)
        return super().caveats(world)

    def require_afresh(self, reason: str) -> None:
        # This imports asyncio, which is slow.
        from statelab.programs.runtime.heap import Checkpoint

        def is_own(file: str) -> bool:
            return file in self.sources or is_own_file(file)

        self._checkpoint = Checkpoint(plain_function(self._function), is_own)

    @contextmanager
    def afresh(self, environment: WorldEnvironment) -> Iterator[World]:
        assert self._checkpoint
        try:
            with (
                super().afresh(environment) as world,
                self.rewritten(Isolation(world, self.own_code).reach.functions),
            ):
                yield world
        finally:
            lasting = self._checkpoint.restore()
        if lasting:
            code = plain_function(self._function).__code__
            raise Mistake.at(
                Line(code.co_filename, code.co_firstlineno),
                f"A run changes a {lasting} that outlives it, and statelab cannot put that back. "
                f"Create it inside {code.co_name}().",
            )

    @contextmanager
    def rewritten(self, functions: Iterable[FunctionType]) -> Iterator[None]:
        originals = {function: function.__code__ for function in functions}
        try:
            for function, code in originals.items():
                function.__code__ = self.own_code(function) or code
            yield
        finally:
            for function, code in originals.items():
                function.__code__ = code

    def own_code(self, function: FunctionType) -> CodeType | None:
        code = super().own_code(function)
        if code is None or (code.co_filename == "<string>" and code.co_name.startswith("__")):
            return code
        self._add_file_of(function)
        return self.sources.twin_of(code)

    def _add_file_of(self, function: FunctionType) -> None:
        file, scope = function.__code__.co_filename, function.__globals__
        if file not in self.sources:
            text = scope.get(SOURCE) or "".join(linecache.getlines(file, scope))
            if sys.flags.optimize and not text and "__shown_as__" not in scope:
                raise ProgramError(Mistake("Python's -O drops each assert. Run without it."))
            self.sources[file] = _compiled(text, file)


class GivenWorld(WorldFunction):
    """A world that is built already. It cannot be made afresh, so it must take the shortcut."""

    def __init__(self, world: World) -> None:
        Builder.__init__(self)
        self._world, self._functions = world, []

    def build(self) -> World:
        return self._checked(self._world)

    def require_afresh(self, reason: str) -> None:
        raise ProgramError(
            Mistake(
                f"This world's code {reason}, so each run needs a new world. In place of the "
                "World, give the path of its file, or a function that builds it."
            )
        )


@lru_cache(16)
def _compiled(text: str, file: str) -> Source:
    """A lab builds a world for each change of its settings, always from the same files."""
    sources = Sources()
    sources.add(text, file)
    return sources[file]
