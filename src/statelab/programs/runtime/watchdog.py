"""Limits on the time and memory of a process that a command has started for a program.

A program's own loops stop themselves. This is for the rest: one long call into C, or a call that
blocks. Neither can be interrupted, so faulthandler writes the stack to a file and ends the process.
"""

import faulthandler
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from time import sleep

MAX_SECONDS = 10
MEGABYTES = 512
OUT_OF_MEMORY = f"Your code ran out of memory. A check may use {MEGABYTES} MB."

#: The bytes that this process may use, once `start` has been called.
_memory: int | None = None


def start(file: int, current_step: Callable[[], object]) -> None:
    """`current_step` names the step of a program that is running, and is None between runs."""
    global _memory

    def watch() -> None:
        last, seconds = None, 0
        while True:
            # While C code holds the interpreter, this thread cannot come back to restart the timer.
            faulthandler.dump_traceback_later(MAX_SECONDS, file=file, exit=True)
            sleep(1)
            step = current_step()
            last, seconds = step, seconds + 1 if step and step == last else 0
            if seconds >= MAX_SECONDS:
                faulthandler.dump_traceback(file)
                os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
    if sys.platform == "linux":  # Other systems do not enforce the limit.
        _memory = MEGABYTES << 20
        _limit_memory(_memory)


@contextmanager
def memory_not_counted() -> Iterator[None]:
    """A large package may reserve more than the limit as it is imported."""
    global _memory
    if _memory is None:
        yield
        return
    _limit_memory(None)
    before, limit, _memory = _memory_in_use(), _memory, None
    try:
        yield
    finally:
        _memory = limit + _memory_in_use() - before
        _limit_memory(_memory)


def allow_more_memory(factor: float) -> None:
    """Someone who raises the bound on states asks for the memory that it takes."""
    global _memory
    if _memory and factor > 1:
        _memory = int(_memory * factor)
        _limit_memory(_memory)


def _limit_memory(size: int | None) -> None:
    import resource  # Windows has no such module.

    _, most = resource.getrlimit(resource.RLIMIT_DATA)
    with suppress(ValueError):  # The system's own limit is lower.
        resource.setrlimit(resource.RLIMIT_DATA, (size or most, most))


def _memory_in_use() -> int:
    pages = Path("/proc/self/statm").read_text().split()[5]
    return int(pages) * os.sysconf("SC_PAGE_SIZE")
