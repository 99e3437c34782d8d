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
    #: Whether this goes on with the typing before it. That move is then withdrawn first.
    continues: bool = False


class Reader(NamedTuple):
    """The actor whose moves come from the form, and the parameter that holds them."""

    actor: str
    parameter: str


class FormView(View[S], ABC):
    reader: ClassVar[Reader]

    @abstractmethod
    def mark(self, step: int) -> int:
        """Where a step is in the story, in a way that the reader's own moves do not shift."""

    @abstractmethod
    def fields(self, step: int) -> dict[str, str]:
        """The text of each control that the form has at a step."""

    @classmethod
    @abstractmethod
    def absorb(cls, params: Any, done: Input) -> Params:
        """The parameters once the reader has done something in the form."""
