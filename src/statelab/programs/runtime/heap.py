"""The objects that a program can reach: a fingerprint of them, and a way to put them back.

The walk goes through data of any kind, and through the program's own functions, classes and
modules. It stops at a library's code.
"""

import asyncio
import gc
import io
import itertools
import logging
import marshal
import random
import sys
import types
import weakref
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from contextvars import Context, ContextVar, Token
from functools import cache, lru_cache, partial
from threading import Lock, RLock
from typing import Any

from statelab.programs.runtime.source import nested_code

IsOwn = Callable[[str], bool]

_ATOMS = {type(None), bool, int, float, complex, str, bytes}
_CACHE = type(cache(len))
#: Nothing that a program does with these objects changes what it will do next.
_LEAVES = (
    asyncio.AbstractEventLoop,
    logging.Logger,
    types.CodeType,
    types.FrameType,
    types.TracebackType,
    types.GetSetDescriptorType,
    types.MemberDescriptorType,
    types.MethodDescriptorType,
    types.WrapperDescriptorType,
    weakref.ref,
    type(Lock()),
    type(RLock()),
    ContextVar,
    Token,
)
#: A fixture such as `caplog` leads to pytest's settings and session, which hold every other test.
_TEST_RUNNER = ("_pytest.config", "_pytest.main")
#: These types cannot be pickled, but all that they hold is objects, which the collector can list.
_HOLDERS = (
    _CACHE,
    types.CellType,
    types.MethodType,
    types.BuiltinFunctionType,
    types.MappingProxyType,
    classmethod,
    staticmethod,
    property,
)
#: These types keep their state in C, and take it back by `__setstate__`.
_SETTABLE = (
    io.StringIO,
    io.BytesIO,
    random.Random,
    *(type(iter(items)) for items in ([0], (0,), "a", "é")),
)
_FRAME_OF = {
    types.CoroutineType: "cr_frame",
    types.GeneratorType: "gi_frame",
    types.AsyncGeneratorType: "ag_frame",
}


class Opaque:
    """Stands for state that Python cannot show, such as that of an open file or a database."""


def fingerprint(roots: Iterable[object], is_own: IsOwn, limit: int) -> int | None:
    """A value that is equal for equal states, also across runs, or None if that is unknown."""
    parts = []
    for part, value in _walk(roots, is_own):
        parts.append(part)
        if value is Opaque or len(parts) > limit:
            return None
    return hash(marshal.dumps(parts, 2))


class Checkpoint:
    """What a function can reach now, so that each run of it can start from here."""

    def __init__(self, function: Callable[..., object], is_own: IsOwn) -> None:
        self._roots, self._is_own = [function], is_own
        walked = list(_walk(self._roots, is_own))
        self.functions = [
            value
            for _, value in walked
            if isinstance(value, types.FunctionType) and is_own(value.__code__.co_filename)
        ]
        scopes = {id(function.__globals__): function.__globals__ for function in self.functions}
        values = [*(value for _, value in walked), *scopes.values()]
        self._undo = [undo for value in values for undo in _undoing(value, is_own)]
        # Refilling a set can change its order, so the state to compare with is a restored one.
        for undo in self._undo:
            undo()
        self._parts = [part for part, _ in _walk(self._roots, is_own)]

    def restore(self) -> str | None:
        """Put everything back. If something cannot be, give the name of its type."""
        for undo in self._undo:
            undo()
        kind = None
        for before, (part, value) in zip(
            self._parts, _walk(self._roots, self._is_own), strict=False
        ):
            if part != before and marshal.dumps(part) != marshal.dumps(before):
                return kind or "value"
            if type(value) not in (*_ATOMS, tuple, list, dict, type, types.FunctionType):
                kind = type(value).__name__
        return None


def _walk(roots: Iterable[object], is_own: IsOwn) -> Iterator[tuple[Any, object]]:
    """Each object once, depth first, after a part of the fingerprint that stands for it."""
    waiting = [*roots]
    # An id is unique only while its object lives, so each object is kept beside its number.
    seen: dict[int, tuple[int, object]] = {}
    while waiting:
        value = waiting.pop()
        kind = type(value)
        if kind in _ATOMS:
            yield value, None
        elif id(value) in seen and kind is not tuple:
            yield [seen[id(value)][0]], None
        else:
            seen[id(value)] = len(seen), value
            children = _children(value, is_own)
            waiting += children
            yield (kind.__name__, len(children)), value


def _children(value: Any, is_own: IsOwn) -> list[object]:
    kind = type(value)
    if kind is list or kind is tuple:
        return [*value]
    if kind is dict or kind is Context:
        return [*value.keys(), *value.values()]
    if kind in _FRAME_OF:
        frame = getattr(value, _FRAME_OF[kind])
        return [frame.f_lasti, *_referents(value)] if frame else []
    if issubclass(kind, _LEAVES) or kind.__module__ in _TEST_RUNNER:
        return []
    if kind is types.FunctionType:
        return _function_parts(value, is_own)
    if issubclass(kind, type | types.ModuleType):
        return _namespace_parts(value, is_own)
    if issubclass(kind, asyncio.Future):
        if isinstance(value, asyncio.Task) and not value.done():
            return [value.get_coro(), value.cancelling()]
        return [value._state, value._result, value._exception]
    # The clock is no part of a state, so neither are the deadlines of these two.
    if issubclass(kind, asyncio.Handle):
        return [value.cancelled()]
    if kind is asyncio.Timeout:
        return [value.expired()]
    if kind is itertools.count:  # Python 3.14 cannot pickle one.
        return [repr(value)]
    if issubclass(kind, _HOLDERS) or kind.__name__.startswith(("FutureIter", "async_generator_")):
        return _referents(value)
    try:
        # This comes first, since `vars` may create the dict, which is part of a stream's state.
        own = vars(value) if kind.__dictoffset__ else None
        # Pickle's protocol is how Python shows the state of any object, even one written in C.
        reduced: list[Any] = [*value.__reduce_ex__(4), None, None, None]
        arguments, state, items, pairs = reduced[1:5]
        if type(state) is dict and own and state.keys() == own.keys():
            state = None
        return [kind, own, arguments, state, *(items or ()), *(pairs or ())]
    except Exception:
        # A connection to SQLite at least counts its changes.
        changes = None
        with suppress(Exception):
            changes = value.total_changes if kind.__module__ == "sqlite3" else None
        return [Opaque, vars(value) if kind.__dictoffset__ else None, changes]


def _referents(value: object) -> list[object]:
    parts = [part for part in gc.get_referents(value) if not isinstance(part, types.FrameType)]
    # A coroutine's last referent is the exception that it handles: None, or missing altogether.
    while parts and parts[-1] is None:
        parts.pop()
    return parts


def _function_parts(function: types.FunctionType, is_own: IsOwn) -> list[object]:
    parts: list[object] = [function.__qualname__, function.__closure__]
    if is_own(function.__code__.co_filename):
        scope = function.__globals__
        parts += function.__defaults__, function.__kwdefaults__, vars(function)
        parts += (scope.get(name) for name in _names_in(function.__code__))
    return parts


@lru_cache(256)
def _names_in(code: types.CodeType) -> list[str]:
    names = (name for inner in nested_code(code) for name in inner.co_names)
    return [name for name in dict.fromkeys(names) if not _is_special(name) and name[0] != "@"]


def _namespace_parts(owner: Any, is_own: IsOwn) -> list[object]:
    if not _is_own_namespace(owner, is_own):
        return [owner.__name__]
    named = [
        value
        for name, value in vars(owner).items()
        if not _is_special(name) or isinstance(value, types.FunctionType)
    ]
    return [*named, *owner.__bases__] if isinstance(owner, type) else named


def _is_own_namespace(owner: Any, is_own: IsOwn) -> bool:
    module = sys.modules.get(owner.__module__) if isinstance(owner, type) else owner
    return is_own(str(getattr(module, "__dict__", {}).get("__file__")))


def _is_special(name: str) -> bool:
    """Whether a name is one of Python's own attributes of a module or a class."""
    return name.startswith(("__", "_abc_")) and name.endswith(("__", "_impl"))


def _undoing(value: Any, is_own: IsOwn) -> Iterator[Callable[[], object]]:
    """Calls that give one object the contents that it has now."""
    kind = type(value)
    if issubclass(kind, dict | set):
        yield partial(
            _refill, value, value.update, dict(value) if isinstance(value, dict) else [*value]
        )
    elif issubclass(kind, list | deque | bytearray):
        yield partial(_refill, value, value.extend, [*value])
    elif kind is types.CellType:
        with suppress(ValueError):  # The cell's variable has no value yet.
            yield partial(setattr, value, "cell_contents", value.cell_contents)
    elif issubclass(kind, _SETTABLE):
        with suppress(Exception):  # A closed stream or a finished iterator has no state.
            yield partial(_set_state, value, value.__reduce_ex__(4)[2])
    elif kind is _CACHE and not value.cache_info().currsize:
        yield value.cache_clear
    elif issubclass(kind, type | types.ModuleType):
        if _is_own_namespace(value, is_own):
            yield partial(_rebind, value, dict(vars(value)))
    elif hasattr(kind, "__slots__"):
        for slot in (slot for base in kind.__mro__ for slot in vars(base).values()):
            if isinstance(slot, types.MemberDescriptorType) and hasattr(
                slot.__objclass__, "__slots__"
            ):
                with suppress(AttributeError):
                    yield partial(slot.__set__, value, slot.__get__(value))


def _refill(container: Any, fill: Callable[[Any], object], contents: Any) -> None:
    """Other threads may read a module's globals, so they are never empty, even for a moment."""
    if type(container) is dict:
        for key in container.keys() - contents.keys():
            del container[key]
        if [*container] == [*contents]:
            container.update(contents)
            return
    container.clear()
    fill(contents)


def _set_state(value: Any, state: object) -> None:
    with suppress(ValueError, BufferError):  # `restore` then finds that it differs.
        value.__setstate__(state)


def _rebind(owner: object, names: dict[str, object]) -> None:
    for name in vars(owner).keys() - names.keys():
        delattr(owner, name)
    for name, value in names.items():
        if vars(owner).get(name, names) is not value:
            setattr(owner, name, value)
