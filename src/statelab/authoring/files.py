"""Reading a teacher's file, however their editor saved it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from statelab.core.errors import StatelabError, at
from statelab.core.jsontext import decode

PICTURES = (".avif", ".gif", ".jpeg", ".jpg", ".png", ".svg", ".webp")


@contextmanager
def reading(path: Path | str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StatelabError(f"Cannot read {path}: {error.strerror}. Check the path.") from None


def read_source(path: Path) -> str:
    """The text of a lesson, a lab.toml or a listing, with plain newlines."""
    with reading(path):
        return source_text(path, path.read_bytes())


def source_text(path: Path | str, data: bytes) -> str:
    with at(path):
        text = decode(data)
    if "\0" in text:
        raise StatelabError(f"{path} is not plain text. Save it as UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n")
