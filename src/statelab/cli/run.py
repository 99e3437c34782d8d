"""`statelab run`"""

from typing import Annotated, Any

import typer

from statelab.cli.options import (
    AsJson,
    Assignments,
    LabFolders,
    LabName,
    find_lab,
    output_option,
    read_assignments,
)
from statelab.cli.terminal import say, show, table, write_file
from statelab.core.errors import StatelabError, quote, suggest
from statelab.core.parsing import match_name, read_schedule, spell
from statelab.core.runner import Run, play, set_up
from statelab.course import open_course
from statelab.draw.scene import standalone_svg
from statelab.replays.format import record

Schedule = Annotated[
    str | None,
    typer.Option(metavar="A,B,A", help="Who moves at each step. The lab completes a short one."),
]
ExportName = Annotated[
    str | None,
    typer.Option(metavar="FORMAT", help="Print one of the lab's own formats. The trip has agui."),
]
Output = Annotated[
    str | None, output_option("Write to this file. With no format, SVG for a .svg, and else JSON.")
]


def run(
    lab: LabName,
    assignments: Assignments = None,
    schedule: Schedule = None,
    as_json: AsJson = False,
    as_svg: Annotated[bool, typer.Option("--svg", help="Print the diagram, as SVG.")] = False,
    export: ExportName = None,
    output: Output = None,
    folders: LabFolders = None,
) -> None:
    """Run a lab, and print its steps and its verdict."""
    catalog = open_course(folders).catalog
    played = play(
        set_up(find_lab(catalog, lab), read_assignments(assignments)), read_schedule(schedule)
    )
    if as_json + as_svg + (export is not None) > 1:
        raise StatelabError("--json, --svg and --export each print the result. Choose one.")
    if output and not (as_json or as_svg or export is not None):
        as_svg = output.lower().endswith(".svg")
        as_json = not as_svg
    view = catalog.view(played.lab.id)
    if as_svg:
        write_file(standalone_svg(view(played), len(played.schedule)), output)
    elif export is not None:
        name = match_name(export, view.exports)
        if name is None:
            hint = suggest(export, view.exports) if view.exports else "Use --json or --svg."
            raise StatelabError(f"{played.lab.id} has no export {quote(export)}. {hint}")
        write_file(view(played).export(name), output)
    elif as_json:
        write_file(record(played).to_json(), output)
    else:
        _print(played)


def _print(played: Run[Any]) -> None:
    label, faults, metrics = played.timeline().result
    steps = [(step.number, step.actor, step.action, step.text) for step in played.steps]
    show(table(("Step", "Actor", "Action", "What happened"), steps))
    say()
    show(table(("Metric", "Value"), [(name, spell(value)) for name, value in metrics]))
    say()
    say(f"Verdict: {label} ({played.outcome.verdict})", "bold yellow" if faults else "bold green")
