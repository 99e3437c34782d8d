"""The public functions. They call the core, and supply it with the built-in labs.

A page waits for this module, so whatever `run` does not need is imported on first use.
"""

from collections.abc import Awaitable, Callable, Iterable, Mapping
from inspect import iscoroutine, iscoroutinefunction, isfunction
from os import PathLike
from typing import TYPE_CHECKING

from statelab.authoring.catalog import BUILT_IN
from statelab.authoring.program_files import is_program_file, open_program
from statelab.core import explorer
from statelab.core.display import with_origin
from statelab.core.errors import StatelabError
from statelab.core.explorer import MAX_STATES
from statelab.core.lab import AnyLab, Lab
from statelab.core.parsing import read_schedule
from statelab.core.runner import play, set_up
from statelab.programs.loading import lab_of, lab_of_plain
from statelab.programs.runtime.values import plain_function
from statelab.programs.worlds.world import World
from statelab.replays.format import Replay, record

if TYPE_CHECKING:
    from statelab.core.exploration import Exploration
    from statelab.replays.comparison import Comparison

#: The path of a program, a world, a function that builds one, or an `async` function.
AnyProgram = str | PathLike[str] | World | Callable[[], World | Awaitable[object]]
#: A program, or a lab's id or class.
AnyName = AnyProgram | type[AnyLab]


def run(
    lab: AnyName,
    params: Mapping[str, object] | None = None,
    schedule: str | Iterable[str] | None = None,
) -> Replay:
    """Run a lab or a program. A schedule that stops early is completed in the default order."""
    played = play(set_up(_find(lab), params or {}), read_schedule(schedule))
    return with_origin(record(played), played)


def explore(
    lab: AnyName, params: Mapping[str, object] | None = None, *, max_states: int = MAX_STATES
) -> "Exploration":
    """Count how many of a lab's schedules end in each outcome."""
    chosen = set_up(_find(lab), params or {})
    return with_origin(explorer.explore(chosen, max_states=max_states), chosen)


def check(program: AnyProgram, *, max_states: int = MAX_STATES) -> "Exploration":
    """Check every schedule of a program, as a test would.

    Raises `AssertionError` with the shortest failing run, or with why the check is incomplete.
    """
    from statelab.core.summary import Summary
    from statelab.draw.transcript import report

    __tracebackhide__ = True  # pytest then shows the test's own line.
    lab = set_up(_find(program), {})
    if not lab.program_text:
        raise StatelabError(f"{lab.id} is a lab, and not a program. Use statelab.explore.")
    summary = Summary(lab, explorer.explore(lab, max_states=max_states))
    if summary.status != "passed":
        is_path = isinstance(program, str | PathLike)
        name = str(program) if is_path else getattr(program, "__name__", "The program")
        raise AssertionError("\n".join(row.text for row in report(summary, name)))
    return with_origin(summary.found, lab)


def load(data: str | bytes, *, lab: AnyName | None = None) -> Replay:
    """Read a replay file's text or bytes. An altered file is returned as it stands."""
    from statelab.replays.verification import open_replay

    checked = open_replay(data, _labs(lab))
    return with_origin(checked.replay, checked.run or checked.lab)


def compare(
    baseline: Replay | str | bytes,
    other: Replay | str | bytes,
    /,
    *,
    lab: AnyName | None = None,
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


def _labs(lab: AnyName | None) -> Mapping[str, type[AnyLab]]:
    return BUILT_IN if lab is None else {(found := _find(lab)).id: found}


def _find(lab: AnyName) -> type[AnyLab]:
    if isinstance(lab, type) and issubclass(lab, Lab):
        return lab
    if iscoroutine(lab):
        lab.close()
        raise StatelabError(f"Give the function itself, {lab.__name__}, and do not call it.")
    if iscoroutinefunction(lab):
        from statelab.programs.plain.script import Function

        return lab_of_plain(Function(lab))
    if isinstance(lab, World) or isfunction(plain_function(lab)):
        return lab_of(lab)  # type: ignore[arg-type]
    return open_program(str(lab)) if is_program_file(str(lab)) else BUILT_IN.lab(str(lab))
