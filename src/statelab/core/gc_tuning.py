"""When Python's cycle collector runs, for work that makes many objects."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def rare_collections() -> Iterator[None]:
    """Run the cycle collector rarely. On a growing heap it can take a third of the time."""
    usual = gc.get_threshold()
    gc.set_threshold(500_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


@contextmanager
def collected_at_once() -> Iterator[None]:
    """Free the cycles that some work leaves, while they are still young and cheap to find.

    Python is slow to return to older objects, and a browser's memory never shrinks.
    """
    with rare_collections():
        try:
            yield
        finally:
            gc.collect(0)
