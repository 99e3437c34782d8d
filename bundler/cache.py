"""Slow results, kept in .cache/ under a hash of all that went into them."""

import hashlib
import os
from collections.abc import Callable, Iterable
from pathlib import Path

from bundler.tools import ROOT

CACHE = ROOT / ".cache"


def digest(*parts: str | bytes) -> str:
    whole = hashlib.sha256()
    for part in parts:
        whole.update(hashlib.sha256(part.encode() if isinstance(part, str) else part).digest())
    return whole.hexdigest()


def cached(name: str, inputs: Iterable[str | bytes], make: Callable[[], bytes]) -> bytes:
    """Return what `make` returns, and call it again only when the inputs change.

    The cache keeps one result for each name.
    """
    path = CACHE / name / digest(*inputs)[:24]
    if not path.exists():
        result = make()
        for stale in path.parent.glob("*"):
            stale.unlink()
        write_whole(path, result)
    return path.read_bytes()


def write_whole(path: Path, data: bytes) -> None:
    """Write a file so that an interrupted build never leaves half of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f"{path.name}.{os.getpid()}.partial")
    partial.write_bytes(data)
    partial.replace(path)
