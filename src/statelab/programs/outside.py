"""The variables outside a world that its actors and checks can reach.

An actor is run many times over, so a change to one of these would make the verdict wrong.
"""

import sys
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from copy import copy, deepcopy
from functools import partial
from types import CellType, CodeType, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any

from statelab.core.lab import Lab
from statelab.core.params import Params
from statelab.core.values import ABSENT
from statelab.programs.world import Actor, Lock, World

#: A name for messages, and a value.
_Named = tuple[str, Any]
#: A name for messages, and a function that gives the value now.
_Variable = tuple[str, Callable[[], object]]

_CONTAINERS = (list, dict, set, deque, bytearray)


class Outside:
    def __init__(self, world: World) -> None:
        functions = [*(plain_function(a.function) for a in world._actors)]
        functions += map(plain_function, world._always + world._at_end)
        #: The files that are the program's own.
        self.files = {function.__code__.co_filename for function in functions}
        common = self._reach(("", function) for function in functions)
        given = {actor.name: self._reach([("", _call(actor))]) for actor in world._actors}
        users = Counter(key for reached in (common, *given.values()) for key in reached)
        everything = common | {key: named for one in given.values() for key, named in one.items()}

        # An argument that only one actor has is its own, and is copied each time that it starts.
        self._not_copied = {
            key: value
            for key, (_, value) in everything.items()
            if users[key] > 1 or not (isinstance(value, (*_CONTAINERS, tuple)) or _is_own(value))
        }
        self._watched: list[tuple[str, Callable[[], object], object]] = []
        for name, value in everything.values():
            if isinstance(value, _CONTAINERS):
                self._watched.append((name, partial(_itself, value), copy(value)))
            self._watched += [(part, now, now()) for part, now in self._variables(value)]

    def start(self, actor: Actor) -> Any:
        """A new coroutine of the actor."""
        function, arguments = actor.function, actor.arguments
        if isinstance(function, FunctionType) and all(id(a) in self._not_copied for a in arguments):
            return function(*arguments)
        function, arguments = deepcopy((function, arguments), dict(self._not_copied))
        return function(*arguments)

    def changed(self) -> str | None:
        """The name of a variable that is not as it was."""
        for name, read, opening in self._watched:
            if (now := read()) is not opening and now != opening:
                return name
        return None

    def _reach(self, roots: Iterable[_Named]) -> dict[int, _Named]:
        found: dict[int, _Named] = {}
        waiting = deque(roots)
        while waiting:
            name, value = waiting.popleft()
            if id(value) not in found:
                found[id(value)] = name, value
                waiting += _parts(name, value)
                waiting += ((part, now()) for part, now in self._variables(value))
        return found

    def _variables(self, value: Any) -> Iterator[_Variable]:
        """The names that an assignment could change."""
        if isinstance(value, FunctionType) and value.__code__.co_filename in self.files:
            code = value.__code__
            for name in names_in(code):
                yield name, partial(value.__globals__.get, name, ABSENT)
            for name, cell in zip(code.co_freevars, value.__closure__ or (), strict=True):
                yield name, partial(_contents, cell)
        elif _is_own(value):
            names = vars(value) if isinstance(value, type) else getattr(value, "__slots__", ())
            for name in (name for name in names if not name.startswith("__")):
                yield name, partial(_attribute, value, name)


def _parts(name: str, value: Any) -> Iterable[_Named]:
    if isinstance(value, partial):
        code = plain_function(value).__code__ if _is_python(value) else None
        names = (
            code.co_varnames[isinstance(value.func, MethodType) : code.co_argcount] if code else ()
        )
        arguments = zip((*names, *["an argument"] * len(value.args)), value.args, strict=False)
        return [(name, value.func), *arguments, *value.keywords.items()]
    if isinstance(value, MethodType):
        return [(name, value.__func__), ("self", value.__self__)]
    if isinstance(value, FunctionType):
        defaults = value.__defaults__, value.__kwdefaults__
        return [(f"a default of {value.__name__}", defaults), (value.__name__, vars(value))]
    if isinstance(value, dict | list | tuple | deque):
        return [(name, item) for item in (value.values() if isinstance(value, dict) else value)]
    if _is_own(value) and not isinstance(value, type):
        return [(name, getattr(value, "__dict__", None)), (name, type(value))]
    return ()


def _is_own(value: object) -> bool:
    """A class of the program's or an instance of one, and not a part of a library."""
    kind = value if isinstance(value, type) else type(value)
    if issubclass(kind, World | Lock | Lab | Params | ModuleType):
        return False
    is_library = kind.__module__.partition(".")[0] in sys.stdlib_module_names
    return not is_library or isinstance(value, SimpleNamespace | MethodType | partial)


def _call(actor: Actor) -> Callable[[], object]:
    return partial(actor.function, *actor.arguments)


def _is_python(function: Any) -> bool:
    return isinstance(plain_function(function), FunctionType)


def plain_function(function: Any) -> Any:
    """The `def` behind a method or a partial."""
    while isinstance(function, partial | MethodType):
        function = function.func if isinstance(function, partial) else function.__func__
    return function


def names_in(code: CodeType) -> list[str]:
    """The global names and the attributes that some code uses."""
    inner = (constant for constant in code.co_consts if isinstance(constant, CodeType))
    return [*dict.fromkeys([*code.co_names, *(name for one in inner for name in names_in(one))])]


def _itself(value: object) -> object:
    return value


def _attribute(owner: object, name: str) -> object:
    return vars(owner)[name] if isinstance(owner, type) else getattr(owner, name, ABSENT)


def _contents(cell: CellType) -> object:
    try:
        return cell.cell_contents
    except ValueError:
        return ABSENT
