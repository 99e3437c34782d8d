"""What an event loop holds: the calls that are ready, and those that wait."""

import asyncio
from collections.abc import Callable
from contextvars import Context
from types import MethodType
from typing import Any, Literal

from statelab.programs.runtime.hooks import UPTIME


class Call(asyncio.Handle):
    """A callback that is ready.

    It is like asyncio's `Handle`, without the slow debugging support.
    """

    __slots__ = ()
    _callback: Any
    _args: Any
    _context: Context
    _cancelled: bool
    is_wait = False

    def __init__(self, callback: Callable[..., object], args: Any, context: Context) -> None:
        self._callback, self._args, self._context, self._cancelled = callback, args, context, False

    def __repr__(self) -> str:
        return f"<Handle {self._callback!r}>"

    def cancel(self) -> None:
        self._cancelled = True

    @property
    def task(self) -> "asyncio.Task[Any] | None":
        """The task that this call resumes, if it resumes one."""
        owner = getattr(self._callback, "__self__", None)
        # asyncio resumes a task from C. A method that is written in Python is its `cancel`.
        resumes = isinstance(owner, asyncio.Task) and type(self._callback) is not MethodType
        return owner if resumes else None


Kind = Literal["sleep", "timeout", "thread"]


class Wait(Call):
    """A callback that runs when a sleep, a timeout or the work of a thread ends."""

    __slots__ = ("began", "deadline", "kind", "length", "name", "owner")
    is_wait = True
    kind: Kind
    #: The wait's name in a schedule.
    name: str
    #: The task that began the wait.
    owner: "asyncio.Task[Any] | None"
    #: The seconds that the program gave, and the virtual time at which they are over.
    length: float
    deadline: float
    #: How many times the loop had been idle when the wait began.
    began: int

    def when(self) -> float:
        return UPTIME + self.deadline
