"""What each list, dict and object of a run held at each moment, and what the code calls it.

Objects are followed by identity. So two names for one list lead to one `Node`. Nothing here runs
the program's own code, such as a `__repr__` or a `__hash__`.
"""

import asyncio
import json
from bisect import bisect_right
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import is_dataclass
from enum import Enum
from itertools import islice
from math import isfinite
from operator import is_, itemgetter
from types import CellType, ModuleType, SimpleNamespace
from typing import Any, Literal, NamedTuple

from statelab.core.jsontext import Json
from statelab.core.values import ABSENT
from statelab.core.words import shorten
from statelab.programs.runtime.values import standard_text

#: A scope is a module's globals, or a variable of a closure. A foreign object is a library's.
Kind = Literal[
    "list", "set", "dict", "object", "scope", "foreign", "lock", "semaphore", "event", "queue"
]
SYNC_KINDS = ("lock", "semaphore", "event", "queue")
#: The key of a node's whole content.
WHOLE: Any = object()

SCALARS = {type(None), bool, int, float, str, bytes}
_KINDS: Mapping[Any, Kind] = {
    (list, deque): "list",
    set: "set",
    dict: "dict",
    asyncio.Lock: "lock",
    asyncio.Semaphore: "semaphore",
    asyncio.Event: "event",
    asyncio.Queue: "queue",
}
#: The items that are kept of a long list, the levels that are followed at once, and the objects.
_MOST_ITEMS, _DEEPEST, _MOST_NODES = 40, 3, 20_000
_LARGEST_COMPARED = 500
_TIME = itemgetter(0)


class Opaque(NamedTuple):
    """A value that is only named."""

    text: str


class Items(NamedTuple):
    """The last items of a list, and its length."""

    last: tuple[Any, ...]
    length: int


class Node:
    """One mutable object. A value is a scalar, a tuple of values, an `Opaque` or a node."""

    __slots__ = ("home", "is_old", "kind", "live", "parts", "raw", "touched")

    def __init__(self, live: Any, kind: Kind, *, is_old: bool) -> None:
        self.live, self.kind = live, kind
        #: Whether it was there before the first step.
        self.is_old = is_old
        #: By key, each time of change and the new value. Only a list or a set has `WHOLE`.
        self.parts: dict[Any, list[tuple[int, Any]]] = {}
        #: By key, the objects that it held when it was last looked at. None before the first look.
        self.raw: dict[Any, Any] | None = None
        #: A name, or the node and the key where it was first seen.
        self.home: str | tuple[Node, Any] | None = None
        #: The keys that a step has read or written.
        self.touched: set[Any] = set()

    def at(self, key: Any, time: int) -> Any:
        history = self.parts.get(key, ())
        index = bisect_right(history, time, key=_TIME)
        return history[index - 1][1] if index else ABSENT


class Memory:
    def __init__(self, is_own: Callable[[str], bool]) -> None:
        """`is_own` says whether a module, by its name, is the program's."""
        self._is_own = is_own
        #: It moves on with each change.
        self.time = 0
        self._nodes: dict[int, Node] = {}
        self._kinds: dict[type, Kind | None] = {}
        #: What the top level had made before the first step: each object, and its name.
        self._old: dict[int, tuple[object, str]] = {}
        self._old_globals: dict[int, dict[str, Any]] = {}
        self._locks_called: dict[str, list[Node]] = {}

    def see_top_level(self, scopes: Iterable[tuple[str, dict[str, Any]]]) -> None:
        """Each scope comes with the prefix of its names."""
        waiting: deque[tuple[str, Any]] = deque()
        for prefix, scope in scopes:
            self._old_globals[id(scope)] = dict(scope)
            self._old[id(scope)] = scope, prefix
            waiting += ((prefix + n, value) for n, value in scope.items() if n[:2] != "__")
        while waiting and len(self._old) < _MOST_NODES:
            name, live = waiting.popleft()
            if id(live) in self._old:
                continue
            self._old[id(live)] = live, name
            if not (kind := self.kind_of(live)):
                continue
            parts = _fields(live) if kind == "object" else live if kind == "dict" else {}
            pairs = enumerate(live) if kind == "list" else parts.items()
            for key, part in islice(pairs, _LARGEST_COMPARED):
                if type(part) not in SCALARS:
                    waiting.append((name + self._selector(kind, self.value(key)), part))

    def kind_of(self, live: object) -> Kind | None:
        kind = type(live)
        if issubclass(kind, type):
            return "object" if self._is_own(live.__module__) else None
        if kind not in self._kinds:
            known = (name for bases, name in _KINDS.items() if issubclass(kind, bases))
            is_own = self._is_own(kind.__module__) or kind is SimpleNamespace
            is_value = issubclass(kind, tuple | Enum | BaseException | str | int)
            self._kinds[kind] = next(known, "object" if is_own and not is_value else None)
        return self._kinds[kind]

    def node(self, live: Any, kind: Kind | None = None, depth: int = 0) -> Node | None:
        """The node of a mutable object. `kind` makes one of any other."""
        if type(live) is ModuleType and self._is_own(live.__name__):
            live, kind = vars(live), "scope"
        elif type(live) is asyncio.Condition:
            live = vars(live)["_lock"]
        node = self._nodes.get(id(live))
        if node is None:
            kind = kind or self.kind_of(live)
            if not kind or len(self._nodes) > _MOST_NODES:
                return None
            node = self._nodes[id(live)] = Node(live, kind, is_old=id(live) in self._old)
            node.home = self._old[id(live)][1] if node.is_old else None
        if node.raw is None and depth < _DEEPEST:
            node.raw = {}
            for key, part in self._content(node).items():
                self._keep(node, key, part, 0, depth + 1)
        return node

    def known(self, live: object) -> Node | None:
        return self._nodes.get(id(live))

    def value(self, live: Any, depth: int = 0) -> Any:
        kind = type(live)
        if kind in SCALARS or live is ABSENT:
            return live
        if issubclass(kind, tuple) and depth <= _DEEPEST:
            return tuple(self.value(item, depth + 1) for item in live[:_MOST_ITEMS])
        if text := standard_text(live):
            return Opaque(text)
        return self.node(live, depth=depth) or Opaque(f"<{kind.__name__}>")

    def learn(self, node: Node, key: Any, live: object) -> None:
        """A part has been read. If it is new here, it has been so from the start."""
        if key not in node.parts:
            self._keep(node, key, live, 0)
        elif node.raw and node.raw.get(key, ABSENT) is not live:
            self.write(node, key, live)

    def write(self, node: Node, key: Any, live: object) -> None:
        self.time += 1
        self._keep(node, key, live, self.time)

    def peek(self, node: Node, key: Any) -> object:
        """What a part holds just before it is written. A global is asked for just after."""
        if node.kind == "scope":
            return self._old_globals.get(id(node.live), {}).get(key, ABSENT)
        if node.kind == "dict":
            return dict.get(node.live, key, ABSENT) if type(key) in SCALARS else ABSENT
        owners = node.live, *type(node.live).__mro__
        return next((_fields(one)[key] for one in owners if key in _fields(one)), ABSENT)

    def changes(self, node: Node) -> list[Any]:
        """Look at a node again, and give the keys that have changed."""
        raw = node.raw or {}
        if node.kind in ("foreign", "scope") or _size(node) > _LARGEST_COMPARED:
            return []
        now = self._content(node)
        if WHOLE in now:
            old, new = raw[WHOLE], now[WHOLE]
            is_same = old.length == new.length and all(map(is_, old.last, new.last))
            changed = [] if is_same else [WHOLE]
        else:
            changed = [key for key, live in now.items() if raw.get(key, ABSENT) is not live]
            if node.kind == "dict":
                changed += [k for k, live in raw.items() if k not in now and live is not ABSENT]
        for key in changed:
            self.write(node, key, now.get(key, ABSENT))
        return changed

    def _content(self, node: Node) -> dict[Any, Any]:
        live = node.live
        match node.kind:
            case "list" | "queue":
                items = live if node.kind == "list" else vars(live)["_queue"]
                return {WHOLE: Items(tuple(islice(reversed(items), _MOST_ITEMS))[::-1], len(items))}
            case "set":
                is_small = len(live) <= _MOST_ITEMS
                return {WHOLE: Items(tuple(set.__iter__(live)) if is_small else (), len(live))}
            case "semaphore" | "event":
                return {WHOLE: Items((vars(live)["_value"],), 1)}
            case "dict":
                pairs = islice(dict.items(live), _LARGEST_COMPARED)
                return {self.value(key): part for key, part in pairs}
            case "object":
                return {k: v for k, v in _fields(live).items() if k[:2] != "__" and not callable(v)}
        return {}

    def _keep(self, node: Node, key: Any, live: Any, time: int, depth: int = 1) -> None:
        assert node.raw is not None
        node.raw[key] = live
        if key is WHOLE:
            value: Any = Items(tuple(self.value(item, depth) for item in live.last), live.length)
            held = enumerate(value.last, live.length - len(live.last))
        else:
            value = self.value(live, depth)
            held = [(key, value)]  # type: ignore[assignment]
        node.parts.setdefault(key, []).append((time, value))
        for place, inner in held:
            if isinstance(inner, Node) and inner.home is None and inner is not node:
                inner.home = node, place

    # Words.

    def name(self, node: Node, key: Any = WHOLE, depth: int = 0) -> str:
        """Such as `adapter.current` or `store["total"]`."""
        if node.kind == "scope":
            return f"{node.home or ''}{key}"
        if isinstance(node.home, tuple) and depth < 5:
            name = self.name(*node.home, depth + 1)
        else:
            name = node.home if isinstance(node.home, str) else type(node.live).__name__.lower()
        if node.kind in ("lock", "semaphore"):  # A lock for each task must not look like one lock.
            if node not in (twins := self._locks_called.setdefault(name, [])):
                twins.append(node)
            name += f" #{twins.index(node) + 1}" * (node is not twins[0])
        is_item = node.kind == "foreign" and isinstance(key, tuple)
        if key is WHOLE:
            return name
        return name + self._selector(*(("dict", key[0]) if is_item else (node.kind, key)))

    def _selector(self, kind: Kind, key: Any) -> str:
        return f".{key}" if kind in ("object", "foreign") else f"[{self.text(key, self.time, 30)}]"

    def text(self, value: Any, time: int, limit: int = 70) -> str:
        """As Python would write it."""
        text = ""
        for piece in self._pieces(value, time, 0):
            text += piece
            if len(text) > limit:
                break
        return shorten(text, limit)

    def _pieces(self, value: Any, time: int, depth: int) -> Iterator[str]:
        if not isinstance(value, Node | tuple) or isinstance(value, Opaque):
            yield _scalar(value)
            return
        entries: Iterable[tuple[str, Any]]
        if isinstance(value, tuple):
            ends, entries = ("(", ",)" if len(value) == 1 else ")"), (("", v) for v in value)
        elif depth > _DEEPEST or value.kind not in ("list", "set", "dict", "object"):
            yield f"<{type(value.live).__name__}>"
            return
        elif value.kind in ("list", "set"):
            items = self.items(value, time)
            ends = ("[", "]") if value.kind == "list" else ("{", "}") if items else ("set(", ")")
            entries = (("", item) for item in items)
        else:
            fields, kind = self.fields(value, time), type(value.live).__name__
            if value.kind == "dict":
                ends = "{", "}"
                entries = ((f"{self.text(k, time, 30)}: ", v) for k, v in fields)
            else:
                ends = (f"{kind}(", ")") if fields else (f"<{kind}", ">")
                entries = ((f"{k}=", v) for k, v in fields)
        yield ends[0]
        for index, (prefix, item) in enumerate(entries):
            yield ", " * bool(index) + prefix
            yield from self._pieces(item, time, depth + 1)
        yield ends[1]

    def items(self, node: Node, time: int) -> list[Any]:
        content = node.at(WHOLE, time)
        if content is ABSENT or (node.is_old and not node.touched):
            return [_HIDDEN]
        items = list(content.last)
        if node.kind == "set":
            items.sort(key=lambda item: self.text(item, time))
        elif node.is_old and WHOLE not in node.touched:
            first = content.length - len(items)
            items = [v if n in node.touched else _HIDDEN for n, v in enumerate(items, first)]
        return [_HIDDEN] * (content.length > len(items)) + items

    def fields(self, node: Node, time: int) -> list[tuple[Any, Any]]:
        """A value that no step has touched may be a secret, so it is never shown."""
        is_open = WHOLE in node.touched or not node.is_old
        if node.kind == "object":
            is_open = WHOLE in node.touched and is_dataclass(node.live)
        keys = islice(node.parts, 10 * _MOST_ITEMS)
        pairs = [(key, value) for key in keys if (value := node.at(key, time)) is not ABSENT]
        if node.kind == "object":
            known = ((key, value) for key, value in pairs if is_open or key in node.touched)
            return [(k, v) for k, v in known if getattr(v, "kind", "") not in SYNC_KINDS]
        return [(k, v if is_open or k in node.touched else _HIDDEN) for k, v in pairs]

    def data(self, value: Any, time: int) -> Json:
        """For a snapshot: a scalar, or a list or a dict whose deeper levels are text."""

        def flat(item: Any) -> Json:
            if type(item) is str:
                return _clean(shorten(item, 200))
            is_number = type(item) in (int, float) and abs(item) < 10**15
            is_plain = item is None or type(item) is bool or is_number
            return item if is_plain else self.text(item, time)

        match value:
            case Node(kind="list" | "set" | "queue"):
                return [flat(item) for item in self.items(value, time)]
            case Node(kind="dict"):
                return {str(flat(k)): flat(v) for k, v in self.fields(value, time)[-_MOST_ITEMS:]}
            case Node(kind="semaphore"):
                return f"{value.at(WHOLE, time).last[0]} free"
            case Node(kind="event"):
                return "set" if value.at(WHOLE, time).last[0] else "not set"
        return flat(value)


_HIDDEN = Opaque("…")


def nodes_in(value: Any, time: int, depth: int = 0) -> Iterator[Node]:
    """A value's own node, and those inside it."""
    if isinstance(value, Node):
        yield value
        parts: Iterable[Any] = (value.at(key, time) for key in value.parts)
    elif isinstance(value, tuple):
        parts = value.last if isinstance(value, Items) else value
        depth -= isinstance(value, Items)
    else:
        return
    if depth < _DEEPEST:
        for part in parts:
            if isinstance(part, Node | tuple):
                yield from nodes_in(part, time, depth + 1)


def holder_of(function: Any) -> dict[str, Any] | CellType:
    """Where the one name that a function mentions is kept."""
    return function.__closure__[0] if function.__closure__ else function.__globals__  # type: ignore[no-any-return]


def _fields(live: Any) -> Mapping[str, Any]:
    try:
        fields: Mapping[str, Any] = vars(live)
    except TypeError:
        slots = (name for kind in type(live).__mro__ for name in vars(kind).get("__slots__", ()))
        fields = {name: getattr(live, name) for name in slots if hasattr(live, name)}
    return fields


def _size(node: Node) -> int:
    return len(node.live) if node.kind == "dict" else 0


def _clean(text: str) -> str:
    """Half of a surrogate pair cannot be written to a file."""
    return text.encode(errors="replace").decode()


def _scalar(value: Any) -> str:
    match value:
        case Opaque():
            return value.text
        case str():
            return _clean(json.dumps(shorten(value, 80), ensure_ascii=False))
        case float() if isfinite(value):
            return repr(round(value, 6))
        case int() if value.bit_length() > 128:
            return "<a huge int>"
        case bytes():
            return repr(value[:80])
    return "nothing" if value is ABSENT else repr(value)
