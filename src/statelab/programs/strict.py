"""Hold a program's code to the rule that it depends only on what its world has told it."""

import re
import sys
import warnings
from collections.abc import Callable, Collection
from functools import cache
from types import CoroutineType
from typing import TypeVar

from statelab.core.gc_tuning import no_collections
from statelab.programs.mistakes import Line, Mistake
from statelab.programs.outside import Outside
from statelab.programs.values import not_awaited
from statelab.programs.watch import Watch

T = TypeVar("T")

_REFUSED_CALLS = {
    r"(asyncio|time)\.sleep": "cannot be used here. For slow work, write await world.think(…). "
    "To wait for another actor, write await world.wait(key, condition).",
    r"(asyncio|threading)\.\w*(Lock|Semaphore)|thread\.(allocate_lock|lock|acquire|__enter__)": (
        "is not part of the world. Write async with world.lock(name): instead."
    ),
    r"asyncio\.(Event|Condition|Barrier|\w*Queue)": "is not part of the world. Keep the value in "
    "a key, and write await world.wait(key, condition).",
    r"asyncio\.(?!iscoroutine)\w+|threading\.Thread": "cannot be used here, because statelab "
    "chooses who moves. Make each task an actor: world.start(name, function, *args).",
    r"random\.\w+|secrets\.\w+|uuid\.uuid[1467]|(posix|nt)\.urandom": "gives another answer in "
    "every run. Use a fixed value. For something that may happen at any moment, add an actor.",
    r"time\.(time|monotonic|perf_counter|process_time|localtime|gmtime|ctime)(_ns)?"
    r"|datetime\.(now|utcnow|today)": "reads the clock, so no run could be repeated. Keep the "
    "time in a key, and let an actor move it on.",
}


class StrictWatch(Watch):
    """It also refuses chance, the clock, asyncio, a missing `await` and a change to the outside."""

    endless_advice = (
        "No other actor moves until this one reaches an await. To wait for a change, write "
        "await world.wait(key, condition)."
    )

    def __init__(self, files: Collection[str], outside: Outside | None = None) -> None:
        super().__init__(outside.changed if outside else lambda: None, files, self._see_call)
        self._is_top_level = outside is None
        #: The line that asked for a lock, until the lock is entered.
        self._lock_asked_on: int | None = None

    def run(self, action: Callable[[], T]) -> T:
        depth = sys.get_coroutine_origin_tracking_depth()
        # An earlier program's garbage must not be blamed on this one.
        with no_collections(), warnings.catch_warnings(record=True, action="always") as warned:
            sys.set_coroutine_origin_tracking_depth(2)
            try:
                result = super().run(action)
            finally:
                sys.set_coroutine_origin_tracking_depth(depth)
                # A call that was refused leaves its arguments not awaited, which is no news.
                for warning in () if self._stop else warned:
                    self._refuse_if_not_awaited(warning.source)
        if name := self._changed():
            self.stop(
                f"This changes {name}, which is outside the world, where statelab cannot follow "
                "it. Make it a key of the World, or a variable inside the actor's function.",
                self.changed_on,
            )
        if self._lock_asked_on and not self._is_top_level:
            message = "world.lock(…) takes no lock by itself. Write: async with world.lock(name):"
            self.stop(message, self._lock_asked_on)
        return result

    def _refuse_if_not_awaited(self, source: object) -> None:
        if isinstance(source, CoroutineType):
            for file, number, _ in source.cr_origin or ():
                if file in self.files:
                    raise Mistake.at(Line(file, number), not_awaited(source))

    def _see_call(self, module: str, name: str) -> None:
        """Only the calls that the program makes itself count: a library may read the clock."""
        if name in ("World.lock", "Lock.__aenter__"):
            self._lock_asked_on = self.line if name == "World.lock" else None
        if refusal := _refusal(module, name):
            self.stop(refusal)


@cache
def _refusal(module: str, function: str) -> str | None:
    function = function.removesuffix(".__init__").replace("_ContextManagerMixin", "Lock")
    owner, _, method = function.partition(".")
    package = module.partition(".")[0].lstrip("_")
    name = f"{package}.{method if package == 'random' and method else owner}"
    advice = (text for calls, text in _REFUSED_CALLS.items() if re.fullmatch(calls, name))
    return next((f"{name} {text}" for text in advice), None)
