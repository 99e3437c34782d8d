"""A list of steps that needs no lab. Runs, opened replays and traces are all drawn from one."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from statelab.core.differences import Change, Path
from statelab.core.jsontext import Json
from statelab.core.lab import Harm, Touches
from statelab.core.things import Thing


class Write(NamedTuple):
    """A write that has no visible effect, because it is held, dropped or out of sight."""

    path: Path
    value: Json


class Step(NamedTuple):
    #: Steps are counted from 1. Step 0 is the opening, in which nobody moves.
    number: int
    actor: str = ""
    action: str = ""
    text: str = ""
    #: The shared state after the step.
    snapshot: Json = None
    touches: Touches = Touches()
    #: A trace is too long to keep a snapshot of each step. It keeps these two fields, and makes
    #: snapshots only for the steps on screen.
    changes: tuple[Change, ...] = ()
    writes: tuple[Write, ...] = ()


class Result(NamedTuple):
    """How a run ended, in the words that a reader sees."""

    verdict: str = ""
    #: The size of each fault, or None for one that has no size.
    faults: Sequence[Harm | None] = ()
    metrics: Sequence[tuple[str, Json]] = ()


class Timeline(NamedTuple):
    #: What the timeline shows, such as a lab's id.
    subject: str
    #: Each actor's name on a page.
    actors: Mapping[str, str]
    #: A whole run starts at step 0, so that `steps[n]` is step n. Of a trace, only some are here.
    steps: Sequence[Step]
    result: Result = Result()
    #: The actors that take no part.
    absent: Collection[str] = ()
    things: Sequence[Thing] = ()
