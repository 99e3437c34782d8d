"""What a page sends to the worker."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from statelab.authoring.catalog import BUILT_IN, Catalog
from statelab.core.jsontext import Json, JsonObject
from statelab.core.lab import AnyLab
from statelab.core.parsing import read_schedule
from statelab.core.runner import Run, play, set_up


@dataclass(frozen=True)
class Request:
    body: JsonObject
    #: Files as the reader saved them, undecoded.
    files: Sequence[bytes]
    #: Tells the page how far a long answer has come.
    report: Callable[[Json], None]
    catalog: Catalog = BUILT_IN

    def lab(self) -> AnyLab:
        """The lab that the body's `lab` and `params` name."""
        return set_up(self.catalog.lab(self.body["lab"]), self.body.get("params", {}))

    def run(self) -> Run[Any]:
        """That lab, played with the body's `schedule`."""
        return play(self.lab(), read_schedule(self.body.get("schedule")))
