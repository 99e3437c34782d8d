"""`statelab grade`: mark hand-ins, or print the answer key."""

import sys
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Annotated

import typer

from statelab.cli.gradebook import System, gradebook
from statelab.cli.marks import (
    HOW_TO_CHECK,
    marks_as_csv,
    print_marks,
    print_summary,
    summary_as_csv,
)
from statelab.cli.options import CourseFile, LabFolders
from statelab.cli.output import check_output, ending_of, is_same_file, output_option, write_file
from statelab.cli.run_code import fault_in_own_process
from statelab.cli.terminal import complain, read_file, say, shown
from statelab.core.errors import StatelabError
from statelab.course.challenges import ChooseSettings, MendCode
from statelab.course.code.trials import flaws
from statelab.course.content import content_of
from statelab.course.grading import judge, solutions
from statelab.course.learners import Learner, learners_of
from statelab.course.marking import Challenges, Marker, spelled
from statelab.course.outline import open_course
from statelab.course.submissions import MAX_UNPACKED_BYTES, Submission, files_in, submissions_in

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
Gradebook = Annotated[
    System | None,
    typer.Option(
        "--gradebook", case_sensitive=False, help="Print a CSV that this system imports as it is."
    ),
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
    system: Gradebook = None,
    key: Key = False,
    folders: LabFolders = None,
    course: CourseFile = None,
    run_code: RunCode = False,
) -> None:
    """Recompute the answers in learners' hand-ins. That proves a solution, not who found it."""
    if key and (files or as_csv or output or summary or system):
        raise StatelabError("--key takes no files, and no other kind of output. Leave those out.")
    if summary and system:
        raise StatelabError("--summary and --gradebook each choose the output. Keep one.")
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
    submissions = _read(files or [], output, [str(course)] if course else [])
    problems = [submission.problem for submission in submissions if submission.problem]
    learners, csv_file = learners_of(submissions), output or ("-" if as_csv else None)
    left_out = []
    if len(problems) == len(submissions) and (csv_file != "-" or system):
        if output:
            problems.append(f"No hand-in could be read, so {output} was not written.")
    elif system:
        left_out = _report_to_gradebook(learners, marker, output, system, outline.title)
    elif summary:
        _report_class(learners, marker, csv_file)
    else:
        _report_learners(learners, marker, csv_file)
    for problem in problems:
        complain(problem)
    raise typer.Exit(2 if problems else 1 if left_out else 0)


def _read(names: list[str], output: str | None, other_inputs: list[str]) -> list[Submission]:
    """Read files, folders and zips. If one is missing, earlier marks are not replaced."""
    files = {name: files_in(name) for name in names}
    if output and ending_of(output) == ".csv":  # The marks may be kept beside the hand-ins.
        for name, inside in files.items():
            files[name] = [f for f in inside if f == name or not is_same_file(output, f)] or [name]
    check_output(output, ".csv", chain(other_inputs, *files.values()))
    has_marks = output not in (None, "-") and Path(str(output)).expanduser().is_file()
    submissions: list[Submission] = []
    for name, inside in files.items():
        found = [
            submission
            for file in inside
            for submission in submissions_in(
                shown(file), partial(read_file, file, MAX_UNPACKED_BYTES)
            )
        ]
        is_one_learners = Path(name).is_file() and ending_of(name) != ".zip"
        if has_marks and not is_one_learners and not any(each.hand_in for each in found):
            raise StatelabError(f"{found[0].problem} {output} is left as it was.")
        submissions += found
    return submissions


def _report_to_gradebook(
    learners: list[Learner], marker: Marker, output: str | None, system: System, title: str | None
) -> list[str]:
    """Write the gradebook's CSV, and return a sentence about each learner who is left out."""
    if not marker.counted:
        raise StatelabError("This course marks no challenge, so there is nothing to import.")
    rows = {learner: marker.mark(learner.hand_ins) for learner in learners}
    text, left_out = gradebook(system, rows, title or "statelab", len(marker.counted))
    if text:
        write_file(text, output)
    for sentence in left_out:
        complain(sentence)
    if not marker.runs_code and any(marks.unchecked for marks in rows.values()):
        complain(HOW_TO_CHECK)
    if not text:
        raise StatelabError("Every learner is left out, so nothing was written.")
    return left_out


def _report_learners(learners: list[Learner], marker: Marker, csv_file: str | None) -> None:
    rows = {learner: marker.mark(learner.hand_ins) for learner in learners}
    if csv_file:
        write_file(marks_as_csv(rows, marker), csv_file)
        if any(marks.unchecked for marks in rows.values()):
            some = 'Some code is "not checked". The column of notes says why.'
            complain(some if marker.runs_code else HOW_TO_CHECK)
    else:
        print_marks(rows, marker)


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
    """Print a code challenge's answer, and return whether the challenge has no flaw."""
    if found := "; ".join(flaws(challenge)):
        say(f"{key}: {found}", "bold red")
        return False
    say(f"{key}:")
    for line in challenge.program.solution.splitlines():
        say(f"    {line}".rstrip())
    return True
