"""Putting a trace's records in the order of the run, and cutting them into supersteps."""

from statelab.core.jsontext import Json
from statelab.traces.langgraph.forks import Forks
from statelab.traces.langgraph.graph import Graph
from statelab.traces.langgraph.shapes import Checkpoint, Record, Task, Values
from statelab.traces.log import Log, doubt_ending, report_call, report_run
from statelab.traces.values import as_list, as_object, calls_in, pointer, result_of
from statelab.traces.words import some

EVERY_STEP = 'Save list(graph.get_state_history(config)), from a run without durability="exit".'
_JUMPS = {"input": "starts a run", "update": "edits the state", "fork": "forks the thread"}


def _open_calls(state: Json, *, paused: bool = False) -> list[tuple[str, str, str]]:
    """The id, the key and the tool of each call in a state's messages that has no result."""
    calls: dict[str, list[tuple[str, str]]] = {}
    for key, value in as_object(state).items():
        messages = as_list(value)
        # The calls in the last message of a paused run, before any results, are still waiting.
        last = max((n for n, each in enumerate(messages) if not result_of(each)), default=0)
        for number, message in enumerate(messages):
            del calls.get(result_of(message), [])[-1:]
            for call, tool in () if paused and number == last else calls_in(message):
                # A model may use an id again. Under another key, it is a copy of the same call.
                earlier = [each for each in calls.get(call, []) if each[0] == key]
                calls[call] = [*earlier, (key, tool)]
    return [(call, *each) for call, left in calls.items() for each in left]


def oldest_first(history: list[Checkpoint]) -> list[Checkpoint]:
    """`get_state_history` is newest first, but people often reverse it."""
    position = {checkpoint.id: index for index, checkpoint in enumerate(history)}
    for index, checkpoint in enumerate(history):
        if checkpoint.parent and checkpoint.parent in position:
            return history if position[checkpoint.parent] < index else history[::-1]
    return history if history[0].step < history[-1].step else history[::-1]


class Thread:
    """Follows one namespace. Without a checkpoint or values, it can only list the tasks."""

    def __init__(self, log: Log, namespace: str, records: list[Record], *, outermost: bool) -> None:
        self.graph = Graph(log, namespace, outermost=outermost)
        self.initial: Json = None
        self._log = log
        self.stateless = all(isinstance(record, Task) for record in records)
        self._forks = Forks([record for record in records if isinstance(record, Checkpoint)])
        self._begun = False
        self._paused = False
        self._seen: dict[str, Checkpoint] = {}
        self._at = ""
        self._tasks: dict[str | int, Task] = {}
        #: After time travel, the current tasks were already shown when they first ran.
        self._already_shown = False

    def receive(self, record: Record) -> None:
        if isinstance(record, Checkpoint):
            self._checkpoint(record)
        elif isinstance(record, Values):
            self._values(record.values)
        elif self.stateless:
            self.graph.show(record)
        elif record.interrupted and not record.writes:
            self._paused = True
            self.graph.show(record)
        else:
            self._already_shown = False
            self._tasks[record.id or len(self._tasks)] = record

    def close(self) -> None:
        already_shown, tasks = self._already_shown, self._take_tasks()
        if not (already_shown or self._at in self._forks.overtaken):
            self.graph.leave(tasks, paused=self._paused)

    def report_ending(self) -> None:
        """Report what the thread's last state leaves undone. Call this before `close`."""
        calls, log = _open_calls(self.graph.values, paused=self._is_paused()), self._log
        if nodes := self._unfinished():
            doubt_ending(log, f"the trace ends with {nodes} still to run")
        if calls and not log.steps:
            log.step("graph", "load", "holds the saved messages")
        for call, key, tool in calls:
            report_call(log, tool, self.graph.call_steps.get(call, 1), pointer((key,)))

    def _is_paused(self) -> bool:
        return self._paused or any(task.interrupted for task in self._tasks.values())

    def _unfinished(self) -> str:
        """The names of the current tasks that have not ended, unless they are known to wait."""
        tasks = self._tasks.values()
        if self._is_paused() or self._forks.overtaken or any(task.error for task in tasks):
            return ""
        # A lone task of a checkpoint may have ended without its step being saved.
        return some(t.name for t in tasks if t.writes is None or (t.id and len(tasks) == 1))

    def _values(self, values: Json) -> None:
        waiting = any(task.writes for task in self._tasks.values())
        if not self._begun:
            self._begin(values)
        elif waiting and self._paused and values != self.graph.values:
            self.close()  # At an interrupt the stream previews writes that have not landed.
        elif waiting and not self._paused:
            self.graph.land(self._take_tasks(), values)
        else:
            self.close()
            self._paused = False
            if values != self.graph.values:
                self.graph.jump("input", "starts a run", values)

    def _checkpoint(self, checkpoint: Checkpoint) -> None:
        if not self._begun:
            self._begin(checkpoint.values)
            if checkpoint.parent and not checkpoint.namespace:
                self._log.note("This starts part of the way through its thread.")
        elif checkpoint.id and checkpoint.id in self._seen:
            self._return_to(checkpoint.id)
        else:
            left = self._at
            self.graph.lane = (
                self._forks.names.get(checkpoint.id, "") if self._forks.overtaken else ""
            )
            if self._forks.switches(left, checkpoint):
                self._take_tasks()  # The run that is left may go on later.
                start = self._seen.get(checkpoint.parent, checkpoint._replace(id=left, tasks=[]))
                deed = "works from its own copy of the state"
                self._go_to(start, "load", deed, shown=checkpoint.source != "loop")
            elif checkpoint.parent and checkpoint.parent in self._seen:
                self._return_to(checkpoint.parent)
            self._advance(checkpoint)
            self._forks.judge(self.graph.ledger, left, checkpoint)
        self._move_to(checkpoint)

    def _advance(self, checkpoint: Checkpoint) -> None:
        self._paused = self._paused and checkpoint.source != "loop"
        follows = checkpoint.parent in ("", self._at)
        if follows and checkpoint.source not in _JUMPS:
            tasks = self._take_tasks()
            if not tasks and checkpoint.values != self.graph.values:
                self._log.doubt("The state changed in steps that were not saved.", EVERY_STEP)
            self.graph.land(tasks, checkpoint.values)
            return
        # A run that stopped in a tool call is judged by whether that call ever gets a result.
        nodes = self._unfinished() if follows and checkpoint.source == "input" else ""
        self.close()
        if nodes and not _open_calls(self.graph.values):
            self._log.step("graph", "stop", f"stops with {nodes} still to run")
            report_run(self._log, "never finished, and another started", self._log.now)
        if checkpoint.source not in _JUMPS:
            self._log.doubt("Some checkpoints of this thread are missing.", EVERY_STEP)
        action = checkpoint.source if checkpoint.source in _JUMPS else "fork"
        self.graph.jump(action, _JUMPS[action], checkpoint.values)

    def _go_to(self, start: Checkpoint, action: str, deed: str, *, shown: bool = True) -> None:
        self.graph.jump(action, deed, start.values)
        self._move_to(start)
        self._already_shown = shown

    def _return_to(self, checkpoint_id: str) -> None:
        if checkpoint_id != self._at:
            self.close()
            self._go_to(self._seen[checkpoint_id], "rewind", "loads an earlier checkpoint")

    def _move_to(self, checkpoint: Checkpoint) -> None:
        self._at = checkpoint.id
        self._seen.setdefault(checkpoint.id, checkpoint)
        for task in checkpoint.tasks:
            self._tasks.setdefault(task.id or len(self._tasks), task)

    def _begin(self, values: Json) -> None:
        self.close()
        self._begun = True
        self.initial = self.graph.values = values

    def _take_tasks(self) -> list[Task]:
        tasks, self._tasks, self._already_shown = list(self._tasks.values()), {}, False
        return tasks
