"""The text of a program that builds the same world as a lab's model, with nothing of the lab.

"Edit this code" needs it for a lab whose `world()` is ordinary Python. Such a lab chooses its
functions and their arguments by its settings, so it has no file that could be shown as it is.
"""

import ast
import inspect
import json
import re
from collections.abc import Iterator
from itertools import chain
from types import FunctionType, ModuleType
from typing import Any

from statelab.core.errors import StatelabError
from statelab.core.params import Params
from statelab.programs.listing import source_of, with_helpers
from statelab.programs.worlds.world import World

_SETTING = re.compile(r"(?<![\w.])(self\.params|\w+)\.(\w+)")


class _NeedsTheLab(StatelabError):  # noqa: N818
    """The code uses something that a few lines of text cannot make."""


def standalone_text(world: World) -> str | None:
    """The program's text, or None if it cannot be written.

    The actors and checks may use only plain data, settings, modules and each other.
    """
    try:
        return _Writer(world).text()
    except _NeedsTheLab:
        return None


def without_annotations(line: str) -> str:
    """A line of code as the program has it. Only a function's first line differs."""
    if not line.startswith(("def ", "async def ")) or not line.endswith(":"):
        return line
    return _bare(f"{line}\n    pass").partition("\n")[0]


class _Writer:
    def __init__(self, world: World) -> None:
        self._world = world
        self._bound: dict[str, object] = {"world": world}
        self._imports = ["from statelab import World"]
        self._constants: list[str] = []
        self._functions: list[str] = []

    def text(self) -> str:
        world, starts, checks = self._world, [], list[str]()
        for name, function, arguments, crashes in world._actors:
            given = [*map(self._spelled, (name, function, *arguments))]
            starts.append(_call("world.start", given + [f"crashes={crashes}"] * bool(crashes)))
        for kind, declared in (("always", world._always), ("at_end", world._at_end)):
            checks += (f"@world.{kind}\n{self._definition(check)}" for check in declared)
        values = {key: json.loads(text) for key, text in world._opening.items()}
        opening = [
            f"{key}={self._spelled(value)}" if key.isidentifier() else f"**{ {key: value}!r}"
            for key, value in values.items()
        ]
        top = "\n".join([*sorted(self._imports, key=lambda line: "statelab" in line), ""])
        top = "\n".join([top, *self._constants, _call("world = World", opening)])
        return "\n\n\n".join([top, *self._functions, "\n".join(starts), *checks]) + "\n"

    def _spelled(self, value: Any) -> str:
        if value is self._world:
            return "world"
        if isinstance(value, FunctionType):
            self._bind(value.__name__, value)
            return value.__name__
        try:
            if ast.literal_eval(text := repr(value)) != value:
                raise _NeedsTheLab(text)
        except (ValueError, SyntaxError):
            raise _NeedsTheLab(type(value).__name__) from None
        return text if '"' in text or "\\" in text else text.replace("'", '"')

    def _bind(self, name: str, value: Any) -> None:
        """Give a name its value at the program's top level."""
        if name in self._bound:
            if self._bound[name] != value:
                raise _NeedsTheLab(name)
            return
        self._bound[name] = value
        if isinstance(value, ModuleType):
            alias = "" if value.__name__ == name else f" as {name}"
            self._imports.append(f"import {value.__name__}{alias}")
        elif isinstance(value, FunctionType) and value.__name__ == name:
            self._functions.append(self._definition(value))
        elif isinstance(value, FunctionType):
            self._functions.append(f"{name} = {self._spelled(value)}")
        else:
            self._constants.append(f"{name} = {self._spelled(value)}")

    def _definition(self, function: Any) -> str:
        """A function's text, with each setting's name replaced by the setting's value."""
        if not (isinstance(function, FunctionType) and function.__name__.isidentifier()):
            raise _NeedsTheLab("a method or a lambda")
        scope = {**function.__globals__, **inspect.getclosurevars(function).nonlocals}

        def setting(found: re.Match[str]) -> str:
            name, _, inner = found[1].partition(".")
            owner = getattr(scope.get(name), inner, None) if inner else scope.get(name)
            is_setting = isinstance(owner, Params) and found[2] in type(owner).model_fields
            return self._spelled(getattr(owner, found[2])) if is_setting else found[0]

        text = _SETTING.sub(setting, _bare("\n".join(source_of(function).values())))
        code = function.__code__
        for name in dict.fromkeys(_names(text)):
            is_local = name in (*code.co_varnames, *code.co_cellvars)
            if name in scope and not is_local:
                self._bind(name, scope[name])
        return text


def _names(text: str) -> Iterator[str]:
    return (node.id for node in ast.walk(_parsed(text)) if isinstance(node, ast.Name))


def _parsed(text: str) -> Any:
    try:
        return ast.parse(text).body[0]
    except (SyntaxError, IndexError):
        raise _NeedsTheLab("its text") from None


def _bare(text: str) -> str:
    """A function without decorators or the annotations of its first line, which need imports."""
    function, lines = _parsed(text), text.split("\n")
    for node in ast.walk(function.args):
        if isinstance(node, ast.arg):
            node.annotation = None
    body = function.body[0].lineno - 1
    if body < function.lineno:
        raise _NeedsTheLab("a function of one line")
    while lines[body - 1].lstrip().startswith("#"):
        body -= 1
    kind = "async def" if isinstance(function, ast.AsyncFunctionDef) else "def"
    return "\n".join([f"{kind} {function.name}({ast.unparse(function.args)}):", *lines[body:]])


def _call(name: str, arguments: list[str]) -> str:
    line = f"{name}({', '.join(arguments)})"
    return (
        line
        if len(line) <= 80
        else "\n    ".join([f"{name}(", *(f"{a}," for a in arguments)]) + "\n)"
    )


def functions_text(world: World) -> str:
    """The text of a world's actors and checks alone."""
    roots = [*(actor.function for actor in world._actors), *world._always, *world._at_end]
    functions = dict.fromkeys(chain.from_iterable(map(with_helpers, roots)))
    return "\n\n\n".join("\n".join(source_of(function).values()) for function in functions) + "\n"
