"""On random programs, the check finds what asyncio's own loop can do, and nothing else."""

import random
import sys
from itertools import islice
from types import ModuleType

import pytest

from statelab.core.explorer import explore
from statelab.core.params import Params
from statelab.programs.loading import load_program
from tests.programs import real_asyncio
from tests.programs.random_programs import random_program

ENDING = """
import outcomes
try:
    asyncio.run(main())
finally:
    outcomes.seen.append(tuple(log[: log.index("end")] if "end" in log else [*log, "stuck"]))
"""

pytestmark = pytest.mark.filterwarnings(
    "ignore::pytest.PytestUnraisableExceptionWarning", "ignore:coroutine .* was never awaited"
)


def checked(text):
    """The outcome of every schedule, the default one first."""
    sys.modules["outcomes"] = outcomes = ModuleType("outcomes")
    outcomes.seen = []
    try:
        assert explore(load_program(text + ENDING)(Params())).complete
    finally:
        del sys.modules["outcomes"]
    return outcomes.seen


def compare(seed, waits=4):
    chance = random.Random(seed)
    text = random_program(chance, waits)
    code, found = compile(text, "<judged>", "exec"), set(checked(text))
    real = {real_asyncio.with_random_lengths(code, chance) for _ in range(30)}
    real |= set(islice(real_asyncio.with_every_timing(code), 300))
    not_reproduced = found - real
    for outcome in real_asyncio.with_every_timing(code) if not_reproduced else ():
        not_reproduced.discard(outcome)
        if not not_reproduced:
            break
    return text, real - found, not_reproduced


#: A timeout cancels two tasks just as the sleep of one, and that of a third task, have ended.
RARE = [3102]


@pytest.mark.parametrize("seeds", [range(30), range(30, 60), range(60, 90), RARE], ids=str)
def test_no_outcome_is_missed_and_each_is_real(seeds):
    for seed in seeds:
        text, missed, not_reproduced = compare(seed)
        assert not missed, f"Seed {seed}:\n{text}"
        assert not not_reproduced, f"Seed {seed}:\n{text}"
