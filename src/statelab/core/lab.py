"""The one interface that every lab implements.

A lab is a state machine, not a recording. Playing a run, choosing who moves next, checking every
schedule and grading a challenge all use these methods, and so rely on three rules:

- A state is immutable and hashable. Named tuples are the fast choice.
- Every method is pure: the same settings and state always give the same answer.
- Every schedule ends: sooner or later no actor is enabled.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from statelab.core.jsontext import Json, JsonObject
from statelab.core.params import Params
from statelab.core.things import Thing
from statelab.core.words import counted, humanise

P = TypeVar("P", bound=Params)
S = TypeVar("S", bound=Hashable)


#: One name, or several.
Names = str | Sequence[str]


class Touches(NamedTuple):
    """What a step touched. `Move` explains each field."""

    read: Sequence[str] = ()
    wrote: Sequence[str] = ()
    refused: Sequence[str] = ()
    erased: Mapping[str, int] = {}
    sent: Sequence[str] = ()
    received: Sequence[str] = ()
    holds: Mapping[str, str] = {}

    @property
    def keys(self) -> list[str]:
        return [*self.read, *self.wrote, *self.refused, *self.erased]


@dataclass(frozen=True)
class Move:
    """What one step did: a verb that is data, and a sentence that is only wording.

    The other fields are optional, are never in a replay, and shape the picture.
    A key is an entry of the snapshot, such as "plan", or a part of one, such as "plan/title".

    - `read`: keys. A thread runs to the write that follows, and is stale once the value changes.
    - `wrote`: keys. A step that names no key wrote the entries that it changed.
    - `refused`: keys that it tried to write, and could not.
    - `erased`: keys whose latest write it destroyed. `{"total": 2}` is the latest two writes.
    - `sent`, `received`: messages, by any name. An arrow joins the two steps.
    - `holds`: who holds each lock or lease after this step, as in `{"budget": "agent"}`.
    """

    action: str
    text: str
    _: KW_ONLY
    read: Names = ()
    wrote: Names = ()
    refused: Names = ()
    erased: Names | Mapping[str, int] = ()
    sent: Names = ()
    received: Names = ()
    holds: Mapping[str, str] | None = None

    @property
    def touches(self) -> Touches:
        """The optional fields, each converted to one standard form."""
        erased = self.erased
        counts = erased if isinstance(erased, Mapping) else dict.fromkeys(_several(erased), 1)
        return Touches(
            read=_several(self.read),
            wrote=_several(self.wrote),
            refused=_several(self.refused),
            erased={key: count for key, count in counts.items() if count != 0},
            sent=_several(self.sent),
            received=_several(self.received),
            holds=self.holds or {},
        )


def _several(names: Names) -> Sequence[str]:
    return (names,) if isinstance(names, str) else names


class Outcome(NamedTuple):
    verdict: str
    metrics: Mapping[str, Json]


class Verdict(NamedTuple):
    label: str
    #: This phrase completes "64 of 70 schedules …". It starts with a regular verb: "lose an
    #: update".
    phrase: str
    fault: bool = True


@dataclass(frozen=True)
class Harm:
    """How much of a fault a run had, as a verb, a number and a noun: lost, 2, increment.

    A loss is shown in red. Unless `loss` says otherwise, a harm is one if its verb is "lost".
    """

    verb: str
    amount: int
    noun: str
    _: KW_ONLY
    loss: bool | None = None

    def __post_init__(self) -> None:
        if self.loss is None:
            object.__setattr__(self, "loss", self.verb == "lost")

    def __str__(self) -> str:
        return f"{self.verb} {counted(self.amount, self.noun)}"


class Lab(ABC, Generic[P, S]):
    """A lab's rules under one choice of settings."""

    id: ClassVar[str]
    #: Raise this when the rules or the snapshot change. Replay files record it.
    version: ClassVar[int] = 1
    parameters: ClassVar[type[Params]]
    #: Every actor that may ever move, and its name on a page.
    actors: ClassVar[Mapping[str, str]]
    verdicts: ClassVar[Mapping[str, Verdict]]
    #: Labels for the metrics whose names do not say enough.
    metric_labels: ClassVar[Mapping[str, str]] = {}
    #: The story's words for texts that a metric can hold. Files and conditions keep the texts.
    value_labels: ClassVar[Mapping[str, str]] = {}
    #: The code of a program that is not a lab's model. It may hold secrets: see `code_shown`.
    program_text: ClassVar[str | None] = None
    #: The search that `explore` uses in place of its own, for a lab whose states never merge.
    own_search: Callable[..., Any] | None = None

    def __init__(self, params: P) -> None:
        self.params = params

    @abstractmethod
    def initial(self) -> S: ...

    @abstractmethod
    def enabled(self, state: S) -> Sequence[str]:
        """The actors that may move. The run is over when there are none."""

    @abstractmethod
    def step(self, state: S, actor: str) -> S:
        """The state after an enabled actor's move."""

    @abstractmethod
    def outcome(self, state: S) -> Outcome:
        """The result of a run that ended in `state`."""

    @abstractmethod
    def snapshot(self, state: S) -> JsonObject:
        """What a page shows and a replay records of a state."""

    @abstractmethod
    def describe(self, before: S, actor: str, after: S) -> Move:
        """Put a step into words. Called only for runs that someone looks at."""

    def choose(self, state: S, enabled: Sequence[str]) -> str:
        """Who moves when the schedule does not say."""
        return enabled[0]

    def identity(self, state: S) -> Hashable:
        """States with equal identities must allow the same schedules, with the same outcomes.

        Leaving out what cannot affect the outcome lets the explorer merge more states.
        """
        return state

    def faults(self, outcome: Outcome) -> Mapping[str, Harm | None]:
        """Every fault in an outcome, by verdict, with its size if it has one."""
        return {outcome.verdict: None} if self.verdicts[outcome.verdict].fault else {}

    def things(self) -> Sequence[Thing]:
        """What a person would see of the snapshot: lists, chats, documents and numbers."""
        return ()

    def whole_run(self, states: Sequence[S]) -> Sequence[S]:
        """The states of a finished run, for a lab whose account of a step depends on later ones."""
        return states

    def labels(self, state: S) -> Mapping[str, str]:
        """The name on a page of each actor, in the run that ended in `state`."""
        return self.actors

    def code_shown(self, state: S) -> str | None:
        """The part of `program_text` that a run shows. Only this goes into its replay."""
        return self.program_text

    def untouched(self, states: Sequence[S]) -> Collection[str]:
        """The entries of the snapshot that a run must not show, since they may be secrets."""
        return ()

    @classmethod
    def metric_label(cls, name: str) -> str:
        return cls.metric_labels.get(name, humanise(name))

    @classmethod
    def value_label(cls, value: Json) -> Json:
        """A metric's value as a reader sees it."""
        return cls.value_labels.get(value, value) if isinstance(value, str) else value


AnyLab = Lab[Any, Any]
