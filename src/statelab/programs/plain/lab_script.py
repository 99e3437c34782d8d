"""The script of a lab in plain asyncio, under one choice of settings."""

import ast
from collections import deque
from collections.abc import Mapping, Sequence
from enum import Enum
from functools import partial
from importlib.util import decode_source
from pathlib import Path
from typing import Any

from statelab.core.errors import quote, suggest
from statelab.core.jsontext import Json, JsonObject
from statelab.core.values import inline_json
from statelab.programs.mistakes import Line, Mistake, ProgramError
from statelab.programs.plain.engine import Asyncio
from statelab.programs.plain.recording.recorder import Recorder
from statelab.programs.plain.recording.reporting import record
from statelab.programs.plain.recording.story import Story
from statelab.programs.plain.script import Script
from statelab.programs.runtime.environment import Environment
from statelab.programs.runtime.source import nested_code
from statelab.programs.tree import Execution

_DEEPEST = 8


class LabEngine(Asyncio):
    def __init__(
        self, path: Path, settings: JsonObject, shared: Sequence[str], labels: Mapping[str, str]
    ) -> None:
        if not path.is_file():
            raise ProgramError(Mistake(f"The lab's script, {path.name}, is not in its folder."))
        self._text = with_constants(decode_source(path.read_bytes()), settings)
        self._shared, self._labels = [shared] if isinstance(shared, str) else shared, labels
        super().__init__(_LabScript(self._text, path.name, self._shared))

    def caveats(self) -> list[str]:
        return []  # A lab may judge a run by its final values, with no assert.

    def function_at(self, line: Line | None) -> str:
        source = line and self.program.sources.get(line.file)
        if not (line and source):
            return ""
        holders = (
            c for c in nested_code(source.code) if any(n == line.number for *_, n in c.co_lines())
        )
        return next((code.co_name for code in holders if code.co_name.isidentifier()), "")

    def _tell(self, execution: Execution) -> Story:
        recorder = Recorder(self._probed, partial(_values, self._shared))
        record(self.program, execution, recorder)
        return Story(recorder, execution, self._labels, self._shared)

    def standalone_text(self) -> str:
        return self._text


class _LabScript(Script):
    def __init__(self, text: str, file: str, shared: Sequence[str]) -> None:
        super().__init__(text, file)
        self._shared = shared

    def measure(self, environment: Environment, scope: dict[str, Any]) -> JsonObject:
        return _values(self._shared, scope)


def with_constants(text: str, settings: JsonObject) -> str:
    """Each setting replaces the value of the top-level constant that has its name in capitals."""
    try:
        statements = ast.parse(text).body
    except SyntaxError:
        return text  # The error is reported, with its line, when the text is compiled.
    constants = {name.upper(): value for name, value in settings.items()}
    lines = text.encode().split(b"\n")
    for statement in statements:
        match statement:
            case (
                ast.Assign(targets=[ast.Name(id=name)], value=old)
                | ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as old)
            ) if name in constants:
                value, first, last = constants[name], old.lineno - 1, (old.end_lineno or 0) - 1
                new = inline_json(value) if isinstance(value, str) else repr(value)
                line = (
                    lines[first][: old.col_offset]
                    + new.encode()
                    + lines[last][old.end_col_offset :]
                )
                lines[first : last + 1] = [line, *[b""] * (last - first)]
    return b"\n".join(lines).decode()


def _values(names: Sequence[str], scope: dict[str, Any]) -> JsonObject:
    values = {}
    for name in names:
        first, *path = name.split(".")
        if first not in scope:
            hint = suggest(first, [known for known in scope if known[:2] != "__"])
            message = f"shared names {quote(first)}, which is no top-level value of the script."
            raise Mistake(f"{message} {hint}", file=scope["__file__"])
        value = scope[first]
        for attribute in path:
            value = getattr(value, attribute, None)
        values[name] = _as_json(value)
    return values


def _as_json(value: Any, depth: int = 0) -> Json:
    """An object of the script's own becomes a dict of its fields."""
    if isinstance(value, Enum):
        return value.name
    if value is None or isinstance(value, str | int | float):
        return value
    if depth < _DEEPEST:
        if isinstance(value, Mapping):
            return {str(key): _as_json(item, depth + 1) for key, item in value.items()}
        if isinstance(value, list | tuple | deque | set | frozenset):
            return [_as_json(item, depth + 1) for item in value]
        if type(value).__module__ == "__main__" and hasattr(value, "__dict__"):
            return _as_json(vars(value), depth)
    return f"<{type(value).__name__}>"
