"""What a learner's code prints."""

import io
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

MAX_CHARACTERS = 20_000
CUT = f"\n[Only the first {MAX_CHARACTERS:,} characters are shown.]\n"


class Output(io.TextIOBase):
    """Passes printed text on at once, up to a limit, so that it survives the worker's end."""

    def __init__(self, show: Callable[[str], None]) -> None:
        self._show = show
        self._room, self._last = MAX_CHARACTERS, "\n"

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() takes text, not {type(text).__name__}")
        if text and self._room >= 0:
            self._show(text if len(text) <= self._room else text[: self._room] + CUT)
            self._room, self._last = self._room - len(text), text[-1]
        return len(text)

    def end_line(self) -> None:
        """Keep the report off the line of a progress bar."""
        if self._last != "\n":
            self.write("\n")

    def close(self) -> None:
        """Do nothing, because the next call may print too."""


SILENCE = Output(lambda text: None)


@contextmanager
def printing_to(output: Output) -> Iterator[None]:
    """Send prints to `output`. Nobody can type into a worker, so `input` finds no text."""
    streams = sys.stdin, sys.stdout, sys.stderr
    sys.stdin, sys.stdout, sys.stderr = io.StringIO(), output, output
    try:
        yield
    finally:
        sys.stdin, sys.stdout, sys.stderr = streams


def show(value: object) -> None:
    """Print the value of an expression that ends the code in an editor, as a notebook does."""
    if value is not None:
        print(repr(value))
