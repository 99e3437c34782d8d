"""What the tasks, timeouts and threads of a recorded run are called on a page."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from statelab.programs.plain.recording.recorder import TOP_LEVEL, Actor, Recorder


class Cast:
    def __init__(
        self, recorder: Recorder, schedule: Sequence[str], given: Mapping[str, str]
    ) -> None:
        """A lab has `given` labels of its own."""
        self._schedule, self.owners = schedule, recorder.owners
        moved = {*schedule, TOP_LEVEL}
        #: By their names in a schedule. A library's task that runs none of the program is left out.
        self.actors = {
            a.name: a for a in recorder.actors if a.name and (a.functions or a.name in moved)
        }
        self.main = next(iter(recorder.actors), None)
        self._labels = {**self._task_labels(), **given}

    def _task_labels(self) -> dict[str, str]:
        """Tasks of one function are told apart by the arguments in which they differ."""
        kin = defaultdict(list)
        tasks = {name: a for name, a in self.actors.items() if self.owners.get(name, a) is a}
        labels = {name: "The program" if name == TOP_LEVEL else name for name in tasks}
        for name, actor in tasks.items():
            function = next((f.name for f in actor.functions.values()), name)
            if name == function or name.rpartition("-")[0] == function:
                kin[function].append(actor)
        for function, group in kin.items():
            if len(group) == 1:
                continue
            told = [f"{function} {n}" for n in range(1, len(group) + 1)]
            for argument in group[0].arguments:
                values = [actor.arguments.get(argument, "") for actor in group]
                if len(set(values)) == len(group) and max(map(len, values)) <= 16:
                    told = [f"{function}({value})" for value in values]
                    break
            labels.update(zip((actor.name for actor in group), told, strict=True))
        return labels

    def label(self, name: str) -> str:
        if name in self._labels:
            return self._labels[name]
        if owner := self.owners.get(name):
            kind = "thread" if "-thread" in name.removeprefix(owner.name) else "timeout"
            number = name.rpartition(kind)[2].replace("-", " ")
            return f"{self.label_of(owner)}'s {kind}{number}"
        return "asyncio" if name == "loop" else name

    def label_of(self, actor: Actor | None) -> str:
        return self.label(actor.name) if actor and actor.name else ""

    def lane_of(self, step: int, actor: Actor | None) -> str:
        return actor.name if actor and actor.name else self._schedule[step - 1]

    def owner(self, name: str) -> str:
        """The task that a timeout or a thread belongs to. A task belongs to itself."""
        owner = self.owners.get(name)
        return owner.name if owner else name

    def is_main(self, name: str) -> bool:
        return name == TOP_LEVEL or self.actors.get(name) is self.main

    def note(self, name: str) -> str:
        """A library's task is best known by the task that it works for."""
        actor = self.actors.get(name)
        parent = actor and actor.parent
        while parent and not parent.functions:
            parent = parent.parent
        is_plain = not parent or parent is self.main
        return "" if is_plain else f"for {self.label_of(parent)}"
