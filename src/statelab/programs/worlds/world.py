"""What a program is written with. A world only declares: `rules.py` says what each request does."""

import inspect
import json
import re
from collections.abc import Callable, Coroutine, Generator
from dataclasses import dataclass
from typing import Any, NamedTuple, NoReturn, TypeVar

from statelab.core.errors import StatelabError, quote
from statelab.core.jsontext import Json, JsonObject
from statelab.programs.runtime.values import encode

Check = Callable[[JsonObject], object]
C = TypeVar("C", bound=Check)

#: The verdicts that are not the name of a check.
ENDINGS = ("raised", "endless", "deadlock", "ok")
MAX_CRASHES = 5


class WorldRequest(NamedTuple):
    """What an actor pauses at. Values come back as JSON text, so each is the actor's own copy."""

    world: "World"
    kind: str
    key: Any
    value: Any = None
    #: The revision that a `put` needs, or the key of a `send`.
    option: Any = None

    def __await__(self) -> Generator["WorldRequest", Any, Any]:
        return (yield self)


class Actor(NamedTuple):
    name: str
    function: Callable[..., Coroutine[Any, Any, object]]
    arguments: tuple[object, ...]
    crashes: int

    @property
    def crash(self) -> str:
        """The name of the actor that crashes this one."""
        return f"{self.name}-crash"


class World:
    """Keys that actors share, with their opening values. Each `await` on it is one step."""

    def __init__(self, /, **values: Json) -> None:
        self._opening = {key: encode(value) for key, value in values.items()}
        self._actors: list[Actor] = []
        self._always: list[Check] = []
        self._at_end: list[Check] = []
        self._is_running = False

    async def get(self, key: str) -> Json:
        """Read a key's value."""
        return json.loads(await WorldRequest(self, "get", key))

    async def read(self, key: str) -> tuple[Json, int]:
        """Read a key's value and its revision, which rises with each accepted write."""
        text, revision = await WorldRequest(self, "read", key)
        return json.loads(text), revision

    async def put(self, key: str, value: Json, if_revision: int | None = None) -> bool:
        """Write, unless a revision is given and the key's has moved. Say whether it wrote."""
        return bool(await WorldRequest(self, "put", key, value, if_revision))

    async def update(self, key: str, function: Callable[[Json], Json]) -> Json:
        """Store `function(value)`, with no other step in between. Give the new value."""
        _require_plain(function, "world.update", "lambda value: value + 1")
        value = function(json.loads(await WorldRequest(self, "update", key)))
        return json.loads(await WorldRequest(self, "store", key, value))

    async def wait(self, key: str, condition: Callable[[Json], object]) -> Json:
        """Stay still until `condition(value)` holds. Give the value."""
        _require_plain(condition, "world.wait", "lambda value: value > 0")
        text = await WorldRequest(self, "wait", key, condition)
        if not condition(json.loads(text)):
            await WorldRequest(self, "blocked", key)
        return json.loads(text)

    async def send(self, to: str, item: Json, key: Json = None) -> None:
        """Act on the outside world: append to the list `to`, unless it has seen this `key`."""
        await WorldRequest(self, "send", to, item, key)

    async def think(self, label: str = "think") -> None:
        """Do slow work that touches nothing shared, such as a model call."""
        await WorldRequest(self, "think", label)

    def lock(self, name: str) -> "Lock":
        """For `async with`. Entering waits until nobody holds the lock of this name."""
        return Lock(self, name)

    def start(
        self,
        name: str,
        function: Callable[..., Coroutine[Any, Any, object]],
        *args: object,
        crashes: int = 0,
    ) -> None:
        """Add an actor. It may crash up to `crashes` times, and then starts again from the top."""
        if self._is_running:
            raise StatelabError("An actor cannot start another. Start each at the top of the file.")
        actor = Actor(name, function, args, crashes)
        _check_actor(actor)
        if taken := _names(actor) & {used for other in self._actors for used in _names(other)}:
            raise StatelabError(f"Two actors are named {quote(min(taken))}. Rename one.")
        self._actors.append(actor)

    def always(self, check: C) -> C:
        """Decorate a function that asserts about the state at the start and after every step."""
        self._always.append(self._checked(check))
        return check

    def at_end(self, check: C) -> C:
        """Decorate a function that asserts about the state once every actor has finished."""
        self._at_end.append(self._checked(check))
        return check

    def _checked(self, check: Check) -> Check:
        if self._is_running:
            raise StatelabError("An actor cannot add a check. Write each at the top of the file.")
        name = getattr(check, "__name__", "")
        if not (inspect.isroutine(check) and name.isidentifier()):
            raise StatelabError("A check needs a name. Write it with def, below its decorator.")
        _require_plain(check, "A check", f"def {name}(state):")
        _require_fit(check, ({},), f"Write def {name}(state):")
        if name in (*ENDINGS, *(other.__name__ for other in self._always + self._at_end)):
            raise StatelabError(f"There is already a verdict named {name}. Rename this check.")
        return check

    def __deepcopy__(self, memo: object) -> "World":
        return self


@dataclass(frozen=True)
class Lock:
    world: World
    name: str

    async def __aenter__(self) -> None:
        await WorldRequest(self.world, "lock", self.name)

    async def __aexit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if kind is not GeneratorExit:  # A coroutine that is thrown away takes no more steps.
            await WorldRequest(self.world, "unlock", self.name)

    def _misused(self, *_: object) -> NoReturn:
        raise StatelabError(f"Take a lock with: async with world.lock({self.name!r}):")

    __enter__ = __exit__ = __await__ = acquire = release = _misused


def _names(actor: Actor) -> set[str]:
    return {actor.name, actor.crash} if actor.crashes else {actor.name}


def _check_actor(actor: Actor) -> None:
    name, function, arguments, crashes = actor
    if inspect.iscoroutine(function):
        function.close()
        raise StatelabError(
            "Give world.start the function and then its arguments, and do not call it: "
            f"world.start({name!r}, {function.__name__}, …)."
        )
    if callable(name) or inspect.iscoroutine(name):
        raise StatelabError('Give the actor a name first: world.start("a", function, *args).')
    if not (isinstance(name, str) and re.fullmatch(r"\w[\w-]{0,39}", name)):
        raise StatelabError(
            f"An actor cannot be named {quote(name)}. Use up to 40 letters, digits, - and _."
        )
    if not inspect.iscoroutinefunction(function):
        raise StatelabError(f"The actor {name} needs a function that starts with async def.")
    _require_fit(function, arguments, "Give its arguments to world.start, after the function.")
    if type(crashes) is not int or not 0 <= crashes <= MAX_CRASHES:
        raise StatelabError(f"crashes is a whole number up to {MAX_CRASHES}, not {quote(crashes)}.")


def _require_plain(function: object, user: str, example: str) -> None:
    is_lazy = inspect.iscoroutinefunction(function) or inspect.isgeneratorfunction(function)
    if is_lazy or not callable(function):
        raise StatelabError(f"{user} needs a plain function, with no async, such as: {example}")


def _require_fit(function: Callable[..., object], arguments: tuple[object, ...], fix: str) -> None:
    try:
        inspect.signature(function).bind(*arguments)
    except TypeError as error:
        name = getattr(function, "__name__", "The function")
        raise StatelabError(f"{name} cannot be called: {error}. {fix}") from None
