"""`statelab.check`, as someone's own test would use it."""

import asyncio
import io
import itertools
import logging
import random
from functools import cache
from unittest.mock import Mock

import pytest

import statelab
from statelab import StatelabError, World
from tests.programs.test_plain_asyncio import SAMPLES

connections = []
client = None


async def connect():
    raise AssertionError("A test must fake this.")


async def get_client():
    global client
    if client is None:
        client = await connect()
    return client


@cache
def settings():
    return {"uses": 0}


async def fake_connect():
    await asyncio.sleep(0.1)
    connections.append("open")
    return len(connections)


async def ask(after):
    await asyncio.sleep(after)
    await get_client()


def test_real_code_is_checked_with_its_fakes_and_left_as_it_was(monkeypatch):
    monkeypatch.setitem(globals(), "connect", fake_connect)
    code = get_client.__code__

    async def two_first_calls():
        settings()["uses"] += 1
        await asyncio.gather(ask(0.1), ask(1))
        assert settings()["uses"] == 1
        try:  # noqa: SIM105
            assert len(connections) == 1, "It connected twice."
        except AssertionError:
            pass

    with pytest.raises(AssertionError) as failure:
        statelab.check(two_first_calls)
    assert str(failure.value).startswith("two_first_calls: 4 of 6 schedules fail.")
    assert "It connected twice." in str(failure.value)
    assert "client = await connect()" in str(failure.value)
    assert (client, connections, get_client.__code__) == (None, [], code)


def test_a_set_whose_order_changes_when_it_is_refilled_is_not_refused():
    allowed = {7}
    allowed.add(15)
    assert [*allowed] != [*{*[*allowed]}]

    async def reads():
        assert 7 in allowed

    assert statelab.check(reads).schedules == 1


def test_streams_generators_of_chance_and_a_mocks_answers_are_put_back(caplog):
    stream, chance, model = io.StringIO(), random.Random(1), Mock(side_effect=["a", "b"])
    draws = {random.Random(1).random()}

    async def ask():
        await asyncio.sleep(0.1)
        stream.write(model())
        logging.getLogger("app").warning("Asked.")

    async def twice():
        await asyncio.gather(ask(), ask())
        assert (stream.getvalue(), len(caplog.records)) == ("ab", 2)
        assert chance.random() in draws

    assert statelab.check(twice).schedules == 2


@pytest.mark.parametrize(
    ("value", "shown"),
    [
        ("enum.Enum('Status', 'RUNNING').RUNNING", "Status.RUNNING"),
        ("decimal.Decimal('9.50')", "9.50"),
        ("collections.Counter('aa')", "{'a': 2}"),
        ("collections.namedtuple('Row', 'a b')(1, b'x')", "(1, b'x')"),
    ],
)
def test_a_failed_assert_shows_a_value_of_the_standard_library(tmp_path, value, shown):
    path = tmp_path / "shows.py"
    path.write_text(
        "import asyncio, collections, decimal, enum\n"
        f"async def main():\n    got = {value}\n    assert got == 0\n"
        "asyncio.run(main())\n"
    )
    with pytest.raises(AssertionError) as failure:
        statelab.check(path)
    assert f"fails: got is {shown}." in str(failure.value)


def test_the_story_leaves_out_asyncios_own_queue_and_a_change_that_cannot_be_seen():
    jobs = {"a": object()}

    async def renew():
        await asyncio.sleep(0.1)
        jobs["a"] = jobs["a"] and object()

    async def both():
        done = [await each for each in asyncio.as_completed([renew(), renew()])]
        assert len(done) == 1

    with pytest.raises(AssertionError) as failure:
        statelab.check(both)
    assert 'writes <object> to jobs["a"]' in str(failure.value)
    assert "queue" not in str(failure.value)


@pytest.mark.parametrize("ending", ["assert", "raise", "mock"])
def test_no_sentence_shows_an_objects_address(ending):
    class Conn:
        pass

    async def opens():
        conn = Conn()
        print("Opened", conn, opens)
        await asyncio.sleep(0.1)
        assert ending != "assert", f"{conn} is open."
        raise (KeyError if ending == "raise" else AssertionError)(conn)

    with pytest.raises(AssertionError) as failure:
        statelab.check(opens)
    assert "<Conn>" in str(failure.value)
    assert " at 0x" not in str(failure.value)


def test_tasks_have_the_same_default_names_in_every_run():
    async def name():
        await asyncio.sleep(0.1)
        return asyncio.current_task().get_name()

    async def both():
        assert await asyncio.gather(name(), name()) == ["Task-2", "Task-3"]

    assert statelab.check(both).schedules == 2


def test_state_that_cannot_be_put_back_is_refused():
    numbers = itertools.count()

    async def draws():
        assert next(numbers) >= 0

    with pytest.raises(StatelabError, match="changes a count that outlives it"):
        statelab.check(draws)


def test_a_path_passes_only_if_every_schedule_was_checked():
    assert statelab.check(SAMPLES / "shared_run_slot_fixed.py").verdicts == {"ok": 20}
    with pytest.raises(AssertionError, match="Not every schedule could be checked"):
        statelab.check(SAMPLES / "shared_run_slot_fixed.py", max_states=20)
    with pytest.raises(AssertionError, match="64 of 70 schedules fail"):
        statelab.check(SAMPLES / "lost_update.py")


def test_a_world_and_a_function_that_builds_one_are_programs():
    def build():
        world = World(total=0)

        async def add():
            await world.put("total", await world.get("total") + 1)

        world.start("a", add)
        world.start("b", add)

        @world.at_end
        def adds_up(state):
            assert state["total"] == 2

        return world

    for program in build, build():
        with pytest.raises(AssertionError, match="4 of 6 schedules fail"):
            statelab.check(program)


def test_it_works_inside_an_async_test():
    async def a_test():
        found = statelab.check(SAMPLES / "polling.py")
        await asyncio.sleep(0)
        return found.verdicts

    assert asyncio.run(a_test()) == {"ok": 2}


def test_what_is_no_program_is_told_so():
    with pytest.raises(StatelabError, match="do not call it"):
        statelab.check(fake_connect())
    with pytest.raises(StatelabError, match="takes no arguments"):
        statelab.check(ask)
    with pytest.raises(StatelabError, match="is a lab"):
        statelab.check("counter")
