"""`statelab labs` and `statelab run`: list the labs, and run one."""

from typing import Annotated, Any

import typer

from statelab.authoring.folders import open_catalog
from statelab.cli.check import say_rows
from statelab.cli.options import AsJson, Assignments, LabFolders, LabName, set_up_lab
from statelab.cli.output import JsonOutput, check_output, ending_of, output_option, write_file
from statelab.cli.terminal import print_table, say
from statelab.core.errors import StatelabError, quote, suggest
from statelab.core.jsontext import JsonObject, write_json
from statelab.core.lab import AnyLab
from statelab.core.params import settings_of
from statelab.core.parsing import match_name, read_schedule, spell
from statelab.core.runner import Run, play
from statelab.core.summary import fault_names
from statelab.draw.scene import standalone_svg
from statelab.draw.transcript import transcript
from statelab.programs.asyncio_lab import AsyncioProgram
from statelab.programs.lab import Program
from statelab.replays.format import record

Schedule = Annotated[
    str | None,
    typer.Option(metavar="A,B,A", help="Who moves at each step. The lab completes a short one."),
]
SvgStep = Annotated[
    int | None,
    typer.Option(metavar="N", help="With --svg, draw the run at this step, and not at its end."),
]
AsHtml = Annotated[bool, typer.Option("--html", help="Print one page that plays the run offline.")]
ExportName = Annotated[
    str | None,
    typer.Option(metavar="FORMAT", help="Print one of the lab's own formats. The trip has agui."),
]
Output = Annotated[
    str | None,
    output_option("Write to this file. With no format, as its .svg or .html says, and else JSON."),
]


def run(
    lab: LabName,
    assignments: Assignments = None,
    schedule: Schedule = None,
    as_json: AsJson = False,
    as_svg: Annotated[bool, typer.Option("--svg", help="Print the diagram, as SVG.")] = False,
    step: SvgStep = None,
    as_html: AsHtml = False,
    export: ExportName = None,
    output: Output = None,
    folders: LabFolders = None,
) -> None:
    """Run a lab or a program, and print its steps and its verdict."""
    catalog = open_catalog(folders)
    played = play(set_up_lab(catalog, lab, assignments), read_schedule(schedule))
    if as_json + as_svg + as_html + (export is not None) > 1:
        raise StatelabError("--json, --svg, --html and --export each print the result. Choose one.")
    view = catalog.view(played.lab.id)
    if output and not (as_json or as_svg or as_html) and export is None:
        as_svg, as_html = (ending_of(output) == ending for ending in (".svg", ".html"))
    ending = ".html" if as_html else ".svg" if as_svg else ".json" if export is None else ".sse"
    check_output(output, ending, [lab], folders)
    last = len(played.schedule)
    if step is not None and not as_svg:
        raise StatelabError("--step chooses the step that --svg draws. Add --svg.")
    if step is not None and not 0 <= step <= last:
        raise StatelabError(f"--step cannot be {step}. Use a number from 0 to {last}.")
    if as_html:
        # This module is slow to import, and seldom needed.
        from statelab.site.lessons.saved_figure import figure_html

        write_file(figure_html(view(played)), output)
    elif as_svg:
        write_file(standalone_svg(view(played), last if step is None else step), output)
    elif export is not None:
        name = match_name(export, view.exports)
        if name is None:
            hint = suggest(export, view.exports) if view.exports else "Use --json or --svg."
            raise StatelabError(f"{played.lab.id} has no export {quote(export)}. {hint}")
        write_file(view(played).export(name), output)
    elif as_json or output:
        write_file(record(played).to_json(), output)
    else:
        _print(played)


def _print(played: Run[Any]) -> None:
    label, faults, metrics = played.timeline().result
    if isinstance(played.lab, AsyncioProgram) and played.lab.program_text:
        say_rows(transcript(played))
        say(
            f"Verdict: {label} ({played.outcome.verdict})",
            "bold yellow" if faults else "bold green",
        )
        say("To step through it in a browser, add -o run.html, and open that file.", "dim")
        return
    steps = [(step.number, step.actor, step.action, step.text) for step in played.steps]
    print_table(("Step", "Actor", "Action", "What happened"), steps)
    print_table(("Metric", "Value"), [(name, spell(value)) for name, value in metrics])
    say(f"Verdict: {label} ({played.outcome.verdict})", "bold yellow" if faults else "bold green")
    if isinstance(played.lab, Program) and (failure := played.lab.failure(played.states[-1])):
        say(failure.message)


def labs(as_json: AsJson = False, output: JsonOutput = None, folders: LabFolders = None) -> None:
    """List the labs and their settings."""
    check_output(output, ".json", labs=folders)
    found = list(open_catalog(folders).values())
    if as_json or output:
        write_file(write_json([_described(lab) for lab in found]), output)
        return
    for lab in found:
        say(lab.id, "bold")
        settings = settings_of(lab.parameters).values()
        rows = [(s.name, spell(s.default), s.accepts, s.label) for s in settings]
        print_table(("Setting", "Default", "Values", "Meaning"), rows)


def _described(lab: type[AnyLab]) -> JsonObject:
    return {
        "id": lab.id,
        "version": lab.version,
        "actors": list(lab.actors),
        "verdicts": list(lab.verdicts),
        "faults": fault_names(lab),
        "params": lab.parameters.model_json_schema(),
    }
