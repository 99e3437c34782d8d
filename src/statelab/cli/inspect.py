"""`statelab inspect`"""

from typing import Annotated

import typer

from statelab import traces
from statelab.cli.options import AsJson
from statelab.cli.output import JsonOutput, check_output, write_file
from statelab.cli.terminal import print_table, read_file, say
from statelab.core.words import counted
from statelab.traces import Finding, Inspection

Trace = Annotated[
    str,
    typer.Argument(
        metavar="FILE", help="A trace from ADK, LangGraph or AG-UI, or - for standard input."
    ),
]

_STEPS_SHOWN = 30
_FINDINGS_SHOWN = 20


def inspect(file: Trace, as_json: AsJson = False, output: JsonOutput = None) -> None:
    """Look for lost writes in a real framework's trace. Exit 1 if there is an error."""
    check_output(output, ".json", [file])
    inspection = traces.inspect(read_file(file, traces.MAX_TRACE))
    if as_json or output:
        write_file(inspection.to_json(), output)
    else:
        _print(inspection)
    raise typer.Exit(0 if inspection.ok else 1)


def _print(inspection: Inspection) -> None:
    steps, actors = counted(len(inspection.steps), "step"), counted(len(inspection.actors), "actor")
    say(f"{inspection.framework} trace: {steps}, {actors}", "bold")
    say()
    for doubt in inspection.doubts[:_FINDINGS_SHOWN]:
        say(f"inconclusive: {doubt.why}", "bold yellow")
        say(f"  {doubt.advice}")
        _print_links(Why=doubt.explained_by)
    # Errors come first, so that many warnings cannot hide an error.
    findings = sorted(inspection.findings, key=lambda finding: finding.severity != "error")
    _print_steps(inspection, findings[:_FINDINGS_SHOWN])
    for finding in findings[:_FINDINGS_SHOWN]:
        _print_finding(finding)
    if len(findings) > _FINDINGS_SHOWN:
        say(f"And {len(findings) - _FINDINGS_SHOWN:,} more. --json lists them all.")
    for note in inspection.notes[len(inspection.doubts) :]:
        say(f"Note: {note}", "dim")
    _print_verdict(inspection)


def _print_steps(inspection: Inspection, findings: list[Finding]) -> None:
    """Every step of a short trace, and of a long one only those with a finding."""
    numbers = list(range(1, len(inspection.steps) + 1))
    if len(numbers) > _STEPS_SHOWN:
        numbers = sorted({finding.step for finding in findings})
    if numbers:
        steps = (inspection.steps[number - 1] for number in numbers)
        rows = [(step.number, step.action, step.text) for step in steps]
        print_table(("Step", "Action", "What happened"), rows)


def _print_finding(finding: Finding) -> None:
    colour = "red" if finding.severity == "error" else "yellow"
    place = f" at {finding.path}" if finding.path else ""
    say(f"{finding.severity}: {finding.kind}{place}, step {finding.step}", f"bold {colour}")
    say(f"  {finding.text}")
    _print_links(Why=finding.explained_by, Fix=finding.fixed_by)


def _print_links(**links: str) -> None:
    for label, link in links.items():
        if link:
            say(f"  {label}: {link}")
    say()


def _print_verdict(inspection: Inspection) -> None:
    if inspection.findings:
        warnings = sum(finding.severity == "warning" for finding in inspection.findings)
        errors = counted(len(inspection.findings) - warnings, "error")
        style = "bold yellow" if inspection.ok else "bold red"
        say(f"{errors}, {counted(warnings, 'warning')}.", style)
    elif inspection.conclusive:
        say(f"No findings. {inspection.assurance}", "bold green")
    else:
        say("Inconclusive: no findings, but this trace could hide a fault.", "bold yellow")
    linked = any(finding.explained_by for finding in inspection.findings)
    if linked or any(doubt.explained_by for doubt in inspection.doubts):
        say("Why and Fix are pages of the site that `statelab serve` opens.", "dim")
