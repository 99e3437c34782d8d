"""A code challenge's file: an ordinary program, with a starter and a solution in regions."""

import ast
import re
from collections.abc import Iterator

from pydantic import Field

from statelab.core.errors import StatelabError, quote, suggest
from statelab.core.jsontext import JsonObject
from statelab.course.tables import Table

Function = ast.FunctionDef | ast.AsyncFunctionDef

_MARKER = re.compile(r"^[ \t]*# ?(region\b[ \t]*\S*|endregion\b).*\n?", re.MULTILINE)
_REGIONS = ("starter", "wrong", "solution")
#: In plain asyncio, slow work is a sleep in the code above the answer that is at least this long.
SLOW_SECONDS = 1


class ChallengeSource(Table):
    """The parts of the file. `model_dump` goes to the site, so it leaves out every answer."""

    above: str = ""
    starter: str = ""
    below: str = ""
    solution: str = Field(default="", exclude=True)
    wrong: tuple[str, ...] = Field(default=(), exclude=True)

    @classmethod
    def split(cls, text: str) -> "ChallengeSource":
        parts = _MARKER.split(text)
        opened, closed = [marker.split() for marker in parts[1::4]], parts[3::4]
        if closed != ["endregion"] * len(opened) or any(len(words) != 2 for words in opened):
            raise StatelabError("Start each region with # region NAME. End it with # endregion.")
        names = [name for _, name in opened]
        for name in (name for name in names if name not in _REGIONS):
            raise StatelabError(f"There is no region {quote(name)}. {suggest(name, _REGIONS)}")
        if [name for name in names if name != "wrong"] != ["starter", "solution"]:
            raise StatelabError("Write one # region starter, and after it one # region solution.")
        above, *between, below = parts[::4]
        if any(part.lstrip("\n").startswith((" ", "\t")) for part in parts[2::4]):
            raise StatelabError("A region holds whole functions. Move it to the top level.")
        if "".join(between).strip():
            raise StatelabError("There is text between two regions. Move it above or below them.")
        regions = [
            (name, f"{code.strip()}\n") for name, code in zip(names, parts[2::4], strict=True)
        ]
        return cls(
            above=above,
            below=below,
            wrong=tuple(code for name, code in regions if name == "wrong"),
            **{name: code for name, code in regions if name != "wrong"},
        )

    @property
    def first_line(self) -> int:
        """The number of the answer's first line, in the whole program."""
        return self.above.count("\n") + 1

    @property
    def functions(self) -> list[Function]:
        """The starter's functions that the fixed code uses."""
        used = {node.id for node in self._fixed_nodes() if isinstance(node, ast.Name)}
        defined = ast.parse(self.starter).body
        return [node for node in defined if isinstance(node, Function) and node.name in used]

    @property
    def settings(self) -> list[str]:
        """The names that a trial may set."""
        return [*_assignments(self.above), *_assignments(self.below)]

    @property
    def is_plain(self) -> bool:
        """Whether the program is plain asyncio, with no world."""
        names = {getattr(node, f, None) for node in self._fixed_nodes() for f in ("id", "attr")}
        return "World" not in names and "asyncio" in names

    @property
    def keys(self) -> list[str]:
        """The keys that the fixed code names in `World(…)`, or with no world, above the answer."""
        if self.is_plain:
            return [*_assignments(self.above)]
        calls = [node for node in self._fixed_nodes() if isinstance(node, ast.Call)]
        worlds = [call for call in calls if ast.unparse(call.func).endswith("World")]
        return [keyword.arg for call in worlds for keyword in call.keywords if keyword.arg]

    @property
    def has_slow_work(self) -> bool:
        nodes = ast.walk(ast.parse(self.above))
        slow = "sleep" if self.is_plain else "think"
        return any(isinstance(node, ast.Attribute) and node.attr == slow for node in nodes)

    @property
    def idle(self) -> str:
        """An answer that does nothing."""
        functions = self.functions
        for function in functions:
            function.body = [ast.Pass()]
        return "\n".join(map(ast.unparse, functions))

    @property
    def meaning(self) -> list[str]:
        """The fixed code without its layout, comments, docstrings and checks' messages."""
        return [
            repr([getattr(node, field, None) for field in ("id", "attr", "name", "arg")])
            + (repr(node.value) if isinstance(node, ast.Constant) else type(node).__name__)
            for node in self._fixed_nodes()
        ]

    def under(self, settings: JsonObject) -> "ChallengeSource":
        """The program with a trial's values in place of the file's. Line numbers stay the same."""
        changed = {part: _set(getattr(self, part), settings) for part in ("above", "below")}
        return self.model_copy(update=changed)

    def _fixed_nodes(self) -> Iterator[ast.AST]:
        return _without_wording(ast.parse(self.above + self.below))


def _without_wording(node: ast.AST) -> Iterator[ast.AST]:
    if not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
        yield node
        for child in [node.test] if isinstance(node, ast.Assert) else ast.iter_child_nodes(node):
            yield from _without_wording(child)


def _assignments(text: str) -> dict[str, ast.Assign]:
    found = {}
    for node in ast.parse(text).body:
        match node:
            case ast.Assign(targets=[ast.Name(name)]) if name != "world":
                found[name] = node
    return found


def _set(text: str, settings: JsonObject) -> str:
    lines = text.split("\n")
    for name, node in _assignments(text).items():
        if name in settings:
            first, last = node.lineno, node.end_lineno or node.lineno
            lines[first - 1 : last] = [f"{name} = {settings[name]!r}", *[""] * (last - first)]
    return "\n".join(lines)
