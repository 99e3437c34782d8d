"""asyncio's own event loop, with an `Execution` in place of its clock.

Tasks, locks, queues and cancellation are asyncio's. Only the moment at which each wait ends is
chosen, and every choice is one that real timing could make:

- asyncio works in turns. A turn runs what is ready, in order, and what that wakes runs in the next
  turn. A wait that ends joins the end of a turn.
- When nothing is ready, the loop is idle, and any wait may end.
- Before a turn in which the program's own code goes on, a wait may end as the last part of the turn
  before. It must have begun before the loop was last idle, since no wait is that short.
- `sleep(0)` ends where asyncio would end it, or else it is a wait like any other.
- Of two timeouts, one that began no later and is no longer ends first.

A step is the end of a wait, or a stretch of the program's own code that something has woken.
"""

import asyncio
import sys
from bisect import insort
from collections import deque
from collections.abc import Iterator, Sequence, Sized
from contextvars import Context, copy_context
from itertools import chain
from math import inf
from operator import attrgetter
from typing import Any, NoReturn, Protocol
from weakref import WeakSet

from statelab.programs.mistakes import Failure, Line, Mistake
from statelab.programs.plain.calls import Call, Kind, Wait
from statelab.programs.plain.polling import Revisits
from statelab.programs.plain.tasks import Task, Tasks, frames_of, unwind
from statelab.programs.plain.threads import work
from statelab.programs.runtime.hooks import UPTIME, Halt, hooks, is_called_by_a_library
from statelab.programs.tree import Execution

MAX_TASKS = 10_000
#: A run that takes more steps than this does not finish.
MAX_RUN_STEPS = 10_000
_MAX_TURNS = 50 * MAX_RUN_STEPS
#: After this many steps, a run is no longer searched for states that it has been in.
_MAX_STEPS_COMPARED = 300
#: A run that only repeats itself gets this many more steps to finish.
_STEPS_IN_A_CYCLE = 200
#: Of an endless run, this many steps are shown.
_ENDLESS_STEPS_KEPT = 20

_END_A_SLEEP = vars(asyncio.futures)["_set_result_unless_cancelled"]
_FIELDS_OF_A_LOOP = vars(_model := asyncio.BaseEventLoop()) | {"_debug": False}
_model.close()
_NO_CONTEXT = Context()
_DEADLINE = attrgetter("deadline")


class _Nothing:
    """Stands for a task that would have no work to do."""

    def __await__(self) -> Iterator[None]:
        return iter(())


_NOTHING = _Nothing()


class Observer(Protocol):
    """Follows a run that someone looks at. It must not change the run."""

    def see_start(self, registry: Tasks, scope: dict[str, Any]) -> None:
        """The program is about to run from its top, with these globals."""

    def see_wait(self, wait: Wait) -> None:
        """A wait begins. The code that began it is on the stack."""

    def see_choice(self, loop: "Loop", chosen: Call, default: Call) -> None:
        """A step is about to be taken that a schedule could have chosen otherwise."""

    def before_call(self, loop: "Loop", call: Call) -> None: ...

    def after_call(self, loop: "Loop", call: Call) -> None:
        """If the call made a step, the step is in the execution's schedule by now."""

    def see_end(self, registry: Tasks, scope: dict[str, Any]) -> None:
        """The program has ended, and nothing has been cleared away yet."""


class Loop(asyncio.BaseEventLoop):
    _ready: deque[Call]
    _stopping: bool
    _task_factory: Any
    _asyncgens: Any

    def __init__(self, registry: Tasks, execution: Execution, observer: Observer | None) -> None:
        # BaseEventLoop's own `__init__` is slow, and gives the same fields every time.
        vars(self).update(_FIELDS_OF_A_LOOP, _ready=deque(), _scheduled=[], _asyncgens=WeakSet())
        self.registry, self._observer = registry, observer
        self._environment, self._execution = registry.environment, execution
        #: The waits that have not ended, in the order of their deadlines.
        self.waits: list[Wait] = []
        #: The `sleep(0)` calls that are still in `_ready`.
        self._yields = 0
        self._times_idle = self._turns = 0
        self._has_timeouts = False
        #: What is left of the turn that is running. `_ready` is the next turn.
        self._turn: deque[Call] = deque()
        #: For each timeout that ended in the last turn, the calls that it made ready.
        self._timed_out: list[list[Call]] = []
        #: The actor that the schedule has just named. Its next stretch of code is that step.
        self._chosen: str | None = None
        self._revisits: Revisits | None = None
        self._last_step = MAX_RUN_STEPS

    # asyncio and the program call the methods below.

    def time(self) -> float:
        return UPTIME + self._environment.read_clock(sys._getframe(1))

    def call_soon(self, callback: Any, *args: Any, context: Any = None) -> Call:  # type: ignore[override]
        call = Call(callback, args, copy_context() if context is None else context)
        self._ready.append(call)
        return call

    call_soon_threadsafe = call_soon  # type: ignore[assignment]

    def call_later(self, delay: float, callback: Any, *args: Any, context: Any = None) -> Any:  # type: ignore[override]
        if callback is _END_A_SLEEP:
            wait = self._new_wait("sleep", delay, callback, args, _NO_CONTEXT)
        else:
            context = copy_context() if context is None else context
            wait = self._new_wait("timeout", max(delay, 0), callback, args, context)
        if delay < inf:
            insort(self.waits, wait, key=_DEADLINE)
        return wait

    def call_at(self, when: float, callback: Any, *args: Any, context: Any = None) -> Any:  # type: ignore[override]
        return self.call_later(round(when - self.time(), 6), callback, *args, context=context)

    def run_in_executor(self, executor: Any, func: Any, *args: Any) -> "asyncio.Future[Any]":  # type: ignore[override]
        """Run the function even if nobody waits for it, since a cancel cannot stop a thread."""
        future = self.create_future()
        wait = self._new_wait("thread", 0, work, (future, func, args, self._is_busy), Context())
        insort(self.waits, wait, key=_DEADLINE)
        return future

    def _is_busy(self) -> bool:
        """Whether anything could move before the call that is running returns."""
        return not all(call._cancelled for call in chain(self.waits, self._turn, self._ready))

    def shutdown_asyncgens(self) -> Any:
        return super().shutdown_asyncgens() if self._has_work(self._asyncgens) else _NOTHING

    def shutdown_default_executor(self, timeout: float | None = None) -> Any:
        return self._finish_threads() if self._has_work(self.waits) else _NOTHING

    def _has_work(self, unfinished: Sized) -> bool:
        return bool(unfinished or self._ready) and not self._environment.is_halted

    def run_until_complete(self, future: Any) -> Any:
        """`asyncio.run` ends with two tasks that seldom have work, and take a fifth of the time."""
        return None if future is _NOTHING else super().run_until_complete(future)

    async def _finish_threads(self) -> None:
        while threads := [wait for wait in self.waits if wait.kind == "thread"]:
            self._end(threads[0])

    def create_task(self, coro: Any, **options: Any) -> "asyncio.Task[Any]":
        tasks = self.registry.tasks
        if len(tasks) == MAX_TASKS:
            unwind(coro)
            self._environment.stop(
                f"This starts more than {MAX_TASKS:,} tasks. Check a few of them."
            )
        if options.get("name") is None:  # asyncio's own count would go on from the last run.
            options["name"] = f"Task-{len(tasks) + 1}"
        if self._task_factory:
            task = super().create_task(coro, **options)
        else:
            task = Task.__new__(Task)
            task.number = len(tasks)
            Task.__init__(task, coro, loop=self, **options)
        tasks.append(task)
        if is_called_by_a_library():
            self.registry.library_tasks.add(task)
        return task

    def call_exception_handler(self, context: dict[str, Any]) -> None:
        if error := context.get("exception"):
            self.registry.logged.append(error)

    # Every future asks this, and `bool()` is the quickest way to say False.
    get_debug = staticmethod(bool)

    def set_debug(self, enabled: bool) -> None:
        self._debug = False

    def add_signal_handler(self, *_: Any) -> None:  # type: ignore[override]
        """Do nothing, because no signal arrives during a run."""

    def remove_signal_handler(self, sig: int) -> bool:
        return True

    def _refuse(self, deed: str) -> NoReturn:
        """A library may connect from a task of its own, which has no line of the program's."""
        self._environment.refuse(deed, self._environment.line() or self.registry.last_line())

    def _refuse_a_socket(self, *_: Any, **__: Any) -> Any:
        self._refuse("opens a socket")

    def _refuse_a_process(self, *_: Any, **__: Any) -> Any:
        self._refuse("starts a process")

    getaddrinfo = getnameinfo = create_connection = create_server = _refuse_a_socket
    create_unix_connection = create_unix_server = create_datagram_endpoint = _refuse_a_socket
    subprocess_exec = subprocess_shell = _refuse_a_process

    def begin_yield(self) -> "asyncio.Future[None]":
        """Begin a `sleep(0)`, at the place in the queue where asyncio would resume its task."""
        future = self.create_future()
        wait = self._new_wait("sleep", 0, _END_A_SLEEP, (future, None), _NO_CONTEXT)
        if wait.length:  # An observer is trying out a slower sleep.
            self._put_off(wait)
        else:
            self._ready.append(wait)
            self._yields += 1
        return future

    def _new_wait(self, kind: Kind, length: float, callback: Any, args: Any, context: Any) -> Wait:
        wait = Wait(callback, args, context)
        wait.owner = task = asyncio.current_task(self)
        name = getattr(task, "name_in_schedule", None) or self.registry.name_of(task)
        if kind != "sleep":
            self._has_timeouts |= kind == "timeout"
            taken = {other.name for other in self.waits if not other._cancelled}
            names = (f"{name}-{kind}{f'-{n}' * (n > 1)}" for n in range(1, len(taken) + 2))
            name = next(name for name in names if name not in taken)
        wait.kind, wait.name, wait.began = kind, name, self._times_idle
        wait.length = length
        # Sums of floats would make 0.1 + 0.2 end after 0.3.
        wait.deadline = round((self._environment.now + length) * 1e9) / 1e9 if length < inf else inf
        if self._observer:
            self._observer.see_wait(wait)
        return wait

    # The methods below run the turns of the loop.

    def _run_once(self) -> None:
        ready, turn = self._ready, self._turn
        self._turns += 1
        if self._turns > _MAX_TURNS:
            self._give_up()
        if self._environment.is_halted:
            raise Halt
        if not turn:  # The turn is not empty if `sys.exit` ended the last one early.
            while len(ready) == self._yields and not self._stopping:
                self._end_any_wait()
            if self.waits and not all(map(self.registry.wakes_nobody, ready)):
                self._end_waits_early()
            self._ready, self._turn = ready, turn = turn, ready
        timed_out, self._timed_out = self._timed_out, []
        while turn:
            if timed_out and (woken := next((c for c in timed_out if turn[0] in c), None)):
                timed_out.remove(woken)
                self._end_sleeps_first(woken)
            elif (call := turn.popleft()).is_wait:
                self._reach_yield(call)  # type: ignore[arg-type]
            else:
                self._run(call)
        self._chosen = None

    def _run(self, call: Call, *, is_a_step: bool = False) -> None:
        """A call in which the program's own code runs becomes a step, if it is not one already."""
        if call._cancelled:
            return
        if self._observer:
            self._observer.before_call(self, call)
        hooks.ran = None
        try:
            call._context.run(call._callback, *call._args)
        except Exception as error:
            self.registry.logged.append(error)
        finally:
            if hooks.ran and not is_a_step:
                name = self.registry.name_of(call.task)
                if name != self._chosen:
                    self._take((name,))
                self._chosen = None
            if self._observer:
                self._observer.after_call(self, call)
        if self._environment.is_halted:
            raise Halt

    def _take(self, offer: tuple[str, ...]) -> int:
        environment = self._environment
        environment.steps += 1
        if environment.steps > self._last_step:
            self._give_up()
        try:
            return self._execution.choose(offer)
        except Mistake as mistake:
            environment.mistake, environment.is_halted = mistake, True
            raise Halt from None

    def _choose(self, calls: Sequence[Call], names: tuple[str, ...]) -> Call:
        choice = self._take(names)
        self._chosen = names[choice]
        if self._observer:
            self._observer.see_choice(self, calls[choice], calls[0])
        return calls[choice]

    def _end(self, wait: Wait) -> None:
        """End a wait. A task that has slept goes on at once."""
        ready, environment = self._ready, self._environment
        waiting = len(ready)
        if wait in self.waits:
            self.waits.remove(wait)
        if wait.deadline > environment.now:
            environment.now = wait.deadline
        if wait.kind != "sleep":
            self._run(wait, is_a_step=True)
            if wait.kind == "timeout":
                self._timed_out.append([*ready][waiting:])
        elif not wait._args[0].done():
            wait._args[0].set_result(wait._args[1])
            if len(ready) > waiting:
                self._run(ready.pop(), is_a_step=True)
        elif wake := self._wake_of(wait):
            # The sleep had just ended when the cancel came, so its task is the next to go on.
            (ready if wake in ready else self._turn).remove(wake)
            self._run(wake, is_a_step=True)
        self._chosen = None

    def _wake_of(self, sleep: Wait) -> Call | None:
        """The call that will tell a task that its sleep was cancelled."""
        wakes = (call for call in chain(self._turn, self._ready) if not call.is_wait and call._args)
        return next((call for call in wakes if call._args[0] is sleep._args[0]), None)

    def _may_end(self) -> list[Wait]:
        """The waits that could be the next to end, by deadline."""
        waits = self.waits = [wait for wait in self.waits if not wait._cancelled]
        if not self._has_timeouts:
            return waits
        timeouts = [wait for wait in waits if wait.kind == "timeout"]
        later: set[Wait] = set()
        shortest = inf
        for timeout in sorted(timeouts, key=attrgetter("began", "length")):
            if timeout.length >= shortest:
                later.add(timeout)
            shortest = min(shortest, timeout.length)
        return [wait for wait in waits if wait not in later]

    def _end_any_wait(self) -> None:
        """Choose a wait and end it, when the loop is idle."""
        while self._ready:
            self._put_off(self._ready.popleft())  # type: ignore[arg-type]
            self._yields -= 1
        self._times_idle += 1
        self._timed_out.clear()
        waits = self._may_end()
        if not waits:
            self._environment.end(Failure("deadlock", "Nobody can move."))
            raise Halt
        environment, execution = self._environment, self._execution
        revisits = None
        if (
            environment.waiting_loop
            and execution.is_recording
            and environment.steps < _MAX_STEPS_COMPARED
        ):
            revisits = self._revisits = self._revisits or Revisits(self.registry, execution)
            if new := revisits.worth_trying(waits):
                waits = new
            else:
                execution.is_recording = False
                self._last_step = environment.steps + _STEPS_IN_A_CYCLE
        if not execution.is_recording:
            # Every wait gets its turn, so a run fails to finish only if it cannot finish.
            waits = [min(waits, key=attrgetter("began"))]
        wait: Any = self._choose(waits, tuple([wait.name for wait in waits]))
        if revisits:
            revisits.note(wait)
        self._end(wait)

    def _end_waits_early(self) -> None:
        """Before a turn, let waits end as the last part of the turn before it."""
        while self._ready and (waits := self._old_waits()):
            if self._timed_out:
                # Within a turn, asyncio resumes the tasks that have slept before it runs timers.
                waits = [wait for wait in waits if wait.kind != "sleep"]
            if not (waits and self._end_one_before(self._ready, waits)):
                return

    def _end_sleeps_first(self, cancelled: list[Call]) -> None:
        """A sleep that ended in the same turn as a timeout may have its task go on first."""
        while any(call in self._turn for call in cancelled):
            sleeps = [wait for wait in self._old_waits() if wait.kind == "sleep"]
            if not (sleeps and self._end_one_before(self._turn, sleeps)):
                return

    def _old_waits(self) -> list[Wait]:
        return [wait for wait in self._may_end() if wait.began < self._times_idle]

    def _end_one_before(self, calls: deque[Call], waits: list[Wait]) -> bool:
        """Choose between going on with `calls` and ending a wait. Say whether a wait has ended."""
        own = next(filter(self.registry.is_programs, calls), None)
        if not (own or self._execution.is_default):
            return False
        going_on, now = own or calls[0], self._environment.now
        name, waits = self.registry.name_for(going_on), [*filter(self._can_end_early, waits)]
        if any(wait.name == name for wait in waits):
            # That task's sleep was cancelled. If it is all that is ready, its place cannot matter.
            if len(calls) == 1:
                waits = [wait for wait in waits if wait.name != name]
            else:
                name = "loop"
        due = [wait for wait in waits if wait.deadline <= now]
        # A library's work between two waits counts as one piece, except in the written order.
        later = waits[len(due) :] if own else []
        if not (due or later):
            return False
        names = (*(wait.name for wait in due), name, *(wait.name for wait in later))
        chosen = self._choose([*due, going_on, *later], names)
        if chosen is not going_on:
            self._execution.has_tie |= chosen.deadline != now  # type: ignore[attr-defined]
            self._end(chosen)  # type: ignore[arg-type]
        return chosen is not going_on

    def _can_end_early(self, wait: Wait) -> bool:
        """A sleep that was cancelled may have just ended. That matters if its task cleans up."""
        if wait.kind != "sleep" or not wait._args[0].done():
            return True
        sources = self._environment.sources
        frames = frames_of(wait.owner) if wait.owner and self._wake_of(wait) else ()
        places = ((sources.get(frame.f_code.co_filename), frame.f_lineno) for frame in frames)
        return any(source and line in source.guarded for source, line in places)

    def _reach_yield(self, wait: Wait) -> None:
        """asyncio would end a `sleep(0)` now. The other choice is that it stands for slow work."""
        self._yields -= 1
        wake = self._wake_of(wait) if wait._args[0].done() else None
        work = (call for call in chain(self._turn, self._ready) if not call.is_wait)
        other = next((call for call in work if call is not wake), None)
        if other is None or (wait._args[0].done() and not wake):
            self._put_off(wait)  # The loop is in effect idle, so it chooses among all its waits.
            return
        name = self.registry.name_for(other)
        if name == wait.name or self._choose((wait, other), (wait.name, name)) is wait:
            self._end(wait)
        else:
            self._put_off(wait)

    def _put_off(self, wait: Wait) -> None:
        if not wait._args[0].done():
            insort(self.waits, wait, key=_DEADLINE)

    def _give_up(self) -> NoReturn:
        environment, execution = self._environment, self._execution
        line = Line(*environment.waiting_loop) if environment.waiting_loop else None
        if self._last_step < MAX_RUN_STEPS:
            message = (
                "The program never finishes: this loop goes round for ever, and changes nothing."
            )
        elif line:
            message = (
                f"The program has not finished after {MAX_RUN_STEPS:,} steps. This loop goes on."
            )
        else:
            limit = f"A run takes more than {MAX_RUN_STEPS:,} steps. Check a few rounds of it."
            environment.stop(limit, self.registry.last_line())
        if execution.is_cut or execution.is_recording:
            execution.is_cut = True
            execution.keep_only(_ENDLESS_STEPS_KEPT)
        environment.end(Failure("endless", message, line))
        raise Halt
