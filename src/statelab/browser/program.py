"""The playground's requests. All of them run the learner's program, except `read`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, NotRequired, TypedDict

from statelab.authoring.files import source_text
from statelab.browser.check import Checker, CheckProgress
from statelab.browser.replay import Opened, describe, open_file, view_of
from statelab.browser.request import FileBody, NoBody, Request
from statelab.browser.script import run_cell
from statelab.core.errors import StatelabError
from statelab.core.params import Params
from statelab.core.runner import Run, play
from statelab.core.summary import Summary, stopped_early
from statelab.draw.markup import html
from statelab.draw.outcomes import charts
from statelab.draw.scene import lab_scene, replay_scene, titled_figure
from statelab.draw.scene_data import FigureScene, LabScene
from statelab.draw.view import View
from statelab.programs.lab import Program, State
from statelab.programs.listing import Cursor
from statelab.programs.loading import load_program
from statelab.programs.mistakes import LEARNERS_FILE, Mistake, MistakeData, ProgramError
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


class CodeBody(TypedDict):
    code: str


class ShownProgramRun(TypedDict):
    title: str
    scene: ProgramScene


class ProgramResult(TypedDict):
    #: "unproven" is a check that reached its bound with no failure.
    status: Literal["held", "failed", "unproven", "mistake"]
    headline: str
    #: What the headline does not prove.
    caveat: NotRequired[str]
    mistake: NotRequired[MistakeData]
    chart: NotRequired[str]
    shown: NotRequired[ShownProgramRun]


Report = str | CheckProgress | ShownProgramRun

#: A first check takes twice as long as later ones, so this one is made before anyone presses Run.
WARM_UP: CodeBody = {
    "code": """from statelab import World
world = World(n=0)
async def add():
    await world.put("n", await world.get("n") + 1)
for name in "ab":
    world.start(name, add)
@world.at_end
def adds_up(state):
    assert state["n"] == 2
"""
}


def check(request: Request[CodeBody, Report]) -> ProgramResult:
    """Check every schedule of a learner's program."""
    try:
        return _check(request)
    except ProgramError as error:
        words = "Your program could not be checked."
        return {"status": "mistake", "headline": words, "mistake": error.mistake.to_data()}


def _check(request: Request[CodeBody, Report]) -> ProgramResult:
    code = request.body["code"]
    lab = load(code, Output(request.report))

    def show_early(failing: Mapping[str, Sequence[str]]) -> None:
        run = play(lab, min(failing.values(), key=len))
        request.report({"title": "One failing run", "scene": program_scene(code, run)})

    checker = Checker(Request({"lab": lab.id}, (), request.report))
    found = checker.check(lab, "Checking", on_fault=show_early)
    summary = Summary(lab, found)
    failing = summary.run if summary.status == "failed" else None
    if failing and found.complete and set(found.verdicts) == {"raised"}:
        # No order of steps avoids it, so it is a slip in the code, and a chart would only hide it.
        failure = lab.failure(failing.states[-1])
        assert failure
        words = "Your program raises an exception in every schedule."
        mistake = Mistake.at(failure.line, failure.message)
        return {"status": "mistake", "headline": words, "mistake": mistake.to_data()}
    which = "The shortest failing" if found.complete else "One failing"
    result: ProgramResult = {
        "status": "failed" if failing else "held",
        "headline": f"{summary.headline}.",
        "chart": html(charts(lab, found)),
        "shown": {
            "title": f"{which if failing else 'One passing'} run",
            "scene": program_scene(code, failing or play(lab)),
        },
    }
    if not found.complete:
        result["status"] = "failed" if failing else "unproven"
        result["caveat"] = f"{stopped_early(found)} Try fewer actors or fewer steps."
    elif not failing and set(lab.verdicts) <= set(ENDINGS):
        result["caveat"] = "The program has no check, so this says only that every actor finishes."
    return result


class ProgramRunBody(TypedDict):
    code: str
    schedule: list[str]


def scene(request: Request[ProgramRunBody, None]) -> ProgramScene:
    """One run of a program that the learner has already checked."""
    code = request.body["code"]
    return program_scene(code, play(loaded(code), request.body["schedule"]))


def figure(request: Request[ProgramRunBody, None]) -> FigureScene:
    """One run of a program that the learner has already checked, as a figure to save."""
    return titled_figure(View(play(loaded(request.body["code"]), request.body["schedule"])))


_MAX_BYTES = 500_000
#: No program starts with a bracket, and a replay may come in the code fence of a chat message.
_JSON = re.compile(r"\s*((```|~~~)\w*\s*)?[{\[]")


class OpenedInPlayground(TypedDict):
    code: NotRequired[str]
    #: A replay, as recorded.
    scene: NotRequired[LabScene]
    #: A replay that belongs on a lab's page.
    elsewhere: NotRequired[Opened]


def read(request: Request[FileBody, None]) -> OpenedInPlayground:
    """Read a file that was given to the playground: a program or a replay. Nothing is run."""
    name, data = request.body["name"], request.files[0]
    text = "" if name.lower().endswith(".json") else source_text(name, data)
    if text.strip() and not _JSON.match(text):
        if len(data) > _MAX_BYTES:
            raise StatelabError(f"{name} is over a program's limit of {_MAX_BYTES // 1000} kB.")
        return {"code": text}
    checked = open_file(name, data, request.catalog)
    opened = describe(checked)
    if checked.lab:
        return {"elsewhere": opened}
    scene = replay_scene(view_of(checked, request.catalog), checked.replay, Params())
    scene["recorded"] = opened["warning"]
    code = checked.replay.program
    return {"scene": scene} if code is None else {"scene": scene, "code": code}


class CellResult(TypedDict):
    status: Literal["done", "mistake"]
    headline: str
    mistake: NotRequired[MistakeData]


def cell(request: Request[CodeBody, str]) -> CellResult:
    """Run the free cell's code. What it prints goes in reports."""
    try:
        run_cell(request.body["code"], Output(request.report))
    except Mistake as mistake:
        headline = "Your code did not finish."
        return {"status": "mistake", "headline": headline, "mistake": mistake.to_data()}
    return {"status": "done", "headline": "Your code ran to its end."}


def warm(request: Request[NoBody, None]) -> None:
    check(Request(WARM_UP, (), lambda _: None))
