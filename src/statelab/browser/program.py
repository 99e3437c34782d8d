"""The playground's requests. All of them run the learner's program, except `read`."""

import ast
import re
from collections.abc import Mapping, Sequence
from typing import Any, NotRequired, TypedDict

from statelab.authoring.files import source_text
from statelab.browser.check import Checker, CheckProgress
from statelab.browser.code import CodeResult, CodeScene, CodeStatus, ShownRun, code_scene
from statelab.browser.replay import Opened, describe, open_file, view_of
from statelab.browser.request import FileBody, NoBody, Request
from statelab.core.errors import StatelabError
from statelab.core.params import Params
from statelab.core.runner import Run, play
from statelab.core.summary import FAILED_SO_FAR, Summary
from statelab.draw.markup import html
from statelab.draw.outcomes import charts
from statelab.draw.scene import replay_scene, titled_figure
from statelab.draw.scene_data import FigureScene, LabScene
from statelab.draw.view import View
from statelab.programs.asyncio_lab import AsyncioProgram
from statelab.programs.lab import Program
from statelab.programs.loading import NothingToCheckError, load_program
from statelab.programs.mistakes import LEARNERS_FILE, ProgramError, explain
from statelab.programs.runtime.printing import SILENCE, Output, printing_to, show

_RAN = "Your code ran to its end."
_MAX_BYTES = 500_000
#: No program starts with a bracket, and a replay may come in the code fence of a chat message.
_JSON = re.compile(r"\s*((```|~~~)\w*\s*)?[{\[]")
_FUNCTIONS = ("def ", "async def ", "@")


class CodeBody(TypedDict):
    code: str


class ProgramRunBody(CodeBody):
    schedule: list[str]


class ProgramResult(CodeResult):
    chart: NotRequired[str]
    shown: NotRequired[ShownRun]


class OpenedInPlayground(TypedDict):
    code: NotRequired[str]
    #: A replay, as recorded.
    scene: NotRequired[LabScene]
    #: A replay that belongs on a lab's page.
    elsewhere: NotRequired[Opened]


class EarlyFailure(ShownRun):
    headline: str


#: What the code prints, how far its check has come, or a failing run that was found early.
Report = str | CheckProgress | EarlyFailure

#: The program that was loaded last, by its text. The object keeps the results of its check.
_loaded: dict[str, Program[Params]] = {}

#: A first check takes twice as long as later ones, so these checks run before anyone presses Run.
_WARM_UPS = (
    """from statelab import World
world = World(n=0)
async def add():
    await world.put("n", await world.get("n") + 1)
for name in "ab":
    world.start(name, add)
@world.at_end
def adds_up(state):
    assert state["n"] == 2
""",
    """import asyncio
store = {"n": 0}
async def add():
    store["n"] += await asyncio.sleep(0, 1)
async def main():
    await asyncio.gather(add(), add())
    assert store["n"] == 2
asyncio.run(main())
""",
)


def check(request: Request[CodeBody, Report]) -> ProgramResult:
    """Check every schedule of a program, or simply run a script that has none."""
    code, output = request.body["code"], Output(request.report)
    try:
        if not _is_script(code):
            return _check(_load(code, output), request)
        _run_script(code, output)
    except NothingToCheckError as error:
        return _result("ran", _RAN, [error.mistake.message])
    except ProgramError as error:
        mistake = error.mistake
        return _result("mistake", "Your code has a mistake.", [mistake.message], mistake.line)
    return _result("ran", _RAN, [])


def scene(request: Request[ProgramRunBody, None]) -> CodeScene:
    """One run of a program that the learner has already checked."""
    return code_scene(_play(request.body), code=request.body["code"])


def figure(request: Request[ProgramRunBody, None]) -> FigureScene:
    """The same run as `scene` gives, as a figure to save."""
    return titled_figure(View(_play(request.body)))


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
    # Only an older file holds a whole program. Functions alone must not replace the editor's code.
    code = checked.replay.program or ""
    is_whole = code and not code.startswith(_FUNCTIONS)
    return {"scene": scene, "code": code} if is_whole else {"scene": scene}


def warm(request: Request[NoBody, None]) -> None:
    for code in _WARM_UPS:
        check(Request({"code": code}, (), lambda _: None))


def _load(code: str, output: Output = SILENCE) -> Program[Params]:
    _loaded.clear()
    _loaded[code] = load_program(code, output=output)(Params())
    return _loaded[code]


def _play(body: ProgramRunBody) -> Run[Any]:
    return play(_loaded.get(body["code"]) or _load(body["code"]), body["schedule"])


def _check(lab: Program[Params], request: Request[CodeBody, Report]) -> ProgramResult:
    code = request.body["code"]

    def show_early(failing: Mapping[str, Sequence[str]]) -> None:
        shown = code_scene(play(lab, min(failing.values(), key=len)), code=code)
        request.report({"headline": FAILED_SO_FAR, "title": "One failing run", "scene": shown})

    checker = Checker(Request({"lab": lab.id}, (), request.report))
    found = checker.search(lab, on_fault=show_early)
    summary = Summary(lab, found)
    is_one_task = isinstance(lab, AsyncioProgram) and len(set(summary.run.schedule)) == 1
    if is_one_task and summary.status == "passed" and found.schedules == 1 and "assert" not in code:
        return _result("ran", _RAN, [])
    result = _result(summary.status, f"{summary.headline}.", summary.caveats)
    failure = lab.failure(summary.run.states[-1])
    if failure and set(found.verdicts) == {"raised"}:
        # No order of steps avoids the exception, so it may be a mistake in the code and not a race.
        result["notes"].insert(0, failure.message)
        result["line"] = failure.line.number if failure.line else None
    result["chart"] = html(charts(lab, found))
    result["shown"] = {"title": summary.run_title, "scene": code_scene(summary.run, code=code)}
    return result


def _result(
    status: CodeStatus, headline: str, notes: list[str], line: int | None = None
) -> ProgramResult:
    return {"status": status, "headline": headline, "notes": notes, "line": line}


def _is_script(code: str) -> bool:
    """Whether code uses neither asyncio nor a World.

    Such code needs no fixed clock or random numbers.
    """
    try:
        nodes = list(ast.walk(ast.parse(code)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return True  # Running the code as a script reports the error.
    fields = "id", "attr", "module", "name"
    names = {getattr(node, field, None) for node in nodes for field in fields}
    waits = any(isinstance(node, ast.Await | ast.AsyncFunctionDef) for node in nodes)
    return not (waits or names & {"asyncio", "World"})


def _run_script(code: str, output: Output) -> None:
    """Run code, and show the value of a closing expression. Raises `ProgramError`."""
    scope = {"__name__": "__main__"}
    with printing_to(output):
        try:
            script = ast.parse(code, LEARNERS_FILE)
            last = script.body[-1] if script.body else None
            closing = last.value if isinstance(last, ast.Expr) else None
            script.body = script.body[:-1] if closing else script.body
            exec(compile(script, LEARNERS_FILE, "exec", dont_inherit=True), scope)
            if closing:
                show(eval(compile(ast.Expression(closing), LEARNERS_FILE, "eval"), scope))
        except BaseException as error:
            if not (isinstance(error, SystemExit) and error.code in (None, 0)):
                raise ProgramError(explain(error, [LEARNERS_FILE])) from None
