"""The list of commands, and how a failure in any of them is reported."""

import sys
from contextlib import suppress
from importlib.metadata import version
from typing import Annotated

import typer

from statelab.authoring.mistakes import reporting_mistakes
from statelab.cli import check, compare, explore, grade, inspect, new, publish, run, verify
from statelab.cli.terminal import complain, say, use_utf8
from statelab.core.errors import StatelabError
from statelab.programs.runtime.watchdog import OUT_OF_MEMORY

app = typer.Typer(
    help="A teaching lab about shared state in agent systems.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(publish.serve)
app.command()(publish.build)
app.command()(publish.scorm)
app.command()(run.labs)
app.command()(run.run)
app.command()(verify.verify)
app.command()(compare.compare)
app.command()(explore.explore)
app.command()(check.check)
app.command()(grade.grade)
app.command()(inspect.inspect)
app.command()(new.new)


def _print_version(wanted: bool) -> None:
    if wanted:
        say(f"statelab {version('statelab')}")
        raise typer.Exit


Version = Annotated[
    bool, typer.Option("--version", callback=_print_version, help="Print the version and exit.")
]


@app.callback()
def _options(_: Version = False) -> None:
    pass


def run_command() -> None:
    use_utf8()
    try:
        with reporting_mistakes():
            app(prog_name="statelab")
    except StatelabError as error:
        complain(str(error))
        sys.exit(2)
    except MemoryError:
        complain(OUT_OF_MEMORY)
        sys.exit(2)
    except OSError as error:
        action = f"use {error.filename}" if error.filename else "write the output"
        complain(f"Cannot {action}: {error.strerror}.")
        # At exit, Python would try to write the remaining output, and report the error again.
        with suppress(OSError):
            sys.stdout.close()
        sys.exit(2)
