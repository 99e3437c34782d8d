"""One graph's progress from state to state. The writes of one superstep land together."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from statelab.core.differences import Change, diff
from statelab.core.jsontext import Json
from statelab.core.timeline import Write
from statelab.core.values import ABSENT
from statelab.core.words import shorten
from statelab.traces.evidence import FREE, SAW, Relation
from statelab.traces.langgraph.merges import Offers, merge
from statelab.traces.langgraph.shapes import Task
from statelab.traces.ledger import Ledger
from statelab.traces.log import Log
from statelab.traces.marks import Writer
from statelab.traces.values import as_list, as_object, as_text, calls_in, member
from statelab.traces.words import brief, names, some


def _relate(earlier: Writer, later: Writer) -> Relation:
    """A later superstep sees every write before it, and a later run may do as it likes."""
    return SAW if earlier.run == later.run and earlier.node != later.node else FREE


class Graph:
    def __init__(self, log: Log, namespace: str, *, outermost: bool) -> None:
        self._log = log
        self.ledger = Ledger(log, _relate)
        self._run = 0
        #: Where runs overlap, each has a lane in place of its nodes.
        self.lane = ""
        # Only the outermost graph's state is shown. A subgraph's reaches it as its node's write.
        self._outermost = outermost
        path = "".join(f"{part.partition(':')[0]}/" for part in namespace.split("|"))
        self._prefix = "" if outermost else brief(path)
        self.values: Json = None
        #: The step that made each tool call, by the call's id.
        self.call_steps: dict[str, int] = {}

    def jump(self, action: str, deed: str, values: Json) -> None:
        """Go to a state that no node wrote. Replacing the earlier writes is then no loss."""
        changes = list(diff(self.values, values))
        # New input shows as a step of its own, just after its checkpoint.
        if self._outermost and (changes or action != "input"):
            self._log.step(self.lane or "user", action, deed, changes)
        if action in ("input", "update"):
            self._take_input(values)
        self.values = values
        self._run += 1
        if changes:
            self.ledger.forget()

    def land(self, tasks: list[Task], values: Json) -> None:
        """Take a superstep: a step for each task, and one more to merge keys that several wrote."""
        tasks = self._named_apart(tasks)
        writers = self._writers(tasks)
        changes: dict[Json, list[Change]] = defaultdict(list)
        for change in diff(self.values, values):
            changes[change.path[0] if change.path else None].append(change)
        shared = [key for key, offers in writers.items() if len(offers) > 1]
        for task in tasks:
            own = [key for key in task.writes or {} if len(writers[key]) == 1]
            keys = list(changes) if len(tasks) == 1 and not shared else own
            self._log.checked += len(task.writes or ()) * (task.name != "__start__")
            self.show(task, [change for key in keys for change in changes.pop(key, [])])
            self._check(own, values, writers)
            if task.name == "__start__" and not task.writes:
                self._take_input(values)
        if shared or changes:
            rest = [change for group in changes.values() for change in group]
            keys = [*shared, *changes]
            deed = f"merges the writes to {names(() if k is None else (k,) for k in keys)}"
            self._log.step(f"{self._prefix}graph", "merge", deed, rest if self._outermost else ())
            self._check(shared, values, writers)
        self.values = values

    def leave(self, tasks: list[Task], *, paused: bool) -> None:
        """Show the tasks of a superstep that never landed."""
        tasks = self._named_apart(tasks)
        for task in tasks:
            if task.writes is not None or task.error or task.interrupted:
                self.show(task)
        if paused or any(task.interrupted for task in tasks):
            return
        for key, offers in self._writers(tasks).items():
            if len(offers) > 1 and not any(task.error for task in tasks):
                self._log.doubt(
                    "The run seems to have died of InvalidUpdateError: "
                    f"{some([writer.name for writer, _ in offers])} wrote {names([(key,)])} in a "
                    "step that never landed. LangGraph refuses that if the key has no reducer.",
                    "Give the key a reducer, or each node a key of its own, and run it again.",
                    "refused_step",
                    about=key,
                )
        if failed := next((task for task in tasks if task.error), None):
            self._log.doubt(
                f"{self._actor(failed)} failed, so its step never landed: {failed.error}.",
                "Resume the run, and save the history when it has ended.",
                "refused_step" if "InvalidUpdateError" in failed.error else None,
            )

    def show(self, task: Task, changes: Iterable[Change] = ()) -> None:
        shown = list(changes) if self._outermost else []
        writes = task.writes or {}
        sent = [Write((key,), value) for key in writes for value in writes[key]]
        paths = names([(key,) for key in writes] or [change.path[:1] for change in shown])
        if task.error:
            action, deed = "error", f"fails: {task.error}"
        elif task.name == "__start__":
            starts = "starts" if self.lane else "starts a run"
            action, deed = "input", f"{starts} with {paths}" if paths else starts
        elif task.cached and paths:
            action, deed = "write", f"gives its saved write to {paths}, without running"
        elif paths:
            action, deed = "write", f"writes {paths}{' on resuming' if task.interrupted else ''}"
        elif task.interrupted:
            action, deed = "interrupt", "pauses at an interrupt"
        else:
            action, deed = "pass", "writes nothing"
        if self.lane and action != "input":
            deed = f"runs {self._actor(task)}, which {deed}"
        self._log.step(self.lane or self._actor(task), action, deed, shown, sent)
        for message in (item for write in sent for item in as_list(write.value) or [write.value]):
            for call, _ in calls_in(message):
                self.call_steps.setdefault(call, self._log.now)

    def _take_input(self, values: Json) -> None:
        """A stream shows a run's input only by its effect."""
        self.ledger.write((), self.values, values, Writer("user"), meant=True)

    def _actor(self, task: Task) -> str:
        if task.name == "__start__":
            return "user" if self._outermost else f"{self._prefix}input"
        return self._prefix + (task.label or task.name)

    def _named_apart(self, tasks: list[Task]) -> list[Task]:
        """Copies of one node get a number, and the start of the tool call that each answers."""
        copies, seen = Counter(task.name for task in tasks), Counter[str]()
        if len(copies) == len(tasks):
            return tasks
        asked = {
            as_text(member(call, "id")): as_object(member(call, "args")).values()
            for message in as_list(member(self.values, "messages"))[-1:]
            for call in as_list(member(message, "tool_calls"))
        }
        named = []
        for task in tasks:
            seen[task.name] += 1
            replies = as_list((task.writes or {}).get("messages", [None])[0])[-1:]
            given = (a for r in replies for a in asked.get(as_text(member(r, "tool_call_id")), ()))
            hint = next((f" ({shorten(a, 20)})" for a in given if a and isinstance(a, str)), "")
            label = f"{task.name} {seen[task.name]}{hint}" if copies[task.name] > 1 else ""
            named.append(task._replace(label=label))
        return named

    def _writers(self, tasks: list[Task]) -> dict[str, Offers]:
        """A task with several writes to a key made them all from one state, as ToolNode does."""
        writers: dict[str, Offers] = defaultdict(list)
        for task in tasks:
            for key, values in (task.writes or {}).items():
                for number, value in enumerate(values, 1):
                    name = self._actor(task) + (f" write {number}" if len(values) > 1 else "")
                    writers[key].append((Writer(name, self._run, node=task.name), value))
        return writers

    def _check(self, keys: list[str], values: Json, writers: dict[str, Offers]) -> None:
        for key in keys:
            before, after = (as_object(state).get(key, ABSENT) for state in (self.values, values))
            merge(self.ledger, (key,), before, after, writers[key])
