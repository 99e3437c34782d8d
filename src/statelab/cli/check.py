"""`statelab check`"""

from typing import Annotated, Any

import typer

from statelab.authoring.program_files import is_program_file, open_program
from statelab.cli.explore import MaxStates, explore_with_progress, run_command
from statelab.cli.terminal import say
from statelab.core.errors import StatelabError, quote
from statelab.core.explorer import MAX_STATES
from statelab.core.params import Params
from statelab.core.runner import Run
from statelab.core.summary import Summary
from statelab.core.words import counted
from statelab.draw.transcript import transcript

File = Annotated[str, typer.Argument(metavar="PROGRAM.py", help="A file that builds a World.")]


def check(file: File, max_states: MaxStates = MAX_STATES) -> None:
    """Check every schedule of a program. Exit 1 unless all were checked and pass."""
    if not is_program_file(file):
        raise StatelabError(f"{quote(file)} is not a .py file. For a lab, use `statelab explore`.")
    lab = open_program(file)(Params())
    found = explore_with_progress(lab, max_states, [file])
    summary = Summary(lab, found)
    say(f"{file}: {summary.headline}.", "bold green" if summary.status == "passed" else "bold red")
    if len(faults := summary.claims) > 1:
        for sentence in faults.values():
            say(f"  {sentence}.")
    if not found.complete:
        say(f"{summary.method} Make the program smaller, or raise --max-states.")
    if summary.status == "failed":
        run = summary.run
        say()
        say(f"{summary.run_title} has {counted(len(run.schedule), 'step')}.")
        say()
        say_run(run)
        say(f"To run it again: {run_command(lab, run.schedule, [file])}")
    raise typer.Exit(int(summary.status != "passed"))


def say_run(run: Run[Any]) -> None:
    for text, kind in transcript(run):
        say(text, {"detail": "dim", "failure": "bold red"}.get(kind, ""))
