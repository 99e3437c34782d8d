"""`statelab grade`"""

import sys
from functools import partial
from itertools import islice
from typing import Annotated

import typer

from statelab.cli.marks import (
    HOW_TO_CHECK,
    marks_as_csv,
    print_marks,
    print_summary,
    summary_as_csv,
)
from statelab.cli.options import CourseFile, LabFolders, output_option
from statelab.cli.run_code import fault_in_own_process
from statelab.cli.terminal import complain, read_file, say, shown, write_file
from statelab.core.errors import StatelabError
from statelab.course.challenges import ChooseSettings, MendCode
from statelab.course.code.trials import flaws
from statelab.course.content import content_of
from statelab.course.grading import judge, solutions
from statelab.course.learners import Learner, learners_of
from statelab.course.marking import Challenges, Marker, spelled
from statelab.course.outline import open_course
from statelab.course.submissions import MAX_UNPACKED_BYTES, files_in, submissions_in

Files = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="FILE", help="Hand-ins, or folders or zips of them. - is standard input."
    ),
]
AsCsv = Annotated[bool, typer.Option("--csv", help="Print CSV, with a column for each challenge.")]
Output = Annotated[str | None, output_option("Write the CSV to this file.")]
Summary = Annotated[
    bool, typer.Option("--summary", help="Show how the class did on each challenge instead.")
]
Key = Annotated[bool, typer.Option("--key", help="Print a solution to each challenge instead.")]
RunCode = Annotated[
    bool,
    typer.Option(
        "--run-code",
        help="Check answers to code challenges. This runs strangers' code on your computer, with "
        "limits on time and memory but no sandbox.",
    ),
]


def grade(
    files: Files = None,
    as_csv: AsCsv = False,
    output: Output = None,
    summary: Summary = False,
    key: Key = False,
    folders: LabFolders = None,
    course: CourseFile = None,
    run_code: RunCode = False,
) -> None:
    """Recompute the answers in learners' hand-ins. That proves a solution, not who found it."""
    if key and (files or as_csv or output or summary):
        raise StatelabError(
            "--key takes no files, no --summary, no --csv and no -o. Leave out one or the other."
        )
    if not key and not files:
        raise StatelabError("Name the hand-ins to grade, as in `statelab grade ada.json`.")
    if run_code and sys.platform == "win32":
        raise StatelabError("--run-code cannot limit a process on Windows. Run it in WSL.")
    catalog, outline = open_course(course, folders)
    contents = {name: content_of(catalog, name) for name in catalog}
    challenges = {
        f"{name}/{challenge.id}": (challenge, lab)
        for name, lab in catalog.items()
        for challenge in contents[name].challenges
    }
    if key:
        _print_key(challenges)
        return
    marker = Marker(
        challenges, outline.marked_in(contents), fault_in_own_process if run_code else None
    )
    submissions = [
        submission
        for name in files or ()
        for file in files_in(name)
        for submission in submissions_in(shown(file), partial(read_file, file, MAX_UNPACKED_BYTES))
    ]
    problems = [submission.problem for submission in submissions if submission.problem]
    report = _report_class if summary else _report_learners
    if as_csv or output or len(problems) < len(submissions):
        report(learners_of(submissions), marker, output or ("-" if as_csv else None))
    for problem in problems:
        complain(problem)
    raise typer.Exit(2 if problems else 0)


def _report_learners(learners: list[Learner], marker: Marker, csv_file: str | None) -> None:
    rows = {learner: marker.mark(learner.hand_ins) for learner in learners}
    if csv_file:
        write_file(marks_as_csv(rows, marker.counted), csv_file)
        if any(marks.unchecked for marks in rows.values()):
            complain(HOW_TO_CHECK)  # These marks are about to go into a gradebook.
    else:
        print_marks(rows, marker.counted)


def _report_class(learners: list[Learner], marker: Marker, csv_file: str | None) -> None:
    hand_ins = [learner.hand_ins for learner in learners if learner.hand_ins]
    summaries = marker.summarise(hand_ins)
    if csv_file:
        write_file(summary_as_csv(summaries), csv_file)
    else:
        print_summary(summaries, len(hand_ins))


def _print_key(challenges: Challenges) -> None:
    sound = True
    for key, (challenge, lab) in challenges.items():
        if isinstance(challenge, MendCode):
            sound &= _print_code(key, challenge)
            continue
        found = list(islice(solutions(challenge, lab), 1))
        trivial = isinstance(challenge, ChooseSettings) and judge(challenge, lab, {}).solved
        if found and not trivial:
            say(f"{key}: {spelled(challenge, found[0])}")
        else:
            say(f"{key}: {'solved at its start' if trivial else 'no solution found'}", "bold red")
            sound = False
    raise typer.Exit(0 if sound else 1)


def _print_code(key: str, challenge: MendCode) -> bool:
    """Returns whether the challenge is sound."""
    if found := "; ".join(flaws(challenge)):
        say(f"{key}: {found}", "bold red")
        return False
    say(f"{key}:")
    for line in challenge.program.solution.splitlines():
        say(f"    {line}".rstrip())
    return True
