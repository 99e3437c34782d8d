"""A lab's world, written out as a program that needs nothing of the lab."""

import math
from functools import partial

import pytest

from statelab import Params, World, setting
from statelab.core.explorer import explore
from statelab.programs.loading import lab_of, load_program
from statelab.programs.worlds.standalone import standalone_text

PRICES = {"it's": 2.5}


class Settings(Params):
    budget: int = setting(4, "Budget", between=(0, 9))


def cost(item: str) -> int:
    return math.ceil(PRICES[item])


async def buy(
    world: World,
    item: str,
) -> None:
    # Check, and then act.
    if await world.get("the budget") >= cost(item):
        await world.update("the budget", lambda left: left - cost(item))


class Shop:
    params = Settings()

    def world(self):
        world, floor = World(**{"the budget": self.params.budget}), 0
        world.start("a", buy, world, "it's", crashes=1)
        world.start("b", buy, world, "it's")

        @world.always
        def in_budget(state: dict[str, int]) -> None:
            assert floor <= state["the budget"] <= self.params.budget

        return world

    async def browse(self, world):
        await world.think()


def test_the_program_has_the_outcomes_of_the_world():
    text = standalone_text(Shop().world())
    written, built = (
        explore(lab(Params())) for lab in (load_program(text), lab_of(Shop().world()))
    )
    assert written.outcomes == built.outcomes
    assert set(written.verdicts) == {"ok", "in_budget"}
    assert "async def buy(world, item):\n    # Check, and then act.\n" in text
    assert 'assert floor <= state["the budget"] <= 4' in text


@pytest.mark.parametrize(
    "start",
    [
        lambda world: world.start("a", Shop().browse, world),
        lambda world: world.start("a", partial(buy, world, "it's")),
        lambda world: world.start("a", buy, world, Shop()),
    ],
    ids=["a method", "a partial", "an object"],
)
def test_there_is_no_program_where_text_cannot_make_the_actor(start):
    world = World()
    start(world)
    assert standalone_text(world) is None
