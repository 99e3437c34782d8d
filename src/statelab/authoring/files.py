"""Reading a teacher's file, however their editor saved it."""

import codecs
from pathlib import Path

from statelab.core.errors import StatelabError


def read_source(path: Path) -> str:
    """The text of a lesson, a lab.toml or a listing, with plain newlines."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise StatelabError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError:
        text = data.decode("cp1252", errors="replace")  # What Notepad calls ANSI.
    if "\0" in text:
        raise StatelabError(f"{path} is not plain text. Save it as UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n")
