"""Each actor's code, and where the actor is in it at each step of a run."""

import inspect
import linecache
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from textwrap import dedent
from types import FunctionType
from typing import Any, Literal, NamedTuple

from statelab.core.jsontext import Json
from statelab.programs.lab import Program, State
from statelab.programs.mistakes import Line
from statelab.programs.outside import names_in, plain_function
from statelab.programs.values import as_python, encode
from statelab.programs.world import World

#: The global in which statelab's loaders leave a module's text, which may have no file.
SOURCE = "__statelab_source__"

#: One function: each of its lines, without the indent that they all share.
Block = Mapping[Line, str]


class Cursor(NamedTuple):
    """An actor between two steps."""

    status: Literal["ready", "blocked", "finished", "failed"]
    #: The line of its next step, or the one that raised.
    line: Line | None = None
    #: As Python would show them.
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


class Write(NamedTuple):
    """A write by someone who is not in the program, such as the reader."""

    key: str
    value: Json


#: For each step of another lab's run, the program's actors that move: none, one or several.
Moves = Iterable[Sequence[str | Write]]


def listing_of(lab: Program[Any], states: Iterable[State]) -> Listing:
    # A notebook may have started more actors in the world since this run.
    actors = [actor for actor in lab.rules.world._actors if actor.name in lab.rules.trees]
    code = {actor.name: [*map(source_of, _with_helpers(actor.function))] for actor in actors}
    return Listing(code, [{name: _cursor(lab, state, name) for name in code} for state in states])


def follow(lab: Program[Any], moves: Moves) -> Listing:
    """The listing for another lab's run."""
    return listing_of(lab, states_after(lab, moves))


def states_after(lab: Program[Any], moves: Moves) -> list[State]:
    states = [lab.initial()]
    for step in moves:
        state = states[-1]
        for move in step:
            if isinstance(move, Write):
                (shared, *places), schedule = state
                state = (lab.rules.write(shared, move.key, encode(move.value)), *places), schedule
            elif move in lab.enabled(state):
                state = lab.step(state, move)
            else:
                raise ValueError(f"At step {len(states)}, {move} cannot move in the listing.")
        states.append(state)
    return states


def functions_text(world: World) -> str:
    roots = [*(actor.function for actor in world._actors), *world._always, *world._at_end]
    functions = dict.fromkeys(chain.from_iterable(map(_with_helpers, roots)))
    return "\n\n\n".join("\n".join(source_of(function).values()) for function in functions) + "\n"


def _cursor(lab: Program[Any], state: State, actor: str) -> Cursor:
    place = lab.place(state, actor)
    if place.status == "finished":
        return Cursor("finished", note="has finished")
    look = lab.rules.trees[actor].look(place.parent, place.answer)
    variables = {name: as_python(value) for name, value in look.variables.items()}
    kind, key, *_ = place.next
    if place.status in ("raised", "endless"):
        note = f"raised {key}" if place.status == "raised" else "does not finish"
        return Cursor("failed", place.line, variables, note)
    if waits := lab.waits(state, actor):
        return Cursor("blocked", place.line, variables, waits)
    note = f"releases the lock {key} next" if kind == "unlock" else ""
    return Cursor("ready", place.line, variables, note)


def _with_helpers(root: object) -> list[FunctionType]:
    found = [plain_function(root)]
    for function in found:
        owner = getattr(root, "__self__", None)
        used = chain(
            (function.__globals__.get(name) for name in names_in(function.__code__)),
            (getattr(type(owner), name, None) for name in names_in(function.__code__)),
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
