"""What a page sends to the worker."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NotRequired, TypedDict, TypeVar

from statelab.authoring.catalog import BUILT_IN, Catalog
from statelab.core.lab import AnyLab
from statelab.core.parsing import read_schedule
from statelab.core.runner import Run, play, set_up

Body_co = TypeVar("Body_co", covariant=True)
Report_contra = TypeVar("Report_contra", contravariant=True)


class NoBody(TypedDict):
    pass


class LabBody(TypedDict):
    lab: str
    params: NotRequired[dict[str, str]]


class RunBody(LabBody):
    schedule: NotRequired[list[str]]


class FileBody(TypedDict):
    #: The name of the request's one file.
    name: str


class TimeLimitError(Exception):
    """A check has run out of time. The page gets null, and asks again in a second worker."""


@dataclass(frozen=True)
class Request(Generic[Body_co, Report_contra]):
    body: Body_co
    #: Files as the reader saved them, undecoded.
    files: Sequence[bytes]
    #: Tells the page how far a long answer has come.
    report: Callable[[Report_contra], None]
    catalog: Catalog = BUILT_IN

    def lab(self: "Request[LabBody, Any]") -> AnyLab:
        """The lab that the body's `lab` and `params` name."""
        return set_up(self.catalog.lab(self.body["lab"]), self.body.get("params", {}))

    def run(self: "Request[RunBody, Any]") -> Run[Any]:
        """The request's lab, played with the body's `schedule`."""
        return play(self.lab(), read_schedule(self.body.get("schedule")))
