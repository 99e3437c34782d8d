"""The faults that a trace can show, each with the experiments that explain it and fix it."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from statelab.core.differences import Path
from statelab.core.jsontext import Json, JsonObject
from statelab.core.values import preview
from statelab.core.words import counted
from statelab.traces.changes import pointer
from statelab.traces.values import brief, some

Kind = Literal["overwritten", "dropped", "duplicated", "patch_failed"]


class Experiments(NamedTuple):
    """Links to lab pages, relative to the site."""

    fault: str
    fix: str


SHARED_KEY = Experiments("researchers.html#keys=shared", "researchers.html#keys=distinct")
STALE_SESSION = Experiments(
    "counter.html#policy=last_write_wins&crash=false",
    "counter.html#policy=compare_and_swap&crash=false",
)
REPLACED_LIST = Experiments(
    "researchers.html#execution=sequential", "researchers.html#write=append&execution=sequential"
)
DOUBLE_APPEND = Experiments(
    "researchers.html#write=append&execution=sequential&merge=reducer",
    "researchers.html#execution=sequential&merge=reducer",
)
FAILED_TEST = Experiments("trip.html#strategy=rebase&step=6", "trip.html#strategy=rebase&step=9")


class Finding(NamedTuple):
    kind: Kind
    path: str
    step: int
    #: Those whose work was harmed, and then the one whose write did it.
    actors: tuple[str, ...]
    text: str
    #: The values that are gone, or the operations of a dropped delta. Duplicating loses nothing.
    lost: Json
    explained_by: str
    fixed_by: str

    @property
    def severity(self) -> Literal["error", "warning"]:
        # A filter drops items on purpose.
        return "warning" if self.kind == "dropped" else "error"

    def as_json(self) -> JsonObject:
        return {**self._asdict(), "severity": self.severity}


def overwritten(
    step: int, path: Path, earlier: str, later: str, lost: Json, lab: Experiments = SHARED_KEY
) -> Finding:
    text = (
        f"{later} overwrote what {earlier} had written to {name(path)} while both were running. "
        f"Lost: {preview(lost)}."
    )
    return Finding("overwritten", pointer(path), step, (earlier, later), text, lost, *lab)


def dropped(step: int, path: Path, authors: list[str], actor: str, lost: list[Json]) -> Finding:
    text = (
        f"{actor} replaced {name(path)} and left out {counted(len(lost), 'item')} "
        f"from {some(authors)}: {preview(lost)}. If it is a filter, all is well."
    )
    return Finding("dropped", pointer(path), step, (*authors, actor), text, lost, *REPLACED_LIST)


def duplicated(step: int, path: Path, authors: list[str], actor: str, held: list[Json]) -> Finding:
    text = f"{actor} repeated what {name(path)} already held. There twice now: {preview(held)}."
    return Finding("duplicated", pointer(path), step, (*authors, actor), text, None, *DOUBLE_APPEND)


def patch_failed(
    step: int, at: str, actor: str, reason: str, delta: Json, targets: list[Path]
) -> Finding:
    text = f"A delta from {actor} did not apply, so the client drops all of it: {reason}."
    if targets:
        text += f" Lost: what it wrote to {names(targets)}."
    return Finding("patch_failed", at, step, (actor,), text, delta, *FAILED_TEST)


def name(path: Path) -> str:
    """A path as a sentence has it."""
    return brief(pointer(path)) or "the whole state"


def names(paths: Iterable[Path]) -> str:
    return some([name(path) for path in dict.fromkeys(paths)])
