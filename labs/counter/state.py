"""What the counter lab remembers between steps."""

from typing import Literal, NamedTuple


class Cell(NamedTuple):
    """The counter at one moment: in the store, in a worker's draft, or in a checkpoint."""

    value: int
    revision: int
    #: How many increments the value includes. Only the lab knows this; a real store would not.
    increments: int = 0


class Worker(NamedTuple):
    rounds_done: int = 0
    draft: Cell | None = None
    retrying: bool = False


class Event(NamedTuple):
    kind: Literal["commit", "compensation"]
    actor: str
    value: int
    revision: int
    delta: int


class State(NamedTuple):
    #: None between the crash and the restore.
    store: Cell | None
    workers: tuple[Worker, ...]
    log: tuple[Event, ...]
    checkpoint: Cell
    conflicts: int
    #: The store as the workers left it, noted at the system's first move.
    committed: Cell | None = None
    compensation: Literal["off", "applied", "refused"] = "off"
