"""Keeps what each task does in each step of a run, as the loop and the probed code report it."""

import asyncio
import sys
from collections.abc import Callable, Mapping
from contextvars import Context
from dataclasses import dataclass, field
from functools import partial
from types import FrameType, ModuleType
from typing import Any, NamedTuple

from statelab.core.values import ABSENT
from statelab.programs.mistakes import Line, cause, first_of, raised_at
from statelab.programs.plain.calls import Call, Wait
from statelab.programs.plain.loop import Loop
from statelab.programs.plain.recording.memory import SYNC_KINDS, WHOLE, Memory, Node
from statelab.programs.plain.recording.probes import Function, ProbedSources, Site
from statelab.programs.plain.tasks import Tasks, frames_of
from statelab.programs.runtime.hooks import hooks
from statelab.programs.tree import Execution

#: After this many reports in one step, the rest of the step runs unobserved.
_MOST_REPORTS = 3_000

#: The name of the code that runs after `asyncio.run`. No task can have it.
TOP_LEVEL = "<module>"


class Standing(NamedTuple):
    """A task between two steps."""

    line: Line | None = None
    #: The innermost function of the program's own.
    function: str = ""
    variables: Mapping[str, Any] = {}
    #: A kind of wait, a method such as "Lock.acquire", or else "finished", "cancelled" or "raised".
    state: str = "new"
    #: The node, or the actors, that it waits for.
    awaited: Any = None


@dataclass(eq=False)
class Actor:
    """A task, or the work that one gives to a thread."""

    parent: "Actor | None"
    #: Its name in a schedule, which it has only if it runs code of the program's own.
    name: str = ""
    #: The functions that it ran, from the first, and the arguments of that one.
    functions: dict[int, Function] = field(default_factory=dict)
    arguments: dict[str, str] = field(default_factory=dict)
    standings: dict[int, Standing] = field(default_factory=dict)

    def standing(self, step: int) -> Standing:
        return next((s for n, s in reversed(self.standings.items()) if n <= step), Standing())


@dataclass(eq=False, slots=True)
class Event:
    kind: str
    #: None for a callback.
    actor: Actor | None
    line: Line | None
    time: int
    node: Node | None = None
    key: Any = WHOLE
    #: What was read, added, printed or returned, or the actor that was started or cancelled.
    value: Any = ABSENT
    #: The method that made the change, or "in". It is empty for an assignment or a plain read.
    method: str = ""
    site: Site | None = None
    step: int = 0
    #: Whether a write read the value on the same line, as `+=` does.
    is_update: bool = False


class Recorder:
    """The observer of one run."""

    def __init__(
        self,
        sources: ProbedSources,
        snapshot: Callable[[dict[str, Any]], Any] = lambda scope: None,
    ) -> None:
        """`snapshot` is given the program's globals before the first step, and after each."""
        self.sources, self._snapshot = sources, snapshot
        self.memory = Memory(self._is_own)
        self.actors: list[Actor] = []
        self.events: list[Event] = []
        #: By step: the memory's time at its end, and what `snapshot` gave.
        self.times: dict[int, int] = {0: 0}
        self.snapshots: dict[int, Any] = {}
        #: The actor that began each wait, by the wait's name.
        self.owners: dict[str, Actor] = {}
        self.globals: Node | None = None
        #: How many more reports this step may make.
        self.budget = 0
        self._tasks: dict[int, Actor] = {}
        self._threads: dict[str, Actor] = {}
        self._entries: dict[Actor, int] = {}
        self._current: Actor | None = None
        self._registry: Tasks | None = None
        self._filed = 0
        self._touched: dict[Node, Site] = {}
        self._read: set[object] = set()
        self._last_variables: dict[str, Any] | None = None

    def start(self, earlier: Execution) -> Execution:
        """The execution to record, which repeats an earlier one."""
        self._execution, self._length = Execution(earlier.schedule, earlier), len(earlier.schedule)
        self._execution.fingerprints = dict(earlier.fingerprints)
        return self._execution

    def see_print(self, text: str) -> None:
        self._add("print", hooks.run.line(), value=text)

    def _is_own(self, module: object) -> bool:
        found = sys.modules.get(module) if isinstance(module, str) else None
        return found is not None and (vars(found) is self._scope or self._is_own_module(found))

    def _is_own_module(self, module: ModuleType) -> bool:
        name = vars(module).get("__name__")
        return bool(self.sources.specs.get(name)) or vars(module).get("__file__") in self.sources  # type: ignore[arg-type]

    # What the loop reports.

    def see_start(self, registry: Tasks, scope: dict[str, Any]) -> None:
        self._registry, self._scope = registry, scope

    def see_wait(self, wait: Wait) -> None:
        if self._current:
            self.owners[wait.name] = self._current

    def see_choice(self, loop: Loop, chosen: Call, default: Call) -> None:
        pass

    def before_call(self, loop: Loop, call: Call) -> None:
        if not self.globals:
            self._begin()
        self._current, self.budget = self._tasks.get(id(call.task)), _MOST_REPORTS
        if isinstance(call, Wait) and call.kind == "thread":
            step = len(self._execution.schedule)
            self._current = self._threads.setdefault(call.name, Actor(None, call.name))
            self._current.standings[step] = Standing(state="finished")
            self._add("call", None, value=_function_name(call._args[1]))
        elif isinstance(call, Wait) and call.kind == "timeout":
            is_own = self._is_own(getattr(call._callback, "__module__", None))
            method = _function_name(call._callback) * is_own
            self._add("timeout", None, value=self._victim(call), method=method)
        elif call.task and _is_being_cancelled(call):
            self._add("cancelled", loop.registry.line_of(call.task))

    def after_call(self, loop: Loop, call: Call) -> None:
        if call.task and (actor := self._current) and actor.functions:
            step = min(len(self._execution.schedule), self._length)
            before = actor.standing(step).variables
            now = actor.standings[step] = self._standing(call.task, actor)
            for name, value in now.variables.items():
                is_new = before.get(name, ABSENT) is not value and before.get(name, ABSENT) != value
                if is_new and name not in actor.arguments:
                    self._add("assign", None, key=name, value=value)
        self._file_events()
        self._current, self._last_variables, self.budget = None, None, _MOST_REPORTS
        if len(self._execution.schedule) > self._length:
            hooks.run.is_halted = True  # The rest of an endless run is not shown.

    def see_end(self, registry: Tasks, scope: dict[str, Any]) -> None:
        failure, top_level = self._execution.failure, Actor(None, TOP_LEVEL)
        is_raised = failure and failure.verdict in ("failed", "raised")
        if failure and is_raised and not any(event.kind == "raise" for event in self.events):
            self._add("raise", failure.line, value=failure.message)
        for event in self.events[self._filed :]:
            event.actor = self._threads[TOP_LEVEL] = top_level
        self._file_events()
        for task in registry.tasks:
            self._tasks[id(task)].name = getattr(task, "name_in_schedule", "")
        self.actors += self._threads.values()
        self._registry = None

    def _begin(self) -> None:
        own = (name for name, spec in self.sources.specs.items() if spec and name in sys.modules)
        modules = [(f"{name.rpartition('.')[2]}.", vars(sys.modules[name])) for name in own]
        self.memory.see_top_level([("", self._scope), *modules])
        self.globals = self.memory.node(self._scope, "scope")
        self.snapshots[0] = self._snapshot(self._scope)

    def _see_new_task(self, task: Any) -> None:
        if self._registry:
            actor = self._tasks[id(task)] = Actor(self._current)
            self.actors.append(actor)
            if (
                getattr(task.get_coro(), "__name__", "") == "<module>"
            ):  # It awaits at its top level.
                actor.functions[0] = Function("main", {}, [])
            if self._current:
                self._add("start", hooks.run.line(), value=actor)

    def _file_events(self) -> None:
        """A library may have changed what it was given, as `heappush` does."""
        self.budget = 0
        for node, site in self._touched.items():
            self.see_changes(site, node)
        self._touched.clear()
        self._read.clear()
        step = len(self._execution.schedule)
        if step > self._length:
            del self.events[self._filed :]
            return
        for event in self.events[self._filed :]:
            event.step = step
        if step and (step not in self.times or self._filed < len(self.events)):
            self.times[step], self.snapshots[step] = self.memory.time, self._snapshot(self._scope)
        self._filed = len(self.events)

    def _add(self, kind: str, line: Line | None, **about: Any) -> None:
        if self.globals and self._registry:
            self.events.append(Event(kind, self._current, line, self.memory.time, **about))

    def _victim(self, timeout: Wait) -> Actor | None:
        """In Python 3.11, `wait_for` has a task of its own, and cancels it a turn later."""
        for frame in frames_of(timeout.owner) if timeout.owner else ():
            if frame.f_code is asyncio.wait_for.__code__ and "waiter" in frame.f_locals:
                return self._tasks.get(id(frame.f_locals["fut"]))
        return None

    def _standing(self, task: "asyncio.Task[Any]", actor: Actor) -> Standing:
        if not task.done():
            frames = [*frames_of(task)]
            if not (own := [f for f in frames if f.f_code.co_filename in self.sources]):
                return Standing(state="library")
            line = Line(own[-1].f_code.co_filename, own[-1].f_lineno)
            state, awaited = self._awaited(task, frames[frames.index(own[-1]) + 1 :])
            if awaited is not None or state == "future":
                self._add("wait", line, method=state, value=awaited)
            return Standing(line, own[-1].f_code.co_name, self._variables(own), state, awaited)
        error = None if task.cancelled() else task._exception
        if error is None:
            variables = self._last_variables or actor.standing(self._length).variables
            self._add(state := "cancelled" if task.cancelled() else "finished", None, method="end")
            return Standing(None, "", variables, state)
        from traceback import walk_tb

        own = [f for f, _ in walk_tb(error.__traceback__) if f.f_code.co_filename in self.sources]
        error = first_of(error)
        place = raised_at(error, self.sources)
        if not any(e.kind == "raise" and e.key is error for e in self.events[-200:]):
            self._add("raise", place, key=error, value=cause(error))
        else:  # It has come from another task, whose frames follow those of this one.
            own = own[:1]
            place = Line(own[0].f_code.co_filename, own[0].f_lineno) if own else None
        return Standing(place, "", self._variables(own), "raised")

    def _awaited(self, task: Any, frames: list[FrameType]) -> tuple[str, Any]:
        for frame in frames:
            if frame.f_code is asyncio.sleep.__code__:
                return "sleep", None
            if frame.f_code.co_name == "_wait_for_one":  # The queue of `as_completed` is private.
                return "library", None
            if frame.f_globals["__name__"] in ("asyncio.locks", "asyncio.queues"):
                owner = frame.f_locals.get("self")
                if (node := self.memory.node(owner)) and frame.f_code.co_name != "__aenter__":
                    return frame.f_code.co_qualname, node
            elif frame.f_globals["__name__"] == "asyncio.taskgroups":
                return "tasks", self._actors_of(frame.f_locals["self"]._tasks)
            elif not frame.f_globals["__name__"].startswith(("asyncio", "statelab")):
                return "library", None
        waiter = task._fut_waiter
        others = self._actors_of(getattr(waiter, "_children", [waiter]))
        return ("tasks", others) if others else ("future", None)

    def _actors_of(self, futures: Any) -> list[Actor]:
        found = [self._tasks[id(f)] for f in futures if id(f) in self._tasks]
        return sorted(found, key=self.actors.index) if isinstance(futures, set) else found

    def _variables(self, frames: list[FrameType]) -> dict[str, Any]:
        found = {}
        for frame in frames:
            code, values = frame.f_code, frame.f_locals
            function = self.sources.definitions.get((code.co_filename, code.co_firstlineno))
            for name in function.variables if function else ():
                if name in values and name not in ("self", "cls", "_"):
                    found[name] = value = self.memory.value(values[name])
                    if isinstance(value, Node) and value.home is None:
                        value.home = name
        return found

    # What the program's code reports.

    def see_entry(self, site: Site, frame: FrameType) -> None:
        if not (actor := self._current):
            return
        if not actor.functions:
            self._entries[actor] = id(frame)
            values = self._variables([frame])
            actor.arguments = {n: self.memory.text(v, self.memory.time) for n, v in values.items()}
            self._add("begin", site.line)
        actor.functions[id(site.function)] = site.function

    def see_return(self, site: Site, frame: FrameType, value: object) -> None:
        if (actor := self._current) and self._entries.get(actor) == id(frame):
            del self._entries[actor]
            self._last_variables = self._variables([frame])
            self._add("return", site.line, value=self.memory.value(value))

    def touch(self, site: Site, live: object) -> Node | None:
        if node := self.memory.node(live):
            self._touched[node] = site
        return node

    def see_read(
        self, site: Site, node: Node, key: Any, value: Any = ABSENT, method: str = ""
    ) -> None:
        if site.use != "size":
            node.touched.add(key)
        if (mark := (node, key, site.line, self.memory.time)) not in self._read:
            self._read.add(mark)
            self._add("read", site.line, node=node, key=key, value=value, method=method, site=site)

    def see_write(
        self, site: Site, node: Node, key: Any, value: Any = ABSENT, method: str = ""
    ) -> None:
        node.touched.add(WHOLE if node.kind in ("list", "set") else key)
        if isinstance(value, Node) and value.kind == "object":
            value.touched.add(WHOLE)
        self._add("write", site.line, node=node, key=key, value=value, method=method, site=site)

    def see_changes(self, site: Site, node: Node) -> None:
        for key in self.memory.changes(node):
            if node.kind not in SYNC_KINDS:
                value = ABSENT if key is WHOLE else node.at(key, self.memory.time)
                self.see_write(site, node, key, value, "change" if key is WHOLE else "")

    def see_sync(self, kind: str, owner: object, value: object, caller: FrameType) -> None:
        if kind == "start":
            self._see_new_task(value)
        elif kind == "cancel":
            if (actor := self._tasks.get(id(owner))) and value:
                is_own = caller.f_code.co_filename in self.sources
                self._add(kind, hooks.run.line() if is_own else None, value=actor)
        elif node := self.memory.known(vars(owner).get("_lock", owner)):
            self.memory.changes(node)
            node.touched.add(WHOLE)
            self._add(kind, hooks.run.line(), node=node, value=self.memory.value(value))


def _function_name(function: Any) -> str:
    """`to_thread` gives its function to a context's `run`. A lambda has no name worth showing."""
    if isinstance(function, partial):
        is_wrapped = isinstance(getattr(function.func, "__self__", None), Context)
        return _function_name(function.args[0] if is_wrapped else function.func)
    name = getattr(function, "__name__", "")
    return name if name.isidentifier() else ""


def _is_being_cancelled(call: Call) -> bool:
    task: Any = call.task
    waiter = call._args[0] if call._args else None
    # A task that merely awaits a cancelled one has had no cancel of its own.
    is_woken = asyncio.isfuture(waiter) and waiter.cancelled() and task.cancelling()
    return bool(task._must_cancel or is_woken)
