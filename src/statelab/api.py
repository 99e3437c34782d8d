"""The public functions: the core's, given the built-in labs.

A page waits for this module, so whatever `run` does not need is imported on first use.
"""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from statelab.authoring.catalog import BUILT_IN
from statelab.core.lab import AnyLab, Lab
from statelab.core.parsing import read_schedule
from statelab.core.runner import play, set_up
from statelab.replays.format import Replay, record

if TYPE_CHECKING:
    from statelab.core.exploration import Exploration
    from statelab.replays.comparison import Comparison


def run(
    lab: str | type[AnyLab],
    params: Mapping[str, object] | None = None,
    schedule: str | Iterable[str] | None = None,
) -> Replay:
    """Run a lab. A schedule that stops early is completed in the lab's default order."""
    return record(play(set_up(_find(lab), params or {}), read_schedule(schedule)))


def explore(lab: str | type[AnyLab], params: Mapping[str, object] | None = None) -> "Exploration":
    """Count how many of a lab's schedules end in each outcome."""
    from statelab.core import explorer

    return explorer.explore(set_up(_find(lab), params or {}))


def load(data: str | bytes, *, lab: type[AnyLab] | None = None) -> Replay:
    """Read a replay file's text or bytes. An altered file is returned as it stands."""
    from statelab.replays.verification import open_replay

    return open_replay(data, _labs(lab)).replay


def compare(
    baseline: Replay | str | bytes,
    other: Replay | str | bytes,
    /,
    *,
    lab: type[AnyLab] | None = None,
) -> "Comparison":
    """Compare two runs of one lab. Each is a replay, or a replay file's text or bytes.

    Give `lab` for a lab that is not built in. Without it, its runs are taken as recorded.
    """
    from statelab.replays.comparison import Comparison
    from statelab.replays.verification import open_replay, verify

    one, two = (
        verify(side, _labs(lab)) if isinstance(side, Replay) else open_replay(side, _labs(lab))
        for side in (baseline, other)
    )
    return Comparison(one, two)


def _labs(lab: str | type[AnyLab] | None) -> Mapping[str, type[AnyLab]]:
    return BUILT_IN if lab is None else {_find(lab).id: _find(lab)}


def _find(lab: str | type[AnyLab]) -> type[AnyLab]:
    return lab if isinstance(lab, type) and issubclass(lab, Lab) else BUILT_IN.lab(lab)
