"""The policy table. Under each row, hidden until a cell is opened, is that cell's evidence."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element

from statelab.core.lab import AnyLab
from statelab.core.params import Setting, settings_of
from statelab.core.parsing import spell_changes
from statelab.core.summary import claim, fault_names, one_fails, share, singular, stopped_early
from statelab.core.words import counted, listing
from statelab.draw import panels
from statelab.draw.designs import Cell, DesignRow, Designs, decided_by
from statelab.draw.markup import Child, tag
from statelab.draw.outcomes import breakable, labelled, params_of, severity, watch_button

#: A cell has room for counts below this. Larger ones are exact in its evidence.
_ROOM = 10**9


def policy_table(lab: AnyLab, designs: Designs, rows: Sequence[DesignRow]) -> Child:
    """Draw the table. `rows` holds the designs that have been checked so far."""
    waiting = list(designs)[len(rows) :]
    faults = [lab.verdicts[name].label for name in fault_names(lab)]

    def unchecked(title: str) -> Element:
        cell = tag("td.unchecked", "Not checked yet", colspan=len(faults))
        return tag("tr", tag("th", title, scope="row"), cell)

    table = tag(
        "table.policies",
        panels.head("Design", *faults),
        (_design(row, number) for number, row in enumerate(rows)),
        tag("tbody", map(unchecked, waiting)) if waiting else None,
        aria_label="Policy table",
    )
    settings, decided = settings_of(lab.parameters), decided_by(designs, type(lab))
    changes = [
        _change(settings[name], value)
        for name, value in spell_changes(lab.params).items()
        if name not in decided
    ]
    labels = listing(f"“{settings[name].label}”" for name in decided)
    shared = tag("p.shared", "In every row, as you set: ", changes) if changes else None
    scope = tag("p.scope", f"Each row sets {labels}. Results hold only for your other settings.")
    return shared, table, scope


def _change(setting: Setting, value: str) -> Child:
    words = {"true": "on", "false": "off"} if setting.kind == "switch" else setting.choices
    return labelled(setting.label, "" if setting.kind == "structured" else words.get(value, value))


def _design(row: DesignRow, number: int) -> Element:
    title = tag("th", row.title, " ", tag("span.badge", "your settings"), scope="row")
    cells, buttons, evidence = row.cells, [], []
    for column, cell in enumerate(cells):
        name = f"evidence-{number}-{column}"
        buttons.append(tag("td", _cell(row, cell, name)))
        shown = tag("td", _evidence(row, cell), colspan=1 + len(cells))
        evidence.append(tag("tr.evidence", shown, id=name, hidden=True))
    return tag("tbody", tag("tr", title, buttons), evidence, data_params=params_of(row.lab))


def _cell(row: DesignRow, cell: Cell, evidence: str) -> Element:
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


def _evidence(row: DesignRow, cell: Cell) -> Child:
    found, phrase = row.found, row.lab.verdicts[cell.fault].phrase
    if found.complete:
        states = counted(found.states, "state")
        text = f"{claim(cell.schedules, found, phrase)}. Checked in {states}."
    elif cell.frequency == "seen":
        text = f"{one_fails(phrase)}. {stopped_early(found)}"
    else:
        text = stopped_early(found)
    actions = []
    if cell.failing is not None:
        actions.append(watch_button(singular(phrase), cell.failing))
    if cell.passing is not None:
        what = "does not" if cell.failing else f"does not {phrase}"
        actions.append(watch_button(what, cell.passing))
    chart = tag("button", "Chart this design", type="button", data_chart=True)
    return tag("p", breakable(text)), tag("div.actions", actions, chart)
