"""Check every schedule of a learner's program.

Reports hold what its top level prints, how far a long check has come, and an early failing run.
"""

from collections.abc import Mapping, Sequence
from typing import Literal, NotRequired, TypedDict

from statelab.browser.checker import Checker, CheckProgress
from statelab.browser.request import Request
from statelab.browser.requests.program import ProgramScene, load, program_scene
from statelab.core.runner import play
from statelab.draw.headlines import stopped_early
from statelab.draw.markup import html
from statelab.draw.outcomes import charts
from statelab.programs.mistakes import Mistake, MistakeData, ProgramError
from statelab.programs.printing import Output
from statelab.programs.report import failing_schedules, headline, shortest_failing_run
from statelab.programs.world import ENDINGS


class Body(TypedDict):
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
WARM_UP: Body = {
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


def answer(request: Request[Body, Report]) -> ProgramResult:
    try:
        return _check(request)
    except ProgramError as error:
        words = "Your program could not be checked."
        return {"status": "mistake", "headline": words, "mistake": error.mistake.to_data()}


def _check(request: Request[Body, Report]) -> ProgramResult:
    code = request.body["code"]
    lab = load(code, Output(request.report))

    def show_early(failing: Mapping[str, Sequence[str]]) -> None:
        run = play(lab, min(failing.values(), key=len))
        request.report({"title": "One failing run", "scene": program_scene(code, run)})

    checker = Checker(Request({"lab": lab.id}, (), request.report))
    found = checker.check(lab, "Checking", on_fault=show_early)
    failing = shortest_failing_run(lab, found)
    if failing and found.complete and set(found.verdicts) == {"raised"}:
        # No order of steps avoids it, so it is a slip in the code, and a chart would only hide it.
        failure = lab.failure(failing.states[-1])
        assert failure
        words = "Your program raises an exception in every schedule."
        mistake = Mistake.at(failure.line, failure.message)
        return {"status": "mistake", "headline": words, "mistake": mistake.to_data()}
    which = "The shortest failing" if found.complete else "One failing"
    result: ProgramResult = {
        "status": "failed" if failing_schedules(found) else "held",
        "headline": f"{headline(found)}.",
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
