"""Short ways to write a program in a test."""

from pathlib import Path
from textwrap import dedent, indent

import statelab
from statelab import programs
from statelab.core.explorer import explore
from statelab.core.params import Params
from statelab.core.summary import Summary
from statelab.programs.loading import load_program

EXAMPLES = Path(programs.__file__).with_name("examples")


def program(body, *, top="", end="", actors="a", world="n=0, log=[]"):
    """Each letter of `actors` runs `body`, with its name as `me`."""
    starts = "".join(f'world.start("{name}", act, "{name}")\n' for name in actors)
    return (
        f"from statelab import World\nworld = World({world})\n{dedent(top)}\n"
        f"async def act(me):\n{indent(dedent(body), '    ')}\n{starts}{dedent(end)}\n"
    )


def explored(text):
    return statelab.explore(load_program(text))


def played(text, schedule=None):
    return statelab.run(load_program(text), schedule=schedule)


def shown(text, file="race.py", folder=None):
    lab = load_program(dedent(text), file, folder=folder)(Params())
    return Summary(lab, explore(lab)).run
