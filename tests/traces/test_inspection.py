import json
import random
from contextlib import suppress

import pytest

from statelab import StatelabError
from statelab.traces import inspect
from statelab.traces.framing import split
from statelab.traces.values import pointer
from tests.traces.dumps import RECORDED, delta, inspected, op, recorded, snapshot


@pytest.fixture(scope="module")
def growing():
    appends = (delta(op("add", "/list/-", n), op("replace", "/last", n)) for n in range(200))
    return inspected([snapshot({"list": [], "last": None, "fixed": {"a": 1}}), *appends])


def test_any_step_can_be_visited_in_any_order(growing):
    for step in random.Random(0).sample(range(2, 202), 200):
        assert growing.state_at(step)["list"] == list(range(step - 1))
    assert growing.state_at(0) == {}
    with pytest.raises(StatelabError, match="0 to 201"):
        growing.state_at(202)


def test_a_step_holds_its_changes_and_no_copy_of_the_state(growing):
    changes = [(c.op, pointer(c.path), c.before, c.after) for c in growing.steps[100].changes]
    assert changes == [("add", "/list/99", None, 99), ("replace", "/last", 98, 99)]
    assert growing.state_at(201)["fixed"] is growing.state_at(1)["fixed"]


def test_steps_are_indexed_by_key(growing):
    assert growing.steps_by_key["fixed"] == [1]
    assert growing.steps_by_key["last"] == list(range(1, 202))


JUNK = [None, True, 0, -1, "", "x", "/", "\ud800", [], {}, [[]], [None], [{}], {"": []}, [1] * 8]


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


@pytest.mark.parametrize("name", sorted(RECORDED))
def test_damage_inside_a_trace_never_crashes_the_inspector(name):
    chance = random.Random(name)
    clean = json.dumps(split(recorded(name)).values)
    read = 0
    for _ in range(60):
        records = json.loads(clean)
        everywhere = list(places(records))
        for parent, key in chance.sample(everywhere, chance.randint(1, 6)):
            other, other_key = chance.choice(everywhere)
            parent[key] = json.loads(json.dumps(chance.choice([*JUNK, *[other[other_key]] * 5])))
        with suppress(StatelabError):
            inspection = inspect(json.dumps(records))
            json.loads(inspection.to_json().encode())
            inspection.state_at(len(inspection.steps))
            assert all(1 <= f.step <= len(inspection.steps) for f in inspection.findings)
            read += 1
    assert read
