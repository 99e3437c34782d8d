"""Replacements for the clock and for random numbers, which are the same in every run."""

import os
import random
import sys
import time
from collections.abc import Callable
from functools import wraps
from typing import Any

from statelab.programs.runtime.hooks import EPOCH, UPTIME, running


def _clock(real: Callable[[], Any], start: float, unit: int | None) -> Callable[[], Any]:
    @wraps(real)
    def read() -> Any:
        if not (run := running()):
            return real()
        seconds = run.read_clock(sys._getframe(1))
        return int(start) * unit + round(seconds * unit) if unit else start + seconds

    return read


def _calendar(real: Callable[..., Any]) -> Callable[..., Any]:
    return wraps(real)(lambda seconds=None: real(time.time() if seconds is None else seconds))


def _strftime(form: str, *moment: Any, real: Callable[..., str] = time.strftime) -> str:
    return real(form, *(moment or [time.localtime()]))


def _sleep(seconds: float, real: Callable[[float], None] = time.sleep) -> None:
    if run := running():
        run.now += max(seconds, 0)
        if run.see_sleep:
            run.see_sleep()
    else:
        real(seconds)


def _draw(real: Callable[..., Any], name: str) -> Callable[..., Any]:
    @wraps(real)
    def draw(*arguments: Any, **options: Any) -> Any:
        run = running()
        return (getattr(run.chance(), name) if run else real)(*arguments, **options)

    return draw


def _seed(
    self: random.Random, a: Any = None, version: int = 2, real: Any = random.Random.seed
) -> None:
    """Give a generator a fixed seed, in place of one from the operating system."""
    run = running()
    real(self, run.chance().getrandbits(64) if run and a is None else a, version)


class _Seeded(random.Random):
    seed = _seed


_CLOCKS = {"time": EPOCH, "monotonic": UPTIME, "perf_counter": UPTIME}
CLOCK_AND_CHANCE: list[tuple[dict[str, Any], dict[str, Any]]] = [
    (
        vars(time),
        {
            **{n: _clock(getattr(time, n), start, None) for n, start in _CLOCKS.items()},
            **{
                f"{n}_ns": _clock(getattr(time, f"{n}_ns"), start, 10**9)
                for n, start in _CLOCKS.items()
            },
            **{name: _calendar(getattr(time, name)) for name in ("localtime", "gmtime", "ctime")},
            "strftime": _strftime,
            "sleep": _sleep,
        },
    ),
    (
        vars(random),
        {
            **{n: _draw(vars(random)[n], n) for n in random.__all__ if hasattr(random.Random, n)},
            "Random": _Seeded,
            "_urandom": _draw(os.urandom, "randbytes"),
        },
    ),
    (vars(os), {"urandom": _draw(os.urandom, "randbytes")}),
]
