"""A CSV file that Moodle's or Canvas's gradebook imports as it is.

A row that could stop the import, or give a wrong mark, is left out and reported.
"""

from collections import Counter
from typing import Literal, NamedTuple

from statelab.cli.marks import Rows, as_csv, labels_of, no_formula
from statelab.core.errors import quote
from statelab.course.handin import folded
from statelab.course.learners import Learner

System = Literal["moodle", "canvas"]

_CANVAS_COLUMNS = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
_POINTS_ROW = "Points Possible"


class Gradebook(NamedTuple):
    #: Empty if every learner is left out.
    text: str
    #: A sentence about each learner who is left out.
    left_out: list[str]


def gradebook(system: System, rows: Rows, title: str, out_of: int) -> Gradebook:
    obstacles = _obstacles(system, rows)
    lines: list[list[object]] = []
    left_out = []
    for label, (learner, marks) in zip(labels_of(rows), rows.items(), strict=True):
        name, solved = no_formula(learner.name), sum(marks.solved.values())
        # Moodle does not scale a grade, and a grade item is out of 100 unless someone changes it.
        percent = f"{round(100 * solved / out_of, 2):g}"
        if obstacle := obstacles.get(learner):
            mark = percent if system == "moodle" else solved
            hint = "" if marks.unchecked or not learner.hand_ins else f" Their mark is {mark}."
            left_out.append(f"{label} is left out. {obstacle}{hint}")
        elif system == "moodle":
            lines.append([learner.student_id, name, percent])
        else:
            # Canvas tries each ID in turn. It reads any row with these words as the row of possible
            # points.
            name = name.replace(_POINTS_ROW, _POINTS_ROW.lower())
            account = _canvas_id(learner)
            typed = "" if account else learner.student_id
            lines.append([name, account, typed, typed, "", solved])
    head: list[list[object]] = [["Student ID", "Name", no_formula(title)]]
    if system == "canvas":
        head = [[*_CANVAS_COLUMNS, no_formula(title)], [_POINTS_ROW, "", "", "", "", out_of]]
    return Gradebook(as_csv(head + lines) if lines else "", left_out)


def _obstacles(system: System, rows: Rows) -> dict[Learner, str]:
    accounts = {learner: _canvas_id(learner) if system == "canvas" else "" for learner in rows}
    canvas_ids = Counter(accounts.values())
    typed = Counter(folded(each) for learner in rows for each in learner.student_ids)
    # Moodle looks up every row by one kind of ID, and stops at the first that it cannot find.
    uses_emails = 2 * sum("@" in each for each in typed) >= len(typed)
    obstacles = {}
    for learner, marks in rows.items():
        ids = learner.student_ids
        if not learner.hand_ins:
            obstacles[learner] = "No hand-in could be read."
        elif marks.unchecked:
            obstacles[learner] = f"Their code for {marks.unchecked[0]} is not checked."
        elif accounts[learner]:
            if canvas_ids[accounts[learner]] > 1:
                obstacles[learner] = "Another learner's files have the same Canvas ID."
        elif not ids or no_formula(ids[0]) != learner.student_id:
            obstacles[learner] = "They gave no usable student ID."
        elif len(ids) > 1:
            obstacles[learner] = "They gave more than one student ID."
        elif typed[folded(ids[0])] > 1:
            obstacles[learner] = f"Another learner also gave the ID {quote(ids[0])}."
        elif system == "moodle" and ("@" in ids[0]) != uses_emails:
            most = "an email address" if uses_emails else "no email address"
            obstacles[learner] = f"They gave {quote(ids[0])}, and most of the class gave {most}."
    return obstacles


def _canvas_id(learner: Learner) -> str:
    accounts = (file.account for file in learner.files if file.account)
    return next((each.canvas_id for each in accounts if each.is_sure and each.canvas_id), "")
