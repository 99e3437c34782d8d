"""Each design against each fault, over every schedule."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from statelab.core.errors import StatelabError
from statelab.core.exploration import Exploration
from statelab.core.lab import AnyLab
from statelab.core.params import settings_of
from statelab.core.parsing import match_name
from statelab.core.runner import play, set_up
from statelab.core.summary import endings_with, fault_names

#: A check that stopped early can say only "seen" or "unknown".
Frequency = Literal["never", "sometimes", "always", "seen", "unknown"]
#: The settings of each design, by its title.
Designs = Mapping[str, Mapping[str, object]]


class Cell(NamedTuple):
    fault: str
    frequency: Frequency
    schedules: int
    #: The evidence: a schedule that has the fault, and one that does not, where there are any.
    failing: Sequence[str] | None
    passing: Sequence[str] | None


class DesignRow(NamedTuple):
    title: str
    lab: AnyLab
    found: Exploration

    @property
    def cells(self) -> list[Cell]:
        return [self._cell(fault) for fault in fault_names(self.lab)]

    def _cell(self, fault: str) -> Cell:
        found, default = self.found, play(self.lab)
        count = sum(ending.schedules for ending in endings_with(fault, self.lab, found))
        # A lab's default schedule is the one made to teach, so it is the first choice of example.
        examples = {fault in self.lab.faults(default.outcome): default.schedule}
        for ending in found.outcomes:
            examples.setdefault(fault in self.lab.faults(ending.outcome), ending.example)

        frequency: Frequency
        if not found.complete:
            frequency = "seen" if count else "unknown"
        elif count == 0:
            frequency = "never"
        else:
            frequency = "always" if count == found.schedules else "sometimes"
        return Cell(fault, frequency, count, examples.get(True), examples.get(False))


def default_designs(lab: type[AnyLab]) -> Designs:
    """Designs for a lab that names none: one for each value of its first choice setting."""
    for name, setting in settings_of(lab.parameters).items():
        if setting.kind == "choice":
            return {label: {name: value} for value, label in setting.choices.items()}
    return {}


def decided_by(designs: Designs, lab: type[AnyLab]) -> list[str]:
    """The settings that any design names. The table does not follow the reader's values of them."""
    settings = settings_of(lab.parameters)
    named = {match_name(name, settings) for params in designs.values() for name in params}
    return [name for name in settings if name in named]


def set_up_designs(lab: AnyLab, designs: Designs) -> list[tuple[str, AnyLab]]:
    """Each design's title and lab, under the settings of `lab` that no design decides.

    So the rows share the reader's workload, and each still is what its title says.
    """
    shared = lab.params.model_dump(mode="json", exclude=set(decided_by(designs, type(lab))))
    labs = []
    for title, params in designs.items():
        try:
            labs.append((title, set_up(type(lab), {**shared, **params})))
        except StatelabError as error:
            raise StatelabError(f"The design “{title}” cannot be checked. {error}") from None
    return labs
