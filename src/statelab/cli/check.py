"""`statelab check`"""

from collections.abc import Iterable
from typing import Annotated

import typer

from statelab.authoring.program_files import is_program_file, open_program
from statelab.cli.explore import MaxStates, explore_with_progress, run_command
from statelab.cli.terminal import say
from statelab.core.errors import StatelabError, quote
from statelab.core.explorer import MAX_STATES
from statelab.core.params import Params
from statelab.core.summary import Summary
from statelab.draw.transcript import TranscriptRow, report

File = Annotated[str, typer.Argument(metavar="PROGRAM.py", help="Plain asyncio, or a World.")]


def check(file: File, max_states: MaxStates = MAX_STATES) -> None:
    """Check every schedule of a program. Exit 1 unless all were checked and pass."""
    if not is_program_file(file):
        raise StatelabError(f"{quote(file)} is not a .py file. For a lab, use `statelab explore`.")
    lab = open_program(file)(Params())
    found = explore_with_progress(lab, max_states, [file])
    summary = Summary(lab, found)
    say_rows(report(summary, file))
    if not found.complete and found.is_at_bound:
        say("Make the program smaller, or raise --max-states.")
    if summary.status == "failed":
        say(f"To run it again: {run_command(lab, summary.run.schedule, [file])}")
    raise typer.Exit(int(summary.status != "passed"))


def say_rows(rows: Iterable[TranscriptRow]) -> None:
    for text, kind in rows:
        say(text, {"detail": "dim", "failure": "bold red", "pass": "bold green"}.get(kind, ""))
