"""Put a learner's answer into a challenge's program.

The answer runs with globals of its own, and only its functions are taken from there. So no name
that it defines reaches a check. That keeps an answer to the task. It is not a sandbox.
"""

import __future__

import ast
import inspect
import re
from collections.abc import Callable, Collection, Hashable
from functools import cache, cached_property, wraps
from types import CodeType, FunctionType
from typing import Any

from statelab.course.code.fstrings import for_this_python
from statelab.course.code_source import ChallengeSource, Function
from statelab.programs.mistakes import LEARNERS_FILE, Mistake, ProgramError, explain
from statelab.programs.runtime.source import Sources

_WAYS_OUT = re.compile(
    r"__\w+__|breakpoint|compile|eval|exec|(get|set|del)attr|globals|locals|open|vars"
)
_INNER_ATTRIBUTE = re.compile(r"_|(ag|cr|gi|tb)_|(start|always|at_end|get_loop|get_stack)$")
_LAZY_ANNOTATIONS = __future__.annotations.compiler_flag


class Answer:
    """A challenge's program with an answer in it, under the settings of one trial."""

    def __init__(self, source: ChallengeSource, code: str, hidden: Collection[str]) -> None:
        """The answer does not see the `hidden` names of the fixed code."""
        self._source, self._hidden = source, hidden
        self.text = source.above + code + source.below
        self.lines = range(source.first_line, source.first_line + code.count("\n"))
        if source.is_plain:  # The answer has asyncio already, and many write this line by habit.
            code = re.sub(r"(?m)^import asyncio *$", "", code)
        # Each part is compiled by itself, with its lines where the whole program has them.
        self._own = "\n" * (self.lines.start - 1) + for_this_python(code)
        self._below = "\n" * (self.lines.stop - 1) + source.below
        self._compiled: list[tuple[Sources, list[CodeType]]] = []
        try:
            _keep_to_the_task(ast.parse(self._own, LEARNERS_FILE), is_plain=source.is_plain)
            ast.parse(self.portable_text, LEARNERS_FILE)
        except (Mistake, SyntaxError, RecursionError, MemoryError) as error:
            raise ProgramError(explain(error, [LEARNERS_FILE])) from None

    @property
    def portable_text(self) -> str:
        """The whole program, in a form that this Python can parse."""
        return self._source.above + self._own[self.lines.start - 1 :] + self._source.below

    def run(
        self,
        sources: Sources,
        fixed: dict[str, Any],
        share: Callable[[Any], object],
        process: Callable[[], Hashable] | None = None,
    ) -> None:
        """Run the program in `fixed`. The answer sees `share(value)` for each value above it.

        `process` names the process that is running. With it, each process loads the answer anew.
        """
        above, answer, below = self._parts(sources)
        exec(above, fixed)
        hidden = {*self._hidden, "__builtins__"}
        given = {name: share(value) for name, value in fixed.items() if name not in hidden}

        @cache
        def loaded_by(_process: Hashable) -> dict[str, FunctionType]:
            own = {name: share(value) for name, value in given.items()}
            exec(answer, own)
            return {f.name: _like(f, own.get(f.name), self.lines.start) for f in self._functions}

        for name, function in loaded_by(None).items():
            fixed[name] = (
                _forwarding(function, name, lambda: loaded_by(process())) if process else function
            )
        exec(below, fixed)

    @cached_property
    def _functions(self) -> list[Function]:
        return self._source.functions

    def _parts(self, sources: Sources) -> list[CodeType]:
        for known, parts in self._compiled:
            if known is sources:
                return parts
        whole = sources[LEARNERS_FILE]
        # The page's Python does not evaluate annotations, so no other Python may.
        texts = (self._source.above, 0), (self._own, _LAZY_ANNOTATIONS), (self._below, 0)
        parts = [sources.add(text, LEARNERS_FILE, flags) for text, flags in texts]
        sources[LEARNERS_FILE] = whole
        self._compiled.append((sources, parts))
        return parts


def _forwarding(
    like: FunctionType, name: str, functions: Callable[[], dict[str, FunctionType]]
) -> Callable[..., object]:
    """A function that looks `name` up at each call, wherever the fixed code has stored it."""

    def call(*args: object, **keywords: object) -> Any:
        return functions()[name](*args, **keywords)

    async def call_and_wait(*args: object, **keywords: object) -> object:
        return await call(*args, **keywords)

    return wraps(like)(call_and_wait if inspect.iscoroutinefunction(like) else call)


def _keep_to_the_task(tree: ast.Module, *, is_plain: bool) -> None:
    definitions = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
    top_level = {
        n for part in tree.body if not isinstance(part, definitions) for n in ast.walk(part)
    }
    for node in ast.walk(tree):
        match node:
            case ast.Import() | ast.ImportFrom():
                given = "asyncio" if is_plain else "world"
                problem = (
                    f"Remove this line, because an answer imports nothing. It already has {given}, "
                    "Python's built-ins and the code above it. Type annotations need no import."
                )
            case ast.Attribute(ctx=ast.Store() | ast.Del()):
                problem = "An answer cannot change an attribute. Use a variable, or a key."
            case ast.Await() if node in top_level:
                problem = "Only a function that starts with async def can await."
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
    """Return `given`, if it can be called in the same way as the starter's function."""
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
