"""What a page sends to the worker."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.util import find_spec
from typing import Any, Generic, NotRequired, TypedDict, TypeVar

from statelab.core.lab import AnyLab
from statelab.core.parsing import read_schedule
from statelab.core.runner import Run, play, set_up
from statelab.labs import BUILT_IN, Catalog

Body_co = TypeVar("Body_co", covariant=True)
Report_contra = TypeVar("Report_contra", contravariant=True)


class LabBody(TypedDict):
    lab: str
    params: NotRequired[dict[str, str]]


class RunBody(LabBody):
    schedule: NotRequired[list[str]]


@cache
def _site_catalog() -> Catalog:
    """The built-in labs, and any that the site was built with."""
    if find_spec("statelab_cargo") is None:
        return BUILT_IN
    from statelab.course.added.cargo import unload

    return unload(BUILT_IN)


@dataclass(frozen=True)
class Request(Generic[Body_co, Report_contra]):
    body: Body_co
    #: Files as the reader saved them, undecoded.
    files: Sequence[bytes]
    #: Tells the page how far a long answer has come.
    report: Callable[[Report_contra], None]
    catalog: Catalog = field(default_factory=_site_catalog)

    def lab(self: "Request[LabBody, Any]") -> AnyLab:
        """The lab that the body's `lab` and `params` name."""
        return set_up(self.catalog.lab(self.body["lab"]), self.body.get("params", {}))

    def run(self: "Request[RunBody, Any]") -> Run[Any]:
        """That lab, played with the body's `schedule`."""
        return play(self.lab(), read_schedule(self.body.get("schedule")))
