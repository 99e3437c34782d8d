"""The policy table. Under each row, hidden until a cell is opened, is that cell's evidence."""

import json
from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element

from statelab.core.lab import AnyLab
from statelab.core.params import Setting, settings_of
from statelab.core.parsing import spell_changes
from statelab.core.words import counted, listing
from statelab.draw.designs import Cell, Designs, Row, decided_by
from statelab.draw.headlines import claim, fault_names, one_fails, share, singular, stopped_early
from statelab.draw.markup import Child, tag
from statelab.draw.outcomes import breakable, labelled, severity

#: A cell has room for counts below this. Larger ones are exact in its evidence.
_ROOM = 10**9


def policy_table(lab: AnyLab, designs: Designs, rows: Sequence[Row]) -> Child:
    """`rows` holds the designs that have been checked so far."""
    waiting = list(designs)[len(rows) :]
    faults = [tag("th", lab.verdicts[name].label, scope="col") for name in fault_names(lab)]
    unchecked = (
        tag(
            "tr",
            tag("th", title, scope="row"),
            tag("td.unchecked", "Not checked yet", colspan=len(faults)),
        )
        for title in waiting
    )
    table = tag(
        "table.policies",
        tag("thead", tag("tr", tag("th", "Design", scope="col"), faults)),
        (_design(row, number) for number, row in enumerate(rows)),
        tag("tbody", unchecked) if waiting else None,
        aria_label="Policy table",
    )
    settings, decided = settings_of(lab.parameters), decided_by(designs, type(lab))
    changes = [
        _change(settings[name], value)
        for name, value in spell_changes(lab.params).items()
        if name not in decided
    ]
    labels = listing(f"“{settings[name].label}”" for name in decided)
    return (
        tag("p.shared", "In every row, as you set: ", changes) if changes else None,
        table,
        tag(
            "p.scope",
            f"Each row sets {labels}. Results hold only for your other settings.",
        ),
    )


def _change(setting: Setting, value: str) -> Child:
    words = {"true": "on", "false": "off"} if setting.kind == "switch" else setting.choices
    return labelled(setting.label, "" if setting.kind == "structured" else words.get(value, value))


def _design(row: Row, number: int) -> Element:
    cells = {f"evidence-{number}-{column}": cell for column, cell in enumerate(row.cells)}
    title = tag("th", row.title, " ", tag("span.badge", "your settings"), scope="row")
    return tag(
        "tbody",
        tag("tr", title, (tag("td", _cell(row, cell, name)) for name, cell in cells.items())),
        (
            tag(
                "tr.evidence",
                tag("td", _evidence(row, cell), colspan=1 + len(cells)),
                id=name,
                hidden=True,
            )
            for name, cell in cells.items()
        ),
        data_params=json.dumps(spell_changes(row.lab.params)),
    )


def _cell(row: Row, cell: Cell, evidence: str) -> Element:
    total = row.found.schedules
    if not row.found.complete:
        count = "too many to check"
    elif total < _ROOM:
        count = f"{cell.schedules:,} of {total:,}"
    else:
        count = share(cell.schedules, total)
    kind = "good" if cell.frequency == "never" else severity(cell.fault, row.lab, row.found)
    return tag(
        f"button.cell.{cell.frequency}.{'' if cell.frequency == 'unknown' else kind}",
        tag("span.visually-hidden", f"{row.title}. {row.lab.verdicts[cell.fault].label}: "),
        tag("b", cell.frequency.capitalize()),
        " ",
        tag("small", count),
        type="button",
        aria_expanded="false",
        aria_controls=evidence,
    )


def _evidence(row: Row, cell: Cell) -> Iterator[Child]:
    found, phrase = row.found, row.lab.verdicts[cell.fault].phrase
    if found.complete:
        text = (
            f"{claim(cell.schedules, found, phrase)}. Checked in {counted(found.states, 'state')}."
        )
    elif cell.frequency == "seen":
        text = f"{one_fails(phrase)}. {stopped_early(found)}"
    else:
        text = stopped_early(found)
    examples = {
        f"Watch a run that {singular(phrase)}": cell.failing,
        f"Watch a run that does not{'' if cell.failing else f' {phrase}'}": cell.passing,
    }
    plays = (
        tag("button", label, type="button", data_schedule=json.dumps(schedule))
        for label, schedule in examples.items()
        if schedule is not None
    )
    yield tag("p", breakable(text))
    yield tag(
        "div.actions", plays, tag("button", "Chart this design", type="button", data_chart=True)
    )
