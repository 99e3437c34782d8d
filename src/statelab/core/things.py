"""How a lab says what a person would see of its state: a list, a chat, a document or a number.

These classes only declare. `draw/things.py` follows them through a run.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal, NamedTuple

from statelab.core.jsontext import Json, JsonObject

Mark = Literal["", "lost", "wrong", "stale", "pending", "removed"]


class Item(NamedTuple):
    """One row of a list or a document, one message of a chat, or a number."""

    text: str
    #: A sender, or the name of a field. In a chat: "user", "agent", "call" or "result".
    label: str = ""
    #: A few words beside the item's text.
    note: str = ""
    mark: Mark = ""
    #: The actor whose colour the item has. By default it is the actor who wrote the item.
    by: str = ""
    #: statelab fills in the next three fields, which say where the value is in the snapshot, and
    #: when it was written.
    key: str = ""
    value: Json = None
    step: int = 0


class Moment(NamedTuple):
    """A run, up to the step that is being drawn."""

    snapshot: JsonObject
    #: The steps, from step 0. Each has a `number`, an `actor`, an `action` and a `snapshot`.
    steps: Sequence[Any]
    #: The numbers of the steps whose writes are erased at this moment.
    lost: frozenset[int]
    is_last: bool

    def actions(self, actor: str) -> list[str]:
        """What an actor has done so far."""
        return [step.action for step in self.steps if step.actor == actor]


@dataclass(frozen=True)
class Thing:
    """Something that a person would see.

    Equality ignores the functions, because a lab may make new ones for each run.
    """

    #: A key of the snapshot, or several keys with a label for each.
    key: str | Mapping[str, str]
    title: str = ""
    _: KW_ONLY
    #: Gives the words to show for a value. A value that gets no words is shown as it is.
    words: Mapping[Any, str | Item] | Callable[[Any], str | Item | None] | None = field(
        default=None, compare=False
    )
    #: Show the copy that this actor last read, in place of the shared value.
    seen_by: str = ""
    #: Changes the items of each step, for what the key alone does not say.
    adjust: Callable[[list[Item], Moment], Iterable[Item]] | None = field(
        default=None, compare=False
    )

    @property
    def labels(self) -> Mapping[str, str]:
        """Each key, and its label."""
        return {self.key: ""} if isinstance(self.key, str) else self.key


class ItemList(Thing):
    """A list, such as an inbox or a log."""


class Chat(Thing):
    """A list of messages, with tool calls and their results."""


class Document(Thing):
    """A page, with a line for each field of a dict or each item of a list."""


@dataclass(frozen=True, kw_only=True)
class Number(Thing):
    """One large number. With a currency, it is a wallet."""

    currency: str = ""
