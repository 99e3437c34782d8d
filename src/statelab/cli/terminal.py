"""Reading what the user names, and printing so that their text stays text."""

import io
import re
import sys
from collections.abc import Iterable
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from statelab.authoring.files import reading
from statelab.core.jsontext import MAX_BYTES

#: Control characters, the marks that reorder a line, and unpaired surrogates.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def use_utf8() -> None:
    """Write the same bytes on every system, whatever its code page and line ending."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")


def plain(value: object, style: str = "") -> Text:
    """Text that neither Rich nor the terminal will take for an instruction."""
    return Text(_UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], str(value)), style)


def say(text: object = "", style: str = "") -> None:
    Console().print(plain(text, style), soft_wrap=True)


def complain(text: str) -> None:
    Console(stderr=True).print(plain(f"statelab: {text}"), soft_wrap=True)


def print_table(
    headings: Iterable[str], rows: Iterable[Iterable[object]], *, figures: int = 0
) -> None:
    """Print a table and an empty line. The last `figures` columns are aligned to the right."""
    drawn = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for heading in headings:
        drawn.add_column(plain(heading), overflow="fold")
    for row in rows:
        drawn.add_row(*(cell if isinstance(cell, Text) else plain(cell) for cell in row))
    for column in drawn.columns[::-1][:figures]:
        column.justify = "right"
    Console().print(drawn)
    say()


def read_file(name: str, limit: int = MAX_BYTES) -> bytes:
    """Read a file's bytes, or standard input for "-".

    Reading stops one byte past the limit, which is enough to refuse the file.
    """
    with reading(name):
        if name == "-":
            return sys.stdin.buffer.read(limit + 1)
        with Path(name).open("rb") as file:
            return file.read(limit + 1)


def shown(name: str) -> str:
    return "standard input" if name == "-" else name
