"""One graph's progress from state to state. The writes of one superstep land together."""

from collections import defaultdict
from collections.abc import Iterable

from statelab.core.differences import Change, diff, same, starts_with
from statelab.core.jsontext import Json
from statelab.core.timeline import Write
from statelab.traces import findings
from statelab.traces.findings import names
from statelab.traces.langgraph.shapes import Task
from statelab.traces.lists import Lists
from statelab.traces.log import Log
from statelab.traces.values import as_object, brief, left_out, some

#: Who wrote what to one key.
Writers = list[tuple[str, Json]]


class Graph:
    def __init__(self, log: Log, namespace: str, *, outermost: bool) -> None:
        self._log = log
        self._lists = Lists(log)
        # Only the outermost graph's state is shown. A subgraph's reaches it as its node's write.
        self._outermost = outermost
        path = "".join(f"{part.partition(':')[0]}/" for part in namespace.split("|"))
        self._prefix = "" if outermost else brief(path)
        self.values: Json = None

    def jump(self, action: str, deed: str, values: Json) -> None:
        """Go to a state that no node wrote. What was written before is then no one's to lose."""
        changes = list(diff(self.values, values))
        # New input shows as a step of its own, just after its checkpoint.
        if self._outermost and (changes or action != "input"):
            self._log.step("user", action, deed, changes)
        self.values = values
        self._lists = Lists(self._log)

    def land(self, tasks: list[Task], values: Json) -> None:
        """Take a superstep: a step for each task, and one more to merge keys that several wrote."""
        before, after = as_object(self.values), as_object(values)
        writers = self._writers(tasks)
        changes: dict[Json, list[Change]] = defaultdict(list)
        for change in diff(self.values, values):
            changes[change.path[0] if change.path else None].append(change)
        shared = [key for key, written in writers.items() if len(written) > 1]
        for task in tasks:
            own = [key for key in task.writes or {} if len(writers[key]) == 1]
            keys = list(changes) if len(tasks) == 1 and not shared else own
            self.show(task, [change for key in keys for change in changes.pop(key, [])])
            for key in own:
                self._check(key, before.get(key), after.get(key), writers[key])
        if shared or changes:
            rest = [change for group in changes.values() for change in group]
            keys = [*shared, *changes]
            deed = f"merges the writes to {names(() if k is None else (k,) for k in keys)}"
            self._log.step(f"{self._prefix}graph", "merge", deed, rest if self._outermost else ())
            for key in shared:
                self._check(key, before.get(key), after.get(key), writers[key])
        self.values = values

    def leave(self, tasks: list[Task], *, paused: bool) -> None:
        """Show the tasks of a superstep that never landed."""
        for task in tasks:
            if task.writes is not None or task.error or task.interrupted:
                self.show(task)
        if paused or any(task.interrupted for task in tasks):
            return
        for key, written in self._writers(tasks).items():
            if len(written) > 1:
                self._log.note(
                    f"{some([actor for actor, _ in written])} wrote {names([(key,)])} in a step "
                    "that never landed. If the key has no reducer, LangGraph refused the step "
                    "with InvalidUpdateError."
                )

    def show(self, task: Task, changes: Iterable[Change] = ()) -> None:
        shown = list(changes) if self._outermost else []
        writes = task.writes or {}
        sent = [Write((key,), value) for key in writes for value in writes[key]]
        paths = names([(key,) for key in writes] or [change.path[:1] for change in shown])
        if task.error:
            action, deed = "error", f"fails: {task.error.rstrip('.')}"
        elif task.name == "__start__":
            action, deed = "input", f"starts a run with {paths}" if paths else "starts a run"
        elif task.cached and paths:
            action, deed = "write", f"gives its saved write to {paths}, without running"
        elif paths:
            action, deed = "write", f"writes {paths}{' on resuming' if task.interrupted else ''}"
        elif task.interrupted:
            action, deed = "interrupt", "pauses at an interrupt"
        else:
            action, deed = "pass", "writes nothing"
        self._log.step(self._actor(task), action, deed, shown, sent)

    def _actor(self, task: Task) -> str:
        if task.name == "__start__":
            return "user" if self._outermost else f"{self._prefix}input"
        return self._prefix + task.name

    def _writers(self, tasks: list[Task]) -> dict[str, Writers]:
        writers: dict[str, Writers] = defaultdict(list)
        for task in tasks:
            for key, values in (task.writes or {}).items():
                writers[key].append((self._actor(task), _together(values)))
        return writers

    def _check(self, key: str, before: Json, after: Json, writers: Writers) -> None:
        """A dump names no reducers, so judge by what became of each write."""
        winner = next((actor for actor, value in reversed(writers) if same(value, after)), None)
        if winner is None:
            self._check_reduced(key, before, after, writers)
        elif len(writers) == 1:
            self._lists.written((key,), before, after, winner)
        else:
            self._lists.accept((key,), before, after, winner)
            self._check_race(key, before, after, winner, writers)

    def _check_reduced(self, key: str, before: Json, after: Json, writers: Writers) -> None:
        held = before if isinstance(before, list) else []
        lists = [(actor, value) for actor, value in writers if isinstance(value, list)]
        joined = len(held) + sum(len(value) for _, value in lists)
        # A reducer that merges by id, as add_messages does, leaves the list shorter than that.
        if isinstance(after, list) and len(after) == joined and starts_with(after, held):
            for actor, value in lists:
                self._lists.extended((key,), held, value, actor)

    def _check_race(
        self, key: str, before: Json, after: Json, winner: str, writers: Writers
    ) -> None:
        # One number or flag out of several is what max, min and any are meant to give.
        if not isinstance(after, list | dict | str):
            return
        for actor, value in writers:
            if (lost := left_out(value, after, before)) is not None:
                finding = findings.overwritten(self._log.now, (key,), actor, winner, lost)
                self._log.findings.append(finding)


def _together(values: list[Json]) -> Json:
    """One task's writes to one key, as one. They come in sequence, so they are no race."""
    if len(values) > 1 and all(isinstance(value, list) for value in values):
        return [item for value in values for item in value]
    return values[-1]
