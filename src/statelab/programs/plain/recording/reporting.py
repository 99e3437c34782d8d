"""Execute a run again, with the probed code and asyncio's own methods reporting to a recorder."""

import asyncio
import builtins
import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from inspect import iscoroutinefunction
from types import BuiltinMethodType, ModuleType
from typing import Any

from statelab.core.values import ABSENT
from statelab.programs.mistakes import ProgramError
from statelab.programs.plain.loop import Loop
from statelab.programs.plain.recording.memory import SCALARS, SYNC_KINDS, WHOLE, Node, holder_of
from statelab.programs.plain.recording.probes import PROBE, Site
from statelab.programs.plain.recording.recorder import Recorder
from statelab.programs.plain.script import Plain
from statelab.programs.plain.tasks import Task
from statelab.programs.runtime.printing import Output
from statelab.programs.tree import Execution, not_repeatable

_CHANGING = {
    *("append", "appendleft", "extend", "extendleft", "insert", "add", "update", "setdefault"),
    *("pop", "popleft", "popitem", "remove", "discard", "clear", "sort", "reverse", "rotate"),
}
#: The methods of asyncio that are drawn, and the kind of event that each makes.
_SYNC_METHODS: list[tuple[type, str, str]] = [
    (asyncio.Lock, "acquire", "lock"),
    (asyncio.Lock, "release", "unlock"),
    (asyncio.Semaphore, "acquire", "lock"),
    (asyncio.Semaphore, "release", "unlock"),
    (asyncio.Event, "set", "set"),
    (asyncio.Event, "clear", "clear"),
    (asyncio.Event, "wait", "wake"),
    (asyncio.Condition, "notify", "notify"),
    (asyncio.Queue, "put_nowait", "put"),
    (asyncio.Queue, "get_nowait", "take"),
    (Task, "cancel", "cancel"),
    (Loop, "create_task", "start"),
]


def record(program: Plain, earlier: Execution, recorder: Recorder) -> None:
    """Raises `ProgramError` if the run does not repeat."""
    execution = recorder.start(earlier)
    with _reporting_to(recorder):
        program.execute(execution, Output(recorder.see_print), recorder.sources, recorder)
    if execution.schedule[: len(earlier.schedule)] != earlier.schedule:
        raise ProgramError(not_repeatable())


class _Probe:
    """What the probed code calls. Each method gives back the value that it was given."""

    def __init__(self) -> None:
        self.recorder: Recorder | None = None

    def _spend(self) -> Recorder | None:
        if (recorder := self.recorder) and recorder.budget > 0:
            recorder.budget -= 1
            return recorder
        return None

    def enter(self, site: int) -> None:
        if recorder := self._spend():
            recorder.see_entry(recorder.sources.sites[site], sys._getframe(1))

    def leave(self, site: int, value: object) -> object:
        if recorder := self.recorder:
            recorder.see_return(recorder.sources.sites[site], sys._getframe(1), value)
        return value

    def load(self, number: int, value: object, holder: Callable[[], object]) -> object:
        if (recorder := self._spend()) and (
            scope := recorder.memory.node(holder_of(holder), "scope")
        ):
            site = recorder.sources.sites[number]
            recorder.memory.learn(scope, site.name, value)
            recorder.see_read(site, scope, site.name, scope.at(site.name, recorder.memory.time))
        return value

    def store(self, number: int, value: object, holder: Callable[[], object]) -> object:
        if (recorder := self._spend()) and (
            scope := recorder.memory.node(holder_of(holder), "scope")
        ):
            site = recorder.sources.sites[number]
            _assigned(recorder, site, scope, site.name, value)
        return value

    def use(self, number: int, value: object) -> object:
        if type(value) not in SCALARS and (recorder := self._spend()):
            site = recorder.sources.sites[number]
            node = recorder.touch(site, value)
            if node and site.use != "pass" and node.kind in ("list", "set", "dict"):
                recorder.see_read(site, node, WHOLE, node)
        return value

    def on(self, number: int, owner: object) -> object:
        if type(owner) in SCALARS or not (recorder := self._spend()):
            return owner
        site = recorder.sources.sites[number]
        node = recorder.touch(site, owner)
        if node.kind in SYNC_KINDS if node else isinstance(owner, ModuleType | tuple | type):
            return owner
        return _StandIn(recorder, site, node, owner)


def _assigned(recorder: Recorder, site: Site, node: Node, key: Any, live: object) -> None:
    memory = recorder.memory
    if key not in node.parts and node.kind == "scope":
        memory.learn(node, key, memory.peek(node, key))
    memory.write(node, key, live)
    recorder.see_write(site, node, key, node.at(key, memory.time))


class _StandIn:
    """Does one operation on an object, and reports it."""

    __slots__ = ("about",)

    def __init__(self, recorder: Recorder, site: Site, node: Node | None, owner: Any) -> None:
        _ABOUT.__set__(self, (recorder, site, node, owner))

    def __getattribute__(self, name: str) -> Any:
        recorder, site, node, owner = _ABOUT.__get__(self)
        value = getattr(owner, name)
        if node and node.kind in ("list", "set", "dict") and callable(value):
            if isinstance(value, BuiltinMethodType) or node.kind == "set":
                return _reported(recorder, site, node, name, value)
        elif node and node.kind in ("object", "scope", "foreign") and _is_field(owner, name, value):
            # An instance may show the attribute of its class.
            kind = type(owner)
            if name not in node.parts and name in vars(kind) and recorder.memory.known(kind):
                node = recorder.memory.node(kind)
            recorder.memory.learn(node, name, value)
            recorder.see_read(site, node, name, node.at(name, recorder.memory.time))
        return value

    def __setattr__(self, name: str, value: object) -> None:
        recorder, site, node, owner = _ABOUT.__get__(self)
        node = node or recorder.memory.node(owner, "foreign")
        is_field = node and node.kind not in ("list", "set", "dict") and _is_field(owner, name)
        if is_field and name not in node.parts:
            recorder.memory.learn(node, name, recorder.memory.peek(node, name))
        delattr(owner, name) if value is ABSENT else setattr(owner, name, value)
        if is_field:
            _assigned(recorder, site, node, name, value)

    def __delattr__(self, name: str) -> None:
        _StandIn.__setattr__(self, name, ABSENT)

    def __getitem__(self, index: Any) -> Any:
        recorder, site, node, owner = _ABOUT.__get__(self)
        node, key = _item(recorder, node, owner, index)
        try:
            value = owner[index]
        except LookupError:
            if node:
                recorder.see_read(site, node, key)
            raise
        if node and node.kind == "list":
            position = index % len(owner) if type(index) is int else WHOLE
            node.touched.add(position)
            seen = recorder.memory.value(value) if position is not WHOLE else node
            recorder.see_read(site._replace(use="size"), node, WHOLE, seen)
        elif node:
            if key not in node.parts and node.kind == "dict":
                recorder.see_changes(site, node)  # A defaultdict has just made the item.
            recorder.memory.learn(node, key, value)
            recorder.see_read(site, node, key, node.at(key, recorder.memory.time))
        return value

    def __setitem__(self, index: Any, value: object) -> None:
        recorder, site, node, owner = _ABOUT.__get__(self)
        if value is ABSENT:
            del owner[index]
        else:
            owner[index] = value
        node, key = _item(recorder, node, owner, index)
        if node and node.kind == "list":
            recorder.memory.changes(node)
            recorder.see_write(site, node, WHOLE, method="change")
        elif node:
            _assigned(recorder, site, node, key, value)

    def __delitem__(self, index: Any) -> None:
        _StandIn.__setitem__(self, index, ABSENT)

    def __contains__(self, item: object) -> bool:
        recorder, site, node, owner = _ABOUT.__get__(self)
        is_there = item in owner
        if node and node.kind in ("list", "set", "dict"):
            recorder.see_read(site, node, recorder.memory.value(item), is_there, "in")
        return is_there


_ABOUT = vars(_StandIn)["about"]


def _is_field(owner: object, name: str, value: object = None) -> bool:
    """A property is code, and the fields that it uses report for themselves."""
    return not (callable(value) or isinstance(getattr(type(owner), name, None), property))


def _item(recorder: Recorder, node: Node | None, owner: Any, index: Any) -> tuple[Any, Any]:
    """A library's object with items, such as a session's state, is followed as a dict is."""
    if node is None and hasattr(type(owner), "__setitem__") and type(index) in SCALARS:
        node = recorder.memory.node(owner, "foreign")
    if node is None or node.kind not in ("list", "dict", "foreign"):
        return None, None
    key = WHOLE if node.kind == "list" else recorder.memory.value(index)
    return node, (key,) if node.kind == "foreign" else key


def _reported(
    recorder: Recorder, site: Site, node: Node, name: str, method: Callable[..., Any]
) -> Callable[..., Any]:
    """A method of a list, a set or a dict."""
    memory = recorder.memory

    def call(*arguments: Any, **options: Any) -> Any:
        if not recorder.budget:
            return method(*arguments, **options)
        given = memory.value(arguments[-1 if name == "insert" else 0]) if arguments else ABSENT
        is_keyed = name in ("get", "pop", "setdefault", "add", "remove", "discard")
        key = given if arguments and is_keyed and node.kind != "list" else WHOLE
        if name not in _CHANGING or (node.kind == "dict" and is_keyed):
            seen = node.at(key, memory.time) if node.kind == "dict" and is_keyed else node
            recorder.see_read(site, node, key, seen)
        try:
            result = method(*arguments, **options)
        except (LookupError, ValueError):
            recorder.see_read(site, node, WHOLE, node)
            raise
        if name in _CHANGING and node.kind == "dict":
            recorder.see_changes(site, node)
        elif name in _CHANGING and (memory.changes(node) or name == "add"):
            item = memory.value(result) if name.startswith("pop") else given
            recorder.see_write(site, node, key, item, name)
        return result

    return call if isinstance(node.live, list | deque | set | dict) else method


_PROBE = _Probe()
setattr(builtins, PROBE, _PROBE)


@contextmanager
def _reporting_to(recorder: Recorder) -> Iterator[None]:
    originals = [(kind, name, vars(kind)[name]) for kind, name, _ in _SYNC_METHODS]
    for kind, name, event in _SYNC_METHODS:
        setattr(kind, name, _reporting(vars(kind)[name], event))
    outer, _PROBE.recorder = _PROBE.recorder, recorder
    try:
        yield
    finally:
        _PROBE.recorder = outer
        for kind, name, method in originals:
            setattr(kind, name, method)


def _reporting(method: Callable[..., Any], event: str) -> Callable[..., Any]:
    def report(owner: object, arguments: tuple[Any, ...], result: object) -> object:
        if _PROBE.recorder:
            value = arguments[0] if event == "put" else result
            _PROBE.recorder.see_sync(event, owner, value, sys._getframe(2))
        return result

    async def waiting(owner: object) -> object:
        return report(owner, (), await method(owner))

    def at_once(owner: object, *arguments: Any, **options: Any) -> object:
        given = (*arguments, *options.values())
        return report(owner, given, method(owner, *arguments, **options))

    return wraps(method)(waiting if iscoroutinefunction(method) else at_once)
