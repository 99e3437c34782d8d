"""The words for a replay's names: its lab's where it has them, and the file's own otherwise."""

from typing import NamedTuple

from statelab.core.jsontext import Json
from statelab.core.lab import AnyLab
from statelab.core.params import Setting, settings_of
from statelab.core.values import in_words
from statelab.core.words import counted, humanise, shorten

#: How a program's run can end, apart from a failed check, whose name is then the verdict.
_PROGRAM_ENDINGS = {
    "ok": "Passes",
    "failed": "An assert fails",
    "raised": "Raised an exception",
    "endless": "Does not finish",
    "deadlock": "Deadlock",
}


class Labels(NamedTuple):
    lab: type[AnyLab] | None
    is_program: bool = False

    def actor(self, name: str) -> str:
        return self.lab.actors[name] if self.lab and name in self.lab.actors else shorten(name, 40)

    def verdict(self, name: str) -> str:
        if self.lab and name in self.lab.verdicts:
            return self.lab.verdicts[name].label
        if self.is_failed_check(name):
            return f"Fails {shorten(name, 40)}"
        return _PROGRAM_ENDINGS[name] if self.is_program else _plain(name)

    def is_failed_check(self, verdict: str) -> bool:
        """A check is named for what should hold, so its name alone would read as a success."""
        return self.is_program and verdict not in _PROGRAM_ENDINGS

    def metric(self, name: str) -> str:
        return (self.lab and self.lab.metric_labels.get(name)) or _plain(name)

    def metric_value(self, value: Json) -> Json:
        return self.lab.value_label(value) if self.lab else value

    def setting(self, name: str) -> Setting | None:
        return settings_of(self.lab.parameters).get(name) if self.lab else None

    def parameter(self, name: str) -> str:
        setting = self.setting(name)
        return setting.label if setting else _plain(name)

    def value(self, name: str, value: Json) -> str:
        """A setting's value, as its control shows it."""
        setting = self.setting(name)
        if isinstance(value, bool):
            return "on" if value else "off"
        if isinstance(value, list):
            return counted(len(value), "item") if value else "none"
        if setting and isinstance(value, str) and value in setting.choices:
            return setting.choices[value]
        return in_words(value, 60)


def _plain(name: str) -> str:
    return humanise(shorten(name, 40))
