"""Arguments that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from statelab.authoring.catalog import Catalog
from statelab.authoring.program_files import is_program_file, open_program
from statelab.core.errors import StatelabError, quote
from statelab.core.lab import AnyLab
from statelab.core.runner import set_up

LabName = Annotated[
    str,
    typer.Argument(
        metavar="LAB", help="A lab's id (see `statelab labs`), or a program's .py file."
    ),
]
Assignments = Annotated[
    list[str] | None, typer.Argument(metavar="NAME=VALUE", help="Settings to change.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


LabFolders = Annotated[
    list[Path] | None,
    typer.Option("--lab", metavar="DIR", help="Add your own lab or lesson. May be repeated."),
]
CourseFile = Annotated[
    Path | None,
    typer.Option("--course", metavar="FILE", help="A course.toml: your title, labs and marks."),
]


def set_up_lab(catalog: Catalog, typed: str, assignments: list[str] | None) -> AnyLab:
    if is_program_file(typed):
        if assignments:
            raise StatelabError(f"A program has no settings. Remove {quote(assignments[0])}.")
        return set_up(open_program(typed), {})
    lab = catalog.lab(typed, advice="For a lab of your own, add --lab DIR.")
    return set_up(lab, _read_assignments(assignments))


def _read_assignments(words: list[str] | None) -> dict[str, str]:
    """Read settings from `name=value` words, even where spaces around `=` have split them."""
    values: dict[str, str] = {}
    rest = list(words or ())
    while rest:
        word = rest.pop(0)
        if "=" not in word and rest and rest[0].startswith("="):
            word += rest.pop(0)
        if word.endswith("=") and word.count("=") == 1 and rest and "=" not in rest[0]:
            word += rest.pop(0)
        name, equals, value = word.partition("=")
        if not equals:
            raise StatelabError(f"{quote(word)} has no value. Write settings as name=value.")
        if name in values:
            raise StatelabError(f"{quote(name)} is given twice. Keep one.")
        values[name] = value
    return values
