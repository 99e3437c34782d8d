"""The listing for a lab that is a state machine: a program is made to follow the lab's run."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from statelab.core.jsontext import Json
from statelab.core.params import Params
from statelab.programs.lab import Program, State
from statelab.programs.listing import Listing
from statelab.programs.loading import load_program
from statelab.programs.shortcut import Shortcut
from statelab.programs.switching import SwitchingEngine


class OutsideWrite(NamedTuple):
    """A write by someone who is not in the program, such as the reader."""

    key: str
    value: Json


#: For each step of the lab's run, the program's actors that move: none, one or several.
Moves = Iterable[Sequence[str | OutsideWrite]]


def follow(program: Program[Any], moves: Moves) -> Listing:
    return program.listing(states_after(program, moves))


def follow_text(text: str, moves: Moves) -> Listing:
    """`text` is a whole program, which the reader may then edit. Its actors have the lab's ids."""
    return follow(loaded(text), moves)._replace(program=text)


def states_after(program: Program[Any], moves: Moves) -> list[State]:
    states = [program.initial()]
    for step in moves:
        state: Any = states[-1]
        for move in step:
            if isinstance(move, OutsideWrite):
                engine = program._engine
                assert isinstance(engine, SwitchingEngine)
                assert isinstance(engine.current, Shortcut)
                state = engine.current.overwrite(state, *move)
            elif move in program.enabled(state):
                state = program.step(state, move)
            else:
                raise ValueError(f"At step {len(states)}, {move} cannot move in the listing.")
        states.append(state)
    return states


# A program remembers its steps, so the next run of it costs little. One that is kept for long is
# freed late, and the browser's memory never shrinks.
@lru_cache(2)
def loaded(text: str) -> Program[Params]:
    return load_program(text)(Params())
