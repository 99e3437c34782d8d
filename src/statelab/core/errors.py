"""How statelab refuses input."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from statelab.core.words import listing, shorten


class StatelabError(ValueError):
    """Input was refused. The message names the cause and the fix."""

    def __init__(self, message: str, *, parameter: str | None = None) -> None:
        super().__init__(message)
        #: The setting at fault, if one is, so that a page can show the message beside it.
        self.parameter = parameter


class ModelError(StatelabError):
    """The lab is at fault, and not the settings or the schedule that it was given."""


class OutOfRoomError(StatelabError):
    """A lab raises this when its caches fill its memory.

    The check then stops, as it does at the bound on states.
    """


@contextmanager
def at(place: object) -> Iterator[None]:
    """Add a place, such as a file's name, to the message of any refusal inside the block."""
    try:
        yield
    except StatelabError as error:
        raise StatelabError(f"{place}: {error}") from None


def quote(value: object, limit: int = 60) -> str:
    """Someone's input, short and free of control characters, for use in a message."""
    return shorten(repr(value), limit)


def suggest(typed: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown name: the nearest name, and all of them."""
    from difflib import get_close_matches  # This import is slow, and only errors need it.

    names = list(known)
    word = typed[:100].strip().lower()
    nearest = get_close_matches(word, names, n=1) or [n for n in names if word and word in n]
    guess = f"Did you mean {nearest[0]}? " if nearest else ""
    return f"{guess}Choose from {listing(names, 'or')}."
