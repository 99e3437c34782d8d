"""Ordinary asyncio gets its true verdict, or a message at the line that is marked with #!."""

import json
from pathlib import Path
from textwrap import dedent, indent

import pytest

import statelab
from statelab import StatelabError
from statelab.programs.loading import load_program
from statelab.programs.runtime import hooks

SAMPLES = Path(__file__).parent / "samples/asyncio"
EXPECTED = json.loads((SAMPLES / "expected.json").read_text())


def script(main, top=""):
    body = indent(dedent(main).strip(), "    ")
    return f"import asyncio\n{dedent(top)}\nasync def main():\n{body}\nasyncio.run(main())\n"


def explored(text, **options):
    return statelab.explore(load_program(text), **options)


@pytest.mark.parametrize(("name", "verdicts"), EXPECTED.items())
def test_a_sample_gets_its_verdicts(name, verdicts):
    found = statelab.explore(SAMPLES / name)
    assert found.complete
    assert sorted(found.verdicts) == verdicts


@pytest.mark.parametrize("seconds", ["0.01", "0"])
def test_the_lost_update_has_the_figures_of_the_counter_lab(seconds):
    found = explored((SAMPLES / "lost_update.py").read_text().replace("0.01", seconds))
    assert found.verdicts == {"failed": 64, "ok": 6}
    assert {ending.metrics['store["total"]'] for ending in found.outcomes} == {2, 3, 4, 5, 6}


BOOM = "async def boom():\n    await asyncio.sleep(1)\n    raise KeyError(1)"
RACE = """
n = 0
async def add():
    global n
    seen = n
    await asyncio.sleep(1)
    n = seen + 1
"""


def unit_test(last):
    return (
        f"import asyncio, unittest\n{RACE}\nclass Adding(unittest.IsolatedAsyncioTestCase):\n"
        "    async def test_two(self):\n        await asyncio.gather(add(), add())\n"
        f"        {last}\nunittest.main(exit=False)"
    )


VERDICTS = {
    "unittest catches a failure": (unit_test("self.assertEqual(n, 2)"), "failed"),
    "unittest catches an error": (unit_test("1 / (n - 1)"), "raised"),
    "unittest expects an error": (unit_test("with self.assertRaises(KeyError): {}[n]"), "ok"),
    "unittest skips": (unit_test("self.skipTest('Not today.')"), "ok"),
    "a mock's assert under except": (
        script(
            "try: Mock().assert_called()\nexcept Exception: pass", "from unittest.mock import Mock"
        ),
        "failed",
    ),
    "an assert under except": (script("try: assert 1 == 2\nexcept BaseException: pass"), "failed"),
    "an assert in a task that nobody awaits": (
        script("asyncio.create_task(no())\nawait asyncio.sleep(1)", "async def no(): assert 1 > 2"),
        "failed",
    ),
    "an assert after the run": (script("await add()", RACE) + "assert n == 2", "failed"),
    "a task that nobody awaits": (
        script("kept = asyncio.create_task(boom())\nawait asyncio.sleep(2)", BOOM),
        "ok raised",
    ),
    "a dead task that is cancelled": (
        script("task = asyncio.create_task(boom())\nawait asyncio.sleep(2)\ntask.cancel()", BOOM),
        "ok raised",
    ),
    "a task whose exception is collected": (
        script("await asyncio.gather(boom(), return_exceptions=True)", BOOM),
        "ok",
    ),
    "a dead worker is the cause of a deadlock": (
        script("kept = asyncio.create_task(boom())\nawait asyncio.Event().wait()", BOOM),
        "raised",
    ),
    "a callback raises": (
        script("asyncio.get_running_loop().call_soon(lambda: 1 / 0)\nawait asyncio.sleep(1)"),
        "raised",
    ),
    "exit 1": (script("raise SystemExit(1)"), "raised"),
    "exit 0": (script("raise SystemExit(0)"), "ok"),
    "a deadlock under except": (
        script("await asyncio.Queue().get()").replace(
            "asyncio.run(main())", "try: asyncio.run(main())\nexcept BaseException: pass"
        ),
        "deadlock",
    ),
    "a sleep for ever": (script("await asyncio.sleep(float('inf'))"), "deadlock"),
    "polling in vain": (script("while True: await asyncio.sleep(1)"), "endless"),
    "counting in vain": (script("n = 0\nwhile True: n += 1; await asyncio.sleep(1)"), "endless"),
    "sleep(0) ends when asyncio would end it": (
        script(
            "asyncio.create_task(outer())\nawait asyncio.sleep(0)\nassert done",
            "done = []\nasync def inner(): done.append(1)\n"
            "async def outer(): await asyncio.create_task(inner())",
        ),
        "failed ok",
    ),
    "a thread reads before its task goes on": (
        script(
            "await asyncio.gather(add(), add())\nassert box == [2]",
            "box = [0]\nasync def add(): box[0] = await asyncio.to_thread(lambda: box[0]) + 1",
        ),
        "failed ok",
    ),
    "a cancel does not stop a thread": (
        script(
            "try: await asyncio.wait_for(asyncio.to_thread(box.append, 1), 1)\n"
            "except TimeoutError: pass",
            "box = []",
        )
        + "assert box == [1]",
        "ok",
    ),
    "the shorter timeout is first": (
        script(
            """
            try:
                async with asyncio.timeout(2), asyncio.timeout(1) as inner:
                    await asyncio.Event().wait()
            except TimeoutError:
                assert inner.expired()
            """
        ),
        "ok",
    ),
    "two runs of asyncio": (
        script("await asyncio.gather(add(), add())", RACE) + "asyncio.run(add())\nassert n == 3",
        "failed",
    ),
    "a loop of the program's own": (
        f"import asyncio{RACE}loop = asyncio.get_event_loop()\n"
        "loop.run_until_complete(asyncio.gather(add(), add()))\nassert n == 2",
        "failed",
    ),
    "await at the top": (f"import asyncio{RACE}await add()\nassert n == 1", "ok"),
    "a task made directly": (script("await asyncio.Task(add())\nassert n == 1", RACE), "ok"),
    "context variables and async generators": (
        script(
            "assert await asyncio.gather(ask('a'), ask('b')) == [['a', 'a'], ['b', 'b']]",
            """
            from contextvars import ContextVar
            user = ContextVar("user")
            async def stream():
                for _ in range(2):
                    await asyncio.sleep(1)
                    yield user.get()
            async def ask(name):
                user.set(name)
                return [chunk async for chunk in stream()]
            """,
        ),
        "ok",
    ),
    "a database in memory": (
        script(
            "await asyncio.gather(add(), add())\nassert read() == 2",
            """
            import sqlite3
            db = sqlite3.connect(":memory:")
            db.executescript("CREATE TABLE t(n); INSERT INTO t VALUES (0)")
            def read(): return db.execute("SELECT n FROM t").fetchone()[0]
            async def add():
                await asyncio.sleep(1)
                seen = read()
                await asyncio.sleep(1)
                db.execute("UPDATE t SET n = ?", [seen + 1])
            """,
        ),
        "failed ok",
    ),
    "a new key on each attempt": (
        script(
            """
            for _ in range(2):
                try: return await asyncio.wait_for(charge(uuid.uuid4()), 5)
                except TimeoutError: pass
            """,
            "import uuid\nkeys = set()\n"
            "async def charge(key):\n    keys.add(key)\n    await asyncio.sleep(1)",
        )
        + "assert len(keys) == 1",
        "failed ok",
    ),
    "the clock is virtual": (
        script(
            """
            began, date = time.monotonic(), datetime.now()
            await asyncio.sleep(3600)
            time.sleep(60)
            assert round(time.monotonic() - began) == (datetime.now() - date).seconds == 3660
            """,
            "import time\nfrom datetime import datetime",
        ),
        "ok",
    ),
    "polling through a slow call": (
        script(
            """
            task = asyncio.create_task(add())
            await asyncio.gather(poll(), poll())
            assert n == 1
            """,
            RACE + "async def fetch():\n    await asyncio.sleep(0.1)\n    return n\n"
            "async def poll():\n    while not await fetch(): await asyncio.sleep(0.1)",
        ),
        "ok",
    ),
    "polling with a timeout": (
        script(
            "task = asyncio.create_task(work())\nawait asyncio.sleep(1)\nready.set()\nawait task",
            """
            ready = asyncio.Event()
            async def work():
                while not ready.is_set():
                    try:
                        async with asyncio.timeout(0.1): await ready.wait()
                    except TimeoutError: pass
            """,
        ),
        "ok",
    ),
    "polling that counts is tried at each count": (
        script(
            """
            task, tries = asyncio.create_task(add()), iter(range(3))
            while not n:
                assert next(tries, None) is not None
                await asyncio.sleep(5)
            """,
            RACE,
        ),
        "failed ok",
    ),
    "sets have one order": (
        script(
            """
            class Box: pass
            boxes = [Box() for _ in range(20)]
            assert [*set(boxes)] == boxes
            assert [*{"b", "c"} | {name for name in "za"}] == [*"abcz"]
            assert [*dict(b=1, a=2, c=3).keys() - {"c"}] == ["a", "b"]
            assert isinstance({1}, set) and repr({2, 1}) == "{1, 2}"
            for call in asyncio.as_completed([asyncio.sleep(1), asyncio.sleep(1)]): await call
            """
        ),
        "ok",
    ),
}


@pytest.mark.parametrize(("text", "verdicts"), VERDICTS.values(), ids=VERDICTS)
def test_a_program_gets_its_verdicts(text, verdicts):
    found = explored(text)
    assert " ".join(sorted(found.verdicts)) == verdicts
    assert found.complete or "n += 1" in text


MISTAKES = {
    "a generator": (script("assert (n > 1 for n in [1])  #!"), "all(…)"),
    "a generator in a variable": (script("ok = (n for n in [0])\nassert ok  #!"), "all(…)"),
    "a comprehension": (script("assert [n > 1 for n in [1]]  #!"), "all(…)"),
    "a string": (script("assert f'{1} == 2'  #!"), "tests a string"),
    "or a string": (script("assert 1 == 2 or 'Wrong.'  #!"), "tests a string"),
    "brackets": (script("assert (1 == 2, 'Wrong.')  #!"), "always holds"),
    "a comparison alone": (script("1 == 2  #!"), "does nothing by itself"),
    "a call that is not awaited": (script("assert add()  #!", RACE), "Write await"),
    "no await": (script("asyncio.sleep(1)  #!"), "Write await"),
    "a check that nobody calls": (script("pass", "def check(): assert 1 == 2  #!"), "No schedule"),
    "a socket": (script("try: socket.socket()  #!\nexcept: pass", "import socket"), "a socket"),
    "a connection": (script("await asyncio.open_connection('localhost', 9)  #!"), "a socket"),
    "a process": (script("subprocess.run(['true'])  #!", "import subprocess"), "a process"),
    "asyncio's process": (script("await asyncio.create_subprocess_exec('true')  #!"), "a process"),
    "a thread": (script("threading.Thread().start()  #!", "import threading"), "to_thread"),
    "an endless loop": (
        script("while True:\n    try:\n        while True: pass  #!\n    except: pass"),
        "endless loop",
    ),
    "an endless generator": (script("sum(1 for _ in iter(int, 1))  #!"), "endless loop"),
    "a flood of tasks": (script("while 1: asyncio.create_task(add())  #!", RACE), "10,000 tasks"),
    "too many steps": (script("for _ in range(10**6): await asyncio.sleep(1)  #!"), "10,000 steps"),
    "a missing package": (script("pass", "import no_such_package  #!"), "ModuleNotFoundError"),
    "syntax": (script("await (  #!"), "SyntaxError"),
}


@pytest.mark.parametrize(("text", "words"), MISTAKES.values(), ids=MISTAKES)
def test_a_mistake_is_named_at_its_line(text, words, monkeypatch, recwarn):
    if "endless" in words:
        monkeypatch.setattr(hooks, "MAX_SECONDS", 0.05)
    with pytest.raises(StatelabError) as refusal:
        explored(text)
    line = next(n for n, code in enumerate(text.splitlines(), 1) if "#!" in code)
    assert words in str(refusal.value)
    assert str(refusal.value).startswith(f"line {line}: ")
    assert not recwarn.list


def test_a_script_that_never_starts_asyncio_is_no_pass():
    with pytest.raises(StatelabError, match=r"asyncio\.run\(main\(\)\)"):
        explored("async def main():\n    assert False")


def test_a_pass_says_what_it_does_not_show():
    assert "no assert" in explored(script("await asyncio.sleep(1)")).caveats[0]
    text = script("assert random.random() < 1", "import random\ndef unused(): assert 1 == 2")
    assert explored(text).caveats == [
        "No schedule reaches the assert on line 3.",
        "The program uses chance. Every run drew the same, fixed sequence.",
    ]


def test_a_pass_says_that_a_slow_sleep_does_not_reach_an_expiry():
    lease = "until = time.monotonic() + 10\nawait asyncio.sleep(1)\nassert time.monotonic() < until"
    [caveat] = explored(script(lease, "import time")).caveats
    assert "write sleeps that outlast it" in caveat
    assert explored(script(lease.replace("(1)", "(11)"), "import time")).verdicts == {"failed": 1}
    assert not explored(script("assert await asyncio.wait_for(asyncio.sleep(0, 1), None)")).caveats


def test_a_heartbeat_is_named_and_is_no_fault():
    top = "async def beat(n=0):\n    while True:\n        n += 1\n        await asyncio.sleep(1)"
    found = explored(script("task = asyncio.create_task(beat())\nawait asyncio.sleep(2)", top))
    assert (found.complete, list(found.verdicts)) == (False, ["ok"])
    assert "The loop at line 3 never ends by itself" in found.stopped


def test_a_check_at_its_bound_says_what_it_covered():
    found = explored((SAMPLES / "lost_update.py").read_text(), max_states=100)
    assert not found.complete
    assert "every schedule with up to 1 wait out of the written order" in found.stopped


def test_one_very_slow_wait_is_found_in_a_check_that_is_too_large():
    top = """
    log = []
    async def work(name, rounds):
        for _ in range(rounds): await asyncio.sleep(1)
        log.append(name)
    """
    main = "await asyncio.gather(work('a', 1), work('b', 20), work('c', 20))\nassert log[-1] != 'a'"
    assert "failed" in explored(script(main, top), max_states=5000).verdicts


def test_a_run_that_does_not_repeat_is_refused(tmp_path):
    main = f"path = Path({str(tmp_path / 'seen')!r})\nassert not path.exists()\npath.touch()"
    with pytest.raises(StatelabError, match="two different runs"):
        explored(script(main, "from pathlib import Path"))


def test_own_modules_are_imported_afresh_and_left_alone(tmp_path, monkeypatch):
    (tmp_path / "shop").mkdir()
    (tmp_path / "shop/till.py").write_text(f"import asyncio{RACE}")
    main = "await asyncio.gather(later(1), later(5))\nassert till.n == 2"
    top = "from shop import till\nasync def later(s): await asyncio.sleep(s); await till.add()"
    (tmp_path / "app.py").write_text(script(main, top))
    monkeypatch.syspath_prepend(tmp_path)
    from shop import till

    till.n = 100
    assert statelab.explore(tmp_path / "app.py").verdicts == {"failed": 4, "ok": 2}
    assert till.n == 100
