"""Write a file so that a crash or a full disk leaves either the old content or the new."""

from contextlib import suppress
from os.path import realpath
from pathlib import Path
from shutil import copymode


def write_atomically(file: Path, content: bytes) -> None:
    """Write a whole file or nothing. Raises an OSError that names `file`."""
    try:
        if file.exists() and not file.is_file():
            file.write_bytes(content)  # A device or a pipe must not be replaced by a file.
        else:
            _replace(Path(realpath(file)), content)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(file)) from None


def draft_of(file: Path) -> Path:
    """Where the content is written first. A process that is killed may leave this behind."""
    return file.with_name(f".{file.name}.statelab-draft")


def _replace(file: Path, content: bytes) -> None:
    draft = draft_of(file)
    try:
        draft.write_bytes(content)
        with suppress(FileNotFoundError):
            copymode(file, draft)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)
