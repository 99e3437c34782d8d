"""The proof that allows the shortcut: that actors share nothing but their world.

Code can touch only what it can reach. So the proof walks through everything that the actors and the
checks can reach, and requires each object, built-in name and attribute to be on a list of allowed
ones. Anything else is a doubt, and the program is re-executed.

Lists, dicts and plain objects are allowed although they can change. isolation.py checks that
each stretch of code leaves them as they were.
"""

import builtins
import dis
import sys
import types
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from enum import Enum
from functools import lru_cache, partial
from importlib import import_module
from itertools import chain
from typing import Any, NamedTuple

from statelab.core.lab import Lab
from statelab.core.params import Params
from statelab.core.values import ABSENT
from statelab.programs.runtime.source import HOOKS, nested_code
from statelab.programs.worlds.world import World

#: Gives the code that a function runs in a check, or None if the function is a library's.
OwnCode = Callable[[types.FunctionType], types.CodeType | None]


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_BUILTINS = _words("""
    abs aiter all anext any ascii bin bool bytearray bytes callable chr classmethod complex dict
    divmod enumerate filter float format frozenset hasattr hash hex int isinstance issubclass iter
    len list map max min next object oct ord pow print property range repr reversed round set slice
    sorted staticmethod str sum super tuple type zip NotImplemented
""") | {name for name, value in vars(builtins).items() if name.endswith(("Error", "Exception"))}
_BUILTINS |= _words("GeneratorExit StopAsyncIteration StopIteration SystemExit")
#: Modules whose functions and classes depend only on their arguments, and change nothing else.
_PURE_MODULES = _words("""
    abc base64 bisect cmath collections contextlib copy dataclasses enum fractions hashlib heapq
    itertools json math operator re reprlib statistics string textwrap typing
""")
#: These members of those modules reach an attribute by a computed name, or the process's state.
_NOT_PURE = _words("attrgetter methodcaller fields chdir redirect_stdout redirect_stderr Formatter")
_LOGGING = _words("debug info warning error exception critical")
#: The allowed members of other modules.
_PURE_MEMBERS = {
    "builtins": _BUILTINS,
    "datetime": _words("date datetime timedelta"),
    "decimal": _words("Decimal"),
    "functools": _words("cmp_to_key partial reduce"),
    "logging": _LOGGING | {f"Logger.{name}" for name in _LOGGING},
    "types": _words("SimpleNamespace"),
    "uuid": _words("uuid3 uuid5"),
}
#: With these methods, a date reads the clock.
_CLOCK = _words("now today utcnow")
_OWN_API = ("statelab.programs.worlds.world", "statelab.programs.runtime.sets")
#: Attributes with other special names, and these four, lead into the interpreter.
_SPECIAL_ATTRIBUTES = _words("__class__ __doc__ __init__ __name__ __post_init__ __qualname__")
_FRAMES = _words("ag_frame cr_frame gi_frame tb_frame")

#: Values that cannot change, and hold nothing that can.
_CONSTANTS = _words("""
    builtins.NoneType builtins.bool builtins.int builtins.float builtins.complex builtins.str
    builtins.bytes builtins.range builtins.ellipsis builtins.NotImplementedType
    builtins.getset_descriptor builtins.member_descriptor collections._tuplegetter
    _collections._tuplegetter datetime.timedelta decimal.Decimal fractions.Fraction re.Pattern
    re.RegexFlag uuid.UUID
""")
CONTAINERS = list, dict, set, deque, bytearray
#: An object's state is all in its items and attributes if its classes are these or the program's.
_PLAIN_CLASSES: tuple[type, ...] = object, int, float, str, tuple, frozenset, *CONTAINERS
_PLAIN_CLASSES += types.SimpleNamespace, types.DynamicClassAttribute
_PLAIN_MODULES = ("abc", "collections", "collections.abc", "dataclasses", "enum", "typing")
#: Python's own attributes of a class. They change as the class is used, and no result depends on
#: them.
_CLASS_NOTES = _words("_abc_impl _value2member_map_ __annotate__ __annotate_func__")
#: The flag of a class that is written in C.
_IMMUTABLE_TYPE = 1 << 8
_METHODS_IN_C = (
    types.MethodDescriptorType,
    types.ClassMethodDescriptorType,
    types.WrapperDescriptorType,
)
_METHODS = types.FunctionType, classmethod, staticmethod, property


class _Names(NamedTuple):
    """The names in a function's code, with that of the functions inside it."""

    globals: tuple[str, ...]
    attributes: frozenset[str]
    #: The attributes that the code sets or deletes.
    stored: frozenset[str]
    modules: tuple[str, ...]
    can_raise: bool
    #: Something that the code does which is not allowed.
    doubt: str


class Reach:
    """Everything that some objects can reach."""

    def __init__(self, roots: Iterable[object], own_code: OwnCode) -> None:
        self._roots, self._own_code = [*roots], own_code
        #: Why nothing is proved, as in "uses random.choice". Empty if the proof holds.
        self.doubt = ""
        #: The attributes that the code names, and those that it sets or deletes.
        self.attributes: set[str] = set()
        self.stored: set[str] = set()
        # Code reaches only the attributes of a module that it names, and each walk may find more.
        known = -1
        while known < len(self.attributes):
            known = len(self.attributes)
            self._walk()

    def _walk(self) -> None:
        #: Each object and what it holds, by the object's id.
        self.objects: dict[int, tuple[Any, list[object]]] = {}
        self.functions: list[types.FunctionType] = []
        self._copyable: set[int] = set()
        waiting = [*self._roots]
        while waiting:
            value = waiting.pop()
            if id(value) not in self.objects and _full_name(type(value)) not in _CONSTANTS:
                parts = self._parts(value)
                self.objects[id(value)] = value, parts
                waiting += parts

    def is_named(self, function: types.FunctionType) -> bool:
        """False for a method that is reached only because its class is, and that no code calls."""
        owner, _, name = function.__qualname__.rpartition(".")
        is_method = bool(owner) and not owner.endswith("<locals>")
        return not is_method or _is_special(name) or name in self.attributes

    def can_fail_an_assert(self) -> bool:
        names = [_names_in(self._own_code(function)) for function in self.functions]
        used = [name for one in names for name in (*one.globals, *one.attributes)]
        return any(one.can_raise for one in names) or any("assert" in name for name in used)

    def shared_objects(self, calls: Iterable[object]) -> dict[int, object]:
        """The shared objects, by id. Data that only one of `calls` holds is that actor's own."""
        holders = Counter(key for call in calls for key in self._closure([call], self._copyable))
        fixed = [
            value
            for key, (value, _) in self.objects.items()
            if key not in self._copyable or holders[key] != 1
        ]
        return {key: self.objects[key][0] for key in self._closure(fixed, self.objects.keys())}

    def _closure(self, roots: list[object], within: Any) -> set[int]:
        found, waiting = set[int](), [*roots]
        while waiting:
            if (key := id(waiting.pop())) in within and key not in found:
                found.add(key)
                waiting += self.objects[key][1]
        return found

    def _parts(self, value: Any) -> list[object]:
        kind = type(value)
        if kind is types.FunctionType:
            return self._function_parts(value)
        if issubclass(kind, type):
            return self._class_parts(value)
        if kind is types.ModuleType:
            self._require("__getattr__" not in vars(value), f"uses the module {value.__name__}")
            return self._named(vars(value))
        if _is_followed_by_name(kind):
            return [kind, *self._named(vars(value))]
        if kind is types.BuiltinFunctionType:
            if not isinstance(value.__self__, types.ModuleType | None):
                return [value.__self__]
            self._require_pure(value.__module__, value.__name__)
            return []
        if kind in _METHODS_IN_C:
            return [value.__objclass__]
        if kind in (classmethod, staticmethod):
            return [value.__func__]
        if kind in (types.GenericAlias, types.UnionType):
            return [getattr(value, "__origin__", None), *value.__args__]
        if kind is property:
            return [value.fget, value.fset, value.fdel]
        return self._data_parts(value)

    def _data_parts(self, value: Any) -> list[object]:
        kind = type(value)
        parts: list[object] = [kind, *items_of(value)]
        if kind is types.MethodType:
            parts = [value.__func__, value.__self__]
        elif kind is partial:
            parts += value.func, value.args, value.keywords
        elif not all(map(self._is_plain, kind.__mro__)):
            return self._require(False, f"uses an object of the class {kind.__name__}")
        elif kind.__dictoffset__:
            parts.append(vars(value))
        if isinstance(value, defaultdict):
            parts.append(value.default_factory)
        if isinstance(value, set | frozenset):
            # The order of other items depends on what the run has done before.
            is_sorted = all(
                isinstance(i, int | float | str | tuple | Enum) for i in items_of(value)
            )
            self._require(is_sorted, "uses a set of objects")
        if not isinstance(value, Enum):
            self._copyable.add(id(value))
        slots = (attribute_of(value, name) for name in slots_of(kind))
        return parts + [slot for slot in slots if slot is not ABSENT]

    def _function_parts(self, function: types.FunctionType) -> list[object]:
        parts = [*map(_cell_contents, function.__closure__ or ()), *self._named(vars(function))]
        if not (code := self._own_code(function)):
            module = str(function.__globals__.get("__name__"))
            return parts if self._require_pure(module, function.__code__.co_qualname) else []
        self.functions.append(function)
        names, scope = _names_in(code), function.__globals__
        self._require(not names.doubt, names.doubt)
        self.attributes |= names.attributes
        self.stored |= names.stored
        for name in names.globals:
            if name in scope:
                parts.append(scope[name])
            elif hasattr(builtins, name):
                self._require(name in _BUILTINS, f"uses {name}")
        for name in names.modules:
            self._require(name in _PURE_MODULES, f"imports {name}")
            parts += [import_module(name)] if name in _PURE_MODULES else []
        return [*parts, *(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()]

    def _class_parts(self, kind: type) -> list[object]:
        if _is_followed_by_name(kind):
            bases = [base for base in kind.__mro__ if base not in Params.__mro__]
            return [part for base in bases for part in self._named(vars(base))]
        if not self._is_own_class(kind):
            self._require_pure(kind.__module__, kind.__qualname__)
            is_in_c = kind.__module__ == "builtins"
            return [] if is_in_c else [p for base in kind.__mro__ for p in self._named(vars(base))]
        # Python and its libraries call a class's methods too, so those that no code names count.
        members = [
            value
            for name, value in vars(kind).items()
            if name not in _CLASS_NOTES and (not _is_special(name) or isinstance(value, _METHODS))
        ]
        return [*members, *kind.__bases__, type(kind)]

    def _named(self, namespace: Any) -> list[object]:
        names = sorted(self.attributes & namespace.keys())
        return [namespace[name] for name in names if not _is_special(name)]

    def _is_own_class(self, kind: type) -> bool:
        """A class of an installed package counts too, since the proof then meets its functions."""
        is_in_python = "__module__" in vars(kind) and not kind.__flags__ & _IMMUTABLE_TYPE
        return is_in_python and not is_standard_module(kind.__module__)

    def _is_plain(self, kind: type) -> bool:
        is_listed = kind in _PLAIN_CLASSES or kind.__module__ in (*_PLAIN_MODULES, *_OWN_API)
        return is_listed or self._is_own_class(kind)

    def _require_pure(self, module: str | None, name: str) -> bool:
        package = str(module).partition(".")[0].lstrip("_")
        is_pure = module in _OWN_API or name in _PURE_MEMBERS.get(package, ())
        is_pure |= package in _PURE_MODULES and name not in _NOT_PURE
        is_pure &= package != "datetime" or name == "timedelta" or not self.attributes & _CLOCK
        self._require(is_pure, f"uses {package}.{name}".replace("builtins.", ""))
        return is_pure

    def _require(self, is_allowed: bool, doubt: str) -> list[object]:
        if not is_allowed:
            self.doubt = self.doubt or doubt
        return []


def is_standard_module(name: object) -> bool:
    package = str(name).partition(".")[0]
    return package in sys.stdlib_module_names or package == "statelab"


def _is_followed_by_name(kind: type) -> bool:
    """A world, a lab and a logger hold much else, so only what the code names there counts."""
    is_logger = kind.__module__ == "logging" and kind.__name__ in ("Logger", "RootLogger")
    return is_logger or issubclass(kind, World | Lab | Params)


@lru_cache(256)
def _names_in(function: types.CodeType) -> _Names:
    used: dict[str, list[str]] = defaultdict(list)
    can_raise, doubt = False, ""
    for code in nested_code(function):
        in_hook = False
        for instruction in dis.get_instructions(code):
            operation, name = instruction.opname, instruction.argval
            verb, _, noun = operation.partition("_")
            can_raise |= operation == "RAISE_VARARGS"
            if operation == "EXTENDED_ARG":
                continue
            if in_hook and noun in ("ATTR", "METHOD"):
                used["attributes"] += _CLOCK if name == "clock_of" else []
                continue
            in_hook = verb == "LOAD" and name == HOOKS and instruction.opcode in dis.hasname
            if noun == "DEREF" and verb != "LOAD" and name in function.co_freevars:
                doubt = f"changes {name}"
            # The pattern's attributes are in a tuple of constants.
            elif operation == "MATCH_CLASS":
                tuples = [constant for constant in code.co_consts if isinstance(constant, tuple)]
                used["attributes"] += [n for names in tuples for n in names if isinstance(n, str)]
            elif in_hook or instruction.opcode not in dis.hasname:
                continue
            elif operation in ("LOAD_GLOBAL", "LOAD_NAME"):
                used["globals"].append(name)
            elif noun in ("ATTR", "METHOD", "SUPER_ATTR", "FROM"):
                used["attributes"].append(name)
                used["stored"] += [name] if verb in ("STORE", "DELETE") else []
            elif operation == "IMPORT_NAME":
                used["modules"].append(name)
            elif operation != "STORE_NAME":  # STORE_NAME only fills the body of a new class.
                doubt = f"changes {name}"
    # The methods that `dataclass` writes use special attributes, and only on their own object.
    is_generated = function.co_filename == "<string>" and _is_special(function.co_name)
    for name in () if is_generated else used["attributes"]:
        if name in _FRAMES or (_is_special(name) and name not in _SPECIAL_ATTRIBUTES):
            doubt = f"uses .{name}"
    attributes, stored = frozenset(used["attributes"]), frozenset(used["stored"])
    return _Names((*used["globals"],), attributes, stored, (*used["modules"],), can_raise, doubt)


def items_of(value: Any) -> list[Any]:
    """A container's items, without a call to any method that the program has overridden."""
    if isinstance(value, dict):
        base = OrderedDict if isinstance(value, OrderedDict) else dict
        return [*chain.from_iterable(base.items(value))]
    for kind in list, tuple, set, frozenset, deque, bytearray:
        if isinstance(value, kind):
            return [*kind.__iter__(value)]  # type: ignore[arg-type]
    return []


def slots_of(kind: type) -> Iterator[str]:
    for base in kind.__mro__:
        if "__slots__" in vars(base):
            members = vars(base).items()
            yield from (name for name, slot in members if type(slot) is types.MemberDescriptorType)


def attribute_of(owner: object, name: str) -> object:
    if type(getattr(type(owner), name, None)) is types.MemberDescriptorType:
        return getattr(owner, name, ABSENT)
    return getattr(owner, "__dict__", {}).get(name, ABSENT)


def _cell_contents(cell: types.CellType) -> object:
    try:
        return cell.cell_contents
    except ValueError:  # The variable has no value yet.
        return None


def _full_name(kind: type) -> str:
    return f"{kind.__module__}.{kind.__name__}"


def _is_special(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")
