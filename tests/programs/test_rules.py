import json

import pytest

import statelab
from statelab import Params, World
from statelab.core.display import origin_of
from statelab.core.runner import play
from statelab.core.summary import Summary
from statelab.programs.loading import load_program
from statelab.programs.worlds import shortcut
from tests.programs.written import EXAMPLES, explored, played, program

RACE = 'seen = await world.get("n")\nawait world.put("n", seen + 1)'


def run_of(text, schedule=()):
    return play(load_program(text)(Params()), list(schedule))


def test_values_are_copied_in_and_out():
    body = """
        mine = await world.get("log")
        mine.append(1)
        await world.put("n", mine)
        mine.append(2)
        await world.think("rest")"""
    assert played(program(body)).outcome.metrics == {"n": [1], "log": []}


def test_one_as_a_number_a_float_and_true_stay_apart():
    body = 'await world.put("n", {"a": 1, "b": 1.0, "c": True}[me])'
    found = explored(program(body, actors="abc"))
    assert sorted(json.dumps(end.metrics["n"]) for end in found.outcomes) == ["1", "1.0", "true"]


def test_the_actors_move_in_turn_also_after_one_was_blocked():
    body = """
        if me == "b":
            await world.wait("n", lambda n: n == 3)
        for _ in range(5 if me == "a" else 2):
            await world.update("n", lambda n: n + 1)"""
    assert "".join(played(program(body, actors="ab")).schedule) == "aaababab"


@pytest.mark.parametrize(
    ("body", "verdict", "message"),
    [
        ("await world.think()\n1 / 0", "raised", "A raised ZeroDivisionError: division by zero"),
        ("raise SystemExit", "raised", "A raised SystemExit"),
        ("while not await world.get('n'): pass", "endless", "world.wait(key, condition)"),
        ("await world.wait('n', bool)", "deadlock", "A waits for n to meet its condition"),
        ("async with world.lock('x'), world.lock('x'): pass", "deadlock", "x, which A holds"),
    ],
)
def test_how_a_run_ends_badly(body, verdict, message):
    text = program(body)
    run = run_of(text)
    failure = run.lab.failure(run.states[-1])
    assert (run.outcome.verdict, message in failure.message) == (verdict, True)
    assert text.splitlines()[failure.line.number - 1].strip() == body.splitlines()[-1]


@pytest.mark.parametrize(("steps", "verdict"), [(100, "ok"), (101, "endless")])
def test_an_actor_may_take_a_hundred_steps(steps, verdict):
    replay = played(program(f"for _ in range({steps}): await world.think()"))
    assert (len(replay.steps), replay.outcome.verdict) == (100, verdict)


def test_the_first_always_check_comes_before_all_else():
    checks = "".join(
        f"@world.{when}\ndef {name}(state):\n    assert not state['n']\n"
        for when, name in [("at_end", "last"), ("always", "first"), ("always", "second")]
    )
    assert explored(program("await world.put('n', 1)\n1 / 0", end=checks)).verdicts == {"first": 1}
    assert played(program("await world.think()", end=checks, world="n=1")).steps == []


def test_a_finally_that_awaits_runs_once():
    body = "try:\n    await world.think()\nfinally:\n    await world.send('log', me)"
    assert played(program(body)).outcome.metrics["log"] == ["a"]


def test_an_actor_may_change_what_is_its_own():
    text = """
from dataclasses import dataclass
from statelab import World
world = World(log=[])
@dataclass
class Agent:
    count: int = 0
    async def run(self, todo):
        while todo:
            self.count += 1
            await world.send("log", [self.count, todo.pop()])
world.start("a", Agent().run, ["x", "y"])
world.start("b", Agent().run, [])
"""
    assert played(text).outcome.metrics["log"] == [[1, "y"], [2, "x"]]


@pytest.mark.parametrize(
    ("body", "schedule", "erased"),
    [
        (RACE, "abab", {4: {"n": 1}}),
        (RACE, "aabb", {}),
        ('await world.put("n", ord(me))', "ab", {}),
        ('await world.get("n")\nawait world.update("n", lambda n: n + 1)', "abab", {}),
        (f'{RACE}\nawait world.put("n", 7)', "abbbaa", {5: {"n": 2}}),
    ],
)
def test_a_write_erases_what_came_after_its_read(body, schedule, erased):
    steps = run_of(program(body, actors="ab"), schedule).steps
    assert {step.number: step.touches.erased for step in steps if step.touches.erased} == erased


def test_what_an_actor_prints_is_told_once_with_its_step(capsys):
    body = "print('first')\nprint('saw', await world.get('n'))\nfor _ in range(9000): print('more')"
    (step,) = played(program(body)).steps
    assert step.text.startswith("A reads n, and sees 0. It prints “first saw 0 more more")
    assert len(step.text) < 300
    assert capsys.readouterr() == ("", "")


def test_the_listing_follows_an_actor_into_the_function_that_it_calls():
    top = """
        async def add(amount):
            async with world.lock("n"):
                await world.put("n", amount)"""
    run = run_of(program("await add(2)", top=top, actors="ab"))
    code, cursors, _ = run.lab.listing(run.states)
    lines = {at: text.strip() for block in code["a"] for at, text in block.items()}
    assert [next(iter(block.values())) for block in code["a"]] == [
        "async def act(me):",
        "async def add(amount):",
    ]
    a, b = cursors[1].values()
    assert (lines[a.line], a.variables) == (
        'await world.put("n", amount)',
        {"amount": "2"},
    )
    assert (b.status, b.note) == ("blocked", "waits for the lock n, which A holds")
    assert cursors[-1]["a"].status == "finished"


def test_a_replay_keeps_the_code_and_verifies_only_against_the_same_program():
    file = EXAMPLES / "lost_update.py"
    replay = statelab.run(file)
    assert statelab.load(replay.to_json()).program.startswith("async def worker(")
    other = statelab.run(file, schedule="a,a,a,a")
    assert statelab.compare(replay, other).baseline.status == "unverified"
    assert statelab.compare(replay, other, lab=file).baseline.status == "verified"
    fixed = EXAMPLES / "lost_update_fixed.py"
    assert statelab.compare(replay, other, lab=fixed).baseline.status == "unverified"


def test_a_world_runs_as_it_is_and_gives_away_only_its_own_functions():
    world = World(total=0)

    async def worker(delta):
        await world.put("total", await world.get("total") + delta)

    @world.at_end
    def adds_up(state):
        assert state["total"] == 3, "Lost."

    world.start("a", worker, 1)
    world.start("b", worker, 2)
    assert statelab.explore(world).verdicts == {"adds_up": 4, "ok": 2}
    text = statelab.run(world).program
    assert text.startswith("async def worker(delta):")
    assert "def adds_up" in text
    assert "import" not in text


def test_a_program_that_fills_its_memory_is_never_proven(monkeypatch):
    monkeypatch.setattr(shortcut, "_ROOM", 100_000)
    found = explored(program("for _ in range(4): await world.send('log', me)", actors="abc"))
    lab = origin_of(found)
    assert (found.complete, Summary(lab, found).status) == (False, "unproven")
    assert "may still fail" in Summary(lab, found).headline
