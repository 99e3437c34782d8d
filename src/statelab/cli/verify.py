"""`statelab verify`"""

from collections.abc import Sequence
from typing import Annotated

import typer

from statelab.authoring.catalog import Catalog
from statelab.authoring.folders import open_catalog
from statelab.cli.options import LabFolders
from statelab.cli.terminal import complain, read_file, say, shown
from statelab.core.errors import StatelabError, at
from statelab.replays.verification import STATUS_LABELS, CheckedReplay, open_replay

Files = Annotated[
    list[str], typer.Argument(metavar="FILE", help="Replay files, or - for standard input.")
]
_STYLES = {"verified": "green", "altered": "bold red", "unverified": "yellow"}


def verify(files: Files, folders: LabFolders = None) -> None:
    """Recompute replay files. Exit 1 if one is altered or cannot be verified."""
    require_one_stdin(files)
    catalog = open_catalog(folders)
    worst = 0
    for name in files:
        try:
            checked = open_file(name, catalog)
        except StatelabError as error:
            # One unreadable file should not hide the rest of a class's work.
            complain(str(error))
            worst = 2
        else:
            say_status(name, checked)
            worst = max(worst, int(checked.status != "verified"))
    raise typer.Exit(worst)


def require_one_stdin(names: Sequence[str]) -> None:
    if names.count("-") > 1:
        raise StatelabError("Standard input can be read only once. Give - once, and name the rest.")


def open_file(name: str, catalog: Catalog) -> CheckedReplay:
    data = read_file(name)
    with at(shown(name)):
        return open_replay(data, catalog)


def say_status(name: str, checked: CheckedReplay) -> None:
    status = checked.status
    say(f"{shown(name)}: {STATUS_LABELS[status]}. {checked.reason}", _STYLES[status])
