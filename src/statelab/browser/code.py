"""What the playground and a code challenge both show: a result, and a run with its marked lines."""

from collections.abc import Iterator, Mapping
from typing import Any, Literal, TypedDict

from statelab.core.runner import Run
from statelab.core.summary import Status
from statelab.draw.scene import lab_scene
from statelab.draw.scene_data import LabScene
from statelab.draw.view import View
from statelab.programs.listing import Cursor
from statelab.programs.mistakes import LEARNERS_FILE
from statelab.programs.worlds.world import ENDINGS

#: "ran" is the status of a script, which has no schedules to check.
CodeStatus = Literal[Status, "ran", "mistake"]


class CodeResult(TypedDict):
    status: CodeStatus
    headline: str
    #: Paragraphs that give the cause, or say what the headline does not prove.
    notes: list[str]
    #: The line to look at.
    line: int | None


class LitLine(TypedDict):
    line: int
    tone: str
    #: Who runs the line next, or "fails" on the line of a check.
    label: str


class CodeScene(LabScene):
    #: The editor's lines to highlight, at each step.
    lit: list[list[LitLine]]


class ShownRun(TypedDict):
    title: str
    scene: CodeScene


def code_scene(run: Run[Any], **name: str) -> CodeScene:
    """The scene of a run of a learner's code.

    `name` holds the code, so that the page never confuses the runs of two programs.
    """
    view = View(run)
    listing = view.listing()
    assert listing
    lit = [list(_actors_lines(view, cursors)) for cursors in listing.cursors]
    failure = run.lab.failure(run.states[-1])  # type: ignore[attr-defined]
    is_check = failure and failure.verdict not in ENDINGS
    if is_check and failure.line and failure.line.file == LEARNERS_FILE:
        number = failure.line.number
        others = [other for other in lit[-1] if other["line"] != number]
        lit[-1] = [*others, {"line": number, "tone": "plain", "label": "fails"}]
    scene = lab_scene(view)
    scene["run"]["params"] = name
    return {**scene, "lit": lit}


def _actors_lines(view: View[Any], cursors: Mapping[str, Cursor]) -> Iterator[LitLine]:
    for actor, (status, line, *_) in cursors.items():
        if line and line.file == LEARNERS_FILE:
            suffix = {"blocked": " waits", "failed": " fails"}.get(status, "")
            label = view.timeline.actors[actor] + suffix
            yield {"line": line.number, "tone": view.tone(actor), "label": label}
