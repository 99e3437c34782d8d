"""The playground's requests. All run a program, except `open`."""

from collections.abc import Iterator, Mapping
from typing import Any, TypedDict

from statelab.core.params import Params
from statelab.core.runner import Run
from statelab.draw.scene import lab_scene
from statelab.draw.scene_data import LabScene
from statelab.draw.view import View
from statelab.programs.lab import Program, State
from statelab.programs.listing import Cursor
from statelab.programs.loading import load_program
from statelab.programs.mistakes import LEARNERS_FILE
from statelab.programs.printing import SILENCE, Output
from statelab.programs.world import ENDINGS


class LitLine(TypedDict):
    line: int
    tone: str
    #: Who runs the line next, or "fails" on the line of a check.
    label: str


class ProgramScene(LabScene):
    #: The editor's lines to light, at each step.
    lit: list[list[LitLine]]


#: The program that was loaded last, by its text. It holds all that its check has found out.
_loaded: dict[str, Program[Params]] = {}


def load(code: str, output: Output = SILENCE) -> Program[Params]:
    _loaded.clear()
    _loaded[code] = load_program(code, output=output)(Params())
    return _loaded[code]


def loaded(code: str) -> Program[Params]:
    return _loaded.get(code) or load(code)


def program_scene(code: str, run: Run[State]) -> ProgramScene:
    """The run's name holds `code`, so that runs of two programs are never taken for each other."""
    view, lab = View(run), loaded(code)
    listing = view.listing()
    assert listing
    lit = [list(_actors_lines(view, cursors)) for cursors in listing.cursors]
    failure = lab.failure(run.states[-1])
    is_check = failure and failure.verdict not in ENDINGS
    if failure and is_check and failure.line and failure.line.file == LEARNERS_FILE:
        lit[-1].append({"line": failure.line.number, "tone": "plain", "label": "fails"})
    scene = lab_scene(view)
    scene["run"]["params"] = {"code": code}
    return {**scene, "lit": lit}


def _actors_lines(view: View[Any], cursors: Mapping[str, Cursor]) -> Iterator[LitLine]:
    for actor, (status, line, *_) in cursors.items():
        if line and line.file == LEARNERS_FILE:
            suffix = {"blocked": " waits", "failed": " fails"}.get(status, "")
            label = view.timeline.actors[actor] + suffix
            yield {"line": line.number, "tone": view.tone(actor), "label": label}
