"""The -o option. It never replaces a command's own input, or names a file for another format."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import typer

from statelab.core.errors import StatelabError
from statelab.site.atomic import write_atomically

#: File endings that do not imply a format.
_NEUTRAL = ("", ".txt", ".out", ".log", ".dat", ".tmp", ".bak")
_SYNONYMS = {".htm": ".html", ".replay": ".json", ".agui": ".sse"}


def output_option(help: str) -> Any:
    return typer.Option("--output", "-o", metavar="FILE", help=help)


JsonOutput = Annotated[str | None, output_option("Write the JSON to this file.")]


def ending_of(name: str) -> str:
    """The format that a file's name implies, such as ".json", or "" if it implies none."""
    ending = Path(name).suffix.lower()
    return "" if ending in _NEUTRAL or not ending[1].isalpha() else _SYNONYMS.get(ending, ending)


def check_output(
    name: str | None, ending: str, inputs: Iterable[str] = (), labs: Iterable[Path] | None = None
) -> None:
    """Refuse a bad -o before any work is done. `ending` is that of the format to be written."""
    if name is None or name == "-":
        return
    if not name:
        raise StatelabError("-o needs the name of a file, or - for standard output.")
    data = [str(file) for lab in labs or () for file in lab.expanduser().glob("data/**/*")]
    if any(is_same_file(name, each) for each in (*inputs, *data)):
        raise StatelabError(
            f"This command reads {name}, so -o cannot replace it. Name another file."
        )
    if ending_of(name) not in ("", ending):
        better = Path(name).with_suffix(ending)
        raise StatelabError(
            f"The output is {ending[1:].upper()}, but {name} is named as another format. "
            f"Write -o {better}."
        )


def is_same_file(output: str, given: str) -> bool:
    """Whether two names lead to one ordinary file. `given` may be "-", for standard input."""
    with suppress(OSError, ValueError):
        file, other = Path(output).expanduser(), os.fstat(0) if given == "-" else Path(given).stat()
        return file.is_file() and os.path.samestat(file.stat(), other)
    return False


def write_file(text: str, name: str | None) -> None:
    """Write to a file, or the same bytes to standard output for "-" or no name."""
    if name is None or name == "-":
        # Flushing now lets a full disk be reported like any other failure.
        print(text, end="", flush=True)
        return
    try:
        write_atomically(Path(name).expanduser(), text.encode(errors="backslashreplace"))
    except OSError as error:
        raise StatelabError(f"Cannot write {name}: {error.strerror}. Name another file.") from None
