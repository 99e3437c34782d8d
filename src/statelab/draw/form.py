"""A view with a form of its own, through which the reader takes part in the run."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar, NamedTuple

from statelab.core.params import Params
from statelab.draw.view import S, View


class Input(NamedTuple):
    """Something that the reader did in the form."""

    #: The mark of the frame that was showing.
    mark: int
    action: str
    field: str
    value: str
    #: Whether this input continues the typing before it. If so, the earlier move is withdrawn
    #: first.
    continues: bool = False


class Reader(NamedTuple):
    """The actor whose moves come from the form, and the setting that holds them."""

    actor: str
    parameter: str


class FormView(View[S], ABC):
    reader: ClassVar[Reader]

    @abstractmethod
    def mark(self, step: int) -> int:
        """A name for a step's place in the run, which the reader's own moves do not change."""

    @abstractmethod
    def fields(self, step: int) -> dict[str, str]:
        """The text of each control that the form has at a step."""

    @classmethod
    @abstractmethod
    def absorb(cls, params: Any, done: Input) -> Params:
        """The settings once the reader has done something in the form."""
