"""The counter lab's settings."""

from typing import Any, Literal

from statelab import Only, Params, setting

WORKERS = "abcd"


def _delta(worker: str) -> Any:
    position = WORKERS.index(worker) + 1
    only = Only(lambda p: p.workers >= position, f"Needs {position} workers.")
    return setting(
        position,
        f"Worker {worker.upper()} adds",
        "What each of this worker's increments adds. It never changes the schedule.",
        between=(-99, 99),
        group="Increments",
        advanced=True,
        only=only if position > 2 else None,
    )


class CounterParams(Params):
    policy: Literal["last_write_wins", "compare_and_swap", "atomic_increment"] = setting(
        "compare_and_swap",
        "Write policy",
        "What the store does with a commit.",
        choices={"last_write_wins": "Last-write-wins", "compare_and_swap": "Compare-and-swap"},
        meanings={
            "last_write_wins": "Stores the worker's total, whatever happened since it read.",
            "compare_and_swap": "Refuses a commit if the store has changed since the worker read.",
            "atomic_increment": "The store does the adding, in one step that nobody can split.",
        },
    )
    retry: bool = setting(
        True,
        "Re-read and retry after a conflict",
        "Without it, a refused increment is dropped.",
        only=Only(lambda p: p.policy == "compare_and_swap", "Only for compare-and-swap."),
    )
    workers: int = setting(
        2, "Workers", "How many workers share the counter.", between=(2, 4), group="Workload"
    )
    rounds: int = setting(
        2, "Rounds", "How many increments each worker makes.", between=(1, 4), group="Workload"
    )
    delta_a: int = _delta("a")
    delta_b: int = _delta("b")
    delta_c: int = _delta("c")
    delta_d: int = _delta("d")
    checkpoint_every: int = setting(
        3,
        "Checkpoint every N commits",
        "How often the store is copied to disk.",
        between=(1, 20),
        group="Recovery",
        advanced=True,
    )
    crash: bool = setting(
        True,
        "Inject process crash",
        "When the workers are done, wipe all that is in memory.",
        group="Recovery",
        advanced=True,
    )
    history: bool = setting(
        True,
        "Persist event history",
        "Keep the event log on disk, where it survives a crash.",
        group="Recovery",
        advanced=True,
    )
    replay: bool = setting(
        True,
        "Replay events after checkpoint",
        "After restoring the checkpoint, apply the events logged since.",
        group="Recovery",
        advanced=True,
        only=Only(lambda p: p.crash and p.history, "Needs a crash and a persisted history."),
    )
    compensate: bool = setting(
        False,
        "Append compensation",
        "At the end, cancel the last commit by adding its opposite.",
        group="Recovery",
        advanced=True,
    )
