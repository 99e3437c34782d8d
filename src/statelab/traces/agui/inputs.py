"""Signs that an agent ignored its run's input, or added it to a copy of its own."""

from statelab.core.differences import diff, starts_with
from statelab.core.jsontext import Json
from statelab.traces.log import Log
from statelab.traces.repeats import report
from statelab.traces.values import as_list, as_object, as_text
from statelab.traces.words import names


class Input:
    def __init__(self, log: Log, state: Json) -> None:
        self._log, self._given, self._found = log, as_object(state), len(log.findings)
        self._events = 0

    def follow(self, kind: str, state: Json) -> None:
        """Take each event of the run, from its start, with the state after it."""
        self._events += 1
        if len(self._log.findings) > self._found:
            return
        if kind == "STATE_SNAPSHOT" and self._events == 2:
            changes = diff(self._given, state)
            if texts := names(c.path for c in changes if c.op == "replace" and as_text(c.before)):
                why = f"Before any other work, step {self._log.now} replaced the input's {texts}."
                self._log.doubt(why, "Check that the agent starts from its input.", "lost_edit")
        for key, held in self._given.items() if kind == "RUN_FINISHED" else ():
            items = as_list(as_object(state).get(key))
            if as_list(held) and len(items) > 2 * len(held) and starts_with(items, held * 2):
                report(self._log, (key,), ["agent"], held, sure=False)
