"""State outside the world gets its true verdict, and ordinary code still takes the shortcut."""

# Each row of a table is one small program.
# ruff: noqa: E501

import itertools
import os
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest

import statelab
from statelab import Params, Program, StatelabError, Verdict, World
from statelab.core.explorer import explore
from statelab.core.runner import play, set_up
from statelab.programs.loading import lab_of, load_program
from statelab.programs.worlds.shortcut import Shortcut
from tests.contract.every_lab import CATALOG, EVERY_LAB, extreme_runs
from tests.programs.test_every_schedule import WORLDS, random_program
from tests.programs.written import explored, played, program

SAMPLES = Path(__file__).with_name("samples")


def lab(text):
    return load_program(text)(Params())


def takes_the_shortcut(program):
    return isinstance(program._engine.current, Shortcut)


#: The top of a file, how an actor keeps `me` there, and how it reads that back.
HIDDEN = {
    "global": ("k = 0", "global k; k = me", "k"),
    "new global": ("", "global k; k = me", "k"),
    "globals()": ("", "globals()['k'] = me", "globals()['k']"),
    "list": ("k = []", "k.append(me)", "k[-1]"),
    "nested dict": ("k = ({'a': {}},)", "k[0]['a']['v'] = me", "k[0]['a']['v']"),
    "order of a dict": ("k = {'a': 0, 'b': 0}", "k[me] = k.pop(me)", "[*k][-1]"),
    "set": ("k = set()", "k.clear(); k.add(me)", "min(k)"),
    "deque": ("import collections\nk = collections.deque(maxlen=1)", "k.append(me)", "k[0]"),
    "bytearray": ("k = bytearray(1)", "k[0] = ord(me)", "k.decode()"),
    "closure": (
        "def new(k=0):\n def f(v=0):\n  nonlocal k\n  k = v or k\n  return k\n return f\nf = new()",
        "f(me)",
        "f()",
    ),
    "default": ("def f(k=[]): return k", "f().append(me)", "f()[-1]"),
    "function attribute": ("def f(): pass", "f.k = me", "f.k"),
    "class attribute": ("class K: pass", "K.k = me", "K.k"),
    "class of an instance": ("class K: pass", "type(K()).k = me", "K().k"),
    "base class": ("class B: k = []\nclass K(B): pass", "K().k.append(me)", "K.k[-1]"),
    "object": ("class K: pass\nk = K()", "k.v = me", "k.v"),
    "slots": ("class K: __slots__ = 'v'\nk = K()", "k.v = me", "k.v"),
    "setattr": ("class K: pass", "setattr(K, 'k' * 2, me)", "getattr(K, 'k' * 2)"),
    "special method": (
        "k = []\nclass K:\n def __call__(self, v): k.append(v)\n def __str__(self): return k[-1]",
        "K()(me)",
        "str(K())",
    ),
    "bound method": ("k = {}\nput, get = k.__setitem__, k.get", "put(0, me)", "get(0)"),
    "partial": ("from functools import *\nf = partial(dict.get, {0: []}, 0)", "f().append(me)", "f()[-1]"),
    "cache": ("import functools\n@functools.cache\ndef f(): return []", "f().append(me)", "f()[-1]"),
    "generator": (
        "def g(k=0):\n while True: k = (yield k) or k\nk = g()\nnext(k)",
        "k.send(me)",
        "next(k)",
    ),
    "the world itself": ("", "world.k = me", "world.k"),
    "enum member": ("import enum\nclass K(enum.Enum): A = 1", "K.A.v = me", "K.A.v"),
    "context variable": ("import contextvars\nk = contextvars.ContextVar('k')", "k.set(me)", "k.get()"),
    "stream": ("import io\nk = io.StringIO()", "k.write(me)", "k.getvalue()[-1]"),
    "seed of chance": ("import random", "random.seed(me)", "'ab'[random.getstate() == random.Random('b').getstate()]"),
    "database": (
        "import sqlite3\nk = sqlite3.connect(':memory:')\nk.execute('create table t (v)')",
        "k.execute('insert into t values (?)', [me])",
        "k.execute('select v from t').fetchall()[-1][0]",
    ),
}  # fmt: skip
MIXED_UP = "@world.at_end\ndef mixed_up(state):\n    assert sorted(state['log']) == ['a', 'b']"


@pytest.mark.parametrize(("top", "keep", "read"), HIDDEN.values(), ids=HIDDEN)
def test_hidden_state_gets_its_true_verdict(top, keep, read):
    # An actor reads in the step that ends its second wait. So it sees the other's name in the 12
    # of 20 schedules in which both have ended their first wait by then.
    body = f"await world.think()\n{keep}\nawait world.think()\nawait world.send('log', {read})"
    found = explored(program(body, top=top, end=MIXED_UP, actors="ab"))
    assert found.verdicts == {"mixed_up": 12, "ok": 8}


def test_a_change_that_only_a_rare_schedule_makes_is_found():
    body = """
        if await world.update("log", lambda log: [*log, me]) == ["c", "b", "a"]:
            SEEN.append(me)"""
    end = "@world.at_end\ndef unseen(state):\n    assert not SEEN"
    text = program(body, top="SEEN = []", end=end, actors="abc")
    late, always = lab(text), lab(f"{text}\nact.__defaults__ = (id,)")
    assert (takes_the_shortcut(late), takes_the_shortcut(always)) == (True, False)
    before = play(late)
    found = explore(late)
    assert found.verdicts == explore(always).verdicts
    assert set(found.verdicts) == {"unseen", "ok"}
    assert before.steps == play(always).steps
    assert play(lab(text), found.outcomes[0].example).outcome.verdict == "unseen"


def test_a_crash_resets_an_actors_own_arguments_and_nothing_else():
    text = """
from statelab import World
world, tries = World(log=[]), []
async def act(mine):
    mine.append(0)
    tries.append(0)
    try:
        await world.send("log", [len(mine), len(tries)])
        await world.think()
    finally:
        tries.clear()
world.start("a", act, [], crashes=1)
"""
    assert played(text).outcome.metrics["log"] == [[1, 1], [1, 2]]


ORDINARY = {
    "constants": ("P = {'a': [1], 'b': (2, {3})}", "x = sum(P[me][:1]) + len(f'{P!r:>9}')"),
    "helpers": ("def f(n): return [i * 2 for i in range(n)]", "x = sorted(f(3), key=lambda i: -i)"),
    "modules": (
        "import json, math, re\nfrom copy import deepcopy\nW = re.compile('a', re.I)",
        "x = json.dumps(deepcopy([math.pi, re.sub(W, '', me)]))",
    ),
    "import inside": ("", "from collections import Counter\nx = Counter(me)"),
    "dataclass": (
        "from dataclasses import *\n@dataclass(frozen=True)\nclass D:\n a: str\n"
        " b: list = field(default_factory=list)\nONE = D('')",
        "x = asdict(replace(ONE, a=me)), D(me) == ONE",
    ),
    "named tuple": ("from typing import *\nclass T(NamedTuple): a: str", "x = T(me)._replace(a='')"),
    "enum": ("from enum import *\nclass F(Flag): A = 1; B = 2", "x = (F.A | F.B).value"),
    "exception": (
        "class Full(Exception): pass",
        "try: raise Full(me)\nexcept Full as error: x = type(error).__name__",
    ),
    "abstract class": (
        "from abc import *\nclass A(ABC):\n @abstractmethod\n def f(self): pass\n"
        "class B(A):\n def __init__(self): super().__init__(); self.id = 1\n def f(self): pass",
        "x = B().id",
    ),
    "context manager": (
        "from contextlib import *\n@asynccontextmanager\nasync def held():\n"
        " async with world.lock('x'): yield",
        "async with held(): pass",
    ),
    "dates and ids": ("import datetime, uuid", "x = datetime.date(2020, 1, 1), uuid.uuid5(uuid.NAMESPACE_URL, me)"),
    "local class": ("Row = list[int]", "class K: row = Row()"),
    "logging": ("import logging\nlog = logging.getLogger('quiet')", "log.info(me)"),
    "lock in a variable": ("L = world.lock('x')", "k = world.lock(me)\nasync with L, k: pass"),
}  # fmt: skip


@pytest.mark.parametrize(("top", "body"), ORDINARY.values(), ids=ORDINARY)
def test_ordinary_code_takes_the_shortcut(top, body):
    checked = lab(program(f"await world.think()\n{body}", top=top, actors="ab"))
    assert set(explore(checked).verdicts) == {"ok"}
    assert takes_the_shortcut(checked)


@pytest.mark.parametrize(
    "read", ["datetime.date.today()", "time.time()", "uuid.uuid4()", "random.random()", "id([])"]
)
def test_the_clock_and_chance_are_re_executed(read):
    assert not takes_the_shortcut(lab(program(read, top="import datetime, random, time, uuid")))


def test_the_examples_and_the_labs_take_the_shortcut():
    programs = [lab(file.read_text("utf-8")) for file in WORLDS]
    for name in (name for name in EVERY_LAB if issubclass(CATALOG.lab(name), Program)):
        if CATALOG.lab(name).world is not Program.world:
            programs += (run.lab for run in extreme_runs(name))
    assert all(map(takes_the_shortcut, programs))


def described(program, schedule):
    run = play(program, schedule)
    able = [program.enabled(state) for state in run.states]
    end = program.failure(run.states[-1])
    return run.schedule, run.steps, run.outcome, able, end, program.listing(run.states)


def counts(found):
    return [(end.verdict, end.metrics, end.schedules) for end in found.outcomes]


@pytest.mark.parametrize("seed", range(40))
def test_the_shortcut_agrees_with_re_execution(seed):
    text = random_program(Random(seed)).replace("    seen = rev", "    print(me); seen = rev")
    quick, slow = lab(text), lab(text)
    slow._engine.leave_the_shortcut("")
    found = explore(quick)
    assert takes_the_shortcut(quick)
    assert counts(explore(slow)) == counts(found)
    for schedule in (), *(end.example for end in found.outcomes[:4]):
        assert described(slow, schedule) == described(quick, schedule)


@pytest.mark.parametrize("name", ["sent-twice", "tool-calls", "one-thread", "subagents"])
def test_a_lab_is_the_same_when_it_is_re_executed(name):
    quick, slow = (set_up(CATALOG.lab(name), {}) for _ in range(2))
    slow._engine.leave_the_shortcut("")
    assert counts(explore(slow)) == counts(explore(quick))
    assert described(slow, ()) == described(quick, ())


VERDICTS = {
    "lost_update": {"keeps_every_update": 64, "ok": 6},
    "retry": {"ok": 226},
    "overspend": {"stays_in_budget": 18, "ok": 2},
    "lock_order": {"deadlock": 2, "ok": 4},
    "resend": {"sends_once": 6, "ok": 7},
    "correct_flag": {"ok": 2},
    "correct_lock_in_variable": {"ok": 34},
    "base_class_list": {"each_gets_own": 6},
    "cached_singleton": {"each_gets_own": 6},
    "state_in_helper": {"each_gets_own": 6},
    "key_from_counter": {"once": 1, "ok": 1},
    "key_from_uuid": {"once": 1, "ok": 1},
    "set_order": {"ok": 2},
}


@pytest.mark.parametrize(("name", "verdicts"), VERDICTS.items())
def test_a_sample_gives_its_verdicts(name, verdicts):
    assert statelab.explore(SAMPLES / "world" / f"{name}.py").verdicts == verdicts


@pytest.mark.parametrize(("name", "line"), [("generator", 10), ("no_decorator", 8), ("print", 8)])
def test_a_check_that_cannot_fail_is_a_mistake(name, line):
    with pytest.raises(StatelabError, match=f"line {line}: "):
        statelab.explore(SAMPLES / "world" / f"cannot_fail_{name}.py")


def test_a_program_with_no_check_is_told_what_was_shown():
    (caveat,) = explore(lab(program("await world.think()"))).caveats
    assert "no schedule deadlocks or raises" in caveat


@pytest.mark.parametrize("where", ["actor", "check"])
def test_the_programs_own_except_hides_no_assert(where):
    caught = "try: assert me == 0, 'No.'\n    except: pass"
    end = f"@world.at_end\ndef check(me):\n    {caught}" if where == "check" else ""
    body = "await world.think()" if end else caught.replace("    ", "")
    assert explored(program(body, end=end)).verdicts == {"check" if end else "raised": 1}


def test_a_step_in_a_method_or_a_module_shows_its_line(tmp_path):
    (tmp_path / "shop.py").write_text(
        "class Shop:\n    async def sell(self, world):\n        await world.put('n', 1)\n"
    )
    text = program("await Shop().sell(world)", top="from shop import Shop")
    checked = load_program(text, folder=tmp_path)(Params())
    code, cursors, _ = checked.listing([checked.initial()])
    lines = {line: words for block in code["a"] for line, words in block.items()}
    assert lines[cursors[0]["a"].line].strip() == "await world.put('n', 1)"


SENT = []


def pays_with_a_new_key():
    world, keys = World(charges=[]), itertools.count()

    async def pay():
        await world.send("charges", 30, key=next(keys))
        await world.think()

    @world.at_end
    def twice(state):
        assert state["charges"] == [30]

    world.start("a", pay, crashes=1)
    return world


def sends_once_in_this_process():
    world = World(sent=[])

    async def send(me):
        await world.think()
        if not SENT:
            await world.send("sent", me)
            SENT.append(me)

    @world.at_end
    def twice(state):
        assert len(state["sent"]) == 1

    world.start("a", send, "a")
    world.start("b", send, "b")
    return world


@pytest.mark.parametrize(
    ("build", "verdicts"),
    [
        (pays_with_a_new_key, {"twice": 1, "ok": 1}),
        (sends_once_in_this_process, {"twice": 4, "ok": 2}),
    ],
)
def test_a_function_builds_a_world_for_each_run_and_a_world_object_is_refused(build, verdicts):
    class Model(Program[Params]):
        id, parameters = "model", Params
        actors = {"a": "A", "b": "B", "a-crash": "Crash"}  # noqa: RUF012
        verdicts = {"twice": Verdict("Twice", "repeat"), "ok": Verdict("Ok", "pass", False)}  # noqa: RUF012

        def world(self):
            return build()

    assert statelab.explore(lab_of(build)).verdicts == statelab.explore(Model).verdicts == verdicts
    with pytest.raises(StatelabError, match="path of its file, or a function that builds it"):
        statelab.explore(build())
    assert not SENT


def test_a_function_that_forgets_a_decorator_is_told_so():
    def build():
        world = World(n=0)

        async def act():
            await world.think()

        world.start("a", act)

        def holds(state):
            assert state["n"]

        return world

    with pytest.raises(StatelabError, match="Nothing calls holds"):
        statelab.explore(lab_of(build))


def test_neither_optimising_nor_hash_order_changes_a_verdict():
    names = [str(SAMPLES / "world" / f"{name}.py") for name in ("set_order", "lost_update")]
    code = f"import statelab; print([statelab.explore(file).verdicts for file in {names}])"
    for seed in "12":
        environment = os.environ | {"PYTHONHASHSEED": seed}
        printed = subprocess.check_output([sys.executable, "-O", "-c", code], env=environment)
        assert printed.decode().strip() == str([VERDICTS["set_order"], VERDICTS["lost_update"]])
