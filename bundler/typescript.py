"""Writes web/src/generated.d.ts: the types of all the JSON that Python gives to a page, or takes.

A request's types are read from the signature of its function. The build's data is every TypedDict
in the modules that make pages. Only the type checker reads the file, so it is never committed.
"""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from importlib import import_module
from inspect import getmembers, isfunction, signature
from pkgutil import walk_packages
from types import ModuleType, NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

from pydantic import BaseModel

from bundler.scripts import SOURCE
from statelab import browser
from statelab.site import pages, tools
from statelab.site.manifest import Runtime

_PLAIN = {str: "string", int: "number", float: "number", bool: "boolean", NoneType: "null"}


class Declarations:
    """Translates Python types, and collects an interface for each class that they mention."""

    def __init__(self) -> None:
        self.interfaces: list[str] = []
        self._classes: dict[str, type] = {}

    def translate(self, hint: Any) -> str:
        origin, arguments = get_origin(hint), get_args(hint)
        if hint in _PLAIN:
            return _PLAIN[hint]
        if hint in (Any, object):
            return "unknown"
        if origin is Literal:
            return " | ".join(map(json.dumps, arguments))
        if origin in (Union, UnionType):
            return " | ".join(map(self.translate, arguments))
        if origin in (list, Sequence) or (origin is tuple and arguments[-1] is ...):
            return f"Array<{self.translate(arguments[0])}>"
        if origin in (dict, Mapping) and arguments[0] is str:
            return f"Record<string, {self.translate(arguments[1])}>"
        if is_typeddict(hint) or (isinstance(hint, type) and issubclass(hint, BaseModel)):
            return self._declare(hint)
        raise TypeError(f"{hint} has no TypeScript type. Use a TypedDict, or plain JSON.")

    def fields(self, shape: Any) -> str:
        hints, optional = get_type_hints(shape), getattr(shape, "__optional_keys__", ())
        if not is_typeddict(shape):
            hints = {n: hints[n] for n, field in shape.model_fields.items() if not field.exclude}
        lines = (f"  {n}{'?' * (n in optional)}: {self.translate(h)};\n" for n, h in hints.items())
        return f"{{\n{''.join(lines)}}}"

    def _declare(self, shape: type) -> str:
        name = shape.__name__
        if name not in self._classes:
            self._classes[name] = shape
            source = f"/** See {shape.__module__}. */"
            self.interfaces.append(f"{source}\nexport interface {name} {self.fields(shape)}\n")
        elif self._classes[name] is not shape:
            # TypeScript would silently merge two interfaces that have the same name.
            raise TypeError(f"{self._classes[name]} and {shape} need different names.")
        return name


def generate() -> str:
    types = Declarations()
    kinds = [_request(kind, function, types) for kind, function in _requests()]
    types.translate(Runtime)
    for _, module in (*_modules(pages), *_modules(tools)):
        for shape in filter(is_typeddict, vars(module).values()):
            types.translate(shape)
    heading = "// Written by bundler/typescript.py, which `make lint` runs.\n"
    return "\n".join([heading, *types.interfaces, "export interface Requests {", *kinds, "}\n"])


def _requests() -> Iterator[tuple[str, Callable[..., Any]]]:
    """Every public function in statelab.browser that takes only a request, with its kind."""
    for subject, module in _modules(browser):
        for name, function in getmembers(module, isfunction):
            if not name.startswith("_") and list(signature(function).parameters) == ["request"]:
                yield f"{subject}.{name}", function


def _request(kind: str, function: Callable[..., Any], types: Declarations) -> str:
    hints = get_type_hints(function)
    body, report = get_args(hints["request"])
    parts = types.fields(body), types.translate(report), types.translate(hints["return"])
    return '"{}": {{ body: {}; report: {}; result: {} }};'.format(kind, *parts)


def _modules(package: ModuleType) -> Iterator[tuple[str, ModuleType]]:
    prefix = f"{package.__name__}."
    for found in walk_packages(package.__path__, prefix):
        if not found.ispkg:
            yield found.name.removeprefix(prefix), import_module(found.name)


if __name__ == "__main__":
    (SOURCE / "generated.d.ts").write_text(generate(), encoding="utf-8")
