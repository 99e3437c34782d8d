"""Work that is meant for a thread. No thread starts, and each function runs whole.

Where a real thread would plainly give other orders, the check is marked as incomplete.
"""

import ast
import asyncio
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from concurrent.futures.thread import ThreadPoolExecutor
from contextlib import contextmanager
from functools import lru_cache, partial
from itertools import islice, takewhile
from threading import Condition, get_ident
from traceback import walk_stack
from types import FrameType
from typing import Any

from statelab.programs.runtime.hooks import hooks, is_called_by_a_library

_POOL = (
    "A package runs your functions in threads, which were tried in one order only. "
    "Call its async form, such as ainvoke."
)
_SLEEP = (
    "Other code can run while a thread sleeps at {}, and statelab cannot try those orders. "
    "Make the function async, and await asyncio.sleep."
)


def work(
    future: "asyncio.Future[Any] | Future[Any]",
    function: Callable[..., object],
    args: Any,
    others_can_move: Callable[[], bool] | None = None,
) -> None:
    run, outer = hooks.run, hooks.run.see_sleep
    if others_can_move:
        run.see_sleep = partial(_see_sleep, others_can_move)
    try:
        result = function(*args)
    except Exception as error:
        if not future.done():
            future.set_exception(error)
    else:
        if not future.done():
            future.set_result(result)
    finally:
        run.see_sleep = outer


def _see_sleep(others_can_move: Callable[[], bool]) -> None:
    """A sleep that comes first only delays the work, and the schedules try every such delay."""
    run, stack = hooks.run, (frame for frame, _ in walk_stack(sys._getframe()))
    in_the_thread = takewhile(lambda frame: frame.f_code is not work.__code__, stack)
    own = [frame for frame in in_the_thread if frame.f_code.co_filename in run.sources]
    if not run.untried and others_can_move() and not all(map(_has_just_begun, own)):
        run.untried = _SLEEP.format(run.sources.place((own[0].f_code.co_filename, own[0].f_lineno)))


def _has_just_begun(frame: FrameType) -> bool:
    code = frame.f_code
    _, line, _, column = next(islice(code.co_positions(), frame.f_lasti // 2, None))
    return (line, column) in _openings(hooks.run.sources[code.co_filename].text)


@lru_cache(16)
def _openings(text: str) -> frozenset[tuple[int | None, int | None]]:
    """Where each call ends that a function makes before it has read or changed anything."""
    nodes = list(ast.walk(ast.parse(text)))
    declarations = (node for node in nodes if isinstance(node, ast.Global | ast.Nonlocal))
    shared = {name for node in declarations for name in node.names}
    ends = set()
    for node in nodes:
        first: ast.AST | None = node.body if isinstance(node, ast.Lambda) else None
        if isinstance(node, ast.FunctionDef):
            statement = next((s for s in node.body if not _touches_nothing(s, shared)), None)
            first = statement.value if isinstance(statement, ast.Expr | ast.Return) else None
        if isinstance(first, ast.Call) and _reads_nothing(first, shared):
            ends.add((first.end_lineno, first.end_col_offset))
    return frozenset(ends)


def _touches_nothing(statement: ast.stmt, shared: set[str]) -> bool:
    match statement:
        case ast.Global() | ast.Nonlocal() | ast.Import() | ast.Expr(ast.Constant()):
            return True
        case ast.Expr(ast.Call(ast.Name("print") | ast.Attribute(attr="debug" | "info"))):
            return True
        case ast.Assign([ast.Name(name)], ast.Call(ast.Attribute(ast.Name("time" | "random")))):
            return name not in shared
    return False


def _reads_nothing(call: ast.Call, shared: set[str]) -> bool:
    """The length of a sleep does not count, since a sleep may take any time."""
    match call.func:
        case ast.Name("sleep") | ast.Attribute(ast.Name("time"), "sleep"):
            return True
        case ast.Name() | ast.Attribute(ast.Name()):
            return all(
                isinstance(given, ast.Constant)
                or (isinstance(given, ast.Name) and given.id not in shared)
                for given in [*call.args, *(keyword.value for keyword in call.keywords)]
            )
    return False


@contextmanager
def pools_at_once() -> Iterator[None]:
    """What a package gives to a pool of threads runs at once, as it may on a real machine.

    LangGraph's `invoke` saves its checkpoints in this way. A pool of the program's own is refused.
    """
    submit, wait = ThreadPoolExecutor.submit, Condition.wait
    run, thread, depth = hooks.run, get_ident(), 0

    def see_call(frame: FrameType, *_: object) -> None:
        """Note that the program's own code ran, since `hooks.ran` would miss a lambda."""
        if frame.f_code.co_filename in run.sources:
            run.untried = _POOL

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
