"""Write a site to a folder, and never over a file that statelab did not write."""

import json
from collections.abc import Collection, Mapping
from hashlib import sha256
from pathlib import Path

from statelab.core.errors import StatelabError
from statelab.core.words import listing
from statelab.site.atomic import draft_of, write_atomically

#: What the last build wrote: each file's hash, by its path. While a build is under way, a
#: file may hold its old content or its new, so it has a list of hashes.
RECORD = ".statelab-build.json"
_HARMLESS = {".git", ".DS_Store", "Thumbs.db", "desktop.ini", draft_of(Path(RECORD)).name}


def write_site(files: Mapping[str, bytes], folder: Path) -> None:
    try:
        earlier = _read_record(folder)
        _refuse_other_peoples_files(folder, files, earlier)
        hashes = {path: _hash(content) for path, content in files.items()}
        folder.mkdir(parents=True, exist_ok=True)
        # The record is written first, so that an interrupted build can be run again.
        either = {path: [*earlier.get(path, ()), new] for path, new in hashes.items()}
        _write_record(folder, earlier | either)
        for path, content in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            write_atomically(folder / path, content)
        for path in earlier.keys() - files.keys():
            if (draft := draft_of(folder / path)).exists():
                draft.unlink()
            if _is_as_written(folder / path, earlier[path]):
                (folder / path).unlink()
        _write_record(folder, hashes)
    except OSError as error:
        raise StatelabError(
            f"Cannot write {error.filename or folder}: {error.strerror}. Choose another folder."
        ) from None


def _refuse_other_peoples_files(
    folder: Path, files: Mapping[str, bytes], earlier: Mapping[str, list[str]]
) -> None:
    if not folder.exists():
        return
    if not folder.is_dir():
        raise StatelabError(f"{folder} is a file. Name a new or empty folder.")
    if not earlier:
        if names := sorted(entry.name for entry in folder.iterdir() if entry.name not in _HARMLESS):
            raise StatelabError(
                f"{folder} holds files that statelab did not write ({_some(names)}). "
                "Nothing was changed. Name a new or empty folder."
            )
        return
    # Files added beside an earlier build, such as a CNAME, stay. Only those in the way stop it.
    in_the_way = [
        path
        for path, content in files.items()
        if (folder / path).exists()
        and not _is_as_written(folder / path, [*earlier.get(path, ()), _hash(content)])
    ]
    if in_the_way:
        raise StatelabError(
            f"{folder} holds files that were edited or added after statelab built it "
            f"({_some(in_the_way)}). Nothing was changed. Move them, or name another folder."
        )


def _is_as_written(file: Path, hashes: Collection[str]) -> bool:
    return file.is_file() and _hash(file.read_bytes()) in hashes


def _read_record(folder: Path) -> dict[str, list[str]]:
    try:
        recorded = json.loads((folder / RECORD).read_bytes())["files"].items()
    except (FileNotFoundError, NotADirectoryError, ValueError, KeyError, TypeError, AttributeError):
        return {}
    inside = folder.resolve()
    return {
        path: h if isinstance(h, list) else [h]
        for path, h in recorded
        if (folder / path).resolve().is_relative_to(inside)
    }


def _write_record(folder: Path, hashes: Mapping[str, str | list[str]]) -> None:
    record = json.dumps({"files": hashes}, indent=1, sort_keys=True)
    write_atomically(folder / RECORD, f"{record}\n".encode())


def _hash(content: bytes) -> str:
    # Git on Windows may have changed the line endings of a published site. That is no edit.
    return sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]


def _some(names: list[str]) -> str:
    return listing(names if len(names) <= 3 else [*names[:3], f"{len(names) - 3} more"])
