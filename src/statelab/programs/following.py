"""A listing from a program's text, for a lab that writes that text to suit its settings."""

from functools import lru_cache

from statelab.core.params import Params
from statelab.programs.lab import Program
from statelab.programs.listing import Listing, Moves, follow
from statelab.programs.loading import load_program


def follow_text(text: str, moves: Moves) -> Listing:
    """`text` is a whole program, which the reader may then edit. Its actors have the lab's ids."""
    return follow(loaded(text), moves)._replace(program=text)


# A program remembers its steps, so the next run of it costs little. One that is kept for long is
# freed late, and the browser's memory never shrinks.
@lru_cache(2)
def loaded(text: str) -> Program[Params]:
    return load_program(text)(Params())
