"""Each actor's code, and where the actor is in it at each step of a run."""

import inspect
import linecache
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain
from textwrap import dedent
from types import FunctionType
from typing import Literal, NamedTuple
from urllib.parse import urlencode

from statelab.programs.mistakes import Line
from statelab.programs.runtime.source import nested_code
from statelab.programs.runtime.values import plain_function

#: The global in which statelab's loaders leave a module's text, which may have no file.
SOURCE = "__statelab_source__"

#: One function: each of its lines, without the indent that they all share.
Block = Mapping[Line, str]


class Cursor(NamedTuple):
    """An actor between two steps."""

    status: Literal["ready", "blocked", "finished", "failed"]
    #: The line of its next step, or the one that raised.
    line: Line | None = None
    #: The actor's variables, as Python would show them.
    variables: Mapping[str, str] = {}
    #: What the line alone does not say, such as "waits for the lock budget, which B holds".
    note: str = ""


class Listing(NamedTuple):
    #: By actor: its function, and then those of the same file that it calls.
    code: Mapping[str, Sequence[Block]]
    #: At the opening and after each step, by actor.
    cursors: Sequence[Mapping[str, Cursor]]
    #: A whole program that holds this code, for the reader to edit.
    program: str | None = None


def without_unused_variables(listing: Listing) -> Listing:
    """An argument that the code mentions only once is never used, and may be a secret."""
    used = {}
    for actor, blocks in listing.code.items():
        text = "\n".join(line for block in blocks for line in block.values())
        words = Counter(re.findall(r"\w+", text))
        used[actor] = {word for word in words if words[word] > 1} | {*re.findall(r"(\w+) = ", text)}

    def trimmed(actor: str, cursor: Cursor) -> Cursor:
        kept = {name: text for name, text in cursor.variables.items() if name in used[actor]}
        return cursor._replace(variables=kept)

    cursors = [{actor: trimmed(actor, c) for actor, c in at.items()} for at in listing.cursors]
    return listing._replace(cursors=cursors)


def with_helpers(root: object) -> list[FunctionType]:
    """A function, and those of the same file that it calls by their names."""
    found = [plain_function(root)]
    for function in found:
        owner = getattr(root, "__self__", None)
        names = [name for code in nested_code(function.__code__) for name in code.co_names]
        used = chain(
            (function.__globals__.get(name) for name in names),
            (getattr(type(owner), name, None) for name in names),
            inspect.getclosurevars(function).nonlocals.values(),
        )
        for other in used:
            if isinstance(other, FunctionType) and other not in found:
                is_beside = other.__code__.co_filename == function.__code__.co_filename
                found += [other] if is_beside else []
    return found


def source_of(function: FunctionType) -> Block:
    code, scope = function.__code__, function.__globals__
    text = scope.get(SOURCE) or "".join(linecache.getlines(code.co_filename, scope))
    rest = [f"{line}\n" for line in text.split("\n")[code.co_firstlineno - 1 :]]
    lines = dedent("".join(inspect.getblock(rest))).rstrip().split("\n") if text else []
    return {Line(code.co_filename, n): line for n, line in enumerate(lines, code.co_firstlineno)}


def playground_link(text: str, name: str = "program") -> str:
    """The address, from the site's root, that shows a program. A download is `name`.py."""
    return f"workbench.html#{urlencode({'name': name, 'program': text})}"
