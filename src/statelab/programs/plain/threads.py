"""Work that is meant for a thread. No thread starts, and each function runs whole."""

import asyncio
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from concurrent.futures.thread import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from threading import Condition, get_ident
from types import FrameType
from typing import Any

from statelab.programs.runtime.hooks import hooks, is_called_by_a_library


def work(
    future: "asyncio.Future[Any] | Future[Any]", function: Callable[..., object], args: Any
) -> None:
    run = hooks.run
    outer, run.is_in_a_thread = run.is_in_a_thread, True
    try:
        result = function(*args)
    except Exception as error:
        if not future.done():
            future.set_exception(error)
    else:
        if not future.done():
            future.set_result(result)
    finally:
        run.is_in_a_thread = outer


@contextmanager
def pools_at_once() -> Iterator[None]:
    """What a package gives to a pool of threads runs at once, as it may on a real machine.

    LangGraph's `invoke` saves its checkpoints in this way. A pool of the program's own is refused.
    """
    submit, wait = ThreadPoolExecutor.submit, Condition.wait
    run, thread, depth = hooks.run, get_ident(), 0

    def see_call(frame: FrameType, *_: object) -> None:
        """Note that the program's own code ran, since `hooks.ran` would miss a lambda."""
        run.used_a_pool |= frame.f_code.co_filename in run.sources

    def submit_and_run(pool: Any, function: Any, /, *args: Any, **options: Any) -> "Future[Any]":
        nonlocal depth
        if get_ident() != thread or not is_called_by_a_library():
            return submit(pool, function, *args, **options)
        future: Future[Any] = Future()
        profile, depth = sys.getprofile(), depth + 1
        sys.setprofile(see_call)
        try:
            work(future, partial(function, **options), args)
        finally:
            sys.setprofile(profile)
            depth -= 1
        return future

    def wait_or_refuse(condition: Condition, timeout: float | None = None) -> bool:
        """Work that waits for another thread cannot run at once."""
        if depth and get_ident() == thread:
            run.refuse("starts a thread")
        return wait(condition, timeout)

    ThreadPoolExecutor.submit, Condition.wait = submit_and_run, wait_or_refuse  # type: ignore[assignment]
    try:
        yield
    finally:
        ThreadPoolExecutor.submit, Condition.wait = submit, wait  # type: ignore[method-assign]
