"""What `statelab grade` prints: each learner's marks, or a summary of the class."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from statistics import median

from rich.cells import cell_len
from rich.console import Console

from statelab.cli.terminal import plain, print_table, say
from statelab.core.words import counted, shorten
from statelab.course.learners import Learner
from statelab.course.marking import ClassResult, Marker, Marks

Rows = Mapping[Learner, Marks]

_COMMONEST = 3
_NOT_CHECKED = "not checked"
HOW_TO_CHECK = "Code is not checked, and earns no mark, unless you add --run-code."
#: The space between two columns of a table.
_GAP = 3
#: Without this byte order mark, Excel misreads every name with an accent.
_FOR_EXCEL = "\ufeff"
#: A spreadsheet's cell holds 32,767 characters.
_MAX_NOTES = 30_000
# Some countries' spreadsheets start a new cell at a semicolon.
_FORMULA = re.compile(r"(^|;)(?=[\s\"]*[=+\-@\uff1d\uff0b\uff0d\uff20])")
_NUMBER_OR_DATE = re.compile(r"[\W\d]*\d[\W\de]*|true|false", re.IGNORECASE)


def print_marks(rows: Rows, marker: Marker) -> None:
    keys = marker.counted

    def scores(group: Sequence[str]) -> list[str]:
        return [
            f"{sum(marks.solved.get(key, 0) for key in group)} of {len(group)}"
            if learner.hand_ins
            else ("not read" if group is keys else "")
            for learner, marks in rows.items()
        ]

    labels = labels_of(rows)
    labs = dict.fromkeys(key.partition("/")[0] for key in keys)
    columns = {"Name": labels, "Solved": scores(keys)}
    if has_unchecked := any(marks.unchecked for marks in rows.values()):
        columns["Not checked"] = [str(len(marks.unchecked) or "") for marks in rows.values()]
    ids = [learner.student_id for learner in rows]
    by_lab = {lab: scores([key for key in keys if key.startswith(f"{lab}/")]) for lab in labs}
    # A column that does not fit is left out, so that each learner has one line.
    if any(ids) and _spare_width(wider := {"Name": labels, "Student ID": ids} | columns) >= 0:
        columns = wider
    if has_labs := _spare_width(columns | by_lab) >= 0:
        columns |= by_lab
    if (spare := _spare_width(columns) - _GAP) >= 20:
        columns["From"] = [_end_of(_origin(learner), spare) for learner in rows]
    print_table(columns, zip(*columns.values(), strict=True))
    for label, (learner, marks) in zip(labels, rows.items(), strict=True):
        for note in filter(None, [" ".join(learner.notes), *marks.notes]):
            say(f"{label}: {note}")
    if has_unchecked and not marker.runs_code:
        say(HOW_TO_CHECK)
    if any(marks.misses for marks in rows.values()):
        say("--csv gives the reason for each mark that was not earned.")
    if not has_labs:
        say("A wider terminal shows each lab's marks. --csv gives each challenge's.")
    say("A hand-in proves a solution, not who found it.")


def marks_as_csv(rows: Rows, marker: Marker) -> str:
    keys = marker.counted
    lines: list[list[object]] = [["file", "name", "solved", "out_of", *keys, "notes", "student_id"]]
    for learner, (solved, misses, notes, unchecked) in rows.items():
        files = " | ".join(file.file for file in learner.files)
        total = (sum(solved.values()), len(keys)) if learner.hand_ins else ("", "")
        cells = {key: int(mark) for key, mark in solved.items()}
        each = [_NOT_CHECKED if key in unchecked else cells.get(key, "") for key in keys]
        advice = [HOW_TO_CHECK] if unchecked and not marker.runs_code else []
        problems = [file.problem for file in learner.files if file.problem]
        all_notes = " ".join([*learner.notes, *problems, *advice, *misses, *notes])
        noted = _as_text(shorten(all_notes, _MAX_NOTES))
        # A course system would read an apostrophe before a number as part of the ID.
        student_id = no_formula(learner.student_id)
        lines.append([_as_text(files), _as_text(learner.name), *total, *each, noted, student_id])
    return _FOR_EXCEL + as_csv(lines)


def print_summary(summaries: Mapping[str, ClassResult], learners: int) -> None:
    def figures(result: ClassResult) -> list[object]:
        first = f"{result.right_at_first} of {len(result.tries)}" if result.tries else "-"
        outcome = (result.solved, first) if result.is_checked else (_NOT_CHECKED, "-")
        return [result.tried, *outcome, _median(result) or "-"]

    say(counted(learners, "learner"), "bold")
    headings = ("Challenge", "Tried", "Solved", "First try", "Median tries")
    rows = [[key, *figures(result)] for key, result in summaries.items() if result.tried]
    print_table(headings, rows, figures=4)
    if missed := {key: result.wrong for key, result in summaries.items() if result.wrong}:
        say("The commonest wrong first answers", "bold")
    for key, wrong in missed.items():
        say(f"{key}: {summaries[key].title}")
        verb = "wrote code that fails:" if summaries[key].is_code else "said"
        for answer, count in wrong[:_COMMONEST]:
            say(f"{count:>5} {verb} {shorten(answer, 200)}")
    if missed:
        say()
    if untried := len(summaries) - len(rows):
        say(f"Left out, because nobody tried them: {untried} of {len(summaries)} challenges.")
    if any(result.tried and not result.is_checked for result in summaries.values()):
        say(HOW_TO_CHECK)
    if any(len(result.tries) < result.tried for result in summaries.values()):
        say("Some answers have no record of their tries. They count under Tried and Solved.")


def summary_as_csv(summaries: Mapping[str, ClassResult]) -> str:
    figures = ["tried", "solved", "tries_known", "solved_at_first_try", "median_tries"]
    ranks = range(1, _COMMONEST + 1)
    wrongs = [f"wrong_{rank}{part}" for rank in ranks for part in ("", "_count")]
    lines: list[list[object]] = [["challenge", *figures, *wrongs]]
    for key, result in summaries.items():
        commonest = [*result.wrong, *[("", "")] * _COMMONEST][:_COMMONEST]
        cells = [cell for text, n in commonest for cell in (_as_answer(text), n)]
        is_known = result.is_checked or not result.tried
        solved, first = (result.solved, result.right_at_first) if is_known else (_NOT_CHECKED,) * 2
        counts = result.tried, solved, len(result.tries), first
        lines.append([key, *counts, _median(result), *cells])
    return _FOR_EXCEL + as_csv(lines)


def _median(result: ClassResult) -> str:
    return f"{median(result.tries):g}" if result.tries else ""


def labels_of(learners: Iterable[Learner]) -> list[str]:
    """Each learner's name, with their account or file where the name does not identify them."""
    names = Counter(learner.name for learner in learners)

    def label(learner: Learner) -> str:
        name, origin = learner.name, _origin(learner)
        if not name:
            return _end_of(origin, 30)
        if names[name] == 1 or (learner.student_id and not learner.files[0].account):
            return shorten(name, 30)
        return f"{shorten(name, 16)} ({_end_of(origin, 18)})"

    return [label(learner) for learner in learners]


def _origin(learner: Learner) -> str:
    first = learner.files[0]
    return first.account.who if first.account else first.file


def _spare_width(columns: Mapping[str, Sequence[str]]) -> int:
    """How much of the terminal's width a table leaves."""
    widths = (max(plain(c).cell_len for c in (name, *cells)) for name, cells in columns.items())
    return Console().width - sum(width + _GAP for width in widths) + _GAP


def _end_of(path: str, width: int) -> str:
    path = plain(path).plain
    if cell_len(path) <= width:
        return path
    ends = (path[-length:] for length in range(width - 1, 0, -1))
    return f"…{next(end for end in ends if cell_len(end) < width)}"


def as_csv(lines: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(lines)
    return text.getvalue()


def _as_text(cell: str) -> str:
    """Put an apostrophe before what a spreadsheet would run, or turn into a number or a date."""
    cell = plain(cell).plain
    return f"'{cell}" if _NUMBER_OR_DATE.fullmatch(cell) else no_formula(cell)


def _as_answer(cell: str) -> str:
    """A predicted number may stay a number."""
    return cell if re.fullmatch(r"-?[0-9]{1,9}", cell) else _as_text(shorten(cell, 2000))


def no_formula(cell: str) -> str:
    return _FORMULA.sub(r"\1'", plain(cell).plain)
