"""A teaching lab about shared state in agent systems."""

from importlib import import_module
from os import PathLike
from sys import platform as _platform
from typing import TYPE_CHECKING, Any

from statelab.core import display as _display

#: These names are imported on first use, so that the command can handle Ctrl-C before the slow
#: imports start.
_NAMES_IN = {
    "api": ("check", "compare", "explore", "load", "run"),
    "core.errors": ("StatelabError",),
    "core.lab": ("Harm", "Lab", "Move", "Outcome", "Verdict"),
    "core.params": ("Only", "Params", "setting"),
    "core.things": ("Chat", "Document", "Item", "ItemList", "Moment", "Number", "Thing"),
    "programs.asyncio_lab": ("AsyncioProgram",),
    "programs.lab": ("Program",),
    "programs.engine": ("ProgramStep",),
    "programs.worlds.world": ("World",),
    "replays.format": ("Replay",),
}

if TYPE_CHECKING:
    from statelab.api import check, compare, explore, load, run
    from statelab.core.errors import StatelabError
    from statelab.core.lab import Harm, Lab, Move, Outcome, Verdict
    from statelab.core.params import Only, Params, setting
    from statelab.core.things import Chat, Document, Item, ItemList, Moment, Number, Thing
    from statelab.programs.asyncio_lab import AsyncioProgram
    from statelab.programs.engine import ProgramStep
    from statelab.programs.lab import Program
    from statelab.programs.worlds.world import World
    from statelab.replays.format import Replay
    from statelab.traces import Inspection
else:

    def __getattr__(name: str) -> Any:
        for module, names in _NAMES_IN.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


__all__ = [
    "AsyncioProgram",
    "Chat",
    "Document",
    "Harm",
    "Item",
    "ItemList",
    "Lab",
    "Moment",
    "Move",
    "Number",
    "Only",
    "Outcome",
    "Params",
    "Program",
    "ProgramStep",
    "Replay",
    "StatelabError",
    "Thing",
    "Verdict",
    "World",
    "check",
    "compare",
    "explore",
    "inspect",
    "load",
    "open_lab",
    "run",
    "setting",
]


def inspect(data: str | bytes) -> "Inspection":
    """Read a trace from ADK, LangGraph or AG-UI, and report the writes that went wrong."""
    from statelab import traces  # A lab page waits for this package, and needs no inspector.

    return traces.inspect(data)


def open_lab(folder: str | PathLike[str]) -> "type[Lab[Any, Any]]":
    """The lab in a folder, once it has passed the checks of a build. Give it as `lab`."""
    from statelab.site.checks import open_checked

    return open_checked(folder)


def _draw(result: _display.Displayed) -> str | None:
    if _platform == "emscripten":  # The browser's Python has no `site`.
        return None
    from statelab.site.notebook import output_of

    return output_of(result)


_display.Displayed._draw = _draw
