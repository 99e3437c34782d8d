"""What `Program` needs from the engine that runs its code."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, NamedTuple, TypeVar

from statelab.core.jsontext import Json, JsonObject
from statelab.core.lab import Move
from statelab.programs.listing import Listing
from statelab.programs.mistakes import Failure, Line

S = TypeVar("S", bound=Hashable)


class Pending(NamedTuple):
    """What an actor has paused at, and will do in its next step."""

    #: The operation, such as "get", "lock" or "think". An actor that has ended is "finished" or
    #: "raised".
    operation: str
    #: The key, the list or the lock that the operation names, or the label of slow work.
    key: str = ""
    line: Line | None = None
    #: Why the actor cannot move, as in "waits for the lock budget, which B holds". Empty if it can.
    blocked: str = ""
    #: How often the actor has begun slow work since it last started.
    thinks: int = 0


@dataclass(frozen=True)
class ProgramStep:
    """One step of a program, for a lab to put into its own words."""

    #: The actor that moved or crashed, and its label.
    actor: str
    who: str
    #: The world's method, or "unlock" or "crash".
    operation: str
    #: The key, the list, the lock, or the label of a `think`.
    key: str
    #: What was read, written or sent.
    value: Json
    #: False for a `put` or a `send` that was refused.
    accepted: bool
    #: The labels of the actors whose writes this step replaced without having seen them.
    erased: Sequence[str]
    #: The actor's variables as it reached this line.
    variables: Mapping[str, Any]
    before: JsonObject
    after: JsonObject
    #: The step in statelab's general wording.
    move: Move

    def say(self, action: str, text: str, **touches: Any) -> Move:
        """The step with new wording.

        Its other `Move` fields stay the same, unless they are given.
        """
        return replace(self.move, action=action, text=text, **touches)


class Engine(ABC, Generic[S]):
    """Runs one program. Only the engine knows what its states hold.

    The first five methods keep the rules of the `Lab` methods with the same names.
    """

    @abstractmethod
    def initial(self) -> S: ...

    @abstractmethod
    def enabled(self, state: S) -> Sequence[str]: ...

    @abstractmethod
    def step(self, state: S, actor: str) -> S: ...

    @abstractmethod
    def choose(self, state: S, enabled: Sequence[str]) -> str: ...

    @abstractmethod
    def identity(self, state: S) -> Hashable: ...

    @abstractmethod
    def failure(self, state: S) -> Failure | None:
        """Why a run that ended in `state` is not ok."""

    @abstractmethod
    def values(self, state: S) -> JsonObject:
        """The values that the actors share."""

    def final_values(self, state: S) -> JsonObject:
        """The values that measure a run which ended in `state`.

        The explorer asks this of every run.
        """
        return self.values(state)

    @abstractmethod
    def schedule(self, state: S) -> Sequence[str]:
        """Who moved in each step that led to a state."""

    @abstractmethod
    def history(self, state: S) -> list[tuple[str, str]]:
        """The actor and the operation of each step that led to a state."""

    @abstractmethod
    def last_step(self, state: S) -> ProgramStep:
        """The step that led to a state."""

    @abstractmethod
    def pending(self, state: S) -> Mapping[str, Pending]:
        """What each actor that has started will do next."""

    @abstractmethod
    def variables(self, state: S, actor: str) -> Mapping[str, Any]:
        """The local variables of an actor."""

    @abstractmethod
    def listing(self, states: Iterable[S]) -> Listing:
        """Each actor's code, and where the actor is in it at each state of a run."""

    def standalone_text(self) -> str | None:
        """A whole program that does the same, for the reader to edit, if there is one."""
        return None
