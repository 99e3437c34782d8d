"""`statelab grade`"""

import csv
import io
import re
from collections.abc import Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from statelab.authoring.folders import open_catalog
from statelab.cli.options import LabFolders, output_option
from statelab.cli.terminal import complain, plain, print_table, read_file, say, shown, write_file
from statelab.core.errors import StatelabError, at
from statelab.core.jsontext import Json
from statelab.core.lab import AnyLab
from statelab.core.parsing import spell
from statelab.core.words import shorten
from statelab.course.challenges import Challenge, ChooseSettings, FindSchedule
from statelab.course.content import content_of
from statelab.course.grading import judge, solutions
from statelab.course.handin import Marker, Marks, read_hand_in

Files = Annotated[
    list[str] | None,
    typer.Argument(metavar="FILE", help="Hand-ins, or folders of them. - is standard input."),
]
AsCsv = Annotated[bool, typer.Option("--csv", help="Print CSV, with a column for each challenge.")]
Output = Annotated[str | None, output_option("Write the CSV to this file.")]
Key = Annotated[bool, typer.Option("--key", help="Print a solution to each challenge instead.")]

Challenges = Mapping[str, tuple[Challenge, type[AnyLab]]]

# Some countries' spreadsheets start a new cell at a semicolon.
_FORMULA = re.compile(r"(^|;)(?=[\s\"]*[=+\-@\uff1d\uff0b\uff0d\uff20])")
_NUMBER_OR_DATE = re.compile(r"[\W\d]*\d[\W\de]*|true|false", re.IGNORECASE)


class _Row(NamedTuple):
    file: str
    name: str = ""
    marks: Marks | None = None
    #: Why the file could not be read.
    problem: str = ""


def grade(
    files: Files = None,
    as_csv: AsCsv = False,
    output: Output = None,
    key: Key = False,
    folders: LabFolders = None,
) -> None:
    """Recompute the answers in learners' hand-ins. That proves a solution, not who found it."""
    if key and (files or as_csv or output):
        raise StatelabError("--key takes no files, no --csv and no -o. Leave out one or the other.")
    if not key and not files:
        raise StatelabError("Name the hand-ins to grade, as in `statelab grade ada.json`.")
    catalog = open_catalog(folders)
    challenges = {
        f"{name}/{challenge.id}": (challenge, lab)
        for name, lab in catalog.items()
        for challenge in content_of(catalog, name).challenges
    }
    if key:
        _print_key(challenges)
        return
    marker = Marker(challenges)
    rows = [_graded(file, marker) for name in files or () for file in _files_in(name)]
    if as_csv or output:
        write_file(_as_csv(rows, list(challenges)), output)
    else:
        _print(rows, list(challenges))
    unread = [row for row in rows if row.marks is None]
    for row in unread:
        complain(row.problem)
    raise typer.Exit(2 if unread else 0)


def _files_in(name: str) -> list[str]:
    """A course system's download is a folder, often with a folder for each learner."""
    inside = sorted(Path(name).rglob("*")) if name and Path(name).is_dir() else []
    files = [path for path in inside if path.is_file() and not path.name.startswith(".")]
    return [str(path) for path in files] or [name]


def _graded(file: str, marker: Marker) -> _Row:
    try:
        data = read_file(file)
        with at(shown(file)):
            hand_in = read_hand_in(data)
    except StatelabError as error:
        return _Row(shown(file), problem=str(error))
    return _Row(shown(file), shorten(hand_in.name, 200), marker.mark(hand_in))


def _print(rows: Sequence[_Row], keys: Sequence[str]) -> None:
    labs = list(dict.fromkeys(key.partition("/")[0] for key in keys))
    groups = [keys, *([key for key in keys if key.startswith(f"{lab}/")] for lab in labs)]

    def scores(marks: Marks | None) -> list[str]:
        if marks is None:
            return ["not read"]
        return [f"{sum(marks.solved.get(key, 0) for key in g)} of {len(g)}" for g in groups]

    cells = [(row.file, row.name, *scores(row.marks)) for row in rows]
    print_table(("File", "Name", "Solved", *labs), cells)
    for row in rows:
        for note in row.marks.notes if row.marks else ():
            say(f"{row.file}: {note}")
    say("A hand-in proves a solution, not who found it.")


def _as_csv(rows: Sequence[_Row], keys: Sequence[str]) -> str:
    text = io.StringIO()
    text.write("\ufeff")  # Without it, Excel misreads every name with an accent.
    writer = csv.writer(text)
    writer.writerow(["file", "name", "solved", "out_of", *keys, "notes"])
    for file, name, marks, problem in rows:
        solved = marks.solved if marks else {}
        total = (sum(solved.values()), len(keys)) if marks else ("", "")
        each = [int(solved[key]) if key in solved else "" for key in keys]
        notes = shorten(" ".join(marks.notes), 2000) if marks else problem
        writer.writerow([_as_text(file), _as_text(name), *total, *each, _as_text(notes)])
    return text.getvalue()


def _as_text(cell: str) -> str:
    """Put an apostrophe before what a spreadsheet would run, or turn into a number or a date."""
    cell = plain(cell).plain
    return f"'{cell}" if _NUMBER_OR_DATE.fullmatch(cell) else _FORMULA.sub(r"\1'", cell)


def _print_key(challenges: Challenges) -> None:
    sound = True
    for key, (challenge, lab) in challenges.items():
        found = list(islice(solutions(challenge, lab), 1))
        trivial = isinstance(challenge, ChooseSettings) and judge(challenge, lab, {}).solved
        if found and not trivial:
            say(f"{key}: {_spelled(challenge, found[0])}")
        else:
            say(f"{key}: {'solved at its start' if trivial else 'no solution found'}", "bold red")
            sound = False
    raise typer.Exit(0 if sound else 1)


def _spelled(challenge: Challenge, answer: Json) -> str:
    if isinstance(challenge, FindSchedule):
        return ",".join(answer)
    if isinstance(answer, dict):
        return " ".join(f"{name}={spell(value)}" for name, value in answer.items())
    return spell(answer)
