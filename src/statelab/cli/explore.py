"""`statelab explore`"""

import shlex
import sys
from collections.abc import Sequence
from time import monotonic
from typing import Annotated

import typer
from rich.console import Console

from statelab.authoring.folders import open_catalog
from statelab.cli import INTERRUPTED
from statelab.cli.options import AsJson, Assignments, LabFolders, LabName, set_up_lab
from statelab.cli.output import JsonOutput, check_output, write_file
from statelab.cli.terminal import complain, plain, print_table, say
from statelab.core import explorer
from statelab.core.exploration import Exploration
from statelab.core.lab import AnyLab
from statelab.core.parsing import spell_changes
from statelab.core.runner import play
from statelab.core.summary import (
    NOT_A_PROBABILITY,
    Summary,
    endings_with,
    one_fails,
    share,
    stopped_early,
)
from statelab.core.words import counted
from statelab.draw.histogram import histograms, with_labels
from statelab.programs.runtime.watchdog import allow_more_memory

MaxStates = Annotated[
    int, typer.Option(metavar="N", help="Stop after this many states. More need more memory.")
]

_SECONDS_BETWEEN_LINES = 2
#: How many metrics fit across a terminal.
_COLUMNS = 3


def explore(
    lab: LabName,
    assignments: Assignments = None,
    max_states: MaxStates = explorer.MAX_STATES,
    as_json: AsJson = False,
    output: JsonOutput = None,
    folders: LabFolders = None,
) -> None:
    """Check every schedule of a lab or a program. Count the outcomes."""
    check_output(output, ".json", [lab], folders)
    chosen = set_up_lab(open_catalog(folders), lab, assignments)
    command = [lab if chosen.program_text else chosen.id]
    command += [f"{name}={value}" for name, value in spell_changes(chosen.params).items()]
    command += [f"--lab={folder}" for folder in folders or ()]
    found = explore_with_progress(chosen, max_states, command)
    if as_json or output:
        write_file(found.to_json(), output)
    else:
        _print(chosen, found, command)
    if not found.complete:
        advice = " Choose smaller settings, or raise --max-states." * found.is_at_bound
        complain(f"Not every schedule was checked.{advice}")


def explore_with_progress(lab: AnyLab, max_states: int, named: Sequence[str]) -> Exploration:
    """Explore a lab, and show progress.

    `named` holds the command's words for the lab and its settings.
    """
    # While a program runs, sys.stderr is where the program prints.
    console = Console(file=sys.stderr)
    latest, logged = explorer.Progress(0, 0), monotonic()
    allow_more_memory(max_states / explorer.MAX_STATES)

    def report(progress: explorer.Progress) -> None:
        nonlocal latest, logged
        news = f"Step {progress.depth + 1}: {counted(progress.states, 'state')} so far."
        if progress.runs:
            news = f"{counted(progress.runs, 'schedule')} so far."
        status.update(f"{news} Ctrl-C cancels.")
        for fault, schedule in progress.failing.items():
            if fault not in latest.failing:
                command = run_command(lab, schedule, named)
                found = f"{one_fails(lab.verdicts[fault].phrase)}: {command}"
                console.print(plain(found), soft_wrap=True)
        # A log or a pipe cannot show a line that changes, so it gets a new line from time to time.
        if not console.is_terminal and monotonic() - logged > _SECONDS_BETWEEN_LINES:
            console.print(plain(news))
            logged = monotonic()
        latest = progress

    try:
        with console.status("Checking every schedule.") as status:
            return explorer.explore(lab, report=report, max_states=max_states)
    except KeyboardInterrupt:
        proven = "Nothing more is proven." if latest.failing else "Nothing is proven."
        complain(f"Cancelled after {counted(latest.states, 'state')}. {proven}")
        raise typer.Exit(INTERRUPTED) from None


def _print(lab: AnyLab, found: Exploration, named: Sequence[str]) -> None:
    if not found.complete:
        say(f"{Summary(lab, found).partial_answer}.", "bold")
        say()
    _print_outcomes(lab, found)
    for verdict, headline in Summary(lab, found).claims.items():
        fault = lab.verdicts[verdict].fault
        say(f"{headline}.", "bold red" if fault else "bold green")
        if fault:
            example = endings_with(verdict, lab, found)[0].example
            say(f"  One of them: {run_command(lab, example, named)}")
    if found.complete:
        say(f"Checked in {counted(found.states, 'state')}. {NOT_A_PROBABILITY}")
    else:
        say(stopped_early(found), "bold")
    for caveat in found.caveats:
        say(caveat)


def _print_outcomes(lab: AnyLab, found: Exploration) -> None:
    charts = histograms(with_labels(lab, found))
    metrics, bars = min(charts, key=lambda chart: len(chart.metrics) > _COLUMNS)
    rows = [
        (
            lab.verdicts[bar.verdict].label,
            *bar.values.values(),
            f"{'' if found.complete else 'at least '}{bar.schedules:,}",
            share(bar.schedules, found.schedules) if found.complete else "unknown",
        )
        for bar in bars
    ]
    headings = ("Verdict", *map(lab.metric_label, metrics), "Schedules", "Share")
    print_table(headings, rows, figures=2)


def run_command(lab: AnyLab, schedule: Sequence[str], named: Sequence[str]) -> str:
    words = ["statelab", "run", *named]
    if chosen := play(lab, schedule).chosen:
        words += ["--schedule", ",".join(chosen)]
    return shlex.join(words)
